// The benchmark's workload with promptfoo's own provider and conversations: one
// test for each turn. promptfoo runs such tests one at a time, and does not stream.
import { readFileSync } from "node:fs";

const lines = readFileSync(process.env.BENCH_SUITE, "utf8").trim().split("\n");

const history = `[
  {% for earlier in _conversation %}
  {"role": "user", "content": {{ earlier.input | dump }}},
  {"role": "assistant", "content": {{ earlier.output | dump }}},
  {% endfor %}
  {"role": "user", "content": {{ turn | dump }}}
]`;

function testsOf(task) {
  const check = { type: "contains", value: task.checks[0].contains };
  return task.turns.map((turn, position) => ({
    vars: { turn },
    metadata: { conversationId: task.id },
    assert: position === task.turns.length - 1 ? [check] : [],
  }));
}

export default {
  prompts: [history],
  providers: [{ id: "openai:chat:bench", config: { apiBaseUrl: process.env.BENCH_URL, apiKey: "unused" } }],
  tests: lines.map((line) => JSON.parse(line)).flatMap(testsOf),
};
