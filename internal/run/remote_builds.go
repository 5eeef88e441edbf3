package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"fairtrial/internal/endpoint"
	"fairtrial/internal/input"
	"fairtrial/internal/store"
	"fairtrial/internal/suite"
)

// unmadeBuilds lists the builds that have not finished.
func (f *remoteFile) unmadeBuilds() (keys []store.Key) {
	for _, planned := range f.whole.Episodes {
		if planned.IsBuild() && !planned.finished() {
			keys = append(keys, planned.Key)
		}
	}
	return keys
}

// makeBuilds is the runner's, by way of workers. After a Stop or a halt the
// other builds finish. After any other error they are the next conductor's.
func (c *conductor) makeBuilds(ctx context.Context) error {
	plan := c.runner.plan
	if c.builds == 0 {
		return nil
	}
	// Every conductor of a session comes to the same shares, so inherited tickets fit.
	c.places = newPlaces(plan, min(c.builds, plan.Concurrency))
	fresh := slices.DeleteFunc(c.file.unmadeBuilds(), func(key store.Key) bool { return c.inherited[key].Ticket != "" })
	var stop firstError
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(plan.Concurrency)
	start := func(build func() error) {
		group.Go(func() error {
			err := build()
			_, halted := errors.AsType[*endpoint.Halt](err)
			_, stopped := errors.AsType[*Stop](err)
			if stopped {
				stop.set(err)
			} else if !halted {
				return err
			}
			return nil
		})
	}
	for key, offered := range c.inherited {
		giveBack, err := c.places.take(ctx, membersAsked(plan, key))
		start(func() error {
			defer giveBack()
			if err != nil {
				return err
			}
			return c.goOnFrom(ctx, offered)
		})
	}
	for _, key := range fresh {
		start(func() error {
			_, _, err := c.see(ctx, key, membersAsked(plan, key))
			return err
		})
	}
	return cmp.Or(group.Wait(), stop.get())
}

// goOnFrom pursues a build from the ticket that an earlier conductor offered.
func (c *conductor) goOnFrom(ctx context.Context, offered logEntry) error {
	_, result, err := c.settle(ctx, offered)
	if err != nil {
		return err
	}
	if result.outcome != nil {
		return c.heed(offered.Key.Candidate, result.outcome)
	}
	_, _, err = c.pursue(ctx, offered.Key)
	return err
}

// buildOnStation makes one build. It gets no allowance, since running out of
// one would start it again: it asks the purse before each request instead.
func buildOnStation(ctx context.Context, r *runner, cluster Cluster, work *job) error {
	order := Order{Build: r.plan.Builds.Of(work.Key.Candidate)}
	text, err := fetchArchive(ctx, cluster, commissionOf(work.Session, r.plan, order.Business))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &order.Commission); err != nil {
		return err
	}
	for _, task := range append(order.Samples, &suite.Task{ID: "local", Settings: order.Workbench}) {
		if err := checkRemote(task); err != nil {
			return err
		}
	}
	if r.plan.MaxCost != nil {
		r.budget, r.purse = newBudget(r.plan.MaxCost, 0), cluster.Purse(purseOf(work.Session))
	}
	err = r.withYard(ctx, func() error { return r.makeBuild(ctx, order) })
	if lacking, refused := errors.AsType[*input.Problems](err); refused { // other builders may have all that they need
		return &endpoint.Halt{Cause: "it cannot be built: " + lacking.Error(), Fix: "Put that right on the worker, and resume."}
	}
	return err
}
