package run

import (
	"context"
	"fmt"
	"slices"

	"fairtrial/internal/store"
)

// sayNews tells the user what is happening where the log is silent for long.
func (f *follower) sayNews(ctx context.Context, state SessionState) {
	if state == SessionEnding && !f.rejoined {
		f.sayOnce("The workflow has been cancelled; waiting for what is in flight.")
	}
	if trouble, _ := f.cluster.Trouble(ctx, f.session.ID); trouble != "" { // it is asked again soon
		f.sayOnce("The worker that schedules has failed, and one is trying again: " + trouble)
	}
	f.sayUnstaffed(ctx)
}

// sayBuilds names the builds in flight, whose workflows the user may want to end.
func (f *follower) sayBuilds() {
	tries := map[string]int{}
	for _, offered := range f.builds {
		candidate := offered.Key.Candidate
		tries[candidate]++
		if entry, kept := f.kept[offered.Ticket]; !kept || entry.closesTicket() {
			continue
		}
		if tries[candidate] == 1 {
			f.sayOnce(fmt.Sprintf("The build of %s is the workflow %s.", candidate, offered.Ticket))
		} else {
			f.sayOnce(fmt.Sprintf("The build of %s was cut off on its worker, and starts again as the workflow %s.", candidate, offered.Ticket))
		}
	}
}

func (s *submitter) sayOnce(messages ...string) {
	for _, message := range messages {
		if !s.said[message] {
			s.said[message] = true
			s.Say(message)
		}
	}
}

// sayUnstaffed names the queues on which work waits for a worker.
func (f *follower) sayUnstaffed(ctx context.Context) {
	for queue, tickets := range f.queuesInUse() {
		message := fmt.Sprintf("Waiting for a worker on the task queue %s. Start one with: fairtrial worker --temporal %s%s", queue, f.terms.Plan.Temporal, queue.workerFlags())
		if f.said[message] {
			continue
		}
		if staffed, err := f.cluster.Staffed(ctx, queue.String()); err != nil || staffed {
			continue
		}
		// A worker that has its hands full for long stops asking too.
		waits := func(ticket string) bool {
			waiting, _ := f.cluster.Waiting(ctx, ticket) // it is asked again soon
			return waiting
		}
		if len(tickets) == 0 || slices.ContainsFunc(tickets, waits) {
			f.sayOnce(message)
		}
	}
}

// queuesInUse has the open tickets by queue. Until a worker conducts, it has the queues that will be needed first.
func (f *follower) queuesInUse() map[Queue][]string {
	plan, inUse := f.terms.Plan, map[Queue][]string{}
	for ticket, entry := range f.kept {
		if !entry.closesTicket() {
			queue := queueOf(plan, entry.Key)
			inUse[queue] = append(inUse[queue], ticket)
		}
	}
	if f.read > 0 {
		return inUse
	}
	for candidate := range f.runner.pending {
		first := store.Key{Candidate: candidate}
		if plan.MakesBuilds() && len(plan.Builders) > 0 {
			first = buildKey(candidate)
		}
		inUse[queueOf(plan, first)] = nil
	}
	return inUse
}
