import type { Finding } from "../../detectors/finding.js";
import { canonicalSha256 } from "../../hash.js";
import type { Incident } from "../inbox/incident.js";
import { type EvaluationResponse, responseOf } from "../response.js";
import { carryOut } from "../responses/carry-out.js";
import { decide, decisionOf, type ReportedFinding } from "../verdict.js";
import type { Terms } from "./thread.js";

// For what a conversation holds beside the steps of its session: tool definitions, the answer, and a missing history.

export interface Subject {
  readonly type: EvaluationResponse["type"];
  readonly input: object;
  readonly tool?: string;
}

export function verdictOn(
  { core, policy, mode }: Terms,
  { type, input, tool }: Subject,
  findings: readonly Finding[],
): EvaluationResponse {
  const request = {
    type,
    mode,
    policy,
    tool,
    startedAt: performance.now(),
    inputSha256: canonicalSha256(input),
  };
  return responseOf(core, request, decide(findings, policy, request), { model: { score: 0 } });
}

/** Sends the verdict's alerts, and has it stored. */
export async function announce(
  { core, policy, door }: Terms,
  verdict: EvaluationResponse,
  tool?: string,
): Promise<EvaluationResponse> {
  const done = await carryOut(verdict, policy, { alerts: core.alerts, server: door.server, tool });
  door.onVerdict?.(done, tool);
  return done;
}

export function holding<T extends ReportedFinding>({ policy }: Terms, findings: readonly T[]): T[] {
  return findings.filter(
    (finding) => finding.waived === undefined && decisionOf(finding, policy) !== "allow",
  );
}

export function incidentOf(
  { door }: Terms,
  findings: readonly ReportedFinding[],
  details: Pick<Incident, "id" | "tool" | "outcome" | "where" | "passages" | "waivers">,
): Incident {
  return {
    ...details,
    time: Date.now(),
    door: door.name,
    server: door.server,
    subject: "text",
    riskCodes: [...new Set(findings.map(({ code }) => code))],
    reasons: [...new Set(findings.map(({ reason }) => reason))],
    isReleasable: true,
  };
}
