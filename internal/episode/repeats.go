package episode

import (
	"slices"
	"strings"

	"fairtrial/internal/chat"
	"fairtrial/internal/jsonvalue"
)

// repeats notices an agent that goes round in a circle. It only names the
// ending: a model that repeats itself and then recovers is not stopped.
type repeats struct{ steps []string }

const (
	longestCycle = 3
	timesRound   = 3
)

// add takes the calls of one reply; a reply without any breaks the circle.
func (r *repeats) add(calls []chat.Call) {
	if len(calls) == 0 {
		r.steps = nil
		return
	}
	var texts []string
	for _, call := range calls {
		if arguments, err := jsonvalue.Parse(call.Arguments); err == nil {
			call.Arguments = jsonvalue.Text(arguments) // the same whatever the spacing and key order
		}
		texts = append(texts, call.Name+call.Arguments)
	}
	r.steps = append(r.steps, strings.Join(texts, ", "))
}

func (r *repeats) looping() bool {
	for cycle := 1; cycle <= longestCycle && cycle*timesRound <= len(r.steps); cycle++ {
		recent := r.steps[len(r.steps)-cycle*timesRound:]
		if slices.Equal(recent[cycle:], recent[:len(recent)-cycle]) {
			return true
		}
	}
	return false
}

func (r *repeats) last() string { return chat.Excerpt(r.steps[len(r.steps)-1], 120) }
