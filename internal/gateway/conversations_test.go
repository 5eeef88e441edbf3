package gateway

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALongRecordingStaysSmallAndWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.jsonl")
	kept, err := CreateConversations(path)
	if err != nil {
		t.Fatal(err)
	}
	const turns, turnBytes = 30, 20 << 10
	var history []json.RawMessage
	reply := json.RawMessage(`{"role":"assistant","content":"ok"}`)
	for turn := range turns {
		history = append(history, fmt.Appendf(nil, `{"role":"user","content":"%d%s"}`, turn, strings.Repeat("x", turnBytes)))
		want(t, "error", kept.add(&conversation{Messages: history}, reply), nil)
		history = append(history, reply)
	}
	running, _ := os.ReadFile(path)
	want(t, "compacted while running", strings.Count(string(running), "\n") < turns, true)
	want(t, "error", kept.Close(), nil)
	final, _ := os.ReadFile(path)
	var only conversation
	want(t, "error", json.Unmarshal(final, &only), nil)
	want(t, "messages", len(only.Messages), 2*turns)
	want(t, "the last line was the whole", strings.HasSuffix(string(running), string(final)), true)
}

func TestConversationsThatDifferOnlyInAnImageAreBothKept(t *testing.T) {
	kept := StreamConversations(new(strings.Builder))
	for _, image := range []string{"a", "b", "a"} {
		message := fmt.Appendf(nil, `{"role":"user","content":[{"text":"What is it?"},{"image_url":{"url":%q}}]}`, image)
		want(t, "error", kept.add(&conversation{Messages: []json.RawMessage{message}}, []byte(`{"content":"A cat."}`)), nil)
	}
	want(t, "conversations", kept.Count(), 2)
}
