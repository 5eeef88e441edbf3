package run

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"fairtrial/internal/config"
	"fairtrial/internal/store"
)

// benchIdle is how long a worker keeps a candidate that it gets no ticket for.
const benchIdle = time.Minute

// benches keeps candidates and their helpers seated from one ticket to the next.
type benches struct {
	say  func(message string)
	lock sync.Mutex
	open map[benchName]*bench
}

type benchName struct{ session, candidate string }

// bench is one candidate of one session, warm, with the judges and the simulated user.
type bench struct {
	name benchName
	// serves says that it has servers of its own, which may need the whole machine.
	serves bool
	users  int
	idle   *time.Timer

	lock       sync.Mutex
	contestant *contestant
	// host is the runner that seated the helpers, and leave sends everyone home.
	host  *runner
	leave func()
}

// sit gives a runner the bench's models, seating them if this is its first
// ticket. The caller must rise, even after an error.
func (all *benches) sit(ctx context.Context, name benchName, r *runner, candidate *config.Candidate) (*bench, error) {
	members := membersAsked(r.plan, store.Key{Candidate: candidate.Name})
	b := all.take(name, slices.ContainsFunc(members, func(m *config.Member) bool { return m.Serve != nil }))
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.contestant == nil {
		all.say(fmt.Sprintf("Playing %s for %s.", name.candidate, name.session))
		if err := b.seat(ctx, r, candidate); err != nil {
			return b, err
		}
	}
	if r != b.host {
		r.judges, r.user, r.blind = b.host.judges, b.host.user, b.host.blind
	}
	return b, nil
}

func (all *benches) take(name benchName, serves bool) *bench {
	all.lock.Lock()
	defer all.lock.Unlock()
	b := all.open[name]
	if b == nil {
		for _, other := range all.open {
			if serves && other.serves {
				all.clearIfIdle(other)
			}
		}
		b = &bench{name: name, serves: serves, leave: func() {}}
		all.open[name] = b
	}
	if b.users++; b.idle != nil {
		b.idle.Stop()
	}
	return b
}

// seat holds the sandbox and the helpers' seats open until the bench is cleared.
func (b *bench) seat(ctx context.Context, r *runner, candidate *config.Candidate) error {
	seated, cleared, left := make(chan *contestant), make(chan struct{}), make(chan error, 1)
	stay := func(ctx context.Context) error {
		if err := r.checkStacks(ctx); err != nil {
			return err
		}
		entered, err := r.enter(ctx, candidate)
		defer entered.leave() //nolint:errcheck // a halt has reached the episodes that met it
		if err == nil {
			seated <- entered
			<-cleared
		}
		return err
	}
	go func() { left <- r.withYard(ctx, func() error { return r.withHelpers(ctx, stay) }) }()
	select {
	case err := <-left:
		return err
	case b.contestant = <-seated:
	}
	b.host = r
	b.leave = func() {
		close(cleared)
		<-left
	}
	return nil
}

func (all *benches) rise(b *bench) {
	all.lock.Lock()
	defer all.lock.Unlock()
	if b.users--; b.users == 0 {
		b.idle = time.AfterFunc(benchIdle, func() {
			all.lock.Lock()
			defer all.lock.Unlock()
			all.clearIfIdle(b)
		})
	}
}

func (all *benches) clearIfIdle(b *bench) {
	if b.users == 0 && all.open[b.name] == b {
		delete(all.open, b.name)
		b.idle.Stop()
		b.leave()
	}
}

func (all *benches) close() {
	all.lock.Lock()
	defer all.lock.Unlock()
	for _, b := range all.open {
		all.clearIfIdle(b)
	}
}
