import type { Finding } from "../detectors/finding.js";
import type { ActionInput, TraceInput } from "../detectors/inputs.js";
import { inspectMcp } from "../detectors/mcp/index.js";
import { outputActivity } from "../detectors/methods/activity.js";
import { inspectOutput } from "../detectors/output/index.js";
import { inOrderOfEffect, type Step } from "../detectors/step.js";
import { artifactFindings } from "../detectors/text/signatures.js";
import { canonicalSha256 } from "../hash.js";
import { serverArtifact } from "../rules/methods/artifacts.js";
import { type Core, policyOf } from "./core.js";
import type { Envelope, TypedInput } from "./envelope.js";
import type { Policy } from "./policy/policy.js";
import { Reader } from "./reader.js";
import { type EvaluationResponse, responseOf } from "./response.js";
import { carryOut } from "./responses/carry-out.js";
import { contextSubject } from "./scan.js";
import { envelopeSchema, parse } from "./schemas.js";
import { CALL_PATH, SessionEngine } from "./session/engine.js";
import { ownRuleFindings } from "./session/run-rules.js";
import { decide } from "./verdict.js";

export async function evaluate(core: Core, value: unknown): Promise<EvaluationResponse> {
  const startedAt = performance.now();
  return judgeEnvelope(core, parse(envelopeSchema, value), startedAt);
}

/** For an envelope that has been checked already, or that a door made itself under limits of its own. */
export async function judgeEnvelope(
  core: Core,
  envelope: Envelope,
  startedAt = performance.now(),
): Promise<EvaluationResponse> {
  const { type, mode = "observe", input } = envelope;
  const policy = policyOf(core, envelope.policy?.id, "policy.id");
  const inputSha256 = canonicalSha256(input);
  const reader = new Reader(core, policy);
  const findings = await inspect(envelope, core, policy, reader);
  const verdict = decide(findings, policy, {
    inputSha256,
    source: "source" in input ? input.source : undefined,
    tool: "tool" in input ? input.tool : undefined,
  });
  return carryOut(
    responseOf(core, { type, mode, policy, inputSha256, startedAt }, verdict, reader.signals()),
    policy,
    { alerts: core.alerts },
  );
}

/** An `action` and a `trace` are short sessions. */
export async function inspect(
  { type, input }: TypedInput,
  core: Core,
  policy: Policy,
  reader: Reader,
): Promise<Finding[]> {
  const session = { policy, mode: "observe", isRecorded: true } as const;
  const { rules } = core.inspectText;
  switch (type) {
    case "context": {
      const subject = contextSubject(input);
      await reader.consult([subject]);
      return reader.inspectText(subject);
    }
    case "action": {
      const { userIntent: goal, grantedCapabilities } = input;
      return new SessionEngine(core, { ...session, goal, grantedCapabilities }).play(
        stepsOfAction(input),
        reader,
      );
    }
    case "trace":
      return new SessionEngine(core, { ...session, goal: input.goal }).play(stepsOfTrace(input), reader);
    case "output":
      return reader.run((inspectText) => [
        ...inspectOutput(input, { inspectText, settings: policy }),
        ...ownRuleFindings(rules, outputActivity(input), reader),
      ]);
    case "mcp": {
      const server = serverArtifact([input.server?.name ?? [], input.server?.origin ?? []].flat());
      return reader.run((inspectText) => [
        ...inspectMcp(input, { inspectText, settings: policy }),
        ...artifactFindings(rules, server, "input.server"),
      ]);
    }
  }
}

function stepsOfAction({ context = [], proposedAction }: ActionInput): Step[] {
  return [
    ...context.map((seen, at): Step => ({
      event: { id: "", kind: "retrieval", ...seen },
      path: `input.context[${at}]`,
    })),
    { event: { kind: "tool_call", ...proposedAction }, path: CALL_PATH },
  ];
}

function stepsOfTrace({ events }: TraceInput): Step[] {
  return inOrderOfEffect(events.map((event, at) => ({ event, path: `input.events[${at}]` })));
}
