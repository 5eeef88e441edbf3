package report

import (
	"slices"

	"fairtrial/internal/episode"
	"fairtrial/internal/stats"
)

// What follows lets the formats that lay out pages of their own word things as the text report does.

// Dash stands for a figure that is unknown.
const Dash = dash

// Percent shows a rate.
func Percent(rate float64) string { return percent(rate) }

// Interval shows a rate with its interval.
func Interval(estimate stats.Estimate) string { return interval(estimate) }

// Duration shows a time.
func Duration(milliseconds float64) string { return duration(milliseconds) }

// Plural counts a noun.
func Plural(count int, noun string) string { return plural(count, noun) }

// Ending says why an episode is unscored, or failed whatever its checks say; or nothing.
func Ending(record *episode.Record) []string { return ending(record) }

// ReliabilityKs lists the k above 1 for which pass^k is worth showing.
func (s *Summary) ReliabilityKs() []int { return reliabilityRows(s.Plan.Repeats) }

// StackSections describe each candidate's stack.
func (s *Summary) StackSections() []Section { return s.stackSections() }

// DetailSections are all the sections but the picks and the warnings, which other formats put first.
func (s *Summary) DetailSections() []Section {
	return Without(s.Sections(), slices.Concat(s.warningSection(), s.pickSections()))
}

// Without removes the sections that have the title of one that is shown elsewhere.
func Without(sections, elsewhere []Section) []Section {
	return slices.DeleteFunc(sections, func(section Section) bool {
		return slices.ContainsFunc(elsewhere, func(other Section) bool { return other.Title == section.Title })
	})
}
