package tau2

import (
	_ "embed"
	"slices"
	"strings"

	"fairtrial/internal/input"
	"fairtrial/internal/suite"
	"fairtrial/internal/suite/business"
)

var (
	//go:embed prompts/client.txt
	clientBrief string
	//go:embed prompts/built.txt
	builtInstruction string
)

// Business turns a domain into a job for builders: its policy is the evidence,
// the train split the samples, and the test split the hidden cases.
func Business(folder string, problems *input.Problems) (*business.Business, suite.Info) {
	before := problems.Count()
	hidden := Load(folder, suite.Options{Split: "test"}, problems)
	if problems.Count() > before {
		return nil, suite.Info{}
	}
	// τ²-bench does not say which rules a task rests on, so the policy is one fact.
	policy := business.Fact{ID: "policy", Statement: "The policy as a whole."}
	cases := func(split suite.Suite) (list []business.Case) {
		for _, task := range slices.Collect(split.Tasks) {
			task.System = strings.TrimSpace(builtInstruction)
			list = append(list, business.Case{Task: task, Facts: []string{policy.ID}})
		}
		return list
	}
	return &business.Business{
		Name: hidden.Name, Brief: clientBrief, Facts: []business.Fact{policy},
		Evidence: []business.Document{{Path: "policy.md", Text: openCheckout(folder, problems).policy(false), Facts: []string{policy.ID}}},
		Samples:  cases(Load(folder, suite.Options{Split: "train"}, problems)), Hidden: cases(hidden),
	}, hidden.Info
}
