package run

import (
	"cmp"
	"context"
	"slices"

	"fairtrial/internal/config"
	"fairtrial/internal/endpoint"
)

// places holds endpoints to their concurrency across workers. A ticket takes a
// place on each endpoint that it may ask, and asks each one thing at a time.
type places struct {
	plan *config.Plan
	free map[string]chan struct{}
}

func newPlaces(plan *config.Plan) *places {
	p := &places{plan: plan, free: map[string]chan struct{}{}}
	for name, spec := range plan.Endpoints {
		p.free[name] = make(chan struct{}, *cmp.Or(spec.Concurrency, &plan.Concurrency))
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

// TakeTurn implements endpoint.Turns, for an episode that holds one place on each endpoint.
func (j *journal) TakeTurn(ctx context.Context, on *endpoint.Endpoint) (done func(), err error) {
	if j.turns == nil {
		return func() {}, nil
	}
	stored, _ := j.turns.LoadOrStore(on, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// allow sets money aside for a ticket, whose worker cannot see what others
// spend. It waits while the rest is set aside for others. Without a limit the
// allowance is nil; otherwise the caller must release it.
func (b *budget) allow(concurrency int) (*float64, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.limit == nil {
		return nil, nil
	}
	for b.allowances > 0 && b.exhausted() == nil && b.spent+b.allowed >= *b.limit {
		b.changed.Wait()
	}
	if err := b.exhausted(); err != nil {
		return nil, err
	}
	allowance := *b.limit - b.spent - b.allowed
	if b.dearest >= 0 { // before that, an episode runs alone
		allowance = min(allowance, max(b.dearest, allowance/float64(concurrency)))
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
