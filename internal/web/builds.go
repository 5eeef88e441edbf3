package web

import (
	"fmt"
	"strconv"

	"fairtrial/internal/report"
	"fairtrial/internal/stats"
)

// BuildCharts show each builder's score, then each build's beside what its builder did.
func (r *run) BuildCharts() []*barChart {
	builders := &barChart{
		Title: "Builders", Note: "The pass rate, less the share by which an agent overspent its budget, with its 95% interval.",
		Columns: []string{"task-weighted", "business-balanced"},
	}
	for _, builder := range r.Builds.Builders {
		builders.Rows = append(builders.Rows, barRow{Label: builder.Builder, Bars: []bar{scoreBar(builder.TaskWeighted), scoreBar(builder.Balanced)}})
	}
	return []*barChart{builders, workChart(r.Builds.Each)}
}

func scoreBar(score *stats.Estimate) bar {
	if score == nil {
		return bar{}
	}
	return bar{score.Value, report.Interval(*score)}
}

func workChart(builds []*report.Build) *barChart {
	chart := &barChart{
		Title: "Each build's score, beside the work behind it", Note: "A full bar is every file, the most questions that any build asked, or the whole budget.",
		Columns: []string{"score", "files read", "questions asked", "budget used"},
	}
	mostQuestions := 1
	for _, build := range builds {
		if build.Work != nil {
			mostQuestions = max(mostQuestions, build.Work.Questions)
		}
	}
	for _, build := range builds {
		var files, questions, budget bar
		if work := build.Work; work != nil {
			files = bar{float64(work.FilesRead) / float64(max(work.Files, 1)), fmt.Sprintf("%d of %d", work.FilesRead, work.Files)}
			questions = bar{float64(work.Questions) / float64(mostQuestions), strconv.Itoa(work.Questions)}
		}
		if used := build.BudgetUsed; used != nil {
			if budget = (bar{*used, report.Percent(*used)}); *used > 1 {
				budget.Text += ", over"
			}
		}
		chart.Rows = append(chart.Rows, barRow{build.Candidate, build.Business, []bar{scoreBar(build.Score), files, questions, budget}})
	}
	return chart
}
