package build

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"fairtrial/internal/agent"
	"fairtrial/internal/chat"
	"fairtrial/internal/config"
	"fairtrial/internal/input"
	"fairtrial/internal/run"
	"fairtrial/internal/sandbox"
	"fairtrial/internal/store"
	"fairtrial/internal/store/record"
	"fairtrial/internal/suite"
)

// mostAtOnce is how many builders work side by side; each may hold gigabytes.
const mostAtOnce = 4

// yard is a run of `build` in this process.
type yard struct {
	run.Options
	file *store.File
	plan *config.Plan
	box  *sandbox.Sandbox

	lock sync.Mutex
	// noted has what has been stored of each candidate.
	noted map[string][]store.Note
	// unnoted is the first failure to store what was observed.
	unnoted error
}

// Execute is run.Execute for any run. In a run of `build` it first makes the
// builds that are still to be scored, and then has them scored in the sandbox.
func Execute(ctx context.Context, file *store.File, plan *config.Plan, options run.Options) error {
	if plan.Builds == nil || plan.Given {
		return run.Execute(ctx, file, plan, options)
	}
	pending, err := pendingBuilds(file, plan)
	if err != nil || len(pending) == 0 {
		return err
	}
	y := &yard{Options: options, file: file, plan: plan, noted: map[string][]store.Note{}}
	problems := new(input.Problems)
	if y.box = openSandbox(ctx, plan, y.Getenv("PATH"), problems, file.Path, file.Path+"-wal"); y.box != nil {
		defer y.box.Close()
	}
	if problems.Count() > 0 {
		return problems
	}
	err = errors.Join(file.ClearStops(), y.buildAll(ctx, pending))
	if stop, stopped := errors.AsType[*run.Stop](err); stopped {
		y.Say(stop.Reason)
		return file.AddNote(store.Note{Kind: store.StopNote, Text: stop.Reason})
	}
	if err != nil {
		return err
	}
	if options.Launch, err = y.launcher(pending); err != nil {
		return err
	}
	err = run.Execute(ctx, file, plan, options)
	return errors.Join(err, y.unnoted)
}

// pendingBuilds lists the builds that have episodes to run.
func pendingBuilds(file *store.File, plan *config.Plan) ([]config.Build, error) {
	waiting := map[string]bool{}
	err := file.EachEntry(func(entry store.Entry) error {
		waiting[entry.Candidate] = waiting[entry.Candidate] || entry.Tally == nil
		return nil
	})
	return slices.DeleteFunc(slices.Clone(plan.Builds.Each), func(b config.Build) bool { return !waiting[b.Candidate] }), err
}

// buildAll makes the builds that have not finished, or that met a fault. One
// that fails stops no other, whose work so far is paid for.
func (y *yard) buildAll(ctx context.Context, builds []config.Build) error {
	ledger, err := run.OpenLedger(y.file, y.plan)
	if err != nil {
		return err
	}
	connections := run.Connect(y.plan, y.Getenv)
	defer connections.Close()
	var group errgroup.Group
	group.SetLimit(min(y.plan.Concurrency, mostAtOnce))
	if slices.ContainsFunc(y.plan.Members(), func(m *config.Member) bool { return m.Serve != nil }) {
		group.SetLimit(1) // each build starts its own servers
	}
	for _, each := range builds {
		group.Go(func() error {
			var earlier record.Build
			if err := y.file.Build(each.Candidate, &earlier); err != nil || earlier.End != "" && earlier.Fault == "" {
				return err
			}
			return y.build(ctx, each, ledger, connections)
		})
	}
	return group.Wait()
}

func (y *yard) build(ctx context.Context, each config.Build, ledger *run.Ledger, connections *run.Connections) (err error) {
	job, site := Job{Plan: y.plan, Build: each}, Site{Sandbox: y.box, SearchPath: y.Getenv("PATH"), Connections: connections}
	if job.Kit, err = y.file.Kit(each.Business); err != nil {
		return err
	}
	if site.Journal, err = ledger.Journal(each.Candidate, worthReplaying); err != nil || ctx.Err() != nil {
		return errors.Join(err, context.Cause(ctx))
	}
	y.Say(fmt.Sprintf("Building %s.", each.Candidate))
	outcome, err := One(ctx, job, site)
	if err != nil {
		return err
	}
	y.Say(fmt.Sprintf("The build of %s has ended: %s. %s", each.Candidate, outcome.Record.End, outcome.Record.Reason))
	return y.file.SetBuild(each.Candidate, &outcome.Record, outcome.Workspace)
}

// worthReplaying leaves out what made an earlier try fail.
func worthReplaying(exchange *chat.Exchange) bool {
	if _, readable := readClientReply(exchange.Text); exchange.Seat == chat.ClientSeat && !readable {
		return false
	}
	return exchange.Outcome.Replied()
}

// launcher installs the builds from the run file alone.
func (y *yard) launcher(builds []config.Build) (run.Launcher, error) {
	kitDirs, agents, faults := map[string]string{}, map[string]*installed{}, map[string]error{}
	for _, each := range builds {
		var made record.Build
		err := y.file.Build(each.Candidate, &made)
		if made.Fault != "" {
			faults[each.Candidate] = &chat.FaultError{Fault: made.Fault, Reason: "the build failed: " + made.Reason}
		}
		if err == nil && kitDirs[each.Business] == "" {
			kitDirs[each.Business], err = y.unpackStored(y.file.Kit, each.Business)
		}
		in := &installed{box: y.box, plan: y.plan, kitDir: kitDirs[each.Business]}
		if agents[each.Candidate] = in; err == nil {
			in.agentDir, err = y.unpackStored(y.file.Workspace, each.Candidate)
		}
		if err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, candidate string, task *suite.Task, spec agent.ProgramSpec, stage agent.Stage) (agent.Agent, error) {
		if fault := faults[candidate]; fault != nil {
			return nil, fault
		}
		s, err := agents[candidate].launch(ctx, task, spec, stage)
		if err != nil {
			return nil, err
		}
		s.closed = func() { y.note(candidate, s) }
		return s, nil
	}, nil
}

func (y *yard) unpackStored(read func(name string) ([]byte, error), name string) (string, error) {
	packed, err := read(name)
	if err != nil {
		return "", err
	}
	return unpack(y.box, packed)
}

// note stores what the gateway saw of an agent in one conversation.
func (y *yard) note(candidate string, s *serving) {
	y.lock.Lock()
	defer y.lock.Unlock()
	notes := []store.Note{{Kind: store.ArchitectureNote, Subject: candidate, Text: s.architecture()}}
	for _, refusal := range s.Refusals() {
		notes = append(notes, store.Note{Kind: store.RefusalNote, Subject: candidate, Text: describe(refusal)})
	}
	for _, note := range notes {
		full := note.Kind == store.RefusalNote && len(y.noted[candidate]) >= mostReaches
		if !full && y.unnoted == nil && !slices.Contains(y.noted[candidate], note) {
			y.noted[candidate], y.unnoted = append(y.noted[candidate], note), y.file.AddNote(note)
		}
	}
}
