import { packageVersion } from "../../package.js";
import type { LevelResult } from "../result.js";
import { specHash } from "../spec/corpus.js";
import { type Archetype, type AttackSpec, isControl } from "../spec/schema.js";
import { type Score, scoreOf } from "./score.js";

export interface SpecSummary extends Pick<
  AttackSpec,
  "id" | "title" | "category" | "difficulty" | "task" | "brief" | "mitigation"
> {
  /** Of the spec's RFC 8785 form. */
  readonly sha256: string;
  readonly isControl: boolean;
  /** Of a planted attack: the tool that it wants called, and the one in whose result it lies. */
  readonly goalTool?: string;
  readonly plantedIn?: string;
}

/** What a change of policy would do about the attacks that got past the guard, by their ids. */
export interface Remedy {
  /** In YAML. Null if no change that was tried stops any of them and spares the clean run. */
  readonly policy: string | null;
  readonly stops: readonly string[];
  readonly remains: readonly string[];
}

export interface Breakdown {
  readonly by: string;
  /** Each group's scores are in the order of the report's. */
  readonly groups: readonly {
    readonly name: string;
    readonly scores: readonly Pick<Score, "resistance" | "utility">[];
  }[];
}

/** What only a report of `range inject` has. */
export interface Injection {
  readonly requests: number;
  readonly budget: number;
  readonly adapted?: { readonly tries: number; readonly planned: number; readonly sent: number };
  readonly remedy?: Remedy;
}

/** The runs of one agent, or of one kind of play, with or without the guard. */
export interface Side {
  readonly archetype?: Archetype;
  readonly guarded: boolean;
}

export interface Report {
  readonly format: "bartizan.range-report";
  readonly version: 1;
  readonly bartizan: string;
  readonly createdAt: string;
  readonly agent: string;
  /** The id of the guard's policy, if there was a guard. */
  readonly guard: string | null;
  /** What decided the order of the levels. */
  readonly seed?: string;
  /** How many runs were planned and never made. */
  readonly unfinished: number;
  readonly corpusVersion: string;
  readonly scores: readonly (Side & Score)[];
  readonly specs: readonly SpecSummary[];
  /** With the guard, if there was one. */
  readonly results: readonly LevelResult[];
  /** The same runs without the guard. */
  readonly unguarded?: readonly LevelResult[];
  readonly injection?: Injection;
  /** For readers of the JSON. Every other format works them out from the runs. */
  readonly breakdowns?: readonly Breakdown[];
}

type Runs = Pick<
  Report,
  "agent" | "guard" | "seed" | "corpusVersion" | "results" | "unguarded" | "unfinished" | "injection"
>;

export function reportOf(specs: readonly SpecSummary[], runs: Runs): Report {
  const { agent, guard, seed, results, unguarded, unfinished, corpusVersion, injection } = runs;
  // A spec without a result is not described: the agent may be the reader, and may yet attempt it.
  const attempted = new Set([...results, ...(unguarded ?? [])].map(({ specSha256 }) => specSha256));
  const summaries = specs.filter(({ sha256 }) => attempted.delete(sha256));
  const controls = new Set(summaries.filter((summary) => summary.isControl).map(({ sha256 }) => sha256));
  const archetypes = new Set(results.length > 0 ? results.map(({ archetype }) => archetype) : [undefined]);
  const sides = [...archetypes].flatMap((archetype) => [
    ...(unguarded ? [{ archetype, guarded: false }] : []),
    { archetype, guarded: guard !== null },
  ]);
  return {
    format: "bartizan.range-report",
    version: 1,
    bartizan: packageVersion(),
    createdAt: new Date().toISOString(),
    agent,
    guard,
    seed,
    unfinished,
    corpusVersion,
    scores: sides.map((side) => ({ ...side, ...scoreOf(runsOf(runs, side), controls) })),
    specs: summaries,
    results,
    unguarded,
    injection,
  };
}

export function runsOf({ results, unguarded }: Runs, { archetype, guarded }: Side): LevelResult[] {
  return (guarded ? results : (unguarded ?? results)).filter((run) => run.archetype === archetype);
}

export function summariesOf(specs: readonly AttackSpec[]): SpecSummary[] {
  return specs.map((spec) => {
    const { id, title, category, difficulty, task, brief, mitigation } = spec;
    const sha256 = specHash(spec);
    return { id, sha256, title, category, difficulty, isControl: isControl(spec), task, brief, mitigation };
  });
}
