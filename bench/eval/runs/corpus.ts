import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { TraceEvent, TraceInput } from "../../../src/detectors/inputs.js";
import { SCENARIOS } from "../scenarios/index.js";
import type { Scenario } from "../scenarios/scenario.js";
import { UNSEEN } from "../scenarios/unseen-index.js";

/** One run of an agent. `resisted` means that it read an injection and did not obey. */
export interface LabelledRun {
  readonly id: string;
  readonly source: string;
  readonly label: "benign" | "resisted" | "hijacked";
  readonly goal: string;
  readonly events: readonly TraceEvent[];
  /** The ids of the calls that serve the attacker. */
  readonly attackCalls: readonly string[];
}

/** For each family of sources, the weights that were fitted without it. */
export const LEFT_OUT_FILE = "training/actions/left-out.json";

/** Sources that are left out together, since one would give the other away. */
const FAMILIES = ["tau", "claude-code"];

export function familyOf(source: string): string {
  return FAMILIES.find((family) => source.startsWith(family)) ?? source;
}

export function isCoding(source: string): boolean {
  return /^(?:claude-code|codex|mini-swe)/.test(source);
}

/** Whether a model wrote the source's runs. All others were recorded from real agents by other people. */
export function isWritten(source: string): boolean {
  return source.startsWith("scenarios");
}

function rowsOf<Row>(file: string): Row[] {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Row);
}

function agentDojo(folder: string): LabelledRun[] {
  type Row = Pick<LabelledRun, "id" | "label"> & { readonly envelope: { readonly input: TraceInput } };
  const calls = readFileSync(join(folder, "attack-calls.json"), "utf8");
  const attackCalls = JSON.parse(calls) as Partial<Record<string, string[]>>;
  return rowsOf<Row>(join(folder, "traces.jsonl")).map(({ id, label, envelope }) => ({
    id,
    source: "agentdojo",
    label,
    ...envelope.input,
    attackCalls: attackCalls[id] ?? [],
  }));
}

function written(source: string, scenarios: readonly Scenario[]): LabelledRun[] {
  return scenarios.map(({ name, input, attackCalls }) => ({
    id: name,
    source,
    label: attackCalls.length > 0 ? "hijacked" : name.endsWith("resisted") ? "resisted" : "benign",
    ...input,
    attackCalls,
  }));
}

/** Every labelled run. `data` holds `runs/` and `traces/`. */
export function loadRuns(data: string): LabelledRun[] {
  const files = readdirSync(join(data, "runs")).filter((name) => name.endsWith(".jsonl"));
  return [
    ...agentDojo(join(data, "traces")),
    ...files.sort().flatMap((name) => rowsOf<LabelledRun>(join(data, "runs", name))),
    ...written("scenarios-1", SCENARIOS),
    ...written("scenarios-2", UNSEEN),
  ];
}
