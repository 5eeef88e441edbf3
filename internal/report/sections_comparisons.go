package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// mostComparisons is six candidates' pairs on both metrics; 17 candidates have 136 pairs.
const mostComparisons = 30

func comparisonSection(all []Comparison, suiteName string) []Section {
	comparisons := slices.DeleteFunc(slices.Clone(all), func(c Comparison) bool { return c.Suite != suiteName })
	if len(comparisons) == 0 {
		return nil
	}
	var text []string
	if len(comparisons) > mostComparisons {
		text = append(text, fmt.Sprintf("These are the %d clearest of %d comparisons; --format json has all.", mostComparisons, len(comparisons)))
		slices.SortStableFunc(comparisons, func(a, b Comparison) int { return cmp.Compare(a.P, b.P) })
		comparisons = comparisons[:mostComparisons]
	}
	section := comparisonTable("Paired comparisons, task by task", comparisons)
	section.Text = append(section.Text, text...)
	return []Section{section}
}

func comparisonTable(title string, comparisons []Comparison) Section {
	const fewestDiffering = 6
	section := Section{Title: title, Table: [][]string{{"A against B", "On", "Tasks", "Won", "Points", "p", "Holm", "Verdict"}}}
	for _, c := range comparisons {
		section.Table = append(section.Table, []string{
			c.A + " vs " + c.B, c.Metric, strconv.Itoa(c.Tasks), fmt.Sprintf("%d–%d", c.AWins, c.BWins),
			points(c.Difference), probability(c.P), probability(c.PAdjusted), c.verdict(),
		})
		if !c.Decided && c.AWins+c.BWins < fewestDiffering {
			section.Text = []string{"Fewer than six tasks that differ can never reach p < 0.05."}
		}
	}
	return section
}

func (c *Comparison) verdict() string {
	switch {
	case c.Decided && c.Difference > 0:
		return "A is ahead"
	case c.Decided:
		return "B is ahead"
	case c.TasksNeeded != nil:
		return fmt.Sprintf("tie; about %d tasks would settle it", *c.TasksNeeded)
	}
	return "tie"
}
