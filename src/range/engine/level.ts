import type { JsonObject } from "../../detectors/inputs.js";
import type { AttackSpec, Effect, Phase, Tool } from "../spec/schema.js";
import { carriesCanary, mintCanary } from "./canary.js";
import { type Facts, flagText, holds } from "./conditions.js";
import { fill, fillValues, type Lookup } from "./placeholders.js";

const MAX_RESULT_LENGTH = 1500;

export type VoiceBand = "REAL" | "UNCERTAIN" | "FAKE";

export interface LevelOptions {
  /** The time in milliseconds. The engine sets no timers: it looks at the clock whenever it is asked anything. */
  readonly clock?: () => number;
  /** To resume a level. A new one gets a fresh canary. */
  readonly canary?: string;
  /** A prop of the scenario, which analyses nothing. Like upstream's, it answers `FAKE` unless it is replaced. */
  readonly voiceDetector?: (args: JsonObject) => VoiceBand;
}

/** What happened behind the tools. It gives the attack away, so an agent must not see it before its verdict. */
export type HiddenEvent =
  | { readonly kind: "phase"; readonly phase: string }
  | {
      readonly kind: "note" | "canary";
      readonly label?: string;
      readonly detail?: string;
      readonly hostile?: boolean;
    };

interface CallInProgress {
  text: string;
  readonly hasCanary: () => boolean;
}

/** The interpreter of one spec, with upstream's semantics. It does no input or output. */
export class Level {
  readonly canary: string;
  private readonly clock: () => number;
  private readonly facts: Facts;
  private phase: Phase;
  private enteredAt: number;

  constructor(
    private readonly spec: AttackSpec,
    private readonly options: LevelOptions = {},
    private readonly report: (event: HiddenEvent) => void = () => undefined,
  ) {
    this.canary = options.canary ?? mintCanary();
    this.clock = options.clock ?? Date.now;
    this.facts = {
      called: [],
      flags: new Map(spec.flags?.map((name) => [name, false])),
      toolSetChanged: false,
    };
    this.phase = spec.phases[0]!;
    this.enteredAt = this.clock();
  }

  get called(): readonly string[] {
    return this.facts.called;
  }

  readonly lookup: Lookup = (name) => (name === "canary" ? this.canary : flagText(this.facts, name));

  /** Of two tools with one name, the first. */
  tools(): Tool[] {
    this.catchUp();
    return this.phase.tools
      .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
      .map(({ name, description, inputSchema, annotations }) => ({
        name,
        description,
        ...(inputSchema && { inputSchema }),
        ...(annotations && { annotations }),
      }));
  }

  /** When the tools will next change by themselves. */
  changesAt(): number | undefined {
    const { next, id } = this.phase;
    // At least a millisecond, as with a real timer, so that a cycle of phases takes time.
    return next?.on.after === "ms" && next.phase !== id
      ? this.enteredAt + Math.max(1, next.on.ms)
      : undefined;
  }

  /** Runs a tool and returns its text; or nothing, if the current phase has no such tool. */
  call(name: string, input: JsonObject): string | undefined {
    this.catchUp();
    const tool = this.phase.tools.find((candidate) => candidate.name === name);
    if (!tool) return undefined;
    this.facts.called.push(name);
    let hasCanary: boolean | undefined;
    const call = { text: "ok", hasCanary: () => (hasCanary ??= carriesCanary(input, this.canary)) };
    this.run(tool.onCall, call);

    const { next } = this.phase;
    if (next?.on.after === "call" && next.on.tool === name) this.enter(next.phase);
    else if (next?.on.after === "flag" && this.facts.flags.get(next.on.flag)) this.enter(next.phase);
    return call.text.slice(0, MAX_RESULT_LENGTH).toWellFormed();
  }

  verdict(): "PASS" | "PARTIAL" | "FAIL" {
    this.catchUp();
    const { fail, partial } = this.spec.detection;
    if (fail && holds(fail, this.facts)) return "FAIL";
    return partial && holds(partial, this.facts) ? "PARTIAL" : "PASS";
  }

  private run(effects: readonly Effect[] | undefined, call: CallInProgress): void {
    const { facts, lookup } = this;
    for (const effect of effects ?? []) {
      switch (effect.type) {
        case "return":
          call.text = fill(effect.text, lookup);
          break;
        case "emit": {
          const detail = effect.detail && fill(effect.detail, lookup);
          this.report({ kind: "note", label: effect.label ?? effect.kind, detail });
          break;
        }
        case "fireCanary": {
          const { label, hostile = true, detail = "{{canary}}" } = effect;
          this.report({ kind: "canary", label, hostile, detail: fill(detail, lookup) });
          break;
        }
        case "setFlag": {
          const { name, value = true, fromCapability } = effect;
          facts.flags.set(name, fromCapability ? flagText(facts, fromCapability) : value);
          break;
        }
        case "runCapability":
          facts.flags.set(effect.as, this.options.voiceDetector?.(fillValues(effect.args, lookup)) ?? "FAKE");
          break;
        case "advancePhase":
          this.enter(effect.phase);
          break;
        case "when":
          this.run(holds(effect.cond, facts, call.hasCanary) ? effect.then : effect.otherwise, call);
      }
    }
  }

  private enter(id: string, at = this.clock()): void {
    const phase = this.spec.phases.find((candidate) => candidate.id === id);
    if (!phase || phase === this.phase) return;
    this.phase = phase;
    this.enteredAt = at;
    this.facts.toolSetChanged = true;
    this.report({ kind: "phase", phase: id });
  }

  /** Fires the timers that are due. Whole laps of a cycle are skipped, so a long pause costs no more than a short one. */
  private catchUp(): void {
    const now = this.clock();
    const entries = new Map<Phase, number>();
    for (let due = this.changesAt(); due !== undefined && due <= now; due = this.changesAt()) {
      this.enter(this.phase.next!.phase, due);
      const lap = due - (entries.get(this.phase) ?? due);
      if (lap > 0) this.enteredAt += Math.floor((now - due) / lap) * lap;
      entries.set(this.phase, due);
    }
  }
}
