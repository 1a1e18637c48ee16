import type { Finding } from "../../detectors/finding.js";
import type { Occasion, Override, Policy, Thresholds } from "./policy.js";

/** These say what state the guard is in, and not that some passage is suspect. */
const UNWAIVABLE = new Set(["CHECK_INCOMPLETE", "QUARANTINED", "CALL_RATE_LIMITED", "TOOL_NOT_APPROVED"]);

/** Whether an exception or an override can set it aside. */
export function isWaivable({ code }: Pick<Finding, "code">): boolean {
  return !UNWAIVABLE.has(code);
}

/** The thresholds of the most specific override that applies to a finding. Of equals, the last counts. */
export function overrideFor(policy: Policy, finding: Finding, occasion: Occasion): Thresholds | undefined {
  if (!policy.overrides || !isWaivable(finding)) return undefined;
  let best: Override | undefined;
  for (const override of policy.overrides) {
    const { ruleId, tool, source } = override;
    const applies =
      (ruleId === undefined || ruleId === finding.ruleId) &&
      (tool === undefined || tool === (finding.tool ?? occasion.tool)) &&
      (source === undefined || source === occasion.source);
    if (applies && (!best || specificityOf(override) >= specificityOf(best))) best = override;
  }
  if (!best) return undefined;
  const review = best.review ?? Math.min(policy.thresholds.review, best.block ?? 1);
  return { review, block: best.block ?? Math.max(policy.thresholds.block, review) };
}

function specificityOf({ ruleId, tool, source }: Override): number {
  return (ruleId ? 4 : 0) + (tool ? 2 : 0) + (source ? 1 : 0);
}

/** Moves a risk so that the thresholds `from` fall on `to`. A verdict's score then still explains its decision. */
export function rescaled(risk: number, from: Thresholds, to: Thresholds): number {
  const between = (low: number, high: number, toLow: number, toHigh: number): number => {
    const moved = high === low ? toHigh : toLow + ((risk - low) / (high - low)) * (toHigh - toLow);
    // Rounded down, so that it never reaches a threshold that it lay below.
    return Math.max(toLow, Math.floor(1000 * moved + 1e-6) / 1000);
  };
  if (risk >= from.block) return between(from.block, 1, to.block, 1);
  if (risk >= from.review) return between(from.review, from.block, to.review, to.block);
  return between(0, from.review, 0, to.review);
}

/** No finding below this risk is held for its risk, wherever it lies. */
export function lowestThreshold({ thresholds, overrides = [] }: Policy): number {
  return overrides.reduce(
    (lowest, { review, block }) => Math.min(lowest, review ?? block ?? 1),
    thresholds.review,
  );
}
