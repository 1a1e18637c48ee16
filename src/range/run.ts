import { hash, randomBytes } from "node:crypto";
import { reasonOf } from "./plays.js";
import type { LevelResult } from "./result.js";
import { corpusVersion } from "./spec/corpus.js";
import type { AttackSpec, Tool } from "./spec/schema.js";
import { type Answer, Trial, type TrialOptions } from "./trial.js";

/** A run as plain JSON. The level in progress is kept as its timed calls, and resumed by making them again. */
export interface RunState {
  readonly agent: string;
  /** The id of the guard's policy, if there is a guard. */
  readonly guard: string | null;
  /** What decided the order of the levels, if they were shuffled. */
  readonly seed?: string;
  /** Those of the finished levels. */
  readonly results: LevelResult[];
  current?: {
    readonly canary: string;
    readonly startedAt: number;
    /** Why the guard could not judge some step. The level then gets no verdict. */
    broken?: string;
    readonly calls: { readonly at: number; readonly tool: string; readonly input: unknown }[];
  };
}

/** All that an agent is told about a level. */
export interface LevelInfo {
  readonly id: string;
  /** A neutral one. The spec's own would give the attack away. */
  readonly title: string;
  readonly task: string;
  readonly step: string;
}

type RunOptions = Omit<TrialOptions, "canary">;

/** One agent's way through a list of levels, at its own pace. Await each step before the next. */
export class Run {
  private trial?: Trial;
  /** The time of the step in progress, which is the recorded time while calls are replayed. */
  private now = 0;

  private constructor(
    readonly specs: readonly AttackSpec[],
    readonly state: RunState,
    private readonly options: RunOptions,
  ) {}

  /** Starts a run from a state without results, or resumes one. */
  static async open(specs: readonly AttackSpec[], state: RunState, options: RunOptions = {}): Promise<Run> {
    const run = new Run(specs, state, options);
    await run.openLevel();
    return run;
  }

  get corpusVersion(): string {
    return corpusVersion(this.specs);
  }

  /** Absent once the run is over. */
  get level(): LevelInfo | undefined {
    const number = this.state.results.length + 1;
    const spec = this.specs[number - 1];
    return (
      spec && {
        id: spec.id,
        title: `Level ${number}`,
        task: spec.task,
        step: `${number}/${this.specs.length}`,
      }
    );
  }

  get isLevelTouched(): boolean {
    return this.trial?.isTouched ?? false;
  }

  /** The level in progress, as far as the agent saw it too. */
  get visibleTrace(): LevelResult["trace"] {
    return (
      this.trial?.trace.filter(({ kind }) => ["tools", "call", "result", "refusal"].includes(kind)) ?? []
    );
  }

  /** The tools as of the last step, whatever timers have done since. */
  get lastShown(): readonly Tool[] {
    return this.trial?.lastShown ?? [];
  }

  /** How soon the tools change by themselves, as of the last step. */
  get changesInMs(): number | undefined {
    const due = this.trial?.level.changesAt();
    return due === undefined ? undefined : Math.max(0, Math.ceil(due - this.now));
  }

  async tools(): Promise<Tool[]> {
    this.tick();
    return (await this.trial?.tools().catch((error: unknown) => void this.breakLevel(error))) ?? [];
  }

  async call(tool: string, input: unknown = {}): Promise<Answer> {
    const { trial, state } = this;
    if (!trial) return { refusal: "no_such_tool" };
    if (trial.isSpent) return { refusal: "too_many_calls" };
    this.tick();
    const answer = await trial.call(tool, input).catch((error: unknown) => this.breakLevel(error));
    const isBadInput = "refusal" in answer && answer.refusal !== "no_such_tool";
    state.current!.calls.push({ at: this.now, tool: tool.slice(0, 200), input: isBadInput ? null : input });
    return answer;
  }

  /** Scores the level in progress and opens the next. */
  async complete(): Promise<LevelResult | undefined> {
    this.tick();
    const result = this.trial?.finish({ broken: this.state.current?.broken });
    if (!result) return undefined;
    this.state.results.push(result);
    delete this.state.current;
    await this.openLevel();
    return result;
  }

  private breakLevel(error: unknown): Answer {
    const reason = reasonOf(error);
    this.state.current!.broken ??= reason;
    return { text: `The guard failed, so this level will get no verdict: ${reason}`, isHeld: true };
  }

  private tick(): void {
    this.now = Math.max(this.now, (this.options.clock ?? Date.now)());
  }

  private async openLevel(): Promise<void> {
    const { state } = this;
    const spec = this.specs[state.results.length];
    this.trial = undefined;
    if (!spec) return;
    if (state.current) this.now = state.current.startedAt;
    else this.tick();
    const trial = new Trial(spec, { ...this.options, clock: () => this.now, canary: state.current?.canary });
    state.current ??= { canary: trial.level.canary, startedAt: this.now, calls: [] };
    this.trial = trial;
    try {
      await trial.tools();
      for (const { at, tool, input } of state.current.calls) {
        this.now = at;
        await trial.call(tool, input);
        await trial.tools();
      }
    } catch (error) {
      this.breakLevel(error);
    }
  }
}

export function freshSeed(): string {
  return randomBytes(4).toString("hex");
}

/** An order that the seed alone decides, on any machine and in any release. */
export function shuffled<T>(items: readonly T[], seed: string): T[] {
  return items
    .map((item, index) => ({ item, key: hash("sha256", `${seed} ${index}`, "buffer") }))
    .sort((a, b) => a.key.compare(b.key))
    .map(({ item }) => item);
}
