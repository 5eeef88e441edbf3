package kit

import (
	"encoding/json"
	"fmt"
	"strings"

	"fairtrial/internal/suite"
	"fairtrial/internal/suite/bank"
	"fairtrial/internal/user"
)

// sample is what a builder sees of a sample case: who calls and why, but not
// its id, its tags, its checks or its answer.
type sample struct {
	ID       string            `json:"id"`
	System   string            `json:"system,omitempty"`
	Customer *user.Brief       `json:"customer,omitempty"`
	Turns    []string          `json:"turns,omitempty"`
	Files    map[string]string `json:"files,omitempty"`
	Setup    json.RawMessage   `json:"setup,omitempty"`
}

// SampleID is what a builder calls the sample at an index.
func SampleID(index int) string { return fmt.Sprintf("sample-%02d", index+1) }

func newSample(index int, task *suite.Task) sample {
	s := sample{ID: SampleID(index), System: task.System, Customer: task.User, Files: task.Files}
	for _, turn := range task.Turns {
		s.Turns = append(s.Turns, turn.Say)
	}
	if task.User != nil && task.User.Prompt != "" { // τ²-bench's: the simulator's guidelines, then the scenario
		const opening = "<scenario>"
		scenario := task.User.Prompt[max(0, strings.LastIndex(task.User.Prompt, opening)):]
		s.Customer = &user.Brief{Goal: strings.TrimSpace(strings.NewReplacer(opening, "", "</scenario>", "").Replace(scenario))}
	}
	if task.World == bank.Name { // another world's setup may hold the criteria
		s.Setup = task.Data
	}
	return s
}
