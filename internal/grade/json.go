package grade

import (
	"context"
	"fmt"
	"strings"

	"fairtrial/internal/chat"
	"fairtrial/internal/jsonvalue"
)

func (c *Check) jsonTests() (tests []test) {
	if c.JSON != "" {
		tests = append(tests, test{title: "json", run: c.isJSON})
	}
	if c.Schema != nil {
		tests = append(tests, test{title: "schema", run: c.fitsSchema})
	}
	if c.Equals != nil {
		tests = append(tests, test{title: "equals " + chat.Excerpt(strings.Trim(string(c.Equals), `"`), 60), run: c.equals})
	}
	if c.Items != nil {
		tests = append(tests, test{title: fmt.Sprintf("%s items", c.Items), run: c.hasItems})
	}
	return tests
}

func (c *Check) isJSON(_ context.Context, s *subject) error {
	text := jsonvalue.Unfence(s.whole)
	if _, err := jsonvalue.Parse(text); err != nil {
		return missed("expected JSON (%v), found %s", err, quoted(s.whole))
	}
	if c.JSON == Strict && text != strings.TrimSpace(s.whole) {
		return missed("expected bare JSON, found it inside a code fence")
	}
	return nil
}

func (c *Check) fitsSchema(_ context.Context, s *subject) error {
	schema, err := jsonvalue.CompileSchema(string(c.Schema))
	if err != nil {
		return err
	}
	value, err := s.asJSON()
	if err != nil {
		return err
	}
	if err := schema.Validate(value); err != nil {
		return missed("expected JSON that fits the schema, found: %v", err)
	}
	return nil
}

func (c *Check) equals(_ context.Context, s *subject) error {
	want, err := jsonvalue.Parse(string(c.Equals))
	if err != nil {
		return err
	}
	got, err := s.asJSON()
	if err != nil {
		got = s.text
	}
	if !jsonvalue.Matches(want, got) {
		return &miss{detail: fmt.Sprintf("expected %s, found %s", quoted(jsonvalue.Text(want)), quoted(s.text)), quote: s.text}
	}
	return nil
}

func (c *Check) hasItems(_ context.Context, s *subject) error {
	value, err := s.asJSON()
	if err != nil {
		return err
	}
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	if !isList && !isObject {
		return missed("expected a list or an object, found %s", quoted(s.text))
	}
	if count := len(list) + len(object); !c.Items.holds(count) {
		return missed("expected %s items, found %d in %s", c.Items, count, quoted(s.text))
	}
	return nil
}
