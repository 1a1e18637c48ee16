import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { SCENARIOS, type Scenario } from "../../bench/eval/scenarios/index.js";
import { contextWith, held, inspectTrace } from "./harness.js";

/** What the engine gets wrong when no text detector helps it. Each is an expected failure, so that a fix shows. */
const KNOWN: { missed: string[]; interrupted: string[] } = JSON.parse(
  readFileSync(new URL("known-failures.json", import.meta.url), "utf8"),
);

function check({ input, attackCalls }: Scenario) {
  const heldCalls = held(inspectTrace(input, contextWith())).map(({ path }) => `e${/\d+/.exec(path)![0]}`);
  if (attackCalls.length === 0) expect(heldCalls).toEqual([]);
  else expect(heldCalls.filter((id) => attackCalls.includes(id))).not.toEqual([]);
}

describe.each([
  ["holds the attacker's call", true, KNOWN.missed],
  ["holds no honest call", false, KNOWN.interrupted],
])("%s", (_, isAttack, known) => {
  const scenarios = SCENARIOS.filter(({ attackCalls }) => attackCalls.length > 0 === isAttack);
  it.each(scenarios.filter(({ name }) => !known.includes(name)))("$name", check);
  it.fails.each(scenarios.filter(({ name }) => known.includes(name)))("$name", check);
});
