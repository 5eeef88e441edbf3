package run

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"fairtrial/internal/chat"
	"fairtrial/internal/config"
	"fairtrial/internal/episode"
	"fairtrial/internal/grade"
	"fairtrial/internal/input"
	"fairtrial/internal/store"
	"fairtrial/internal/suite"
)

// Given is a conversation made elsewhere, or in an earlier run.
type Given struct {
	// Place says where it was read.
	Place                  string
	Candidate, Suite, Task string
	// Digest, if set, must be the task's: the candidate answered that question and no other.
	Digest string
	episode.Conversation
	Exchanges []chat.Exchange
}

// CreateToGrade writes a run file whose episodes are the given conversations.
// Executing it grades them, and calls no candidate.
func (t *Trial) CreateToGrade(path string, conversations iter.Seq[Given], notes []store.Note) error {
	t.Plan.Given, t.Plan.User, t.Plan.UntilDecided = true, nil, false
	g := gathering{Trial: t, byID: map[string][]*gatheredTask{}}
	for suiteName, task := range t.Selection.Select(t.Suites, t.Problems) {
		g.byID[task.ID] = append(g.byID[task.ID], &gatheredTask{Task: task, suite: suiteName, repeats: map[string]int{}})
		g.ids = append(g.ids, task.ID)
	}
	if t.Problems.Count() > 0 {
		return t.Problems
	}
	return store.Create(path, func(draft *store.Draft) error {
		t.Plan.Repeats = 0
		for given := range conversations {
			g.add(draft, &given)
		}
		if t.Plan.Repeats == 0 && t.Problems.Count() == 0 {
			t.Problems.Add(path, "there is no conversation to grade")
		}
		for _, note := range notes {
			draft.AddNote(note)
		}
		return t.seal(draft, &g.needs)
	})
}

// gathering pairs conversations with tasks, storing only the tasks that have one.
type gathering struct {
	*Trial
	byID  map[string][]*gatheredTask
	ids   []string
	needs Needs
}

type gatheredTask struct {
	*suite.Task
	suite   string
	id      int
	repeats map[string]int
}

func (g *gathering) add(draft *store.Draft, given *Given) {
	task := g.find(given)
	if task == nil {
		return
	}
	if task.id == 0 {
		task.id = draft.AddTask(task.suite, task.Task)
		g.needs.Add(task.Task, g.Plan, g.Getenv, g.Problems)
		if task.MCP != nil && task.MCP.URL != "" && task.NeedsWorld() {
			g.Problems.Add(cmp.Or(task.Place, given.Place), "task %q checks the state of a shared server, which cannot be put back as it was", task.ID)
		}
	}
	if !slices.ContainsFunc(g.Plan.Candidates, func(c config.Candidate) bool { return c.Name == given.Candidate }) {
		g.Plan.Candidates = append(g.Plan.Candidates, config.Candidate{Member: config.Member{Name: given.Candidate, ID: given.Candidate}})
	}
	key := store.Key{Candidate: given.Candidate, Task: task.id, Repeat: task.repeats[given.Candidate]}
	task.repeats[given.Candidate]++
	g.Plan.Repeats = max(g.Plan.Repeats, key.Repeat+1)
	for _, exchange := range given.Exchanges {
		g.Plan.SpentBefore += *cmp.Or(exchange.CostUSD, new(0.0))
	}
	draft.PlanGrading(key, given.Conversation, given.Exchanges)
}

func (g *gathering) find(given *Given) *gatheredTask {
	tasks := g.byID[given.Task]
	if len(tasks) > 1 {
		tasks = slices.DeleteFunc(slices.Clone(tasks), func(task *gatheredTask) bool { return task.suite != given.Suite })
	}
	switch {
	case len(g.byID[given.Task]) == 0:
		g.Problems.Add(given.Place, "the suite has no task %q; %s", given.Task, input.Suggest(given.Task, g.ids))
	case len(tasks) == 0:
		g.Problems.Add(given.Place, "several suites have a task %q; say which with `suite`", given.Task)
	case given.Digest != "" && given.Digest != tasks[0].Digest():
		g.Problems.Add(cmp.Or(tasks[0].Place, given.Place), "task %q no longer asks what the candidates were asked; only its grading may change, or else run it again", given.Task)
	default:
		return tasks[0]
	}
	return nil
}

// StoredSuites gives a run's own tasks, to grade them again.
func StoredSuites(file *store.File, problems *input.Problems) (suites []suite.Suite, err error) {
	infos, err := file.Suites()
	if err != nil {
		return nil, err
	}
	summaries, err := file.Tasks()
	for _, info := range infos {
		tasks := func(yield func(*suite.Task) bool) {
			for _, summary := range summaries {
				if summary.Suite != info.Name {
					continue
				}
				if task, err := file.Task(summary.ID); err != nil {
					problems.AddError(file.Path, err)
				} else if !yield(task) {
					return
				}
			}
		}
		suites = append(suites, suite.Suite{Info: info, Tasks: tasks})
	}
	return suites, err
}

// StoredConversations gives a run's finished episodes, without their grades. A
// judge's exchanges come along, to be replayed, if it is among the unchanged
// ones and gave a verdict.
func StoredConversations(file *store.File, unchanged []string, problems *input.Problems) iter.Seq[Given] {
	return func(yield func(Given) bool) {
		wanted := true
		err := file.EachEpisode(func(*store.Episode) bool { return wanted }, func(e *store.Episode) error {
			task, err := file.Task(e.Task)
			if err != nil {
				return err
			}
			exchanges := slices.DeleteFunc(e.Exchanges, func(exchange chat.Exchange) bool {
				failed := e.Fault == chat.JudgeFault || slices.ContainsFunc(e.JudgeFaults, func(f grade.JudgeFault) bool { return f.Judge == exchange.By })
				return exchange.Seat == chat.JudgeSeat && (failed || !slices.Contains(unchanged, exchange.By))
			})
			wanted = yield(Given{file.Path, e.Candidate, e.Suite, e.TaskName, task.Digest(), ungraded(e.Conversation), exchanges})
			return nil
		})
		if err != nil {
			problems.AddError(file.Path, err)
		}
	}
}

// CarriedNotes lists what a regraded run must still say of the run that it came from.
func CarriedNotes(file *store.File) ([]store.Note, error) {
	notes, err := file.Notes()
	if err != nil {
		return nil, err
	}
	pending := 0
	err = file.EachEntry(func(entry store.Entry) error {
		if entry.Tally == nil {
			pending++
		}
		return nil
	})
	if pending > 0 && !slices.ContainsFunc(notes, func(note store.Note) bool { return note.Kind == store.DecidedNote }) {
		notes = append(notes, store.Note{Kind: store.UnfinishedNote, Text: fmt.Sprintf("the regraded run was unfinished, and %d of its episodes are missing here", pending)})
	}
	carried := []store.NoteKind{store.StackNote, store.AdjustmentNote, store.UnfinishedNote}
	return slices.DeleteFunc(notes, func(note store.Note) bool { return !slices.Contains(carried, note.Kind) }), err
}

// ungraded takes back a fault that arose in grading, after a sound conversation.
func ungraded(conversation episode.Conversation) episode.Conversation {
	if conversation.End == chat.Finished && conversation.Fault != chat.UserFault && conversation.Fault != "" {
		conversation.Fault, conversation.Reason = "", ""
	}
	return conversation
}
