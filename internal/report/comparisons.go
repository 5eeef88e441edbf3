package report

import (
	"math"

	"fairtrial/internal/stats"
)

// significance is the level below which an adjusted p decides a difference.
const significance = 0.05

// Comparison is an exact paired test on the tasks that both sides have scored.
type Comparison struct {
	Suite  string `json:"suite"`
	A      string `json:"a"`
	B      string `json:"b"`
	Metric string `json:"metric"`
	Tasks  int    `json:"tasks"`
	// AWins and BWins count the tasks on which each did better.
	AWins int `json:"a_wins"`
	BWins int `json:"b_wins"`
	// Difference is A's rate less B's.
	Difference  float64 `json:"difference"`
	P           float64 `json:"p"`
	PAdjusted   float64 `json:"p_adjusted"`
	Approximate bool    `json:"approximate,omitempty"`
	Decided     bool    `json:"decided"`
	// TasksNeeded is about how many tasks would settle an undecided difference of this size.
	TasksNeeded *int `json:"tasks_needed"`
}

type metric struct {
	name  string
	count func(*taskScore) stats.Count
}

var metrics = []metric{{"pass", modelCount}, {"judged", judgedCount}}

func (m metric) of(result *Result) []stats.Count {
	counts := make([]stats.Count, len(result.byTask))
	for i := range result.byTask {
		counts[i] = m.count(&result.byTask[i])
	}
	return counts
}

// compareAll tests every pair of one suite's results. Each metric is a family of its own.
func compareAll(results []*Result) (all []Comparison) {
	for _, m := range metrics {
		var family []Comparison
		for i, a := range results {
			for _, b := range results[i+1:] {
				family = appendComparison(family, Comparison{Suite: a.Suite, A: a.Candidate, B: b.Candidate, Metric: m.name}, m.of(a), m.of(b))
			}
		}
		all = append(all, decide(family)...)
	}
	return all
}

// appendComparison adds nothing where the two sides share no scored task.
func appendComparison(family []Comparison, c Comparison, a, b []stats.Count) []Comparison {
	paired := stats.Compare(a, b)
	if paired.Tasks == 0 {
		return family
	}
	c.Tasks, c.AWins, c.BWins = paired.Tasks, paired.AWins, paired.BWins
	c.Difference, c.P, c.Approximate = paired.Difference, paired.P, paired.Approximate
	return append(family, c)
}

// decide applies Holm's correction to a family of comparisons.
func decide(family []Comparison) []Comparison {
	raw := make([]float64, len(family))
	for i, c := range family {
		raw[i] = c.P
	}
	for i, adjusted := range stats.Holm(raw) {
		c := &family[i]
		if c.PAdjusted, c.Decided = adjusted, adjusted < significance; c.Decided {
			continue
		}
		if needed, ok := stats.TasksNeeded(math.Abs(c.Difference), float64(c.AWins+c.BWins)/float64(c.Tasks)); ok {
			c.TasksNeeded = new(max(needed, c.Tasks+1))
		}
	}
	return family
}
