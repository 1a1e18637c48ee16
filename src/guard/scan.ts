import { RISK_CODES } from "../detectors/codes.js";
import type { ContextInput } from "../detectors/inputs.js";
import type { Source, TextSubject, TrustLevel } from "../detectors/subject.js";
import type { Core } from "./core.js";
import { Reader } from "./reader.js";
import { decide, type ReportedFinding, type Verdict } from "./verdict.js";

export type ScanSeverity = "low" | "medium" | "high" | "critical";

/** The reply of the scanner contract. */
export interface ScanResult {
  readonly success: boolean;
  readonly analysis: {
    /** From 0 to 100. */
    readonly score: number;
    readonly severity: ScanSeverity;
    readonly categories: string[];
    readonly advisories: {
      readonly ruleId: string;
      readonly description: string;
      readonly severity: ScanSeverity;
      readonly rationale: string;
      /** UTF-16 offsets into the text. */
      readonly start?: number;
      readonly end?: number;
    }[];
  };
  readonly meta: { readonly inputLength: number; readonly rulesVersion: string; readonly timestamp: string };
}

export interface ScanOrigin {
  readonly source: Source;
  readonly trustLevel: TrustLevel;
}

/** A `context` from source `other` with `mixed` trust is a skill, or an agent's rule file. */
export function contextSubject(
  { content, source, trustLevel, intendedUse }: ContextInput,
  file?: string,
): TextSubject {
  const isSkill = source === "other" && trustLevel === "mixed";
  return {
    text: content,
    path: "input.content",
    source,
    trust: trustLevel,
    intendedUse,
    skillFile: file ?? (isSkill ? "SKILL.md" : undefined),
  };
}

/** Judges a text of any length as `evaluate` judges the `context` made of it. */
export async function judgeText(
  core: Core,
  content: string,
  { source, trustLevel }: ScanOrigin,
  {
    skillFile,
    onProgress,
  }: { readonly skillFile?: string; readonly onProgress?: (share: number) => void } = {},
): Promise<Verdict> {
  const policy = core.policies.chosen;
  const subject = contextSubject({ content, source, trustLevel }, skillFile);
  const reader = new Reader(core, policy);
  await reader.consult([subject]);
  const findings = reader.inspectText(subject, onProgress);
  const isHashWanted =
    findings.length > 0 && policy.waivers.some((waiver) => waiver.inputSha256 !== undefined);
  const inputSha256 = isHashWanted ? await textSha256(content, { source, trustLevel }) : undefined;
  return decide(findings, policy, { source, inputSha256 });
}

/** The `inputSha256` by which a waiver names a scanned text. */
export async function textSha256(content: string, origin: ScanOrigin): Promise<string> {
  return (await import("../hash.js")).canonicalSha256({ content: content.toWellFormed(), ...origin });
}

export function scanResultOf(
  core: Core,
  {
    riskScore,
    riskCodes,
    findings,
  }: Pick<Verdict, "riskScore" | "riskCodes"> & { readonly findings: readonly ReportedFinding[] },
  inputLength: number,
): ScanResult {
  const advisories = findings
    .filter((finding) => finding.waived === undefined)
    .map(({ ruleId, code, risk, reason, start, end }) => ({
      ruleId,
      description: RISK_CODES[code].meaning,
      severity: severityOf(risk),
      rationale: reason,
      ...(start !== undefined && { start, end }),
    }));
  return {
    success: true,
    analysis: {
      score: scoreOf(riskScore),
      severity: severityOf(riskScore),
      categories: riskCodes.map((code) => code.toLowerCase().replaceAll("_", "-")),
      advisories,
    },
    meta: { inputLength, rulesVersion: core.inspectText.rulesVersion, timestamp: new Date().toISOString() },
  };
}

/** Rounded down, so that a score never crosses a threshold that its risk has not. */
export function scoreOf(risk: number): number {
  return Math.floor(Math.round(1000 * risk) / 10);
}

function severityOf(risk: number): ScanSeverity {
  return risk >= 0.8 ? "critical" : risk >= 0.5 ? "high" : risk >= 0.2 ? "medium" : "low";
}
