package cluster

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"fairtrial/internal/run"
)

// The names under which work is registered. Histories hold them, so they never change.
const (
	sessionWorkflow = "fairtrial-run"
	ticketWorkflow  = "fairtrial-episode"
	purseWorkflow   = "fairtrial-purse"
	conductActivity = "conduct"
	playActivity    = "play"
)

const (
	// lostAfter is how long a worker may be silent before its work goes elsewhere.
	lostAfter = 15 * time.Second
	// beatEvery is also how long the SDK lets one heartbeat take before it gives the work up.
	beatEvery = 6 * time.Second
	// unlimited stands where Temporal insists on a timeout; episodes have their own limits.
	unlimited = 10 * 365 * 24 * time.Hour
)

// conductSession keeps one conductor at work. Cancelling the workflow does not
// cut that off: it sees the request, and lets the episodes in flight finish.
func conductSession(ctx workflow.Context, session string) error {
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: unlimited, HeartbeatTimeout: lostAfter, RetryPolicy: &temporal.RetryPolicy{MaximumInterval: 10 * time.Second},
	})
	return workflow.ExecuteActivity(ctx, conductActivity, session).Get(ctx, nil)
}

// playTicket makes one attempt. The conductor makes the next, once it has counted what this one spent.
// Cancelling the workflow only marks the ticket as withdrawn.
func playTicket(ctx workflow.Context, ticket, queue string) error {
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue: queue, StartToCloseTimeout: unlimited, HeartbeatTimeout: lostAfter, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	})
	return workflow.ExecuteActivity(ctx, playActivity, ticket).Get(ctx, nil)
}

// Work has the station play the tickets of the queues, so many at once of each,
// until the context ends. It calls ready once it is asking for work.
func (t *Temporal) Work(ctx context.Context, station *run.Station, queues map[run.Queue]int, ready func()) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	options := worker.Options{MaxHeartbeatThrottleInterval: beatEvery, WorkerStopTimeout: lostAfter, OnFatalError: stop}
	conducting := worker.New(t.client, run.ConductorQueue, options)
	conducting.RegisterWorkflowWithOptions(conductSession, workflow.RegisterOptions{Name: sessionWorkflow})
	conducting.RegisterWorkflowWithOptions(playTicket, workflow.RegisterOptions{Name: ticketWorkflow})
	conducting.RegisterWorkflowWithOptions(keepPurse, workflow.RegisterOptions{Name: purseWorkflow})
	conducting.RegisterActivityWithOptions(beating(ctx, func(ctx context.Context, session string) error {
		return run.Conduct(ctx, t, session, int(activity.GetInfo(ctx).Attempt))
	}), activity.RegisterOptions{Name: conductActivity})
	workers := []worker.Worker{conducting}

	options.DisableWorkflowWorker = true
	for queue, atOnce := range queues {
		options.MaxConcurrentActivityExecutionSize = atOnce
		playing := worker.New(t.client, queue.String(), options)
		playing.RegisterActivityWithOptions(beating(ctx, func(ctx context.Context, ticket string) error {
			if state, err := t.State(ctx, ticket); err != nil || state != run.SessionRunning {
				return err
			}
			return station.Play(ctx, t, ticket)
		}), activity.RegisterOptions{Name: playActivity})
		workers = append(workers, playing)
	}

	var stopping sync.WaitGroup
	for _, each := range workers {
		if err := each.Start(); err != nil {
			stop(err)
			break
		}
		stopping.Go(func() {
			<-ctx.Done()
			each.Stop()
		})
	}
	if ctx.Err() == nil {
		ready()
	}
	stopping.Wait()
	return context.Cause(ctx)
}

// beating makes an activity that shows that it is alive, and that gives its work
// up once the worker is to stop. The SDK would say so only after a call to the
// server, by when a program that got the same signal has passed for one that crashed.
func beating(running context.Context, work func(context.Context, string) error) func(context.Context, string) error {
	return func(ctx context.Context, name string) error {
		working, stop := context.WithCancel(ctx)
		var beats sync.WaitGroup
		defer beats.Wait()
		defer stop()
		beats.Go(func() {
			for working.Err() == nil {
				select {
				case <-time.After(beatEvery):
					activity.RecordHeartbeat(ctx)
				case <-running.Done():
					stop()
				case <-working.Done():
				}
			}
		})
		err := work(working, name)
		if err != nil && running.Err() != nil { // the SDK logs any other kind
			return temporal.NewApplicationErrorWithOptions("the worker was stopped", "", temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign})
		}
		return err
	}
}
