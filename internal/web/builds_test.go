package web

import (
	"strings"
	"testing"

	"fairtrial/internal/config"
	"fairtrial/internal/report"
	"fairtrial/internal/stats"
	"fairtrial/internal/store/record"
)

func TestOverviewOfBuildsLeadsWithTheScore(t *testing.T) {
	high, low := &stats.Estimate{Value: 0.5, Low: 0.4, High: 0.6}, &stats.Estimate{Value: 0.35, Low: 0.25, High: 0.45}
	builds := &report.Builds{
		Builders: []report.BuilderScore{{Builder: "spender", TaskWeighted: low, Balanced: low}, {Builder: "reader", TaskWeighted: high, Balanced: high}},
		Each: []*report.Build{
			{Candidate: "spender", Business: "bank", Score: low, BudgetUsed: new(1.3), Work: &record.Work{Files: 200, FilesRead: 10}},
			{Candidate: "reader", Business: "bank", Score: high, BudgetUsed: new(0.4), Work: &record.Work{Files: 200, FilesRead: 150, Questions: 8}},
			{Candidate: "unbuilt", Business: "bank"},
		},
	}
	var page strings.Builder
	shown := &run{Summary: &report.Summary{Plan: new(config.Plan), Builds: builds}}
	if err := templates().ExecuteTemplate(&page, "served", servedPage{frame{Run: shown, Page: "overview"}, shown}); err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"reader scores 50%, but its interval overlaps that of spender.", "150 of 200", `width="75.00%"`, "130%, over"} {
		if !strings.Contains(page.String(), part) {
			t.Errorf("the page lacks %q", part)
		}
	}
	if unknown := strings.Count(page.String(), "<span>–</span>"); unknown != 4 {
		t.Errorf("%d figures are unknown, want the four of the build that was not made", unknown)
	}
}
