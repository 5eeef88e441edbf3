package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fairtrial/internal/chat"
	"fairtrial/internal/config"
	"fairtrial/internal/store"
)

// episodeRow is a planned episode, for the formats that list them all.
type episodeRow struct {
	store.Entry
	task *store.TaskSummary
	// findings explain an episode that did not pass.
	findings []string
	// build is nil unless this is a run of `build`.
	build *Build
}

// readRows orders episodes as an export does. It reads the transcripts only of those that did not pass.
func readRows(file *store.File) (rows []episodeRow, err error) {
	tasks, err := file.Tasks()
	if err != nil {
		return nil, err
	}
	builds, err := readBuilds(file)
	if err != nil {
		return nil, err
	}
	err = file.EachEntry(func(entry store.Entry) error {
		rows = append(rows, episodeRow{Entry: entry, task: &tasks[entry.Task-1], build: builds[entry.Candidate]})
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		if row.Tally == nil || row.Tally.Status == chat.Passed {
			continue
		}
		whole, err := file.Episode(row.Key)
		if err != nil {
			return nil, err
		}
		if whole != nil { // a resume may have reopened it since
			rows[i].findings = Explain(&whole.Record)
		}
	}
	slices.SortStableFunc(rows, func(a, b episodeRow) int {
		return cmp.Or(cmp.Compare(a.Candidate, b.Candidate), cmp.Compare(a.task.Suite, b.task.Suite), cmp.Compare(a.task.Name, b.task.Name))
	})
	return rows, nil
}

// readBuilds gives the builds by candidate. Any other run is spared the summing up.
func readBuilds(file *store.File) (map[string]*Build, error) {
	var plan config.Plan
	if err := file.Plan(&plan); err != nil || plan.Builds == nil {
		return nil, err
	}
	summary, err := Summarize(file)
	if err != nil {
		return nil, err
	}
	builds := map[string]*Build{}
	for _, build := range summary.Builds.Each {
		builds[build.Candidate] = build
	}
	return builds, nil
}

// buildFigures name what CSV and JUnit give of an episode's build.
var buildFigures = []string{"builder", "build_score", "build_budget_used"}

// figures has a text for each of buildFigures, which is empty where that is unknown.
func (b *Build) figures() []string {
	const places = 4
	if b == nil {
		return make([]string, len(buildFigures))
	}
	score := ""
	if b.Score != nil {
		score = decimal(&b.Score.Value, places)
	}
	return []string{b.Builder, score, decimal(b.BudgetUsed, places)}
}

// decimal is empty for a figure that is unknown.
func decimal(value *float64, places int) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(*value, 'f', places, 64)
}

// reason is the first finding against the episode, on one line.
func (r *episodeRow) reason() string {
	const longest = 500
	for _, finding := range r.findings {
		if !strings.HasPrefix(finding, "✓") {
			return chat.Excerpt(strings.Join(strings.Fields(strings.TrimPrefix(finding, "✗")), " "), longest)
		}
	}
	return ""
}
