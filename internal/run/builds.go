package run

import (
	"context"
	"slices"

	"fairtrial/internal/agent"
	"fairtrial/internal/chat"
	"fairtrial/internal/config"
	"fairtrial/internal/endpoint"
	"fairtrial/internal/store"
	"fairtrial/internal/suite"
)

// Launcher seats a candidate's program in one episode. It may change the spec and the stage.
type Launcher func(ctx context.Context, candidate string, task *suite.Task, spec agent.ProgramSpec, stage agent.Stage) (agent.Agent, error)

// MaxRequests is how many model requests a program may make on a task.
func MaxRequests(task *suite.Task) int {
	steps, _ := task.Limits()
	return requestsPerStep * steps
}

// Ledger keeps the exchanges that make a run's candidates, under its --max-cost.
type Ledger struct {
	file   *store.File
	budget *budget
}

// OpenLedger starts from what the run has spent so far.
func OpenLedger(file *store.File, plan *config.Plan) (*Ledger, error) {
	spending, err := file.Spending()
	spent := 0.0
	for _, spend := range spending {
		spent += spend.USD
	}
	return &Ledger{file, newBudget(plan.MaxCost, spent)}, err
}

// Journal is one build's. Of its earlier tries' exchanges, it replays those that are sound.
func (l *Ledger) Journal(candidate string, sound func(*chat.Exchange) bool) (endpoint.Journal, error) {
	key := store.Key{Candidate: candidate, Task: store.BuildTask}
	earlier, err := l.file.Exchanges(key)
	earlier = slices.DeleteFunc(earlier, func(stored store.Stored) bool { return !sound(&stored.Exchange) })
	return &journal{file: l.file, key: key, budget: l.budget, unused: earlier}, err
}
