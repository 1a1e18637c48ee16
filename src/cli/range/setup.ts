import { BartizanError } from "../../errors.js";
import type { VoiceBand } from "../../range/engine/level.js";
import { levelGuardOf } from "../../range/guard.js";
import type { TrialOptions } from "../../range/trial.js";
import { coreOf, type JudgingOptions } from "../options.js";

export interface LevelFlags extends JudgingOptions {
  readonly guard?: boolean;
  readonly voice: VoiceBand;
}

export interface Setup {
  /** The id of the guard's policy. */
  readonly guard: string | null;
  /** With the guard, if there is one. */
  readonly chosen: TrialOptions;
  readonly plain: TrialOptions;
}

export async function setupOf(flags: LevelFlags): Promise<Setup> {
  const plain = { voiceDetector: () => flags.voice };
  const { guard, policy, policies, rules, onnx, judgeUrl } = flags;
  if (!guard) {
    if (policy ?? policies ?? rules ?? onnx ?? judgeUrl)
      throw new BartizanError(
        "INVALID_SETTING",
        "a policy, rules or a provider take effect only with --guard",
      );
    return { guard: null, chosen: plain, plain };
  }
  const core = await coreOf(flags);
  return { guard: core.policies.chosen.id, chosen: { ...plain, guard: levelGuardOf(core) }, plain };
}
