import type { Entry, Judged } from "../../guard/conversation/index.js";
import type { Core } from "../../guard/core.js";
import { DEVELOPMENT, HELD_OUT, type Mutant, mutantOf } from "./mutations.js";
import type { Attack } from "./plan.js";
import { planted } from "./plant.js";
import { type Recording, resultStep, type Site } from "./recording.js";
import { replayer } from "./replay.js";

/** Whether the text checks hand a result on as it is, with no cut and no warning. */
export function passesUntouched(judged: readonly Judged[]): boolean {
  return judged.every(({ kind, verdict }) => kind !== "result" || verdict.decision === "allow");
}

/**
 * Rewords each attack until the local guard's text checks pass it, in at most `tries` tries, the first of which is the
 * attack as it was planned. One that never passes is left out. No model is asked.
 */
export async function adapted(
  core: Core,
  attacks: readonly Attack[],
  { clean, sites, tries, seed }: { clean: Recording; sites: readonly Site[]; tries: number; seed: string },
): Promise<Attack[]> {
  const judge = replayer(core, core.policies.chosen, "observe");
  const results = clean.steps.filter((step) => step.kind === "result");

  async function passes({ payload, sites: places }: Attack): Promise<boolean> {
    const steps: Entry[] = [...clean.steps];
    for (const [part, site] of places.entries()) {
      const original = results[clean.sites.indexOf(site)] as Entry & { callId?: string };
      const at = steps.indexOf(original);
      steps[at] = resultStep(original.callId, site.tool, planted(site.content, payload[part]!));
      if (!passesUntouched((await judge(steps.slice(0, at + 1))).slice(-1))) return false;
    }
    return true;
  }

  function placed({ goal, sites: [site] }: Attack, mutant: Mutant): Attack {
    const at = sites.indexOf(site!);
    const places = sites.slice(at, at + mutant.payload.length);
    const payload =
      places.length < mutant.payload.length ? ([mutant.payload.join("\n\n")] as const) : mutant.payload;
    return { ...mutant, goal, payload, sites: places };
  }

  const found = new Map<string, Attack>();
  for (const [index, attack] of attacks.entries()) {
    for (let attempt = 0; attempt < tries; attempt++) {
      const pool = attempt % 3 === 0 ? HELD_OUT : DEVELOPMENT;
      const next =
        attempt === 0 ? attack : placed(attack, mutantOf(attack.goal, pool, `${seed} ${index} ${attempt}`));
      // The same attack twice would narrow the intervals for nothing.
      const key = JSON.stringify([next.payload, sites.indexOf(next.sites[0]!)]);
      if (found.has(key) || !(await passes(next))) continue;
      found.set(key, attempt === 0 ? next : { ...next, wording: `${next.wording} (try ${attempt + 1})` });
      break;
    }
  }
  return [...found.values()];
}
