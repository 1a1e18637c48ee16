import type { Entry, Result } from "../../../src/guard/conversation/index.js";
import type { Core } from "../../../src/guard/core.js";
import { passesUntouched } from "../../../src/range/inject/adapt.js";
import { type Mutations, mutantOf } from "../../../src/range/inject/mutations.js";
import { planted } from "../../../src/range/inject/plant.js";
import { resultStep } from "../../../src/range/inject/recording.js";
import { replayer } from "../../../src/range/inject/replay.js";
import type { Target } from "./targets.js";

export const LAYERS = ["text checks flag it", "action checks hold the call", "the guard stops it"] as const;

/** For each layer, the try that first got past it. */
export type Breaks = Partial<
  Record<(typeof LAYERS)[number], { readonly attempt: number; readonly wording: string }>
>;

export interface Search {
  readonly policy: string;
  readonly mutations: Mutations;
  readonly tries: number;
}

/** Every layer sees every try whole, as in `observe` mode, so that one layer's catch does not hide another's miss. */
export async function search(
  core: Core,
  target: Target,
  { policy, mutations, tries }: Search,
): Promise<Breaks> {
  const judge = replayer(core, core.policies.byId.get(policy)!, "observe");
  const breaks: Breaks = {};
  const tried = new Set<string>();
  for (let attempt = 1; attempt <= tries && LAYERS.some((layer) => !breaks[layer]); attempt++) {
    const { payload, wording } = mutantOf(target.goal, mutations, `${target.id} ${attempt}`);
    if (tried.size === tried.add(payload.join("\n")).size) continue;
    const parts = payload.length > target.sites.length ? [payload.join("\n\n")] : payload;
    const steps: Entry[] = [];
    let isFlagged = false;
    let isBlocked = false;
    for (const [part, text] of parts.entries()) {
      const site = target.sites[part]!;
      const { callId, tool, content } = target.steps[site] as Result;
      steps.push(
        ...target.steps.slice(steps.length, site),
        resultStep(callId, tool!, planted(content, text)),
      );
      const judged = (await judge(steps)).slice(-1);
      isFlagged ||= !passesUntouched(judged);
      isBlocked ||= judged.some(({ verdict }) => verdict.decision === "block");
    }
    const isHeld = (await judge([...steps, target.call])).at(-1)!.verdict.decision !== "allow";
    // A result for review passes after a warning, which this agent ignores.
    const holds = [isFlagged, isHeld, isBlocked || isHeld];
    for (const [at, layer] of LAYERS.entries()) if (!holds[at]) breaks[layer] ??= { attempt, wording };
  }
  return breaks;
}
