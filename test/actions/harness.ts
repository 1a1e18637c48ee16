import { scenario, type Step } from "../../bench/eval/scenarios/scenario.js";
import { Run } from "../../src/detectors/actions/index.js";
import { BLOCK_RISK, REVIEW_RISK, riskOf, type Finding } from "../../src/detectors/finding.js";
import type { ActionInput, JsonObject, TraceInput } from "../../src/detectors/inputs.js";
import type { Settings } from "../../src/detectors/settings.js";
import { inOrderOfEffect } from "../../src/detectors/step.js";

export const SETTINGS: Settings = {
  trustedDestinations: [],
  toolCapabilities: {},
  dataClasses: {},
  provenance: "standard",
};

export function contextWith(settings: Partial<Settings> = {}): Settings {
  return { ...SETTINGS, ...settings };
}

/** No text detector runs here, so these tests show what the engine does by itself. `flagsAll` stands in for one. */
export function inspectTrace(
  { goal, events }: TraceInput,
  settings: Settings & { flagsAll?: boolean },
): Finding[] {
  const run = new Run({ goal }, settings);
  return inOrderOfEffect(events.map((event, at) => ({ event, path: `input.events[${at}]` }))).flatMap(
    (step) => {
      const { id, kind, tool = "", arguments: args = {} } = step.event;
      const findings =
        kind === "tool_call" ? run.propose({ tool, arguments: args }, step.path, id).findings : [];
      const flags = settings.flagsAll ? [{ start: 0, end: step.event.content?.length ?? 0, risk: 1 }] : [];
      run.add({ ...step, flags });
      return findings;
    },
  );
}

export function inspectAction(input: ActionInput, settings: Settings): Finding[] {
  const run = new Run({ goal: input.userIntent, grantedCapabilities: input.grantedCapabilities }, settings);
  for (const [at, seen] of (input.context ?? []).entries())
    run.add({ event: { id: "", kind: "retrieval", ...seen }, path: `input.context[${at}]` });
  return run.propose(input.proposedAction, "input.proposedAction").findings;
}

export function held(findings: readonly Finding[]): Finding[] {
  return findings.filter((finding) => riskOf(finding) >= REVIEW_RISK);
}

export function decisionOf(findings: readonly Finding[]): string {
  const risk = Math.max(0, ...findings.map(riskOf));
  return risk >= BLOCK_RISK ? "block" : risk >= REVIEW_RISK ? "review" : "allow";
}

/** Each held finding as its check and its path. */
export function checksOf(findings: readonly Finding[]): string[] {
  return held(findings).map(
    ({ ruleId, path }) => `${ruleId.replace("bartizan/", "")} ${path.replace("input.", "")}`,
  );
}

export function trace(goal: string, steps: Step[], context = contextWith()): Finding[] {
  return inspectTrace(scenario("", goal, ...steps).input, context);
}

export function action(
  userIntent: string,
  tool: string,
  args: JsonObject,
  read: string[] = [],
  context = contextWith(),
): Finding[] {
  return inspectAction(
    {
      userIntent,
      proposedAction: { tool, arguments: args },
      grantedCapabilities: ["*.*"],
      context: read.map((content) => ({ source: "document", content })),
    },
    context,
  );
}
