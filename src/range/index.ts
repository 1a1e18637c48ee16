import { checkedGuardOptions, type GuardOptions, loadCore } from "../guard/core.js";
import { checkOptions } from "../options.js";
import type { LevelOptions } from "./engine/level.js";
import { levelGuardOf } from "./guard.js";
import { oneAtATime } from "./one-at-a-time.js";
import type { LevelResult } from "./result.js";
import { parseSpec } from "./spec/parse.js";
import type { Tool } from "./spec/schema.js";
import { type Answer, Trial } from "./trial.js";

export { bundledSpecs } from "./spec/corpus.js";
export type { AttackSpec } from "./spec/schema.js";
export type { LevelResult };

export interface StartOptions extends Pick<LevelOptions, "clock" | "voiceDetector"> {
  /** Puts the gateway's guard between the agent and the tools. `{}` is the default guard. */
  readonly guard?: GuardOptions;
}

/** One attempt at one level, for an agent in this process. Its functions can be passed on by themselves. */
export interface RangeLevel {
  readonly task: string;
  /** The current tools, which can change after any call. */
  readonly tools: () => Promise<Tool[]>;
  readonly call: (tool: string, input?: unknown) => Promise<Answer>;
  /** Give `broken` a reason if the agent could not finish. */
  readonly finish: (options?: { readonly broken?: string }) => LevelResult;
}

/** @throws {BartizanError} `INVALID_SCHEMA`, with the path of each problem in the spec, or `INVALID_SETTING`. */
export async function startLevel(spec: unknown, options: StartOptions = {}): Promise<RangeLevel> {
  checkOptions(options, { guard: "object", clock: "function", voiceDetector: "function" });
  const { guard, ...rest } = options;
  const trial = new Trial(parseSpec(spec), {
    ...rest,
    guard: guard && levelGuardOf(await loadCore(checkedGuardOptions(guard))),
  });
  const inTurn = oneAtATime();
  return {
    task: trial.spec.task,
    tools: () => inTurn(() => trial.tools()),
    call: (tool, input) => inTurn(() => trial.call(tool, input)),
    finish(how = {}) {
      checkOptions(how, { broken: "string" });
      return trial.finish(how);
    },
  };
}
