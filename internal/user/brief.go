// Package user plays the other side of the conversation: turns from a script,
// or a model that acts as a customer.
package user

import "errors"

// Brief is what a simulated user is told. The agent never sees it.
type Brief struct {
	Persona string `json:"persona,omitempty"`
	Goal    string `json:"goal,omitempty"`
	Knows   string `json:"knows,omitempty"`
	// Prompt is a whole system prompt, for benchmarks that fix their own.
	Prompt string `json:"prompt,omitempty" input:"-"`
}

// Validate implements input.Validator.
func (b *Brief) Validate() error {
	if b.Goal == "" {
		return errors.New("a simulated user needs a `goal`; `persona` and `knows` are optional")
	}
	return nil
}
