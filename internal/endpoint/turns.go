package endpoint

import "context"

// Turns is a Journal that bounds its own episode's requests to each endpoint,
// as it must where other processes share the endpoint's limit.
type Turns interface {
	// TakeTurn waits until a request may start. Unless it fails, done must be called.
	TakeTurn(ctx context.Context, on *Endpoint) (done func(), err error)
}

// TakeTurn is the journal's own, if it has Turns.
func TakeTurn(ctx context.Context, journal Journal, on *Endpoint) (done func(), err error) {
	if turns, bounded := journal.(Turns); bounded {
		return turns.TakeTurn(ctx, on)
	}
	return func() {}, nil
}
