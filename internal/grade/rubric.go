package grade

import (
	"errors"
	"regexp"

	"fairtrial/internal/input"
)

// Rubric replaces what the panel is asked to look for.
type Rubric struct {
	// Complete says when an episode counts as complete.
	Complete string `json:"complete,omitempty"`
	// Scores says what each score from 1 to 5 measures, by name.
	Scores map[string]string `json:"scores,omitempty"`
}

// ShorthandKey implements input.Shorthand.
func (*Rubric) ShorthandKey() string { return "complete" }

var scoreName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// Validate implements input.Validator.
func (r *Rubric) Validate() error {
	if r.Complete == "" && len(r.Scores) == 0 {
		return errors.New("a rubric needs `complete` (when an episode is complete), `scores`, or both")
	}
	for name := range r.Scores {
		if !scoreName.MatchString(name) {
			return input.Wrong("scores", "write the name %q in lower case, with _ between words", name)
		}
	}
	return nil
}
