package cluster

import (
	"context"
	"fmt"
	"time"

	"go.temporal.io/sdk/workflow"

	"fairtrial/internal/run"
)

const (
	addSignal  = "add"
	totalQuery = "total"
	// additionsPerHistory keeps the history short for the worker that must replay it after another is lost.
	additionsPerHistory = 100
)

// keepPurse sums what is signalled to it, until it is discarded.
func keepPurse(ctx workflow.Context, total float64) error {
	if err := workflow.SetQueryHandler(ctx, totalQuery, func() (float64, error) { return total, nil }); err != nil {
		return err
	}
	additions := workflow.GetSignalChannel(ctx, addSignal)
	for count := 0; count < additionsPerHistory || additions.Len() > 0; count++ {
		var usd float64
		additions.Receive(ctx, &usd)
		total += usd
	}
	return workflow.NewContinueAsNewError(ctx, purseWorkflow, total)
}

type purse struct {
	*Temporal
	name string
}

// Purse implements run.Cluster.
func (t *Temporal) Purse(name string) run.Purse { return purse{t, name} }

func (p purse) Open(ctx context.Context, usd float64) error {
	return p.start(ctx, p.name, purseWorkflow, usd)
}

func (p purse) Add(ctx context.Context, usd float64) error {
	ctx, cancel := context.WithTimeout(ctx, writePatience)
	defer cancel()
	if err := p.client.SignalWorkflow(ctx, p.name, "", addSignal, usd); err != nil {
		return fmt.Errorf("cannot tell Temporal what has been spent: %w", err)
	}
	return nil
}

// Total asks again after a failure, as when the worker that kept the purse has just been lost.
func (p purse) Total(ctx context.Context) (total float64, err error) {
	ctx, cancel := context.WithTimeout(ctx, writePatience)
	defer cancel()
	for {
		answer, err := p.client.QueryWorkflow(ctx, p.name, "", totalQuery)
		if err == nil {
			err = answer.Get(&total)
			return total, err
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return 0, fmt.Errorf("cannot learn from Temporal what has been spent: %w", err)
		}
	}
}

func (p purse) Discard(ctx context.Context) error {
	return unlessGone(p.client.TerminateWorkflow(ctx, p.name, "", "in the run file"))
}
