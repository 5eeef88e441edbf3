package run

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"fairtrial/internal/chat"
	"fairtrial/internal/episode"
	"fairtrial/internal/grade"
	"fairtrial/internal/suite"
)

// Unrecorded is a journal for requests that belong to no run.
type Unrecorded struct{}

// Recall implements endpoint.Journal.
func (Unrecorded) Recall(string) (chat.Exchange, bool) { return chat.Exchange{}, false }

// Admit implements endpoint.Journal.
func (Unrecorded) Admit(context.Context) error { return nil }

// Record implements endpoint.Journal.
func (Unrecorded) Record(chat.Exchange) error { return nil }

type proved struct {
	suite string
	task  *suite.Task
	proof episode.Proof
}

// Prove grades each task's sample answers, and reports them in order.
func (t *Trial) Prove(ctx context.Context, report func(suiteName string, task *suite.Task, proof *episode.Proof)) error {
	var all []proved
	for suiteName, task := range t.Selection.Select(t.Suites, t.Problems) {
		CheckGradable(task, len(t.Plan.Judges) > 0, t.Problems)
		all = append(all, proved{suite: suiteName, task: task})
	}
	if t.Problems.Count() > 0 {
		return t.Problems
	}
	connections := Connect(t.Plan, t.Getenv)
	defer connections.Close()
	panel := grade.Panel{Blind: grade.NewBlind(nil)}
	for i := range t.Plan.Judges {
		judge, err := connections.Seat(ctx, &t.Plan.Judges[i], chat.JudgeSeat)
		if err != nil {
			return err
		}
		defer judge.Leave()
		panel.Judges = append(panel.Judges, grade.Judge{Name: judge.Name, Asker: judge.With(Unrecorded{})})
	}
	if err := t.proveAll(ctx, all, panel); err != nil {
		return err
	}
	for i := range all {
		report(all[i].suite, all[i].task, &all[i].proof)
	}
	return nil
}

func (t *Trial) proveAll(ctx context.Context, all []proved, panel grade.Panel) error {
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(runtime.GOMAXPROCS(0)); len(panel.Judges) > 0 {
		group.SetLimit(t.Plan.Concurrency)
	}
	for i := 0; i < len(all) && ctx.Err() == nil; i++ {
		group.Go(func() (err error) {
			all[i].proof, err = episode.Prove(ctx, all[i].task, panel)
			return cmp.Or(err, context.Cause(ctx))
		})
	}
	return group.Wait()
}
