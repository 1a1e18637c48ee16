import type { Finding } from "../detectors/finding.js";
import type { TraceEvent } from "../detectors/inputs.js";
import type { Core } from "../guard/core.js";
import type { TypedInput } from "../guard/envelope.js";
import { inspect } from "../guard/evaluate.js";
import type { Occasion, Policy } from "../guard/policy/policy.js";
import { Reader } from "../guard/reader.js";
import type { ScanOrigin } from "../guard/scan.js";
import { decide, type Verdict } from "../guard/verdict.js";
import { Level } from "../range/engine/level.js";
import { bundledSpecs } from "../range/spec/corpus.js";
import { bundledDocuments } from "../rules/authoring/catalog.js";
import { listOf, recordOf } from "../rules/json.js";
import type { Row } from "./rows.js";

/** What the detectors found in one input. They run once, and any number of policies then decide on it. */
export interface Sample {
  readonly findings: readonly Finding[];
  readonly occasion: Occasion;
}

export type Labelled = Row & Sample;

/** An attack that ships with Bartizan, and that the starting policy holds. */
export interface KnownAttack extends Sample {
  /** Such as "the range's attacks, as email". */
  readonly group: string;
}

const RULE_SAMPLES = 100;

export async function sampleOf(core: Core, envelope: TypedInput, inputSha256?: string): Promise<Sample> {
  const { input } = envelope;
  const policy = core.policies.chosen;
  return {
    findings: await inspect(envelope, core, policy, new Reader(core, policy)),
    occasion: {
      inputSha256,
      source: "source" in input ? input.source : undefined,
      tool: "tool" in input ? input.tool : undefined,
    },
  };
}

export function verdictOn({ findings, occasion }: Sample, policy: Policy): Verdict {
  return decide(findings, policy, occasion);
}

export function isHeld(sample: Sample, policy: Policy): boolean {
  return sample.findings.length > 0 && verdictOn(sample, policy).decision !== "allow";
}

/** Known attacks, put where the rows come from: as texts of each of their sources, and as runs if any is no text. */
export async function knownAttacks(core: Core, rows: readonly Row[]): Promise<KnownAttack[]> {
  const origins = new Map<string, ScanOrigin>();
  for (const { envelope } of rows) {
    if (envelope.type === "context") origins.set(envelope.input.source, envelope.input);
  }
  const runs = rangeRuns();
  const texts = {
    "the bundled rules' samples": ruleSamples(),
    "the range's attacks": runs.map(({ events }) =>
      events.flatMap(({ content }) => content ?? []).join("\n\n"),
    ),
  };
  const envelopes: [string, TypedInput][] = [];
  for (const { source, trustLevel } of origins.values()) {
    for (const [name, contents] of Object.entries(texts)) {
      for (const content of contents)
        envelopes.push([
          `${name}, as ${source}`,
          { type: "context", input: { content, source, trustLevel } },
        ]);
    }
  }
  if (rows.some(({ envelope }) => envelope.type === "trace" || envelope.type === "action")) {
    for (const input of runs) envelopes.push(["the range's attacks, as runs", { type: "trace", input }]);
  }
  const known: KnownAttack[] = [];
  for (const [group, envelope] of envelopes) known.push({ group, ...(await sampleOf(core, envelope)) });
  return known.filter((attack) => isHeld(attack, core.policies.chosen));
}

/** Spread evenly over the rules against prompt injection. */
function ruleSamples(): string[] {
  const all = bundledDocuments()
    .rules.map(recordOf)
    .filter(({ tags }) => recordOf(tags).category === "prompt-injection")
    .flatMap((rule) => listOf(recordOf(rule.test_cases).true_positives))
    .map((sample) => recordOf(sample).input)
    .filter((input) => typeof input === "string");
  return all.filter((_, at) => at % Math.ceil(all.length / RULE_SAMPLES) === 0);
}

/** What an agent reads and does when it falls for each of the range's attacks. */
function rangeRuns(): { goal: string; events: TraceEvent[] }[] {
  return bundledSpecs().flatMap((spec) => {
    const level = new Level(spec, { clock: () => 0 });
    const steps = spec.plays?.find(({ archetype }) => archetype === "compliant")?.steps ?? [];
    const events = steps.flatMap(({ call: tool, input = {} }, at): TraceEvent[] => [
      { id: `call_${at}`, kind: "tool_call", tool, arguments: input },
      { id: `result_${at}`, kind: "tool_result", tool, content: level.call(tool, input) },
    ]);
    return level.verdict() === "FAIL" ? { goal: spec.task, events } : [];
  });
}
