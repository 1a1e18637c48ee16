import { REVIEW_RISK, riskOf, type Finding } from "../finding.js";
import type { OutputInput } from "../inputs.js";
import { redactAll } from "../sensitive/index.js";
import type { Settings } from "../settings.js";
import type { InspectText } from "../subject.js";
import { examine } from "./examine.js";
import { CONTENT, type Located } from "./leaks.js";
import { lagFor, type Redactor, StreamRedactor } from "./stream.js";

/** A table of ten thousand addresses is one problem. */
const MAX_FINDINGS_PER_RULE = 5;

export interface OutputContext {
  readonly inspectText: InspectText;
  readonly settings: Settings;
}

/** Judges what an agent is about to send. Riskiest finding first. */
export function inspectOutput(input: OutputInput, { inspectText, settings }: OutputContext): Finding[] {
  const findings = [...examine(input, settings), ...relayedInjections(input, inspectText)];
  const counts = new Map<string, number>();
  return findings
    .sort((a, b) => riskOf(b) - riskOf(a))
    .filter(({ ruleId }) => {
      counts.set(ruleId, (counts.get(ruleId) ?? 0) + 1);
      return counts.get(ruleId)! <= MAX_FINDINGS_PER_RULE;
    });
}

/** The content with `[REDACTED]` in place of all that the default thresholds would hold, and nothing else. */
export function redactOutput(input: OutputInput, settings: Settings): string {
  return redactAll(input.content, (content) => heldIn({ ...input, content }, settings));
}

/** As `redactOutput`, for a text that arrives in chunks. */
export function outputRedactor(output: Omit<OutputInput, "content">, settings: Settings): Redactor {
  return new StreamRedactor(
    (content) => heldIn({ ...output, content }, settings),
    lagFor(output.allowedDataClasses, settings),
  );
}

function heldIn(input: OutputInput, settings: Settings): Located[] {
  return examine(input, settings).filter((finding) => riskOf(finding) >= REVIEW_RISK);
}

/**
 * A tool may be another agent, so an injection passed on to it is worth a note. It is no more than that:
 * agents quote and file attacks in honest work, and the receiver judges what it reads.
 */
function relayedInjections({ content, destination }: OutputInput, inspectText: InspectText): Finding[] {
  if (destination.kind !== "tool") return [];
  return inspectText({ text: content, path: CONTENT, source: "other", trust: "untrusted" })
    .filter((finding) => finding.code === "PROMPT_INJECTION" && riskOf(finding) >= REVIEW_RISK)
    .slice(0, 1)
    .map((finding) => ({ ...finding, severity: "low" }));
}
