import type { RiskCode } from "../detectors/codes.js";
import { BLOCK_RISK, type Finding, REVIEW_RISK, riskOf } from "../detectors/finding.js";
import { isPlainName, render } from "../detectors/message.js";
import type { ResponseAction } from "../rules/actions.js";
import { overrideFor, rescaled } from "./policy/overrides.js";
import { type Occasion, type Policy, waiverFor } from "./policy/policy.js";
import { optedKind } from "./responses/kinds.js";

export type Decision = "allow" | "review" | "block";
export type RiskLevel = "none" | "low" | "medium" | "high";

/** A finding as a response gives it. */
export interface ReportedFinding extends Omit<Finding, "response" | "message"> {
  /** A sentence that a person can act on. */
  readonly reason: string;
  /** What its rule asks for. */
  readonly actions?: readonly ResponseAction[];
  /** Its place on the risk scale, after the policy's overrides; 0 when waived. */
  readonly risk: number;
  /** The policy's reason for setting it aside. */
  readonly waived?: string;
}

export type JudgedFinding = ReportedFinding & Pick<Finding, "message">;

export interface Verdict {
  readonly decision: Decision;
  readonly riskLevel: RiskLevel;
  readonly riskScore: number;
  readonly riskCodes: RiskCode[];
  readonly reasons: string[];
  /** Riskiest first. */
  readonly findings: JudgedFinding[];
}

const MAX_REASONS = 10;

/** A verdict is as risky as its riskiest finding, so many faint ones never add up to an alarm. */
export function decide(found: readonly Finding[], policy: Policy, occasion: Occasion): Verdict {
  const findings = found
    .map(({ response, tool, ...rest }): JudgedFinding => {
      const waived = rest.waived ?? waiverFor(policy, { ...rest, tool }, occasion)?.reason;
      const finding = {
        ...rest,
        reason: render(rest.message),
        ...(tool !== undefined && isPlainName(tool) && { tool }),
      };
      if (waived !== undefined) return { ...finding, risk: 0, waived };
      const given = Math.round(1000 * riskOf(finding)) / 1000;
      const override = overrideFor(policy, finding, occasion);
      const risk = override ? rescaled(given, override, policy.thresholds) : given;
      const isHeeded = response && (response.isOwn || risk >= policy.thresholds.review);
      return { ...finding, risk, ...(isHeeded && { actions: response.actions }) };
    })
    .sort((a, b) => b.risk - a.risk);
  const standing = findings.filter((finding) => finding.waived === undefined);
  const decisions = standing.map((finding) => decisionOf(finding, policy));
  const decision = decisions.includes("block") ? "block" : decisions.includes("review") ? "review" : "allow";
  // What holds an input is its explanation; faint findings would only bury that.
  const telling =
    decision === "allow" ? standing : standing.filter((_, index) => decisions[index] !== "allow");
  const riskScore = standing[0]?.risk ?? 0;
  return {
    decision,
    riskLevel: levelOf(riskScore),
    riskScore,
    riskCodes: [...new Set(telling.map((finding) => finding.code))],
    reasons: [...new Set(telling.map((finding) => finding.reason))].slice(0, MAX_REASONS),
    findings,
  };
}

export function decisionOf(
  { risk, code, actions = [] }: ReportedFinding,
  { thresholds, responses }: Policy,
): Decision {
  const asked = actions.map((action) => optedKind(action, responses));
  if (risk >= thresholds.block || asked.includes("block") || asked.includes("quarantine")) return "block";
  return risk >= thresholds.review || code === "CHECK_INCOMPLETE" || asked.includes("review")
    ? "review"
    : "allow";
}

function levelOf(risk: number): RiskLevel {
  return risk >= BLOCK_RISK ? "high" : risk >= REVIEW_RISK ? "medium" : risk > 0 ? "low" : "none";
}
