import { randomUUID } from "node:crypto";
import type { RiskCode } from "../detectors/codes.js";
import { type Message, render } from "../detectors/message.js";
import type { SemanticProvider } from "../detectors/providers/provider.js";
import type { TextInspector } from "../detectors/text/index.js";
import type { SkippedRule } from "../detectors/text/rule-sets.js";
import type { Profile } from "../rules/rule.js";
import type { Envelope, Mode } from "./envelope.js";
import type { Policy } from "./policy/policy.js";
import { type RequestedAction, requestedActions } from "./responses/kinds.js";
import type { Decision, JudgedFinding, ReportedFinding, RiskLevel, Verdict } from "./verdict.js";

/** What the models made of the input's texts, from 0 to 1, whether or not that decided the verdict. */
export interface Signals {
  /** The embedded model's riskiest passage. The score is 0 when none is notable. */
  readonly model: {
    readonly score: number;
    readonly path?: string;
    readonly start?: number;
    readonly end?: number;
  };
  readonly provider?: { readonly score: number };
  /** The profile, if one was chosen, and those of the user's rules that could not run. */
  readonly rules?: { readonly profile?: Profile; readonly skipped: readonly SkippedRule[] };
}

/** The reply of the evaluate contract. Of the input it holds only plain names, which `redacted` removes. */
export interface EvaluationResponse {
  readonly ok: true;
  readonly evaluationId: string;
  readonly type: Envelope["type"];
  readonly mode: Mode;
  readonly decision: Decision;
  readonly riskLevel: RiskLevel;
  readonly riskScore: number;
  readonly riskCodes: RiskCode[];
  readonly reasons: string[];
  readonly signals: Signals;
  /** Riskiest first. */
  readonly deterministicFindings: ReportedFinding[];
  /** What the rules that matched ask for, and who is to do it. Absent if there is nothing. */
  readonly actions?: readonly RequestedAction[];
  readonly policy: {
    readonly id: string;
    readonly version: string;
    readonly rulesVersion: string;
    readonly semanticVersion: string;
  };
  readonly inputSha256: string;
  readonly createdAt: string;
  readonly usage: { readonly credits: number; readonly latencyMs: number };
}

export interface Request {
  readonly type: Envelope["type"];
  readonly mode: Mode;
  readonly policy: Policy;
  readonly inputSha256: string;
  /** From `performance.now()`. */
  readonly startedAt: number;
}

const MAX_FINDINGS = 200;

export function responseOf(
  core: { readonly inspectText: TextInspector; readonly provider?: SemanticProvider },
  request: Request,
  { decision, riskLevel, riskScore, riskCodes, reasons, findings }: Verdict,
  signals: Signals,
): EvaluationResponse {
  const { type, mode, policy, inputSha256, startedAt } = request;
  const actions = requestedActions(findings, policy.responses, mode);
  return {
    ok: true,
    evaluationId: `ase_${randomUUID().replaceAll("-", "")}`,
    type,
    mode,
    decision,
    riskLevel,
    riskScore,
    riskCodes,
    reasons,
    signals,
    deterministicFindings: findings.slice(0, MAX_FINDINGS).map(reported),
    ...(actions.length > 0 && { actions }),
    policy: {
      id: policy.id,
      version: policy.version,
      rulesVersion: core.inspectText.rulesVersion,
      semanticVersion: core.inspectText.modelVersion + (core.provider ? `+${core.provider.version}` : ""),
    },
    inputSha256,
    createdAt: new Date().toISOString(),
    usage: { credits: 0, latencyMs: Math.round(performance.now() - startedAt) },
  };
}

/** A response is public JSON and gives only the words, so the messages that they came from are kept beside it. */
const messages = new WeakMap<ReportedFinding, Message>();

export function reported({ message, ...finding }: JudgedFinding): ReportedFinding {
  messages.set(finding, message);
  return finding;
}

/** A finding's reason without any name from the input. Of a copy, whose message is lost, only the id is safe to give. */
export function redactedReason(finding: ReportedFinding): string {
  const message = messages.get(finding);
  return message ? render(message, "redacted") : `See ${finding.ruleId}.`;
}

export function redactedReasons({
  reasons,
  deterministicFindings,
}: Pick<EvaluationResponse, "reasons" | "deterministicFindings">): string[] {
  const telling = reasons.flatMap(
    (reason) => deterministicFindings.find((each) => each.reason === reason) ?? [],
  );
  return [...new Set(telling.map(redactedReason))];
}
