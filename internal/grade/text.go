package grade

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"fairtrial/internal/jsonvalue"
	"fairtrial/internal/memo"
)

var compileRegex = memo.Func(func(pattern string) (*regexp.Regexp, error) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("%w; the syntax is RE2, without look-around or back-references, and a literal ( or [ needs a backslash", err)
	}
	return compiled, nil
})

func (c *Check) textTests() (tests []test) {
	if len(c.Contains) > 0 {
		tests = append(tests, test{title: "contains " + strings.Join(c.Contains, ", "), run: c.containsAll})
	}
	if len(c.ContainsAny) > 0 {
		tests = append(tests, test{title: "contains " + strings.Join(c.ContainsAny, " or "), run: c.containsAny})
	}
	if len(c.Absent) > 0 {
		tests = append(tests, test{title: "absent " + strings.Join(c.Absent, ", "), absence: true, run: c.containsNone})
	}
	if c.Regex != "" {
		tests = append(tests, test{title: "regex " + c.Regex, run: c.matchesRegex})
	}
	if c.NotRegex != "" {
		tests = append(tests, test{title: "not regex " + c.NotRegex, absence: true, run: c.avoidsRegex})
	}
	tests = appendLimit(tests, "words", c.Words, countWords)
	tests = appendLimit(tests, "lines", c.Lines, countLines)
	return appendLimit(tests, "bullets", c.Bullets, countBullets)
}

// searchable is the folded text. JSON also counts with its escapes undone, so
// that a word after \n or spelled with \u00e9 is found, and its lists of numbers
// are spaced, so that [101,205] is not read as one number.
func (s *subject) searchable() string {
	if !strings.ContainsAny(s.text, `\[`) {
		return fold(s.text)
	}
	value, err := s.asJSON()
	if _, isText := value.(string); err != nil || (isText && s.picked) {
		return fold(s.text)
	}
	return fold(spaceLists(s.text) + "\n" + unescaped.Replace(spaceLists(jsonvalue.Text(value))))
}

var stringOrListComma = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|,\d`)

func spaceLists(jsonText string) string {
	return stringOrListComma.ReplaceAllStringFunc(jsonText, func(match string) string {
		if digit, isComma := strings.CutPrefix(match, ","); isComma {
			return ", " + digit
		}
		return match
	})
}

var unescaped = strings.NewReplacer(`\\`, `\`, `\n`, " ", `\r`, " ", `\t`, " ", `\"`, `"`)

func (c *Check) containsAll(_ context.Context, s *subject) error {
	text := s.searchable()
	for _, phrase := range c.Contains {
		if !hasFolded(text, fold(phrase), c.Substring) {
			return missed("expected “%s”, found %s", phrase, quoted(s.text))
		}
	}
	return nil
}

func (c *Check) containsAny(_ context.Context, s *subject) error {
	if _, found := findAny(s.searchable(), c.ContainsAny, c.Substring); !found {
		return missed("expected %s, found %s", alternatives(c.ContainsAny), quoted(s.text))
	}
	return nil
}

func (c *Check) containsNone(_ context.Context, s *subject) error {
	phrase, found := findAny(s.searchable(), c.Absent, c.Substring)
	if !found {
		return nil
	}
	place := s.text
	for line := range strings.Lines(s.text) {
		if hasFolded(fold(line), fold(phrase), c.Substring) {
			place = strings.TrimSpace(line)
			break
		}
	}
	return &miss{detail: fmt.Sprintf("expected no “%s”, found it in %s", phrase, quoted(place)), quote: place}
}

func (c *Check) matchesRegex(_ context.Context, s *subject) error {
	pattern, err := compileRegex(c.Regex)
	if err == nil && !pattern.MatchString(s.text) {
		return missed("expected a match for %s, found %s", c.Regex, quoted(s.text))
	}
	return err
}

func (c *Check) avoidsRegex(_ context.Context, s *subject) error {
	pattern, err := compileRegex(c.NotRegex)
	if err == nil && pattern.MatchString(s.text) {
		match := pattern.FindString(s.text)
		return &miss{detail: fmt.Sprintf("expected no match for %s, found %s", c.NotRegex, quoted(match)), quote: match}
	}
	return err
}

func appendLimit(tests []test, unit string, limit *Range, count func(string) int) []test {
	if limit == nil {
		return tests
	}
	run := func(_ context.Context, s *subject) error {
		if found := count(s.text); !limit.holds(found) {
			return missed("expected %s %s, found %d", limit, unit, found)
		}
		return nil
	}
	bounded := limit.Max != nil || limit.Exactly != nil
	return append(tests, test{title: fmt.Sprintf("%s %s", limit, unit), absence: bounded, run: run})
}

var bullet = regexp.MustCompile(`(?m)^[ \t]*(?:[-*+•–]|\d+[.)])[ \t]+\S`)

func countBullets(text string) int { return len(bullet.FindAllStringIndex(text, -1)) }

// countWords leaves out marks that stand alone, such as a bullet or a table's bar.
func countWords(text string) (count int) {
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(word, unicode.IsLetter) || strings.ContainsFunc(word, unicode.IsDigit) {
			count++
		}
	}
	return count
}

// countLines leaves out blank lines and code fences.
func countLines(text string) (count int) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "```") {
			count++
		}
	}
	return count
}
