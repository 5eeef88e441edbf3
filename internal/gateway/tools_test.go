package gateway

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"fairtrial/internal/chat"
	"fairtrial/internal/world"
)

var errLimit = errors.New("a limit is reached")

// echoTools answers a call to weather with its arguments.
var echoTools = Access{
	Tools: []chat.Tool{{Name: "weather", Parameters: []byte(`{"required":["city"]}`)}, {Name: "last"}},
	Call: func(_ context.Context, call chat.Call) (world.Result, error) {
		if call.Name == "last" {
			return world.Result{}, errLimit
		}
		return world.Result{Content: call.Name + call.Arguments, IsError: call.Name != "weather" || !call.WellFormed()}, nil
	},
}

func postTool(t *testing.T, address, body string) (int, string) {
	response, err := http.Post(address, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return statusAndBody(response)
}

func TestToolsAreServedAsREST(t *testing.T) {
	s := listen(t).Open(t.Context(), echoTools)
	for _, c := range []struct{ name, body, reply string }{
		{"weather", `{"city":"Oslo"}`, `200 weather{"city":"Oslo"}`},
		{"weather", "", "200 weather{}"},
		{"weather", "{", "422 weather{"},
		{"wether", "{}", "404 wether{}"},
		{"weather", strings.Repeat(" ", maxArgumentsBytes+1), "413"},
		{"last", "{}", "410"},
		{"weather", "{}", "410"},
	} {
		status, body := postTool(t, s.APIURL+"/"+c.name, c.body)
		wantIn(t, fmt.Sprint(status, " ", body), c.reply)
	}
	want(t, "ending", s.Settle(), errLimit)
	want(t, "refusal", s.Refusals()[0].Request, "POST /tools/TOKEN/api/weather")
}

func TestToolsAreServedOverMCPOnAnyListener(t *testing.T) {
	folder, err := os.MkdirTemp("", "ft") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(folder)
	socket := filepath.Join(folder, "s")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Skip("no Unix sockets:", err)
	}
	g := Serve(listener, "http://inside.invalid")
	defer g.Close()
	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", socket) }
	transport := &mcp.StreamableClientTransport{
		Endpoint: g.Open(t.Context(), echoTools).MCPURL, HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}},
	}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	list, err := client.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	want(t, "schema", string(chat.JSON(list.Tools[0].InputSchema)), `{"required":["city"],"type":"object"}`)
	for name, isError := range map[string]bool{"weather": false, "wether": true} {
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: map[string]int{"a": 1}})
		if err != nil {
			t.Fatal(err)
		}
		want(t, "result", result.Content[0].(*mcp.TextContent).Text, name+`{"a":1}`)
		want(t, "is an error", result.IsError, isError)
	}
}

func TestPythonsMCPClientCanCallTheTools(t *testing.T) {
	python := os.Getenv("FAIRTRIAL_PYTHON")
	if python == "" {
		t.Skip("set FAIRTRIAL_PYTHON to a Python that has the mcp package")
	}
	client := exec.CommandContext(t.Context(), python, "-c", `
import asyncio, os, mcp
async def main():
    async with mcp.Client(os.environ["FAIRTRIAL_MCP_URL"]) as client:
        first = (await client.list_tools()).tools[0]
        print((await client.call_tool(first.name, {"city": "Oslo"})).content[0].text)
asyncio.run(main())`)
	client.Env = listen(t).Open(t.Context(), echoTools).Env()
	output, _ := client.CombinedOutput()
	want(t, "output", strings.TrimSpace(string(output)), `weather{"city":"Oslo"}`)
}
