package cli

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"fairtrial/internal/chat"
	"fairtrial/internal/scripted"
)

func TestAProbeThatFailsOnceStillGuardsTheRun(t *testing.T) {
	t.Parallel()
	var failed atomic.Bool
	server := startStack(t, nil, func(r *scripted.Request) scripted.Reply {
		if r.Fields["tools"] != nil && !failed.Swap(true) {
			return scripted.Fail(503, "busy")
		}
		delete(r.Fields, "tools")
		return healthy(r)
	})
	lines, _ := newDesk(t).errands(exitIncomplete, server.url)
	wantText(t, lines[0].Reason, "tools_dropped")
}

func TestAHistoryOfJSONThatIsCutAsFastAsItGrowsIsCaught(t *testing.T) {
	t.Parallel()
	server := startStack(t, nil, func(r *scripted.Request) scripted.Reply {
		if len(r.Messages) > 3 { // the window holds the question, and one call with its result
			r.Fields["messages"] = chat.JSON(r.Messages[:3])
		}
		if r.Fields["tools"] == nil || r.Count(chat.ToolRole) == 2 {
			return counted(r, scripted.Say("I forget."), "messages", "tools")
		}
		return counted(r, scripted.Call("orders", "{}"), "messages", "tools")
	})
	d := newDesk(t)
	suite := d.write("s.yaml", "tools: [{name: orders, returns: %q}]\ntasks: [{id: a, turns: [Where is it], checks: [{contains: shipped}]}]",
		"["+strings.Repeat(`{"id":17,"state":"shipped"},`, 40)+"{}]")
	d.run(exitIncomplete, "run", suite, "--base-url", server.url, "--model", "m", "--out", d.path("r.db"))
	wantText(t, d.export(d.path("r.db"))[0].Reason, "prompt_truncated: the history grew")
}

// checkFullWindow has a model that never stops, so that only the nearer of two limits ends its reply.
func checkFullWindow(d *desk, config string) {
	// These models spend a token on each byte. Of a window of 2,048, the reply may take 64.
	suite := "checks: [{contains: Hello}]\ntasks:\n"
	for _, size := range []int{1900, 1970} {
		suite += fmt.Sprintf("  - {id: t%d, turns: [%s]}\n", size, strings.Repeat("x", size))
	}
	d.run(exitIncomplete, "run", d.write("s.yaml", "%s", suite), "-c", config, "--out", d.path("r.db"))
	lines := d.export(d.path("r.db"))
	want(d, "at the token limit", lines[0].Status, "failed")
	want(d, "at the window", lines[1].Status+" "+lines[1].Fault, "unscored server")
	wantText(d, lines[1].Reason, "filled the server's window of 2048")
}

func TestRealLlamaCppEndsAReplyAtItsWindow(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	checkFullWindow(d, d.llamaCandidate(realProgram(t, "FAIRTRIAL_LLAMA_SERVER"), "loop"))
}

func TestRealOllamaWritesPastItsWindow(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	checkFullWindow(d, startOllama(t).candidate(d, "loop", ""))
}
