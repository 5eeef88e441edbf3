package cli

import (
	"fmt"
	"sync"
	"time"

	"fairtrial/internal/run"
)

// progress shows a run's count on standard error: one line that is rewritten on
// a terminal, and a plain line now and then elsewhere.
type progress struct {
	env     *Env
	live    bool
	started time.Time
	done    chan struct{}
	ticking sync.WaitGroup

	lock sync.Mutex
	// first is the count that this process started from, and shown the last one printed plainly.
	first, now, shown *run.Progress
	// width is that of the live line on the screen.
	width int
}

func startProgress(env *Env) *progress {
	p := &progress{env: env, live: env.isTerminal(env.Stderr), started: time.Now(), done: make(chan struct{})}
	every := 10 * time.Second
	if p.live {
		every = 200 * time.Millisecond
	}
	p.ticking.Go(func() {
		for ticker := time.NewTicker(every); ; {
			select {
			case <-ticker.C:
				p.draw()
			case <-p.done:
				ticker.Stop()
				return
			}
		}
	})
	return p
}

func (p *progress) update(count run.Progress) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.first == nil {
		p.first = &count
	}
	if p.now == nil || count.Done() > p.now.Done() {
		p.now = &count
	}
}

func (p *progress) say(message string) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.overwrite("")
	p.env.say("%s", message)
}

func (p *progress) stop() {
	close(p.done)
	p.ticking.Wait()
	p.overwrite("")
	p.live = false
	p.draw()
}

func (p *progress) draw() {
	p.lock.Lock()
	defer p.lock.Unlock()
	switch {
	case p.now == nil:
	case p.live:
		p.overwrite(p.line())
	case p.now != p.shown:
		p.shown = p.now
		p.env.say("%s", p.line())
	}
}

// overwrite uses no escape codes, so it suits every terminal and NO_COLOR too.
func (p *progress) overwrite(line string) {
	if p.width > 0 || line != "" {
		_, _ = fmt.Fprintf(p.env.Stderr, "\r%-*s\r%s", p.width, line, line) // progress is not worth stopping a run for
	}
	p.width = len(line)
}

func (p *progress) line() string {
	now, elapsed := p.now, time.Since(p.started)
	line := fmt.Sprintf("%d/%d episodes: %d passed, %d failed, %d unscored; %s", now.Done(), now.Total, now.Passed, now.Failed, now.Unscored, elapsed.Round(time.Second))
	select {
	case <-p.done:
		return line
	default:
	}
	if finished, left := now.Done()-p.first.Done(), now.Total-now.Done(); finished > 0 && left > 0 {
		line += fmt.Sprintf(", ETA %s", (elapsed / time.Duration(finished) * time.Duration(left)).Round(time.Second))
	}
	return line
}
