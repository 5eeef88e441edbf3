package toolcall

import "testing"

func TestSplitReasoning(t *testing.T) {
	const (
		analysis = "<|channel|>analysis<|message|>Hm.<|end|>"
		call     = "<|start|>assistant<|channel|>commentary to=functions.now <|constrain|>json<|message|>{}"
	)
	for _, c := range [][3]string{
		{"\n<think>\nHm.\n</think>\n\nYes. ", "Yes.", "Hm."},
		{"<thinking>Hm.</thinking>Yes.", "Yes.", "Hm."},
		{"[THINK]Hm.[/THINK]Yes.", "Yes.", "Hm."},
		{"Hm.\n</think>\nYes.", "Yes.", "Hm."},
		{"Hm.</think>Yes.", "Yes.", "Hm."},
		{"<think>Hm.", "", "Hm."},
		{analysis + "<|start|>assistant<|channel|>final<|message|>Yes.<|return|>", "Yes.", "Hm."},
		{analysis + call + "<|call|>", call, "Hm."},
	} {
		if answer, reasoning := SplitReasoning(c[0]); answer != c[1] || reasoning != c[2] {
			t.Errorf("SplitReasoning(%q) = %q, %q; want %q, %q", c[0], answer, reasoning, c[1], c[2])
		}
	}
}

func TestMentionedTagsAreNotReasoning(t *testing.T) {
	for _, text := range []string{
		"End with `</think>`.", "```\n</think>\n```", "Use <think>a</think>.", "The </think> tag ends it.", `{"a":"x</think>y"}`,
	} {
		if answer, reasoning := SplitReasoning(text); answer != text || reasoning != "" {
			t.Errorf("SplitReasoning(%q) = %q, %q", text, answer, reasoning)
		}
	}
}
