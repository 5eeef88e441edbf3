package run

import (
	"cmp"
	"context"
	"slices"

	"fairtrial/internal/config"
	"fairtrial/internal/endpoint"
)

// places holds endpoints to their concurrency across workers. A ticket takes a
// share of the places on each endpoint that it may ask, and has no more requests
// in flight there than that.
type places struct {
	shares map[string]int
	// free has room for as many shares as there are.
	free map[string]chan struct{}
}

// newPlaces divides each endpoint among so many tickets. A share is at least one place.
func newPlaces(plan *config.Plan, tickets int) *places {
	p := &places{shares: map[string]int{}, free: map[string]chan struct{}{}}
	for name, spec := range plan.Endpoints {
		limit := *cmp.Or(spec.Concurrency, &plan.Concurrency)
		p.shares[name] = max(1, limit/tickets)
		p.free[name] = make(chan struct{}, limit/p.shares[name])
	}
	return p
}

// take goes in order of name, so that no two tickets wait for each other. The caller must give back.
func (p *places) take(ctx context.Context, members []*config.Member) (giveBack func(), err error) {
	var names, taken []string
	for _, member := range members {
		if member.Serve == nil {
			names = append(names, member.Endpoint)
		}
	}
	giveBack = func() {
		for _, name := range taken {
			<-p.free[name]
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		select {
		case p.free[name] <- struct{}{}:
			taken = append(taken, name)
		case <-ctx.Done():
			return giveBack, context.Cause(ctx)
		}
	}
	return giveBack, nil
}

// turns holds one ticket to its places. It is empty in a local run, where one process sees every request.
type turns map[*endpoint.Endpoint]chan struct{}

// turnsWithin leaves out the endpoints that cannot be opened; seating a model there says why.
func (c *Connections) turnsWithin(places map[string]int) turns {
	within := turns{}
	for name := range c.plan.Endpoints {
		if opened, err := c.shared(name); err == nil {
			within[opened] = make(chan struct{}, max(1, places[name]))
		}
	}
	return within
}

// TakeTurn implements endpoint.Turns.
func (t turns) TakeTurn(ctx context.Context, on *endpoint.Endpoint) (done func(), err error) {
	turn, bounded := t[on]
	if !bounded {
		return func() {}, nil
	}
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// catchUp takes in what all workers have spent.
func (b *budget) catchUp(spent float64) {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.spent = max(b.spent, spent)
}

// allow sets money aside for a ticket, whose worker cannot see what others
// spend. It waits while others hold so much that no more than least is free.
// Without a limit the allowance is nil; otherwise the caller must release it.
func (b *budget) allow(concurrency int, least float64) (*float64, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.limit == nil {
		return nil, nil
	}
	for b.allowances > 0 && b.exhausted() == nil && b.spent+b.allowed+least >= *b.limit {
		b.changed.Wait()
	}
	if err := b.exhausted(); err != nil {
		return nil, err
	}
	allowance := *b.limit - b.spent - b.allowed
	if b.dearest >= 0 { // before that, an episode runs alone
		allowance = min(allowance, max(b.dearest, least, allowance/float64(concurrency)))
	}
	b.allowed, b.allowances = b.allowed+allowance, b.allowances+1
	return &allowance, nil
}

func (b *budget) release(allowance *float64) {
	if allowance == nil {
		return
	}
	b.lock.Lock()
	defer b.lock.Unlock()
	b.allowed -= *allowance
	if b.allowances--; b.allowances == 0 { // rounding must not add up
		b.allowed = 0
	}
	b.changed.Broadcast()
}
