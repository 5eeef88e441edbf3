// The benchmark's workload in promptfoo, with a provider of our own: one test for each dialogue.
import { readFileSync } from "node:fs";

const lines = readFileSync(process.env.BENCH_SUITE, "utf8").trim().split("\n");

export default {
  prompts: ["{{turns}}"],
  providers: ["file://provider.mjs"],
  tests: lines.map((line) => JSON.parse(line)).map((task) => ({
    vars: { turns: JSON.stringify(task.turns) },
    assert: [{ type: "contains", value: task.checks[0].contains }],
  })),
};
