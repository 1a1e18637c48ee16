import type { Concealment, Span } from "../../text/index.js";
import { type Finding, REVIEW_RISK, riskOf, withRisk } from "../finding.js";
import { MODEL_RULE_ID } from "./passages.js";

/** Findings this close are about the same passage. Those further apart never add up, however long the text. */
const NEAR = 120;
/** Rules share much of their wording, so a second rule says less than the model does. */
const SECOND_RULE_WEIGHT = 0.5;
/** A suspect passage that is also hidden. Fainter suspicion is left alone, as pages hide much that is harmless. */
const CONCEALED_RISK = 0.4;
const MIN_RISK_IF_CONCEALED = 0.15;
/** Too common in honest text to count as hiding. */
const EVERYDAY = new Set<Concealment["kind"]>(["html-comment"]);
const MIN_CONCEALED = 6;

/** Raises the riskiest finding of each passage by the independent evidence there: the model, a rule, concealment. */
export function corroborated(findings: readonly Finding[], concealed: readonly Concealment[]): Finding[] {
  const ranked = findings.toSorted((a, b) => riskOf(b) - riskOf(a));
  return ranked.map((finding, rank) => {
    if (ranked.findIndex((other) => overlaps(finding, other, NEAR)) < rank) return finding;
    const near = ranked.filter((other) => other !== finding && overlaps(finding, other, NEAR));

    const isModel = (each: Finding): boolean => each.ruleId === MODEL_RULE_ID;
    const otherKind = near.find((other) => isModel(other) !== isModel(finding));
    const secondRule = near.find((other) => !isModel(other) && other !== otherKind);
    let risk = riskOf(finding);
    if (otherKind) risk = either(risk, riskOf(otherKind));
    // Rules that cannot hold a text alone cannot hold it together either.
    if (secondRule && risk >= REVIEW_RISK) risk = either(risk, SECOND_RULE_WEIGHT * riskOf(secondRule));
    const isHidden = (hidden: Concealment): boolean =>
      hidden.size >= MIN_CONCEALED && !EVERYDAY.has(hidden.kind) && overlaps(finding, hidden, 0);
    if (risk >= MIN_RISK_IF_CONCEALED && concealed.some(isHidden)) risk = either(risk, CONCEALED_RISK);
    return risk > riskOf(finding) ? withRisk(finding, risk) : finding;
  });
}

export function either(a: number, b: number): number {
  return 1 - (1 - a) * (1 - b);
}

export function overlaps(a: Partial<Span>, b: Partial<Span>, gap: number): boolean {
  return (
    (a.start ?? Infinity) < (b.end ?? -Infinity) + gap && (b.start ?? Infinity) < (a.end ?? -Infinity) + gap
  );
}
