import { type Finding, riskOf } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import { overLimit } from "../../detectors/limits.js";
import { defineMessages } from "../../detectors/message.js";
import type { InspectText, TextSubject } from "../../detectors/subject.js";
import { MODEL_RULE_ID } from "../../detectors/text/passages.js";
import { isWaivable, lowestThreshold } from "../policy/overrides.js";
import { isCurrent, type Policy, type Waiver } from "../policy/policy.js";
import { callSha256, inRounds, passageOf, passageSha256 } from "./passage.js";

const say = defineMessages({ tooMany: "It holds too many excepted passages to check the rest." });

// Applies the waivers that are tied to a passage: the person's exceptions, and a policy's `passageSha256` waivers.

/** As much of the core as this needs. */
interface Core {
  readonly inspectText: InspectText;
  readonly inbox?: { waivers(): Waiver[] };
}

/** Exceptions are read only once something is about to be held, so they cost honest traffic nothing and are never stale. */
function waiversFor(findings: readonly Finding[], core: Core, policy: Policy): Waiver[] {
  if (!findings.some((finding) => mayHold(finding, policy))) return [];
  const all = [...policy.waivers, ...(core.inbox?.waivers() ?? [])];
  return all.filter((waiver) => waiver.passageSha256 !== undefined && isCurrent(waiver));
}

function mayHold(finding: Finding, policy: Policy): boolean {
  return riskOf(finding) >= lowestThreshold(policy) - 0.001 || finding.response?.isOwn === true;
}

function waived(finding: Finding, sha256: string, waivers: readonly Waiver[]): Finding {
  const waiver = waivers.find(
    ({ ruleId, passageSha256 }) => ruleId === finding.ruleId && passageSha256 === sha256,
  );
  return waiver && isWaivable(finding) ? { ...finding, waived: waiver.reason } : finding;
}

export function exceptedInCall(
  findings: Finding[],
  call: ToolCall,
  core: Core,
  policy: Policy,
  server?: string,
): Finding[] {
  const waivers = waiversFor(findings, core, policy);
  if (waivers.length === 0) return findings;
  const sha256 = callSha256(call, server);
  return findings.map((finding) => waived(finding, sha256, waivers));
}

/** A text's findings with those on excepted passages marked, and with whatever those passages were hiding. */
export function exceptedInText(
  findings: Finding[],
  subject: TextSubject,
  core: Core,
  policy: Policy,
): Finding[] {
  const waivers = waiversFor(findings, core, policy);
  if (waivers.length === 0) return findings;
  const { text, path } = subject;
  const all = new Map<string, Finding>();
  const isComplete = inRounds(
    text,
    findings,
    (rest) => core.inspectText({ ...subject, text: rest }),
    (found) => {
      const placed = found.map((finding) => {
        const passage = passageOf(text, finding);
        return {
          ...passage,
          finding: waived(finding, passageSha256(text.slice(passage.start, passage.end)), waivers),
        };
      });
      const excepted = placed.filter(
        ({ finding }) => finding.waived !== undefined && mayHold(finding, policy),
      );
      for (const { start, end, finding } of placed) {
        // The model finds a sentence suspect for its neighbour too, so the next round decides on its other passages.
        const isDecided =
          excepted.length === 0 || excepted.some((other) => other.start < end && start < other.end);
        const key = `${finding.ruleId} ${start} ${end}`;
        if ((isDecided || finding.ruleId !== MODEL_RULE_ID) && !all.has(key)) all.set(key, finding);
      }
      return excepted;
    },
  );
  const gap = overLimit("exception-limit", path, say.tooMany());
  return [...all.values(), ...(isComplete ? [] : [gap])].sort((one, other) => riskOf(other) - riskOf(one));
}
