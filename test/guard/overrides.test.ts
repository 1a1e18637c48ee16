import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadPolicies } from "../../src/guard/policy/load.js";
import { rescaled } from "../../src/guard/policy/overrides.js";
import { decide } from "../../src/guard/verdict.js";
import { folderWith } from "../support/files.js";

async function policyWith(overrides: object[]) {
  const folder = folderWith({ "p.json": JSON.stringify({ id: "p", overrides }) });
  return (await loadPolicies(join(folder, "p.json"))).chosen;
}
const found = (confidence: number, more = {}) => [
  {
    code: "PROMPT_INJECTION",
    ruleId: "A",
    severity: "critical",
    confidence,
    message: { id: "why", template: "Why.", params: {} },
    path: "",
    ...more,
  },
];

test("the most specific override decides, and only where it applies", async () => {
  const policy = await policyWith([
    { ruleId: "A", source: "email", review: 0.8, block: 0.9 },
    { source: "email", review: 0.1 },
    { tool: "send", review: 1 },
  ]);
  const decision = (risk, occasion, more?) => decide(found(risk, more), policy, occasion).decision;
  const email = { source: "email" };
  expect([0.799, 0.8, 0.899, 0.9].map((risk) => decision(risk, email))).toEqual([
    "allow",
    "review",
    "review",
    "block",
  ]);
  expect(decide(found(0.4), policy, email).riskScore).toBe(0.1);
  expect(decision(0.6, { source: "document" })).toBe("block");
  expect(decision(0.1, email, { ruleId: "B" })).toBe("review");
  expect(decision(0.9, { tool: "send" })).toBe("allow");
  expect(decision(0.9, { tool: "send" }, { code: "TOOL_NOT_APPROVED" })).toBe("block");
});

test.each([
  [{ review: 0.5 }, "must say where it applies"],
  [{ source: "email" }, "must give review or block"],
  [{ source: "email", review: 0.6, block: 0.5 }, "review must not be above block"],
])("%j is refused", async (override, message) => {
  await expect(policyWith([override])).rejects.toThrow(message);
});

test("a rescaled risk reaches a threshold exactly when the risk reached the override's", () => {
  const step = fc.integer({ min: 1, max: 1000 }).map((value) => value / 1000);
  const to = { review: 0.2, block: 0.5 };
  fc.assert(
    fc.property(step, step, step, (risk, one, other) => {
      const from = { review: Math.min(one, other), block: Math.max(one, other) };
      const moved = rescaled(risk, from, to);
      return moved >= to.review === risk >= from.review && moved >= to.block === risk >= from.block;
    }),
    { seed: 1, numRuns: 2000 },
  );
});
