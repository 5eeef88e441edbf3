package endpoint

import (
	"context"
	"maps"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"fairtrial/internal/chat"
)

// Model is one seat's model on an endpoint. It is safe for concurrent use.
type Model struct {
	Endpoint *Endpoint
	// ID is the server's name for it, and Name the user's.
	ID, Name string
	Seat     chat.Seat
	Settings

	adjustments sync.Map
	halt        atomic.Pointer[Halt]
	// givenUp counts the requests in a row whose retries all failed.
	givenUp atomic.Int64
}

// Journal is where one episode's exchanges are kept.
type Journal interface {
	// Recall returns the next stored attempt at a request, if there is one.
	Recall(key string) (chat.Exchange, bool)
	// Admit is asked before each live attempt. An error, such as a spent budget, stops it.
	Admit(ctx context.Context) error
	// Record returns once the exchange is safely stored.
	Record(exchange chat.Exchange) error
}

// Asker asks a model. A failed exchange is a result like any other; an error
// means that the episode cannot go on, and is left for resume unless it is a
// *chat.FaultError.
type Asker interface {
	Ask(ctx context.Context, request Request) (chat.Exchange, error)
}

// With returns an Asker that replays from and records to the journal.
func (m *Model) With(journal Journal) Asker { return journaled{m, journal} }

type journaled struct {
	model   *Model
	journal Journal
}

// Ask returns the last attempt at the request.
func (j journaled) Ask(ctx context.Context, request Request) (chat.Exchange, error) {
	content := request.content()
	key := j.model.keyOf(content.encode())
	progress := attempts{started: time.Now()}
	for {
		progress.made++
		exchange, stored := j.journal.Recall(key)
		if !stored {
			var err error
			if exchange, err = j.attempt(ctx, &request, content, key, &progress); err != nil {
				return exchange, err
			}
		}
		if !exchange.Retried {
			return exchange, nil
		}
		if exchange.Adjustment != "" {
			j.model.Adjust(exchange.Adjustment)
		} else {
			progress.retries++
		}
	}
}

// attempts is how far one request has come. Adjustments use up no retries.
type attempts struct {
	started       time.Time
	made, retries int
	wait          time.Duration
}

func (j journaled) attempt(ctx context.Context, request *Request, content Fields, key string, progress *attempts) (chat.Exchange, error) {
	if progress.wait > 0 {
		sleep(ctx, progress.wait)
	}
	done, err := TakeTurn(ctx, j.journal, j.model.Endpoint)
	if err != nil {
		return chat.Exchange{}, err
	}
	defer done()
	if err := j.admit(ctx, progress); err != nil {
		return chat.Exchange{}, err
	}
	fields, ours := j.model.parameters(request)
	maps.Copy(fields, content)
	result := j.model.send(ctx, request, fields)
	j.model.Endpoint.release(&result)
	if ctx.Err() != nil && !result.Outcome.Replied() { // we hung up; the server did nothing wrong
		return chat.Exchange{}, context.Cause(ctx)
	}
	result.Key, result.Attempt, progress.wait = key, progress.made, 0
	if result.Adjustment = adjustmentFor(&result.Exchange, ours); result.Adjustment != "" {
		result.Retried = true
	} else if !request.Once {
		j.model.planRetry(&result, progress)
	}
	return result.Exchange, j.journal.Record(result.Exchange)
}

// admit takes a slot on the endpoint. Requests that have not started give way
// to a halt; those that have finish their attempts.
func (j journaled) admit(ctx context.Context, progress *attempts) error {
	limiter := j.model.Endpoint.limiter
	if err := limiter.acquire(ctx); err != nil {
		return err
	}
	err := j.journal.Admit(ctx)
	if halt := j.model.Halted(); halt != nil && (progress.made == 1 || halt.Killed) {
		err = halt
	}
	if err != nil {
		limiter.release()
	}
	return err
}

func (e *Endpoint) release(result *result) {
	if result.Outcome == chat.RateLimited && result.retryable && result.wait <= longestWait {
		e.limiter.releaseLimited(result.wait)
	} else {
		e.limiter.release()
	}
}

const (
	firstBackoff   = 500 * time.Millisecond
	longestBackoff = 30 * time.Second
	// longestWait is the most that a server may ask us to wait before we stop instead.
	longestWait = 10 * time.Minute
	// deadAfter is how long a server may refuse connections before it counts as dead.
	deadAfter = 3 * time.Second
)

// planRetry decides whether another attempt follows, and after how long.
func (m *Model) planRetry(result *result, progress *attempts) {
	dead := result.Outcome == chat.Unreachable && progress.retries > 0 && time.Since(progress.started) > deadAfter
	if !result.retryable || progress.retries >= m.Endpoint.retries() || result.wait > longestWait || dead {
		m.considerHalt(result)
		return
	}
	backoff := min(firstBackoff<<min(progress.retries, 8), longestBackoff)
	result.Retried, progress.wait = true, backoff/2+rand.N(backoff/2)
	if result.wait > 0 {
		progress.wait = result.wait + rand.N(backoff/2)
	}
}

// WarmUp has the server load the model, so that no episode is timed on that.
// Whatever goes wrong is left for the episodes to find and record.
func WarmUp(ctx context.Context, asker Asker) error {
	greeting := []chat.Message{{Role: chat.User, Content: "Hello."}}
	const fewTokens = 16 // some servers refuse fewer, which would be taken for refusing the limit itself
	_, err := asker.Ask(ctx, Request{Messages: greeting, TokenLimit: fewTokens, Once: true})
	return err
}
