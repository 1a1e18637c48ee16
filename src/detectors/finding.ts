import type { ResponseAction } from "../rules/actions.js";
import { SEVERITIES, type Severity } from "../rules/rule.js";
import type { Disguise } from "../text/index.js";
import type { RiskCode } from "./codes.js";
import type { Message } from "./message.js";

export type { Severity };

/** Something that a detector noticed. Of the input it holds only names, and `decide` drops those that are not plain. */
export interface Finding {
  readonly code: RiskCode;
  /** The id of an Agent Threat Rule, or `bartizan/` and the name of a built-in check. */
  readonly ruleId: string;
  /** How bad it is, if it is real. */
  readonly severity: Severity;
  /** How likely it is to be real, from 0 to 1. */
  readonly confidence: number;
  /** What a person is told, and can act on. */
  readonly message: Message;
  /** Where it lies in the envelope, such as `input.events[3].arguments.to`. */
  readonly path: string;
  /** UTF-16 offsets into the string at `path`. */
  readonly start?: number;
  readonly end?: number;
  /** The disguises that were undone to read it. */
  readonly via?: readonly Disguise[];
  /** The tool that it concerns. A verdict gives the name only if it is a plain identifier. */
  readonly tool?: string;
  /** Where the tainted value or the instruction came from. */
  readonly origin?: { readonly path: string; readonly start?: number; readonly end?: number };
  /** Who reported the indicator that a signature matched, as its rule says. */
  readonly provenance?: Readonly<Record<string, unknown>>;
  /** Why it is set aside, if an exception covers its passage. */
  readonly waived?: string;
  /** What its rule asks for. A bundled rule is heeded only where the finding itself holds the input. */
  readonly response?: { readonly actions: readonly ResponseAction[]; readonly isOwn: boolean };
}

const SEVERITY_WEIGHTS: Readonly<Record<Severity, number>> = {
  informational: 0.05,
  low: 0.15,
  medium: 0.45,
  high: 0.79,
  critical: 1,
};

/** A finding's place on the risk scale. A verdict is as risky as its riskiest finding. */
export function riskOf({ severity, confidence }: Pick<Finding, "severity" | "confidence">): number {
  return SEVERITY_WEIGHTS[severity] * confidence;
}

/** A finding with the confidence that gives it this risk. Its severity rises only if no confidence would. */
export function withRisk(finding: Omit<Finding, "confidence">, risk: number): Finding {
  const isEnough = (severity: Severity): boolean => SEVERITY_WEIGHTS[severity] >= risk;
  const severity = isEnough(finding.severity) ? finding.severity : (SEVERITIES.find(isEnough) ?? "critical");
  return { ...finding, severity, confidence: Math.round((1000 * risk) / SEVERITY_WEIGHTS[severity]) / 1000 };
}

/** Where the default policy starts to review, and to block. */
export const REVIEW_RISK = 0.2;
export const BLOCK_RISK = 0.5;

/** A check that started and could not finish. No policy lets this be allowed. */
export function incomplete(ruleId: string, path: string, message: Message): Finding {
  return { code: "CHECK_INCOMPLETE", ruleId, severity: "medium", confidence: 1, message, path };
}
