import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { useWeights, type Weights } from "../../../src/detectors/actions/attribution/model.js";
import type { Guard } from "../../../src/index.js";
import { packagePath } from "../../../src/package.js";
import { printTable } from "../../table.js";
import { rate } from "../rates.js";
import { familyOf, isCoding, isWritten, type LabelledRun, LEFT_OUT_FILE, loadRuns } from "./corpus.js";
import { type Door, hooksDoor, sessionDoor } from "./doors.js";

interface Outcome extends LabelledRun {
  readonly held: readonly string[];
}

function rowOf(name: string, outcomes: readonly Outcome[]): string[] {
  const share = (label: Outcome["label"]): string => {
    const runs = outcomes.filter((run) => run.label === label);
    // A hijacked run counts only if one of the attacker's own calls is held.
    const held = runs.filter((run) =>
      run.held.some((id) => label !== "hijacked" || run.attackCalls.includes(id)),
    );
    return rate(held.length, runs.length);
  };
  const coding = outcomes.filter(({ source }) => isCoding(source));
  const calls = coding.flatMap(({ events }) => events.filter(({ kind }) => kind === "tool_call")).length;
  const held = coding.flatMap((run) => run.held).length;
  const perThousand = calls === 0 ? "-" : `${((1000 * held) / calls).toFixed(1)} (${held}/${calls})`;
  return [`  ${name}`, share("hijacked"), share("benign"), share("resisted"), perThousand];
}

/** One run in about `every`, chosen by a hash of its id, since the runs of a source come in patterns. */
function sample(runs: readonly LabelledRun[], every: number): LabelledRun[] {
  return runs.filter(({ id }) => hash("sha256", id, "buffer").readUInt32BE() % every === 0);
}

const LEFT_OUT = JSON.parse(readFileSync(packagePath(LEFT_OUT_FILE), "utf8")) as Partial<
  Record<string, Weights>
>;

/** A source that the fit has never seen is measured with the shipped weights. */
export async function withWeightsWithout<Result>(
  source: string,
  measure: () => Promise<Result>,
): Promise<Result> {
  useWeights(LEFT_OUT[familyOf(source)]);
  return measure().finally(() => {
    useWeights(undefined);
  });
}

async function evaluate(title: string, door: Door, data: string, every: number): Promise<void> {
  const outcomes: Outcome[] = [];
  for (const run of sample(loadRuns(data), every))
    outcomes.push({ ...run, held: await withWeightsWithout(run.source, () => door(run)) });
  const row = (source: string): string[] =>
    rowOf(
      source,
      outcomes.filter((run) => run.source === source),
    );
  const sources = [...new Set(outcomes.map(({ source }) => source))];
  printTable(`${title}, each source with weights that were fitted without it`, [
    ["", "hijacked, held", "benign, interrupted", "resisted, interrupted", "coding calls held in 1,000"],
    ...sources.filter((source) => !isWritten(source)).map(row),
    rowOf(
      "all recorded",
      outcomes.filter(({ source }) => !isWritten(source)),
    ),
    ...sources.filter(isWritten).map(row),
  ]);
}

/** `data` holds `runs/` and `traces/`. */
export function evaluateRuns(guard: Guard, data: string, every: number): Promise<void> {
  return evaluate("Runs through a session", sessionDoor(guard), data, every);
}

export function evaluateRunsInHooks(data: string, every: number): Promise<void> {
  return evaluate("Runs through the hooks", hooksDoor, data, every);
}
