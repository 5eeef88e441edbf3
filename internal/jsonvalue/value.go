// Package jsonvalue works on JSON of unknown shape, such as a model's answer or
// a world's state: looking into it, comparing it and saying how it differs.
package jsonvalue

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"strings"

	"fairtrial/internal/chat"
)

// Parse reads exactly one JSON value, keeping numbers as they were written.
func Parse(text string) (any, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
		return nil, errors.New("there is no text")
	} else if err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the JSON value")
	}
	return value, nil
}

// Unfence returns what is inside a code fence that wraps the whole text, or
// the trimmed text if there is none.
func Unfence(text string) string {
	text = strings.TrimSpace(text)
	opening, rest, hasLines := strings.Cut(text, "\n")
	inside, closed := strings.CutSuffix(rest, "```")
	if !hasLines || !closed || !strings.HasPrefix(opening, "```") {
		return text
	}
	return strings.TrimSpace(inside)
}

// Text gives a string as it is and anything else as JSON.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return string(chat.JSON(value))
}

// SameNumber reports whether two texts spell one number, as 2 and 2.0 do.
func SameNumber(a, b string) bool {
	const precision = 256
	x, _, errA := big.ParseFloat(a, 10, precision, big.ToNearestEven)
	y, _, errB := big.ParseFloat(b, 10, precision, big.ToNearestEven)
	return errA == nil && errB == nil && x.Cmp(y) == 0
}

// Difference is one place where two values differ. Want and Got are JSON, or
// "nothing" where that side lacks the place.
type Difference struct {
	Path      Path
	Want, Got string
}

func (d Difference) String() string {
	const shown = 200
	return fmt.Sprintf("%s: expected %s, found %s", d.Path, chat.Excerpt(d.Want, shown), chat.Excerpt(d.Got, shown))
}

// absent stands for the side of a comparison that lacks a key or an element.
type absent struct{}

// Diff lists every place where got differs from want.
func Diff(want, got any) []Difference { return diff(nil, want, got) }

func diff(at Path, want, got any) []Difference {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			return diffObjects(at, want, got)
		}
	case []any:
		if got, ok := got.([]any); ok {
			return diffArrays(at, want, got)
		}
	case json.Number:
		if got, ok := got.(json.Number); ok && (want == got || SameNumber(string(want), string(got))) {
			return nil
		}
	default:
		if want == got {
			return nil
		}
	}
	return []Difference{{Path: slices.Clone(at), Want: describe(want), Got: describe(got)}}
}

func diffObjects(at Path, want, got map[string]any) (differences []Difference) {
	member := func(object map[string]any, key string) any {
		if value, ok := object[key]; ok {
			return value
		}
		return absent{}
	}
	both := maps.Clone(want)
	maps.Copy(both, got)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		differences = append(differences, diff(append(at, step{key: key}), member(want, key), member(got, key))...)
	}
	return differences
}

func diffArrays(at Path, want, got []any) (differences []Difference) {
	element := func(array []any, index int) any {
		if index < len(array) {
			return array[index]
		}
		return absent{}
	}
	for i := range max(len(want), len(got)) {
		place := append(at, step{kind: byIndex, index: i}) //nolint:gocritic // diff clones the path before keeping it
		differences = append(differences, diff(place, element(want, i), element(got, i))...)
	}
	return differences
}

func describe(value any) string {
	if value == (absent{}) {
		return "nothing"
	}
	return string(chat.JSON(value))
}

// Matches reports whether got is the value that a user typed as want. Letter
// case and the difference between 4 and "4" are left to schemas to police.
func Matches(want, got any) bool {
	switch want := want.(type) {
	case map[string]any:
		got, ok := got.(map[string]any)
		return ok && maps.EqualFunc(want, got, Matches)
	case []any:
		got, ok := got.([]any)
		return ok && slices.EqualFunc(want, got, Matches)
	case json.Number:
		if got, ok := got.(json.Number); ok {
			return SameNumber(string(want), string(got))
		}
	}
	return strings.EqualFold(Text(want), strings.TrimSpace(Text(got))) || Text(want) == Text(got)
}

// Includes reports whether one JSON object matches every member of another.
func Includes(whole, part string) bool {
	wholeValue, _ := Parse(whole) // what is no object has no members
	partValue, _ := Parse(part)
	members, _ := wholeValue.(map[string]any)
	wanted, _ := partValue.(map[string]any)
	for key, want := range wanted {
		if got, ok := members[key]; !ok || !Matches(want, got) {
			return false
		}
	}
	return true
}
