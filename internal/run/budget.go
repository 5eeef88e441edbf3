package run

import (
	"fmt"
	"sync"

	"fairtrial/internal/chat"
)

// Stop is why a run ends early with everything in order, ready to be resumed.
type Stop struct{ Reason string }

func (s *Stop) Error() string { return s.Reason }

// budget holds a run to --max-cost. No request starts once it is spent, and
// episodes start only as far as what is left should pay for them, so that the
// money buys whole episodes and little is in flight at the end.
type budget struct {
	limit *float64

	lock     sync.Mutex
	changed  *sync.Cond
	spent    float64
	unpriced string
	running  int
	// dearest is the most that one episode has cost; negative until one has finished.
	dearest float64
	// allowed is the sum of the allowances that workers hold.
	allowed    float64
	allowances int
}

func newBudget(limit *float64, spent float64) *budget {
	b := &budget{limit: limit, spent: spent, dearest: -1}
	b.changed = sync.NewCond(&b.lock)
	return b
}

func (b *budget) admitRequest() error {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.exhausted()
}

func (b *budget) exhausted() error {
	switch {
	case b.limit == nil:
		return nil
	case b.unpriced != "":
		return &Stop{fmt.Sprintf("--max-cost cannot be kept, because the server of %s reports no token counts. Resume with --no-max-cost to go on without a limit.", b.unpriced)}
	case b.spent >= *b.limit:
		return &Stop{fmt.Sprintf("The limit of $%g is reached, with $%.4g spent. Resume with a higher --max-cost to go on.", *b.limit, b.spent)}
	}
	return nil
}

func (b *budget) charge(exchange *chat.Exchange) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if exchange.CostUSD != nil {
		b.spent += *exchange.CostUSD
	} else if exchange.Unpriced() && exchange.Seat != chat.ProbeSeat {
		b.unpriced = exchange.By
	}
}

// startEpisode waits only for running episodes, which all end with the run's context.
func (b *budget) startEpisode() error {
	b.lock.Lock()
	defer b.lock.Unlock()
	for b.limit != nil && b.running > 0 && (b.dearest < 0 || b.spent+float64(b.running+1)*b.dearest > *b.limit) {
		b.changed.Wait()
	}
	if err := b.exhausted(); err != nil {
		return err
	}
	b.running++
	return nil
}

// endEpisode takes a scored episode's cost; one that was lost says nothing of the price.
func (b *budget) endEpisode(cost float64, scored bool) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.running--; scored {
		b.dearest = max(b.dearest, cost)
	}
	b.changed.Broadcast()
}
