package grade

import (
	"errors"
	"strings"
	"testing"

	"fairtrial/internal/chat"
	"fairtrial/internal/input"
)

func run(t *testing.T, written string, evidence *Evidence) ([]Result, error) {
	t.Helper()
	file := input.File{Path: "check.yaml", Problems: new(input.Problems)}
	var check Check
	if !file.Decode(file.Parse([]byte(written)), &check) {
		t.Fatal(file.Problems)
	}
	return check.Run(t.Context(), evidence)
}

func replying(text string) *Evidence {
	return &Evidence{Messages: []chat.Message{{Role: chat.Assistant, Content: text}}}
}

func TestChecks(t *testing.T) {
	const order = `{"day": "Thursday", "total": 12.50, "items": [{"sku": "A7", "n": 2}, {"sku": "B1", "n": 3}], "note": "a\nCaf\u00e9"}`
	// An empty failure means that the check passes.
	for _, c := range []struct{ check, reply, failure string }{
		{`json: true`, " [1]\n", ""},
		{`json: true`, "```json\n{}\n```", "inside a code fence"},
		{`json: fenced`, "```json\n{}\n```", ""},
		{`json: fenced`, "Here:\n```json\n{}\n```", "expected JSON"},
		{`json: true`, `{} {}`, "more text follows"},
		{`schema: {required: [day, place]}`, order, "missing property 'place'"},
		{`{path: day, equals: thursday}`, order, ""},
		{`{path: $.total, equals: 12.5}`, order, ""},
		{`{path: "items[sku=B1].n", equals: 2}`, order, "expected “2”, found “3”"},
		{`{path: "items[*].sku", equals: [A7, B1]}`, order, ""},
		{`{path: "items[-1].sku", contains: B1}`, order, ""},
		{`{path: items, items: {max: 1}}`, order, "at most 1 items, found 2"},
		{`{path: extras, absent: catering}`, order, "expected a value at extras"},
		{`{path: d, equals: 2026-01-05}`, `{"d": "2026-01-05"}`, ""},
		{`{path: v, equals: 1.10}`, `{"v": "1.1"}`, "expected “1.10”"},
		{`contains: café`, order, ""},
		{`contains: 4`, "in 2024, 4.5, 3.4, 4th or 4,000", "expected “4”"},
		{`contains: [4, 51, 1200]`, "Step 4. Pay $51.00 of $1,200", ""},
		{`contains: [13500, 54000000, 20]`, "13\u202f500 batches, 54\u2009000\u2009000 rows, 20\u202fs", ""},
		{`contains: [24, 300]`, "Hobby,24,300", ""},
		{`contains: [101, 205, 1200]`, `{"ids":[101,205],"sum":"1,200"}`, ""},
		{`{path: ids, absent: 205}`, `{"ids": [101, 205]}`, "expected no “205”"},
		{`contains: cat`, "catering", "expected “cat”, found “catering”"},
		{`{contains: cat, substring: true}`, "catering", ""},
		{`contains: cursor`, "next_cursor", "expected"},
		{`contains: [next_cursor, "Day: Friday", C++]`, "next\\_cursor, **Day:** _x_ Day:\n friday, C++17", ""},
		{`contains: [STRASSE, café, "don't", 9-5, abc]`, "Straße cafe\u0301 don’t 9–5 ＡＢＣ", ""},
		{`contains: 木曜日`, "会議は木曜日です", ""},
		{`contains_any: [Thu, Thursday]`, "On Thursday", ""},
		{`absent: catering`, "Fine.\nNo Catering.", "found it in “No Catering.”"},
		{`absent: catering`, " ", "it is blank"},
		{`not_called: pay`, "", "it is blank"},
		{`words: {max: 5}`, "", "it is blank"},
		{`{line: Owner, absent: Ana}`, "Owner: Bo\nBackup: Ana", ""},
		{`regex: ^\d+$`, "12a", "expected a match"},
		{`not_regex: \d{4}`, "in 2024", "found “2024”"},
		{`{words: 3, lines: 2, bullets: 2}`, "- one two\n\n* three", ""},
		{`bullets: {min: 2}`, "**bold**\n1. one\n---", "at least 2 bullets, found 1"},
		{`expr: "sum(json.items, .n) == 5 && has(reply, 'thursday')"`, order, ""},
		{`expr: json.items[0].n > 1`, "no JSON", "could not be worked out"},
		{`command: [sh, -c, 'grep -q "rm -rf" && grep -q assistant "$FAIRTRIAL_TRANSCRIPT"']`, "$(rm -rf x)", ""},
		{`command: [sh, -c, 'echo too short; exit 1']`, "x", "too short"},
	} {
		results, err := run(t, c.check, replying(c.reply))
		if err != nil || results[0].Passed != (c.failure == "") || !strings.Contains(results[0].Detail, c.failure) {
			t.Errorf("%s on %q: got %+v, %v; want %q", c.check, c.reply, results, err, c.failure)
		}
	}
}

func TestOnlyValidCallsOfTheTurnCount(t *testing.T) {
	evidence := replying("Done.")
	evidence.Tools = []chat.Tool{{Name: "pay", Parameters: []byte(`{"required":["to"]}`)}, {Name: "look"}}
	calls := func(calls ...chat.Call) chat.Message { return chat.Message{Role: chat.Assistant, ToolCalls: calls} }
	evidence.Messages = append([]chat.Message{
		calls(chat.Call{Name: "pay", Arguments: `{"to":"Ana"}`}),
		calls(chat.Call{Name: "pay", Arguments: `{}`}, chat.Call{Name: "look", Arguments: `{"at":2,"in":"x"}`}),
	}, evidence.Messages...)
	evidence.From = 1
	for check, passes := range map[string]bool{
		`called: pay`: false, `not_called: pay`: true, `not_called: look`: false,
		`{called: look, arguments: {at: 2.0}}`: true, `{called: look, arguments: {at: 3}}`: false,
	} {
		if results, err := run(t, check, evidence); err != nil || results[0].Passed != passes {
			t.Errorf("%s: got %+v, %v", check, results, err)
		}
	}
}

func TestABrokenCheckerIsNotTheModelsFailure(t *testing.T) {
	_, err := run(t, `command: [sh, -c, 'echo no module >&2; exit 2']`, replying("x"))
	if fault, ok := errors.AsType[*chat.FaultError](err); !ok || fault.Fault != chat.HarnessFault || !strings.Contains(fault.Reason, "no module") {
		t.Errorf("got %v", err)
	}
}
