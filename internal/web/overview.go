package web

import (
	"fmt"
	"slices"
	"strings"

	"fairtrial/internal/report"
)

// suiteView is one suite on the first page.
type suiteView struct {
	Name, Size, Headline string
	Notes                []string
	Picks                []pickView
	Beaten               []string

	Places []report.Place
	// TieNote is empty if no place is shared.
	TieNote string
	// Idle is what doing nothing scores, if that is known.
	Idle *float64

	Scatters []*scatter
	Outcomes []outcomeRow
	Spreads  []*spreadChart
	Bars     []*barChart
}

// pickView is a pick, taken apart to be laid out.
type pickView struct {
	Title, Claim, Verdict string
	Decided               bool
	// Tied is folded away, where the verdict would name too many.
	Tied string
}

// Overview lays out each suite that has results.
func (r *run) Overview() (views []*suiteView) {
	for _, info := range r.Suites {
		view := &suiteView{Name: info.Name, Notes: info.Notes, Size: r.sizeOf(info.Name), Headline: r.Headline(info.Name), Places: r.Standings(info.Name)}
		var ranked []*report.Result
		for _, place := range view.Places {
			if ranked = append(ranked, place.Results...); place.Rank > 0 && len(place.Results) > 1 {
				view.TieNote = report.TieNote
			}
		}
		if len(ranked) == 0 {
			continue
		}
		view.Idle = ranked[0].IdleRate
		view.addPicks(r.Picks)
		view.addCharts(r.Summary, ranked)
		views = append(views, view)
	}
	return views
}

func (r *run) sizeOf(suiteName string) string {
	tasks := 0
	for i := range r.Tasks {
		if r.Tasks[i].Suite == suiteName {
			tasks++
		}
	}
	return fmt.Sprintf("%s × %s", report.Plural(tasks, "task"), report.Plural(r.Plan.Repeats, "repeat"))
}

func (v *suiteView) addPicks(picks []report.Pick) {
	for _, pick := range picks {
		title, rest, _ := strings.Cut(pick.Text, ": ")
		switch {
		case pick.Suite != v.Name:
		case pick.Claim == "beaten":
			v.Beaten = append(v.Beaten, rest)
		default:
			v.Picks = append(v.Picks, newPickView(title, rest, pick.Decided))
		}
	}
}

func newPickView(title, text string, decided bool) pickView {
	const longestTie = 70
	view := pickView{Title: title, Claim: text, Decided: decided}
	if at := max(strings.LastIndex(text, " Decided."), strings.LastIndex(text, " Not decided")); at >= 0 {
		view.Claim, view.Verdict = text[:at], text[at+1:]
	}
	if start, tied, _ := strings.Cut(view.Verdict, " with "); len(tied) > longestTie {
		view.Verdict, view.Tied = start, "With "+tied
	}
	return view
}

// addCharts lists candidates in one order everywhere, and leaves out each chart that has nothing to show.
func (v *suiteView) addCharts(s *report.Summary, ranked []*report.Result) {
	v.Scatters = present(costScatter(ranked), latencyScatter(ranked))
	v.Outcomes = outcomeRows(ranked)
	v.Spreads = present(
		newSpreadChart("Time to first answer", ranked, func(l report.Latency) *report.Spread { return l.TTFA }),
		newSpreadChart("Time for a whole episode", ranked, func(l report.Latency) *report.Spread { return l.Episode }),
	)
	v.Bars = present(levelChart(s, ranked), reliabilityChart(s, ranked), judgeChart(ranked))
}

func present[T any](charts ...*T) []*T {
	return slices.DeleteFunc(charts, func(chart *T) bool { return chart == nil })
}
