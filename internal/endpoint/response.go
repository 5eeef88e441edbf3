package endpoint

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"fairtrial/internal/chat"
)

// Limits on one reply.
const (
	// MaxReplyBytes bounds its text, reasoning and arguments together.
	MaxReplyBytes = 8 << 20
	// maxBodyBytes bounds the body, where each token brings some 250 bytes of framing.
	maxBodyBytes = 128 << 20
	// rawBytes is how much of a failed body is kept as evidence.
	rawBytes = 8 << 10
)

var errTooLarge = errors.New("the reply is too large")

// buffers are what reading one reply needs. Reusing them spares the collector
// most of a run's garbage.
type buffers struct {
	reader bufio.Reader
	line   [rawBytes / 2]byte
	tail   [rawBytes + rawBytes/2]byte
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// readResponse gives a response its outcome. Neither the status nor the content
// type is trusted to say what the body holds.
func readResponse(response *http.Response, started time.Time, read func(*chat.Exchange)) result {
	if response.StatusCode/100 != 2 {
		body, _ := io.ReadAll(io.LimitReader(response.Body, 8*rawBytes)) // the status stands even if the body is cut
		outcome := failedStatus(response, body)
		outcome.E2E, outcome.Raw = milliseconds(time.Since(started)), string(body[:min(len(body), rawBytes)])
		return outcome
	}
	space := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(space)
	body := &recordingReader{source: response.Body, tail: space.tail[:0]}
	space.reader.Reset(body)
	reply := assembler{started: started, lineSpace: space.line[:0]}
	reply.consume(&space.reader)
	outcome := reply.result(read)
	outcome.HTTPStatus = response.StatusCode
	if !outcome.Outcome.Replied() {
		outcome.Raw = string(body.tail)
		outcome.followHeaders(response.Header)
	}
	return outcome
}

// recordingReader keeps the end of what passes through, and enforces the limit.
type recordingReader struct {
	source io.Reader
	total  int
	tail   []byte
}

func (r *recordingReader) Read(buffer []byte) (int, error) {
	if r.total > maxBodyBytes {
		return 0, errTooLarge
	}
	count, err := r.source.Read(buffer)
	r.total += count
	if r.tail = append(r.tail, buffer[:count]...); len(r.tail) > rawBytes {
		r.tail = append(r.tail[:0], r.tail[len(r.tail)-rawBytes/2:]...)
	}
	return count, err
}

// consume reads a stream of events, or a whole reply from a server that ignored `stream`.
func (a *assembler) consume(body *bufio.Reader) {
	for {
		first, _, err := body.ReadRune()
		if err != nil {
			a.noteReadError(err)
			return
		}
		if !strings.ContainsRune(" \t\r\n\ufeff", first) {
			_ = body.UnreadRune() // cannot fail straight after ReadRune
			if first == '{' || first == '[' {
				a.consumeWhole(body)
			} else {
				a.consumeEvents(body)
			}
			return
		}
	}
}

func (a *assembler) consumeWhole(body io.Reader) {
	var whole json.RawMessage
	err := json.NewDecoder(body).Decode(&whole)
	if _, notJSON := errors.AsType[*json.SyntaxError](err); notJSON {
		a.nonsense = "the body is not JSON: " + err.Error()
		return
	}
	if err != nil {
		a.noteReadError(err)
		return
	}
	a.add(whole, false)
	if a.done = true; !a.sawChoice && a.failure == nil {
		a.nonsense = "the body is not a chat completion: " + chat.Excerpt(string(whole), 200)
	}
}

// eventReader holds what spans the lines of one server-sent event.
type eventReader struct {
	isError bool
	// partial is data that is not yet whole JSON.
	partial []byte
}

func (a *assembler) consumeEvents(body io.Reader) {
	lines := bufio.NewScanner(body)
	lines.Buffer(a.lineSpace, 2*MaxReplyBytes)
	var event eventReader
	for !a.ended() && lines.Scan() {
		a.consumeLine(&event, lines.Bytes())
	}
	a.noteReadError(lines.Err())
}

func (a *assembler) consumeLine(event *eventReader, line []byte) {
	field, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimSpace(value)
	switch name := string(field); {
	case len(bytes.TrimSpace(line)) == 0:
		if len(event.partial) > 0 {
			a.nonsense = "an event is not JSON: " + chat.Excerpt(string(event.partial), 200)
		}
		*event = eventReader{}
	case name == "data" || name == "error":
		a.consumeData(event, value, name == "error" || event.isError)
	case name == "event":
		event.isError = string(value) == "error"
	case name == "" || name == "id" || name == "retry": // comments and bookkeeping
	case !a.sawChoice && !strings.HasPrefix("data", name): //nolint:gocritic // the line may be a data field that was cut short
		a.nonsense = "the body is not a chat completion: " + chat.Excerpt(string(line), 200)
	}
}

// consumeData takes each line as soon as it is whole, because some servers
// leave out the blank line between events.
func (a *assembler) consumeData(event *eventReader, data []byte, isError bool) {
	const mostPartial = 1 << 16 // each added line parses the whole again
	if len(event.partial) > 0 {
		data = append(event.partial, data...)
	}
	switch {
	case len(data) == 0:
	case string(data) == "[DONE]":
		a.done, a.lastEvent = true, time.Since(a.started)
	case a.add(data, isError):
		event.partial = nil
	case len(event.partial) > mostPartial:
		a.nonsense = "an event is not JSON: " + chat.Excerpt(string(data), 200)
	default:
		event.partial = bytes.Clone(data)
	}
}

func (a *assembler) noteReadError(err error) {
	if errors.Is(err, errTooLarge) || errors.Is(err, bufio.ErrTooLong) {
		a.size = MaxReplyBytes + 1
	} else if !errors.Is(err, io.EOF) {
		a.cut = err
	}
}
