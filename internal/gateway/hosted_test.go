package gateway

import (
	"net"
	"net/http"
	"strings"
	"testing"

	"fairtrial/internal/endpoint"
)

// seal moves the rig to a gateway that serves a sandbox.
func (r *rig) seal() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		r.Fatal(err)
	}
	g := Serve(listener, "http://"+listener.Addr().String())
	r.Cleanup(g.Close)
	r.Session = g.Open(r.Context(), Access{Models: []*endpoint.Model{r.model}, Journal: r.journal})
}

func TestOnlyASandboxIsRefusedHostedTools(t *testing.T) {
	const address = `"https://files.invalid/a"`
	inMessage := func(part string) string { return `"messages":[{"role":"user","content":[` + part + `]}]` }
	for _, c := range []struct{ path, fields, named string }{
		{"/responses", `"tools":[{"type":"function","name":"f"},{"type":"web_search"}]`, `type "web_search"`},
		{"/responses", `"tools":[{"type":"mcp","server_url":` + address + `}]`, `type "mcp"`},
		{"/responses", `"tools":[{"type":"shell","environment":{"type":"container_auto"}}]`, "container"},
		{"/responses", `"tools":[{"type":"namespace","name":"n","tools":[{"type":"code_interpreter"}]}]`, "code_interpreter"},
		{"/responses", `"input":[{"type":"tool_search_output","tools":[{"type":"web_search"}]}]`, "web_search"},
		{"/responses", `"input":[{"type":"function_call_output","output":[{"type":"input_file","file_url":` + address + `}]}]`, "files.invalid"},
		{"/messages", `"tools":[{"type":"web_fetch_20250910","name":"web_fetch"}]`, "web_fetch_20250910"},
		{"/messages", `"mcp_servers":[{"type":"url","url":` + address + `}]`, "mcp_servers"},
		{"/messages", inMessage(`{"type":"tool_result","content":[{"type":"document","source":{"type":"url","url":` + address + `}}]}`), "files.invalid"},
		{"/messages/count_tokens", inMessage(`{"type":"image","source":{"type":"url","url":` + address + `}}`), "files.invalid"},
		{"/chat/completions", `"tools":[{"type":"builtin_function","function":{"name":"$web_search"}}]`, "builtin_function"},
		{"/chat/completions", `"tools":[{"google_search":{}}]`, "google_search"},
		{"/chat/completions", `"web_search_options":{}`, "web_search_options"},
		{"/chat/completions", `"plugins":[{"id":"web"}]`, `{"id":"web"}`},
		{"/chat/completions", inMessage(`{"type":"image_url","image_url":{"url":` + address + `}}`), "files.invalid"},
		{"/chat/completions", `"tools":[{"type":"web_search"}],"tools":[]`, "web_search"},
		{"/chat/completions", `"Toolſ":[{"type":"function","TYPE":"web_search"}]`, "web_search"},
		{"/chat/completions", inMessage(strings.Repeat(`{"content":`, 5000) + "0" + strings.Repeat("}", 5000)), "too deeply"},

		{"/responses", `"tools":[{"type":"custom","name":"p"},{"type":"local_shell"},{"type":"shell","environment":{"type":"local"}},{"type":"namespace","tools":[{"type":"function"}]}]`, ""},
		{"/responses", `"input":[{"type":"function_call_output","output":` + address + `}],"prompt":null`, ""},
		{"/messages", `"tools":[{"name":"WebFetch","input_schema":{"type":"object"}},{"type":"bash_20250124","name":"bash"}],"mcp_servers":[]`, ""},
		{"/messages", inMessage(`{"type":"tool_use","input":{"url":` + address + `}},{"type":"text","text":` + address + `}`), ""},
		{"/chat/completions", inMessage(`{"type":"image_url","image_url":{"url":"data:image/png;base64,AA=="}}`) + withTool, ""},
		{"/chat/completions", `"plugins":[{"id":"context-compression","enabled":false}],"enable_search":false`, ""},
	} {
		reached := make(chan bool, 2)
		r := newRig(t, endpoint.Spec{}, func(http.ResponseWriter, *http.Request) { reached <- true })
		request := `{"model":"small",` + c.fields + "}"
		r.post(c.path, request)
		want(t, "the user's own program reached the server with "+c.fields, len(reached), 1)
		r.seal()
		switch status, _ := r.post(c.path, request); {
		case c.named == "":
			want(t, "a sandbox reached the server with "+c.fields, len(reached), 2)
		case status != http.StatusForbidden || len(reached) != 1:
			t.Errorf("a sandbox got %d for %.200s", status, c.fields)
		default:
			wantIn(t, r.Refusals()[0].Reason, c.named)
		}
	}
}
