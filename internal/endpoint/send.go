package endpoint

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"fairtrial/internal/chat"
	"fairtrial/internal/toolcall"
)

// result is an exchange, with what decides whether to try again.
type result struct {
	chat.Exchange
	retryable bool
	// wait is how long the server asked us to wait.
	wait time.Duration
}

func (r *result) fail(outcome chat.Outcome, retryable bool, format string, args ...any) {
	r.Outcome, r.retryable, r.Error = outcome, retryable, fmt.Sprintf(format, args...)
}

// send makes one attempt. Its clock starts with the body ready and a slot held.
func (m *Model) send(ctx context.Context, request *Request, fields Fields) result {
	timeout := m.Endpoint.Timeout.Or(defaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	read := request.Read
	if read == nil {
		read = toolcall.Toolset(request.Tools).ReadNative
	}
	body := fields.encode()

	var outcome result
	started := time.Now()
	if response, err := m.Endpoint.Do(ctx, "chat/completions", body); err != nil { //nolint:bodyclose // finish closes it
		outcome = failedToSend(err, started)
	} else {
		outcome = readResponse(response, started, read)
		finish(response.Body, cancel)
	}
	if outcome.Outcome == chat.StreamBroken && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		outcome.fail(chat.Timeout, true, "no whole reply within %s; raise the endpoint's timeout, or lower its concurrency", timeout)
	}
	relabelCutCall(&outcome.Exchange, fields.tokenLimit())
	nameCalls(outcome.Calls, len(request.Messages))
	m.sign(&outcome.Exchange)
	return outcome
}

// sign adds who was asked and what it cost, and takes out the key.
func (m *Model) sign(exchange *chat.Exchange) {
	exchange.Seat, exchange.By = m.Seat, m.Name
	exchange.Error = chat.Excerpt(m.Endpoint.Redact(strings.ToValidUTF8(exchange.Error, "�")), 4000)
	exchange.Raw = m.Endpoint.Redact(strings.ToValidUTF8(exchange.Raw, "�"))
	m.Price.charge(exchange)
}

// finish reads the body's last bytes so that the connection can be used again,
// but does not wait for a server that holds it open.
func finish(body io.ReadCloser, cancel context.CancelFunc) {
	timer := time.AfterFunc(100*time.Millisecond, cancel)
	defer timer.Stop()
	_, _ = io.CopyN(io.Discard, body, 4096) // the reply is already judged
	_ = body.Close()
}

func failedToSend(err error, started time.Time) (outcome result) {
	outcome.E2E = milliseconds(time.Since(started))
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	operation, _ := errors.AsType[*net.OpError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case badCertificate || errors.Is(err, http.ErrSchemeMismatch):
		outcome.fail(chat.Unreachable, false, "%v", err)
	case operation != nil && (operation.Op == "dial" || operation.Op == "proxyconnect"):
		outcome.fail(chat.Unreachable, true, "%v", err)
	default:
		outcome.fail(chat.StreamBroken, true, "the connection ended before any reply: %v", err)
	}
	return outcome
}

// relabelCutCall covers servers that report a call cut by the token limit as finished.
func relabelCutCall(exchange *chat.Exchange, limit int) {
	broken := exchange.Outcome.TriedCall() && !exchange.Outcome.ValidCall()
	if broken && limit > 0 && exchange.Usage != nil && exchange.Usage.Output >= limit {
		exchange.Outcome, exchange.Calls, exchange.Error = chat.Truncated, nil, "the token limit fell inside a call"
	}
}

// nameCalls gives each call an id of its own: nine letters and digits, which is
// the only form that some templates take.
func nameCalls(calls []chat.Call, position int) {
	used := map[string]bool{"": true}
	for i := range calls {
		if used[calls[i].ID] {
			calls[i].ID = fmt.Sprintf("c%04dn%03d", position, i)
		}
		used[calls[i].ID] = true
	}
}

func milliseconds(duration time.Duration) float64 { return float64(duration.Microseconds()) / 1000 }
