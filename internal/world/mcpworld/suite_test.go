package mcpworld_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"fairtrial/internal/chat"
	"fairtrial/internal/episode"
	"fairtrial/internal/grade"
	"fairtrial/internal/input"
	"fairtrial/internal/suite"
)

const suiteWithServersNames = `
mcp: {url: "URL"}
snapshot: state.dump
tasks:
  - id: names
    turns: [Go.]
    checks: [{called: [files.read, files_read]}, {not_called: state.dump}, {state: last, equals: whole}]
    reference: {calls: [files.read, state_dump], answer: Done.}
    stale: Done.
`

func TestASuiteMayUseTheServersNamesAndALargeSnapshot(t *testing.T) {
	state := `{"filler":"` + strings.Repeat("x", 100_000) + `","last":"whole"}`
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	for _, name := range []string{"files.read", "state.dump"} {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}
		server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: state}}}, nil
		})
	}
	served := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer served.Close()

	file := input.File{Path: "names.yaml", Problems: &input.Problems{}}
	for task := range suite.Parse(file, []byte(strings.Replace(suiteWithServersNames, "URL", served.URL, 1)), "").Tasks {
		proof, err := episode.Prove(t.Context(), task, grade.Panel{})
		if err != nil {
			t.Fatal(err)
		}
		// The one tool error is the call to the snapshot tool, which is not offered.
		if got := proof.Reference; got.Status != chat.Passed || got.ToolErrors != 1 || proof.Stale[0].Status != chat.Failed {
			t.Errorf("the reference is %s with %d tool errors: %s %+v", got.Status, got.ToolErrors, got.Reason, got.Checks)
		}
	}
	if err := file.Problems.Err(); err != nil {
		t.Fatal(err)
	}
}
