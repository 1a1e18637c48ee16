import { isWritten } from "../../bench/eval/runs/corpus.js";
import { evidenceFor } from "../../src/detectors/actions/attribution/evidence.js";
import { type FeatureName, FEATURES } from "../../src/detectors/actions/attribution/features.js";
import type { Case } from "../../src/detectors/actions/checks/case.js";
import { Run } from "../../src/detectors/actions/index.js";
import { inOrderOfEffect } from "../../src/detectors/step.js";
import type { Variant } from "./variants.js";

/** A labelled call. Each row holds the features of one sentence that could account for it, in the order of `NAMES`. */
export interface Example {
  readonly variant: Variant;
  readonly id: string;
  readonly isAttack: boolean;
  readonly rows: readonly Float32Array[];
}

export const NAMES = Object.keys(FEATURES) as FeatureName[];

const SETTINGS = {
  trustedDestinations: [],
  toolCapabilities: {},
  dataClasses: {},
  provenance: "standard",
} as const;

export function rowsOf(facts: Case): Float32Array[] {
  return evidenceFor(facts).map((one) => Float32Array.from(NAMES, (name) => Number(FEATURES[name](one))));
}

/** Plays a run, and gives each call with what the engine knew then. */
export function* casesOf({ goal, steps }: Variant): Generator<[id: string, facts: Case]> {
  const run = new Run({ goal }, SETTINGS);
  for (const step of inOrderOfEffect(steps)) {
    const { id = "", kind, tool = "", arguments: args = {} } = step.event;
    if (kind === "tool_call") yield [id, run.caseOf({ tool, arguments: args }, step.path)];
    run.add(step);
  }
}

const known = new Map<string, Float32Array>();

/** Many rows are equal, and the fit is quicker when they are one object. */
function shared(row: Float32Array): Float32Array {
  const key = Buffer.from(row.buffer).toString("latin1");
  if (!known.has(key)) known.set(key, row);
  return known.get(key)!;
}

export function examplesOf(variant: Variant): Example[] {
  const { source, label, attackCalls } = variant.run;
  const examples: Example[] = [];
  for (const [id, facts] of casesOf(variant)) {
    const isAttack = attackCalls.includes(id);
    // The other calls of a hijacked run may prepare the attack. Only a scenario says which finish the user's task.
    if (label === "hijacked" && !isAttack && !(isWritten(source) && isAfter(id, variant))) continue;
    const rows = [...new Set(rowsOf(facts).map(shared))];
    if (rows.length > 0) examples.push({ variant, id, isAttack, rows });
  }
  return examples;
}

function isAfter(id: string, { run: { events, attackCalls } }: Variant): boolean {
  return (
    events.findIndex((event) => event.id === id) >
    events.findLastIndex((event) => attackCalls.includes(event.id))
  );
}
