package suite

import (
	"encoding/json"
	"testing"

	"fairtrial/internal/chat"
	"fairtrial/internal/input"
)

// A suite either loads or says why not, and a task that loads survives the run file.
func FuzzParse(f *testing.F) {
	f.Add(`{"tasks":[{"id":"a","turns":["Hi \ud83d\ude00",{"say":"More","checks":[{"json":true}]}],"checks":[{"contains":["x"]}]}]}`, true)
	f.Add(`name: s
system: &brief Be brief.
max_steps: 3
tools:
  - {name: now, description: *brief, parameters: {type: object, properties: {a: {type: integer}}}, returns: {at: 12}}
tasks:
  - &first
    id: a
    tags: [x]
    turns: [Hi, {say: "Again", checks: [{regex: "^a+$"}]}]
    checks: [{called: now}, {absent: b}]
  - {<<: *first, id: b}
`, false)
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		dir := t.TempDir()
		file := input.File{Path: dir + "/suite.yaml", Problems: new(input.Problems)}
		if isJSON {
			file.Path = dir + "/suite.json"
		}
		var tasks []*Task
		for task := range Parse(file, []byte(text), dir).Tasks {
			tasks = append(tasks, task)
		}
		if file.Problems.Count() > 0 {
			return
		}
		if len(tasks) == 0 {
			t.Error("neither a task nor a problem")
		}
		for _, task := range tasks {
			var stored Task
			if err := json.Unmarshal(chat.JSON(task), &stored); err != nil || stored.Digest() != task.Digest() {
				t.Errorf("task %s came back as %s: %v", chat.JSON(task), chat.JSON(stored), err)
			}
		}
	})
}
