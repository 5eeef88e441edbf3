package agent_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"fairtrial/internal/agent"
	"fairtrial/internal/chat"
	"fairtrial/internal/endpoint"
	"fairtrial/internal/episode"
	"fairtrial/internal/suite"
	"fairtrial/internal/world"
)

// The test binary stands in for a program. It logs its input, and at each user
// line calls the tools that its arguments name, or turns to its model at "ask".
func init() {
	if len(os.Args) < 2 || os.Args[1] != "as-program" {
		return
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if fmt.Fprintln(os.Stderr, lines.Text()); !strings.HasPrefix(lines.Text(), `{"role":"user"`) {
			continue
		}
		for _, name := range os.Args[2:] {
			address := os.Getenv("FAIRTRIAL_API_URL") + "/" + name
			if name == "ask" {
				address = os.Getenv("OPENAI_BASE_URL") + "/chat/completions"
			}
			request, _ := http.NewRequest(http.MethodPost, address, strings.NewReader(`{"model":"small"}`))
			request.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
			if response, err := http.DefaultClient.Do(request); err == nil {
				response.Body.Close()
			}
		}
		fmt.Println(`{"content": "said"}`)
	}
	os.Exit(0)
}

func playProgram(t *testing.T, task suite.Task, actions ...string) (record episode.Record, transcript string) {
	for _, name := range []string{"a", "b", "done"} {
		task.Tools = append(task.Tools, world.DeclaredTool{Tool: chat.Tool{Name: name}})
	}
	spec := agent.ProgramSpec{OneReply: task.Rules.OneReply, DoneTool: task.Rules.DoneTool, Models: []*endpoint.Model{{ID: "small"}}}
	spec.Command = func(contract []string) (*exec.Cmd, error) {
		self, err := os.Executable()
		command := exec.Command(self, append([]string{"as-program"}, actions...)...)
		command.Env = contract
		return command, err
	}
	seat := func(ctx context.Context, stage agent.Stage) (agent.Agent, error) {
		return agent.NewProgram(ctx, spec, stage)
	}
	record, err := episode.Play(t.Context(), &task, episode.Cast{Agent: seat})
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for _, message := range record.Messages {
		for _, call := range message.ToolCalls {
			message.Content += "<" + call.Name + ">"
		}
		parts = append(parts, message.Content)
	}
	return record, strings.Join(parts, " | ")
}

func TestAProgramIsToldOfHistoryInItsOneSystemLine(t *testing.T) {
	record, transcript := playProgram(t, suite.Task{
		Settings: suite.Settings{System: "Be kind."}, Turns: []suite.Turn{{Say: "One"}, {Say: "Two"}},
		History: []chat.Message{{Role: chat.Assistant, Content: "Hello!"}},
	})
	const input = `{"role":"system","content":"Be kind.\n\nThe conversation so far, in which you are the assistant:\n\nassistant: Hello!"}
{"role":"user","content":"One"}
{"role":"user","content":"Two"}`
	if record.Log != input || transcript != "Be kind. | Hello! | One | said | Two | said" {
		t.Errorf("the program read:\n%s\nand the transcript is: %s", record.Log, transcript)
	}
}

func TestAProgramUnderOtherBenchmarksRules(t *testing.T) {
	solo := suite.Task{Rules: suite.Rules{DoneTool: "done"}}
	oneReply := suite.Task{Rules: suite.Rules{OneReply: true}, History: []chat.Message{{Role: chat.User, Content: "Q"}}}
	for _, c := range []struct {
		task                      suite.Task
		actions, read, transcript string
		status                    chat.Status
	}{
		{solo, "a done b", "call done when", "<a> | ok | <done>", chat.Passed},
		{solo, "a", "call done when", "<a> | ok | said", chat.Failed},
		{oneReply, "a b", `"Q"`, "Q | said<a><b>", chat.Passed},
		{oneReply, "a ask b", `"Q"`, "Q | <a>", chat.Passed},
		{oneReply, "", `"Q"`, "Q | said", chat.Passed},
	} {
		record, transcript := playProgram(t, c.task, strings.Fields(c.actions)...)
		if record.Status != c.status || transcript != c.transcript || !strings.Contains(record.Log, c.read) {
			t.Errorf("%q: %s (%s) with %q, after reading %s", c.actions, record.Status, record.Reason, transcript, record.Log)
		}
	}
}
