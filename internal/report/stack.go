package report

import (
	"cmp"

	"fairtrial/internal/agent"
	"fairtrial/internal/config"
)

// Stack is what stands between a candidate's weights and us.
type Stack struct {
	Model    string         `json:"model,omitempty"`
	Protocol agent.Protocol `json:"protocol,omitempty"`
	Mode     agent.Mode     `json:"mode,omitempty"`
}

// addStacks gives each result its stack, and says what the run compares.
func (s *Summary) addStacks() {
	s.Comparing = cmp.Or(s.Plan.Comparing, config.Models)
	for _, result := range s.Results {
		candidate := s.Candidate(result.Candidate)
		result.Stack = Stack{Model: candidate.ID, Protocol: candidate.Protocol, Mode: candidate.Mode}
	}
}

// subject is how a claim names a candidate.
func (s *Summary) subject(candidate string) string { return candidate }

func (s *Summary) stackSections() []Section { return nil }

func (c *contest) bestWithinMemory() []Pick { return nil }

func stackChanges(_, _ *Summary) []Section { return nil }
