package endpoint

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"time"

	"fairtrial/internal/chat"
)

// outlet stands between a server's body and our reader of it, and copies the
// body to the program on the way. Events go out as they come. The last event,
// or a body that is no stream, is held until the exchange has been recorded.
type outlet struct {
	w http.ResponseWriter
	// program ends when the program hangs up.
	program context.Context
	redact  func(text string, failed bool) string
	// hideUsage drops the usage chunk that only we asked for.
	hideUsage bool
	// keep saves the body for replay.
	keep bool
	kept bytes.Buffer

	io.Closer
	source    *bufio.Reader
	translate translator
	// unread is what our reader has yet to take, and err what it gets after that.
	unread []byte
	err    error

	status int
	header http.Header
	held   []byte

	// holding says that the last event has come, and dropping that the usage chunk is passing.
	streaming, holding, dropping bool
	// began is when the program was first written to.
	began time.Time
	// cut says that the server broke off, and gone that the program takes no more.
	cut, gone bool
	// missed says that the program hung up before the model had finished.
	missed bool
}

// stalledAfter is how long a program may leave its reply unread before it counts as gone.
const stalledAfter = 30 * time.Second

// returnedHeader matches what a client needs to read a reply and to time a retry.
var returnedHeader = regexp.MustCompile(`^(Content-Type|Retry-After(-Ms)?|X-Should-Retry|(X-)?Request-Id|(X|Anthropic)-Ratelimit-.*)$`)

// attach takes the place of the response's body.
func (o *outlet) attach(response *http.Response, translate translator) {
	o.status, o.header, o.translate = response.StatusCode, response.Header, translate
	o.source, o.Closer = bufio.NewReader(response.Body), response.Body
	response.Body = o
}

func (o *outlet) failed() bool { return o.status/100 != 2 }

func (o *outlet) Read(buffer []byte) (int, error) {
	for len(o.unread) == 0 && o.err == nil {
		o.advance()
	}
	if len(o.unread) == 0 {
		return 0, o.err
	}
	count := copy(buffer, o.unread)
	o.unread = o.unread[count:]
	return count, nil
}

var eventLine = regexp.MustCompile(`^\x{feff}?(data|event|id|retry|error)?:`)

// advance takes the next line of a stream, or all of a body that is none.
func (o *outlet) advance() {
	line, err := o.readLine()
	o.streaming = o.streaming || !o.failed() && eventLine.Match(line)
	switch {
	case o.streaming:
		o.passLine(line)
	case err == nil && len(bytes.TrimSpace(line)) == 0 && len(o.held) < rawBytes: // some servers keep the line open so
		o.held = append(o.held, line...)
	default:
		if err == nil {
			line, err = o.readRest(line)
		}
		o.held, o.unread = append(o.held, line...), line
		if o.translate != nil && !o.failed() {
			o.unread = o.translate.whole(line)
		}
	}
	o.err, o.cut = err, err != nil && !errors.Is(err, io.EOF)
}

func (o *outlet) readLine() (line []byte, err error) {
	for len(line) <= 2*MaxReplyBytes {
		part, err := o.source.ReadSlice('\n')
		if line = append(line, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
	return nil, errTooLarge
}

func (o *outlet) readRest(start []byte) ([]byte, error) {
	rest, err := io.ReadAll(io.LimitReader(o.source, 2*MaxReplyBytes))
	switch {
	case len(rest) == 2*MaxReplyBytes:
		return nil, errTooLarge
	case err == nil:
		err = io.EOF
	}
	return append(start, rest...), err
}

var finishReason = regexp.MustCompile(`"finish_reason":\s*"\w`)

func (o *outlet) passLine(line []byte) {
	data, isData := bytes.CutPrefix(line, []byte("data:"))
	if o.unread = line; isData && o.translate != nil {
		o.unread = o.translate.event(bytes.TrimSpace(data))
	}
	o.holding = o.holding || isData && bytes.HasSuffix(bytes.TrimSpace(o.unread), []byte("[DONE]"))
	o.missed = o.missed || o.program.Err() != nil && finishReason.Match(o.unread)
	endsDropped := o.dropping && len(bytes.TrimSpace(line)) == 0
	if o.dropping = isData && o.hideUsage && onlyUsage(data); o.dropping || endsDropped {
		return
	}
	if o.held = append(o.held, line...); !o.holding {
		o.release()
	}
}

func onlyUsage(data []byte) bool {
	var event chunk
	return bytes.Contains(data, []byte(`"prompt_tokens"`)) && json.Unmarshal(data, &event) == nil &&
		len(event.Choices) == 0 && event.Usage != nil && !isSet(event.Error)
}

// explain answers in the server's place, where it gave no response to pass on.
func (o *outlet) explain(exchange *chat.Exchange) {
	if !o.began.IsZero() || exchange.Outcome.Replied() || o.status != 0 && (!o.cut || o.failed()) {
		return
	}
	o.status, o.header = statusFor(exchange), http.Header{"Content-Type": {"application/json"}}
	o.held, o.cut = errorBody(string(exchange.Outcome), exchange.Error), false
}

func statusFor(exchange *chat.Exchange) int {
	if exchange.Outcome == chat.Timeout {
		return http.StatusGatewayTimeout
	}
	return http.StatusBadGateway
}

// release sends what is held.
func (o *outlet) release() {
	if o.began.IsZero() {
		o.began, o.missed = time.Now(), o.program.Err() != nil
		for name := range o.header {
			if returnedHeader.MatchString(name) {
				o.w.Header().Set(name, o.redact(o.header.Get(name), true))
			}
		}
		o.w.WriteHeader(o.status)
	}
	text := o.redact(string(o.held), o.failed())
	if o.held = nil; o.keep {
		o.kept.WriteString(text)
	}
	if o.gone {
		return
	}
	control := http.NewResponseController(o.w)
	_ = control.SetWriteDeadline(time.Now().Add(stalledAfter)) // not every writer has deadlines
	_, err := io.WriteString(o.w, text)
	o.gone = err != nil || control.Flush() != nil
	_ = control.SetWriteDeadline(time.Time{})
}

// body is all that the program has been sent or will be.
func (o *outlet) body() string { return o.kept.String() + o.redact(string(o.held), false) }
