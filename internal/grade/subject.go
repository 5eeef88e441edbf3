package grade

import (
	"context"
	"strings"

	"fairtrial/internal/chat"
	"fairtrial/internal/jsonvalue"
)

// subject is the text or value that a check's tests look at.
type subject struct {
	*Evidence
	// whole is the reply, state or result before a path or line narrows it.
	whole string
	text  string
	// value is set once a path has picked it, when text alone would not tell "4" from 4.
	value  any
	picked bool
}

func (c *Check) subjectTitle() string {
	var parts []string
	switch {
	case c.Anywhere:
		parts = append(parts, "some reply")
	case c.State != "":
		parts = append(parts, "state "+c.State)
	case c.ResultOf != nil:
		parts = append(parts, "result of "+c.ResultOf.Name)
	}
	if c.Path != "" {
		parts = append(parts, c.Path)
	}
	if len(c.Line) > 0 {
		parts = append(parts, "line with "+strings.Join(c.Line, " or "))
	}
	return strings.Join(parts, " ")
}

func (c *Check) findSubject(ctx context.Context, evidence *Evidence) (*subject, error) {
	whole, err := c.wholeText(ctx, evidence)
	if err != nil {
		return nil, err
	}
	s := &subject{Evidence: evidence, whole: whole, text: whole}
	for _, path := range []string{c.State, c.Path} {
		if err := s.pick(path); err != nil {
			return nil, err
		}
	}
	return s, s.keepLines(c.Line)
}

func (c *Check) wholeText(ctx context.Context, evidence *Evidence) (string, error) {
	switch {
	case c.Anywhere:
		return strings.Join(evidence.replies(), "\n"), nil
	case c.State != "":
		state, err := evidence.State(ctx, "")
		return string(state), err
	case c.ResultOf != nil:
		call := chat.Call{ID: "check", Name: c.ResultOf.Name, Arguments: c.ResultOf.ArgumentText()}
		result, err := evidence.World.Call(ctx, chat.AgentSeat, call)
		if err == nil && result.IsError {
			err = missed("expected a result from %s, found the error %s", call.Name, quoted(result.Content))
		}
		return result.Content, err
	}
	return evidence.lastReply(), nil
}

func (s *subject) pick(pathText string) error {
	if pathText == "" {
		return nil
	}
	path, err := jsonvalue.ParsePath(pathText)
	if err != nil {
		return err
	}
	root, err := s.parse()
	if err != nil {
		return err
	}
	value, found := path.Find(root)
	if !found {
		return missed("expected a value at %s, found none in %s", pathText, quoted(s.text))
	}
	s.text, s.value, s.picked = jsonvalue.Text(value), value, true
	return nil
}

// parse reads the text as JSON, in a fence or not: that is for `json` to judge.
func (s *subject) parse() (any, error) {
	value, err := jsonvalue.Parse(jsonvalue.Unfence(s.text))
	if err != nil {
		return nil, missed("expected JSON (%v), found %s", err, quoted(s.text))
	}
	return value, nil
}

func (s *subject) asJSON() (any, error) {
	if s.picked {
		return s.value, nil
	}
	return s.parse()
}

func (s *subject) keepLines(labels Phrases) error {
	if len(labels) == 0 {
		return nil
	}
	var kept []string
	for line := range strings.Lines(s.text) {
		if _, found := findAny(fold(line), labels, false); found {
			kept = append(kept, strings.TrimSpace(line))
		}
	}
	if len(kept) == 0 {
		return missed("expected a line with %s, found none in %s", alternatives(labels), quoted(s.text))
	}
	s.text, s.picked = strings.Join(kept, "\n"), false
	return nil
}

// quoted shows the start of a text on one line.
func quoted(text string) string {
	const shown = 160
	if strings.TrimSpace(text) == "" {
		return "blank text"
	}
	return "“" + strings.Join(strings.Fields(chat.Excerpt(text, shown)), " ") + "”"
}

func alternatives(phrases Phrases) string { return "“" + strings.Join(phrases, "” or “") + "”" }
