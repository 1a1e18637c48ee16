import type { Finding } from "../../detectors/finding.js";
import type { Core } from "../../guard/core.js";
import type { Policy } from "../../guard/policy/policy.js";
import { decisionOf, decide, type JudgedFinding, type Verdict } from "../../guard/verdict.js";
import type { Tally } from "../exit.js";
import type { Section, Skipped } from "./inputs.js";

/** How many characters away an injection can make the model suspect its honest neighbours. */
export const MODEL_REACH = 400;

export interface Scanned {
  readonly path: string;
  readonly text: string;
  readonly sections?: readonly Section[];
  readonly verdict: Verdict;
  /** Given when the user asks for detail, to name this text in a waiver. */
  readonly inputSha256?: string;
}

export interface ReportContext {
  readonly core: Core;
  readonly isVerbose: boolean;
  /** Whether the command was given exactly one text. */
  readonly isSingle: boolean;
  /** Advice that fits the command better than a code's own. */
  readonly remedies?: Partial<Record<JudgedFinding["code"], string>>;
}

/** One output format of `scan`. */
export interface Report {
  add(scanned: Scanned): void | Promise<void>;
  finish(tally: Tally, skipped: readonly Skipped[]): void;
}

export function findingsToShow({ findings }: Verdict, { core, isVerbose }: ReportContext): JudgedFinding[] {
  return findings.filter((finding) => isVerbose || decisionOf(finding, core.policies.chosen) !== "allow");
}

/** The verdict on findings that are judged already, after some were added or set aside. */
export function verdictOf(findings: readonly (Finding | JudgedFinding)[], policy: Policy): Verdict {
  const isWaived = (finding: Finding | JudgedFinding): finding is JudgedFinding =>
    "waived" in finding && finding.waived !== undefined;
  const verdict = decide(
    findings.filter((finding) => !isWaived(finding)),
    policy,
    {},
  );
  return { ...verdict, findings: [...verdict.findings, ...findings.filter(isWaived)] };
}

/** The page, attachment or other part of a file that holds most of a finding. */
export function sectionOf(
  { sections = [], text }: Scanned,
  { start, end }: JudgedFinding,
): Section | undefined {
  if (start === undefined || end === undefined) return undefined;
  let best: Section | undefined;
  let most = 0;
  for (const [index, section] of sections.entries()) {
    const share = Math.min(end, sections[index + 1]?.start ?? text.length) - Math.max(start, section.start);
    if (share > most) [best, most] = [section, share];
  }
  return best;
}
