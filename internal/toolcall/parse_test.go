package toolcall

import (
	"encoding/json"
	"strings"
	"testing"

	"fairtrial/internal/chat"
)

var textTools = []chat.Tool{
	{Name: "now"},
	{Name: "weather", Parameters: json.RawMessage(`{"properties":{"city":{"type":"string"},
		"days":{"type":"integer"},"note":{"anyOf":[{"type":"string"},{"type":"null"}]}}}`)},
}

const (
	osloJSON = `{"name":"weather","arguments":{"city":"Oslo"}}`
	osloCall = `weather{"city":"Oslo"}`
)

var osloForms = []string{
	"<tool_call>\n" + osloJSON + "\n</tool_call>",
	"<tool_call>\n<function=weather>\n<parameter=city>\nOslo\n</parameter>\n</function>\n</tool_call>",
	`<function=weather>{"city":"Oslo"}</function>`,
	`<|python_tag|>{"name":"weather","parameters":{"city":"Oslo"}}`,
	`[weather(city="Oslo")]`,
	`weather(city='Oslo')`,
	"[TOOL_CALLS][" + osloJSON + "]",
	`[TOOL_CALLS]weather[ARGS]{"city":"Oslo"}`,
	`<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>weather<｜tool▁sep｜>{"city":"Oslo"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
	"<｜tool▁call▁begin｜>function<｜tool▁sep｜>weather\n```json\n{\"city\":\"Oslo\"}\n```<｜tool▁call▁end｜>",
	`<｜DSML｜tool_calls><｜DSML｜invoke name="weather"><｜DSML｜parameter name="city" string="true">Oslo</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜tool_calls>`,
	`<||DSML||invoke name="weather"><||DSML||parameter name="city">Oslo</||DSML||parameter></||DSML||invoke>`,
	"<tool_call>weather\n<arg_key>city</arg_key>\n<arg_value>Oslo</arg_value>\n</tool_call>",
	`<|tool_calls_section_begin|><|tool_call_begin|>functions.weather:0<|tool_call_argument_begin|>{"city":"Oslo"}<|tool_call_end|><|tool_calls_section_end|>`,
	`<|channel|>commentary to=functions.weather <|constrain|>json<|message|>{"city":"Oslo"}<|call|>`,
	`<|start|>assistant to=functions.weather<|channel|>commentary json<|message|>{"city":"Oslo"}`,
	`<|tool_call>call:weather{city:<|"|>Oslo<|"|>}<tool_call|>`,
	`<start_function_call>call:weather{city:<escape>Oslo<escape>}<end_function_call>`,
	"```tool_code\nprint(weather(city=\"Oslo\"))\n```",
	"[TOOL_REQUEST]" + osloJSON + "[END_TOOL_REQUEST]",
	"```json\n" + osloJSON + "\n```",
	"```xml\n<tool_call>" + osloJSON + "</tool_call>\n```",
	osloJSON,
	`{"id":"1","type":"function","function":{"name":"weather","arguments":"{\"city\":\"Oslo\"}"}}`,
	`weather{"city":"Oslo"}`,
	`functions.weather:0{"city":"Oslo"}`,
	`call:weather{city:Oslo}`,
	`commentary to=functions.weather json{"city":"Oslo"}`,
	"functionweather\n```json\n{\"city\":\"Oslo\"}\n```",
}

func expectParsed(t *testing.T, text, calls, prose string, malformed bool) {
	t.Helper()
	got := Parse(text, textTools)
	var written []string
	for _, call := range got.Calls {
		written = append(written, call.Name+call.Arguments)
	}
	if strings.Join(written, " ") != calls || got.Text != prose || (got.Malformed != "") != malformed {
		t.Errorf("Parse(%q)\n got %q, text %q, malformed %q\nwant %q, text %q, malformed %v",
			text, written, got.Text, got.Malformed, calls, prose, malformed)
	}
}

func TestEveryFormAloneRepeatedAndAmongProse(t *testing.T) {
	for _, form := range osloForms {
		expectParsed(t, form, osloCall, "", false)
		expectParsed(t, form+"\n"+form, osloCall+" "+osloCall, "", false)
		expectParsed(t, "Looking.\n"+form+"\nDone.", osloCall, "Looking.\n\nDone.", false)
		if got := Parse(form, nil); got.Calls != nil || got.Text != form {
			t.Errorf("with no tools, Parse(%q) = %+v", form, got)
		}
	}
}

func TestArgumentsWrittenAsText(t *testing.T) {
	for _, c := range [][2]string{
		{"<tool_call>" + osloJSON, osloCall},
		{"<function=weather>\n<parameter=city>\nOslo", osloCall},
		{"<tool_call>now</tool_call>", "now{}"},
		{`<tool_call>{"name":"other"}</tool_call>`, "other{}"},
		{`<|python_tag|>{"name":"now"}; ` + osloJSON, "now{} " + osloCall},
		{`{"name":"now","arguments":{"z": 5.0, "a":"{{1.total}}"}}`, `now{"z": 5.0, "a":"{{1.total}}"}`},
		{`<tool_call>{"name":"now","arguments":{"a":"</tool_call>"}}</tool_call>`, `now{"a":"</tool_call>"}`},
		{"<function=weather><parameter=city>12</parameter><parameter=days>2</parameter><parameter=note>None</parameter>",
			`weather{"city":"12","days":2,"note":null}`},
		{"<function=weather><parameter=city>a </parameter> b</parameter><parameter=days>{{1.total}}</parameter></function>",
			`weather{"city":"a </parameter> b","days":"{{1.total}}"}`},
		{`[now(z=5.0, a=(True, None, [-.5, 1e3]), d={'k': (1,), 2: (3)}, s='it\'s\n\u00e9\d'), other()]`,
			`now{"z":5.0,"a":[true,null,[-0.5,1e3]],"d":{"k":[1],"2":3},"s":"it's\né\\d"} other{}`},
		{`<|tool_call>call:weather{city:12,days:2,x:{y:[<|"|>a,}<|"|>,true]}}`, `weather{"city":"12","days":2,"x":{"y":["a,}",true]}}`},
	} {
		expectParsed(t, c[0], c[1], "", false)
	}
}

func TestAnswersAreNotCalls(t *testing.T) {
	for _, text := range []string{
		`{"name":"weather","high":4}`,
		`{"name":"weather","description":"Forecasts","parameters":{}}`,
		`{"name":"other","arguments":{}}`,
		`{"name":"weather","high":`,
		`{"example":` + osloJSON + `}`,
		`[other(a=1)]`,
		"Wrap it in `<tool_call>` tags.",
		"now() tells the time.",
		"weather is fine",
		"```python\nimport x\nnow()\n```",
	} {
		expectParsed(t, text, "", text, false)
	}
}

func TestBrokenCallsAreNeverRepaired(t *testing.T) {
	for _, text := range []string{
		`<tool_call>`,
		`<tool_call>{"name":"now","arguments":{"a":1,}}</tool_call>`,
		`<tool_call>{"name":"now","arguments":{}}}</tool_call>`,
		`<tool_call>{"name":"now","arguments":[1]}</tool_call>`,
		`<tool_call>{"name":"weather","city":"Oslo"}</tool_call>`,
		`<tool_call>{"arguments":{}}</tool_call>`,
		`{"name":"weather","arguments":{"city":"Os`,
		"```json\n{'name': 'weather', 'arguments': {}}\n```",
		`[weather("Oslo")]`,
		`[now(a=` + strings.Repeat("[", 1000),
		`[TOOL_CALLS]weather[ARGS]{"city"`,
	} {
		expectParsed(t, text, "", text, true)
	}
	expectParsed(t, "<tool_call>{]</tool_call><tool_call>"+osloJSON, osloCall, "<tool_call>{]</tool_call>", true)
}

func FuzzParse(f *testing.F) {
	for _, form := range osloForms {
		f.Add(form)
	}
	f.Add(`[now(a=(1.,r'\'',{"k":None}))]`)
	f.Fuzz(func(t *testing.T, text string) {
		SplitReasoning(text)
		got := Parse(text, textTools)
		for _, call := range got.Calls {
			if call.Name == "" || fieldsOf([]byte(call.Arguments)) == nil {
				t.Errorf("ill-formed call %+v", call)
			}
		}
		if got.Calls == nil && got.Text != strings.TrimSpace(text) {
			t.Errorf("no calls, yet the text became %q", got.Text)
		}
	})
}

func BenchmarkParseHostileText(b *testing.B) {
	for _, unit := range []string{
		"plain text ", "<", "[", " ", "a\n", `{"`, `{"a":`, "<tool_call>", "<tool_call>{", "```", "now(a='\n", "[other(a=",
		"<function=now><parameter=a>", `call:now{a:<|"|>`, osloJSON,
	} {
		text := strings.Repeat(unit, 8<<20/len(unit))
		b.Run(unit, func(b *testing.B) {
			for b.Loop() {
				Parse(text, textTools)
			}
		})
	}
}
