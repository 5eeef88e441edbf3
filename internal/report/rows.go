package report

import (
	"cmp"
	"slices"
	"strings"

	"fairtrial/internal/chat"
	"fairtrial/internal/store"
)

// episodeRow is a planned episode, for the formats that list them all.
type episodeRow struct {
	store.Entry
	task *store.TaskSummary
	// findings explain an episode that did not pass.
	findings []string
}

// readRows orders episodes as an export does. It reads the transcripts only of those that did not pass.
func readRows(file *store.File) (rows []episodeRow, err error) {
	tasks, err := file.Tasks()
	if err != nil {
		return nil, err
	}
	err = file.EachEntry(func(entry store.Entry) error {
		rows = append(rows, episodeRow{Entry: entry, task: &tasks[entry.Task-1]})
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
