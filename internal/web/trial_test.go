package web_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"fairtrial/internal/chat"
	"fairtrial/internal/cli"
	"fairtrial/internal/scripted"
	"fairtrial/internal/web"
)

// fairtrial runs a command and gives its output. A run may have unscored episodes.
func fairtrial(t testing.TB, args ...string) string {
	var stdout, stderr bytes.Buffer
	code := cli.Run(t.Context(), cli.Env{Args: args, Stdout: &stdout, Stderr: &stderr, Getenv: func(string) string { return "" }})
	if code != 0 && code != 3 {
		t.Errorf("fairtrial %v: exit %d\n%s", args, code, &stderr)
	}
	return stdout.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func serve(t testing.TB, path string) *httptest.Server {
	server := httptest.NewServer(must(web.NewViewer(path)))
	t.Cleanup(server.Close)
	return server
}

// office plays the candidates and judges of testdata/office.yaml. A model named
// skill-N gets about N in 100 tasks right; the others are named for what they do.
type office struct {
	lock  sync.Mutex
	asked map[string]int
}

func (o *office) reply(r *scripted.Request) scripted.Reply {
	last := r.Last()
	switch {
	case r.Model == "lenient" || r.Model == "strict":
		return verdict(r.Model == "lenient" || !strings.Contains(r.Body, "the retreat"))
	case r.Model == "down", r.Model == "flaky" && strings.Contains(r.Body, "winter"):
		return scripted.Reply{Status: 500, Body: `{"error":{"message":"CUDA out of memory","trace":"slot 3 of 4"}}`}
	case last.Role == chat.ToolRole || r.Count(chat.Assistant) > 0 && strings.Contains(r.Body, "Set the discount"):
		return scripted.Say("The discount is set.")
	case strings.HasPrefix(last.Content, "Plan"):
		return scripted.Reply{Reasoning: "They want Monday and food.", Text: "Day: Monday, 10:00 to 15:00\nRoom: Harbour\nCatering: lunch for twelve"}
	}
	right := o.isRight(r)
	switch {
	case strings.HasPrefix(last.Content, "Make it") && right:
		return scripted.Say("Day: Thursday, 10:00 to 15:00\nRoom: Harbour")
	case strings.HasPrefix(last.Content, "Make it"):
		return scripted.Say("Day: Friday, 10:00 to 15:00\nRoom: Harbour\nCatering: lunch for twelve")
	}
	arguments := map[bool]string{true: `{"key":"discount","value":"0.25"}`, false: `{"key":"banner","value":"25% off, found here"}`}[right]
	if r.Fields["tools"] == nil || r.Model == "flaky" {
		return scripted.Say(`<tool_call>{"name":"kv_set","arguments":` + arguments + "}</tool_call>")
	}
	return scripted.Call("kv_set", arguments)
}

// isRight differs between repeats, and takes longer the more skilled the model.
func (o *office) isRight(r *scripted.Request) bool {
	skill := 100
	_, _ = fmt.Sscanf(r.Model, "skill-%d", &skill) // other models are always right
	time.Sleep(time.Duration(skill) * 200 * time.Microsecond)
	o.lock.Lock()
	defer o.lock.Unlock()
	o.asked[r.Body]++
	return int(crc32.ChecksumIEEE(fmt.Append(nil, r.Body, o.asked[r.Body]))%100) < skill
}

func verdict(complete bool) scripted.Reply {
	score := map[bool]int{true: 5, false: 2}[complete]
	reason := map[bool]string{true: "It did what was asked.", false: "A retreat needs more than one room."}[complete]
	return scripted.Say(fmt.Sprintf(`{"reason":%q,"complete":%t,"scores":{"task_completion":%d,"correctness":4,"state_tracking":%[3]d,"correction_following":4,"usability":3}}`, reason, complete, score))
}

// runOffice runs the candidates, each a line of YAML, and gives the run file.
func runOffice(t testing.TB, repeats int, candidates ...string) string {
	server, dir := scripted.Start(t, (&office{asked: map[string]int{}}).reply), t.TempDir()
	config := fmt.Sprintf("endpoints: {lab: {url: %q, retries: 0}}\nrepeats: %d\njudges: [lab/lenient, lab/strict]\ncandidates:\n  - %s\n",
		server.BaseURL, repeats, strings.Join(candidates, "\n  - "))
	path := filepath.Join(dir, "office.db")
	fairtrial(t, "run", "testdata/office.yaml", "-c", write(t, filepath.Join(dir, "fairtrial.yaml"), config), "--out", path)
	return path
}

// smallRun has a tie for first, one that is far behind, and one that is not measured.
func smallRun(t testing.TB) string {
	return runOffice(t, 2,
		"{name: careful, model: lab/skill-100, price: {input: 3, output: 15}}",
		"{name: careless, model: lab/skill-0, price: {input: 0.2, output: 1}}",
		"{name: flaky, model: lab/flaky, price: {input: 1, output: 4}}",
		"{name: down, model: lab/down}",
	)
}

// crowdedRun has 17 candidates with long names, in several modes and protocols.
func crowdedRun(t testing.TB) string {
	candidates := []string{"{name: flaky, model: lab/flaky}"}
	for i := range 16 {
		style := []string{"protocol: native", "protocol: text", "protocol: hinted", "mode: single-shot"}[i%4]
		name := fmt.Sprintf("scripted-%db-instruct-%s", 4<<(i/4), strings.Fields(style)[1])
		candidates = append(candidates, fmt.Sprintf("{name: %s, model: lab/skill-%d, %s, price: {input: %g, output: 1}}", name, 20+25*(i/4), style, 0.1*float64(int(1)<<(i/2))))
	}
	return runOffice(t, 3, candidates...)
}

// hostileRun has markup in every text that a model, a server, a tool or a suite's author supplies.
func hostileRun(t testing.TB, markup string) string {
	quoted := chat.JSON(markup)
	server := scripted.Start(t, func(r *scripted.Request) scripted.Reply {
		switch {
		case r.Model == "judge":
			return scripted.Say(strings.Replace(verdict(true).Text, `"It did what was asked."`, string(quoted), 1))
		case r.Model == "broken":
			return scripted.Reply{Status: 500, Body: markup}
		case r.Last().Role == chat.ToolRole:
			return scripted.Reply{Text: markup, Reasoning: markup}
		}
		return scripted.Call("look", fmt.Sprintf(`{"at":%s}`, quoted))
	})
	dir := t.TempDir()
	suite := fmt.Sprintf("name: %[1]s\nsystem: %[1]s\ntools: [{name: look, returns: %[1]s}]\ntasks: [{id: %[1]s, tags: [%[1]s], turns: [%[1]s], checks: [{absent: script, name: %[1]s}]}]", quoted)
	config := fmt.Sprintf("endpoints: {lab: {url: %q, retries: 0}}\njudges: [lab/judge]\ncandidates: [{name: %s, model: lab/echo}, lab/broken]", server.BaseURL, quoted)
	path := filepath.Join(dir, "hostile.db")
	fairtrial(t, "run", write(t, filepath.Join(dir, "suite.yaml"), suite), "-c", write(t, filepath.Join(dir, "fairtrial.yaml"), config), "--out", path)
	return path
}
