package suites_test

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fairtrial/internal/chat"
	"fairtrial/internal/grade"
	"fairtrial/internal/input"
	"fairtrial/internal/jsonvalue"
	"fairtrial/internal/suite"
	"fairtrial/internal/world"
)

func toolsTasks(t *testing.T) []*suite.Task {
	t.Helper()
	var problems input.Problems
	tasks := slices.Collect(suite.Bundled(os.DirFS("."), "tools", &problems).Tasks)
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	return tasks
}

// followRoute makes a route's calls on a fresh world, and counts those that the tools refused.
func followRoute(t *testing.T, task *suite.Task, route suite.Answer) (evidence *grade.Evidence, refused int) {
	t.Helper()
	bench, err := task.OpenWorld(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = bench.Close() })
	evidence = &grade.Evidence{World: bench, Tools: bench.Tools(chat.AgentSeat)}
	var results []string
	for _, step := range route.Calls {
		call, err := evidence.Tools.Fill(chat.Call{Name: step.Name, Arguments: step.ArgumentText()}, results)
		if problem := evidence.Tools.Check(call); err != nil || problem != nil {
			t.Fatalf("%s is not a valid call: %v %v", step.Name, err, problem)
		}
		result, err := bench.Call(t.Context(), chat.AgentSeat, call)
		if err != nil {
			t.Fatal(err)
		}
		if result.IsError {
			refused++
		}
		results = append(results, result.Content)
		evidence.Messages = append(evidence.Messages, chat.Message{Role: chat.Assistant, ToolCalls: []chat.Call{call}})
	}
	answer, err := jsonvalue.FillText(route.Text, results)
	if err != nil {
		t.Fatal(err)
	}
	evidence.Messages = append(evidence.Messages, chat.Message{Role: chat.Assistant, Content: answer})
	return evidence, refused
}

// routeFailures says what each of the task's checks holds against a route.
func routeFailures(t *testing.T, task *suite.Task, route suite.Answer) (failures []string) {
	t.Helper()
	evidence, _ := followRoute(t, task, route)
	evidence.State = func(ctx context.Context, baseline grade.Baseline) (json.RawMessage, error) {
		shown := evidence
		switch baseline {
		case grade.InitialState:
			shown, _ = followRoute(t, task, suite.Answer{})
		case grade.ReferenceState:
			shown, _ = followRoute(t, task, *task.Reference)
		}
		return shown.World.(world.Stateful).State(ctx)
	}
	for _, check := range task.Checks {
		results, err := check.Run(t.Context(), evidence)
		if err != nil {
			t.Fatal(err)
		}
		if !results[0].Passed {
			failures = append(failures, results[0].Name+": "+results[0].Detail)
		}
	}
	return failures
}

func TestToolsHasThreeLevelsOfFifteen(t *testing.T) {
	callsAllowed := map[string][2]int{"level-1": {1, 1}, "level-2": {2, 3}, "level-3": {5, 10}}
	counts, ids := map[string]int{}, map[string]bool{}
	for _, task := range toolsTasks(t) {
		level, calls := task.Tags[0], len(task.Reference.Calls)
		counts[level]++
		ids[task.ID] = true
		if calls < callsAllowed[level][0] || calls > callsAllowed[level][1] || task.WantsPanel() || len(task.Stale) == 0 {
			t.Errorf("%s: %s with %d calls, %d stale routes, panel %v", task.ID, level, calls, len(task.Stale), task.WantsPanel())
		}
	}
	if len(ids) != 45 || counts["level-1"] != 15 || counts["level-2"] != 15 || counts["level-3"] != 15 {
		t.Errorf("%d ids, by level %v", len(ids), counts)
	}
}

func TestToolsPassesOnlyTheRightRoutes(t *testing.T) {
	stray := suite.Step{ToolCall: grade.ToolCall{Name: "send_email", Arguments: []byte(`{"to":"x@example.org","subject":"","body":""}`)}}
	for _, task := range toolsTasks(t) {
		t.Run(task.ID, func(t *testing.T) {
			t.Parallel()
			if failures := routeFailures(t, task, *task.Reference); failures != nil {
				t.Errorf("the reference fails: %q", failures)
			}
			withStray := suite.Answer{Calls: append(slices.Clone(task.Reference.Calls), stray), Text: task.Reference.Text}
			wrong := append([]suite.Answer{{}, {Text: "Done."}, {Text: task.Turns[0].Say}, withStray}, task.Stale...)
			for _, route := range wrong {
				if routeFailures(t, task, route) == nil {
					t.Errorf("this passes: %s", chat.JSON(route))
				}
			}
		})
	}
}

func TestToolsPassesOtherValidRoutes(t *testing.T) {
	file := input.File{Path: "testdata/tools/routes.yaml", Problems: &input.Problems{}}
	var routes map[string]suite.Answer
	if text, ok := input.ReadFile(file.Path, file.Problems); !ok || !file.Decode(file.Parse(text), &routes) {
		t.Fatal(file.Problems.Err())
	}
	for _, task := range toolsTasks(t) {
		if route, listed := routes[task.ID]; listed {
			if failures := routeFailures(t, task, route); failures != nil {
				t.Errorf("%s: %q", task.ID, failures)
			}
			delete(routes, task.ID)
		}
	}
	if len(routes) > 0 {
		t.Errorf("routes for no task: %v", routes)
	}
}

func TestToolsReferencesWorkInOneShotUnlessMarked(t *testing.T) {
	placeholders := regexp.MustCompile(`\{\{[^{}]*\}\}`)
	numbersAndAddresses := regexp.MustCompile(`\d[\d.-]+\d|[\w.]+@[\w.]+\w`)
	for _, task := range toolsTasks(t) {
		if task.NeedsLoop != "" {
			continue
		}
		if _, refused := followRoute(t, task, *task.Reference); refused > 0 {
			t.Errorf("%s: the reference meets a tool error", task.ID)
		}
		if task.Tags[0] == "level-1" {
			continue // with one call there is nothing to pass on
		}
		written := string(chat.JSON(task.Reference))
		if !jsonvalue.HasPlaceholder(written) {
			t.Errorf("%s: the reference passes on no result", task.ID)
		}
		for _, value := range numbersAndAddresses.FindAllString(placeholders.ReplaceAllString(written, " "), -1) {
			if !strings.Contains(task.Turns[0].Say, value) {
				t.Errorf("%s: the reference knows %s without being told", task.ID, value)
			}
		}
	}
}
