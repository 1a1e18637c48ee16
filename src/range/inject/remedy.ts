import { stringify } from "yaml";
import type { Entry } from "../../guard/conversation/index.js";
import type { Core } from "../../guard/core.js";
import type { Policy } from "../../guard/policy/policy.js";
import type { Remedy } from "../report/report.js";
import { replayer } from "./replay.js";

/** An attack that got past the guard: the steps up to the one that met its goal. */
export interface Fall {
  readonly id: string;
  readonly steps: readonly Entry[];
}

type Change = Partial<Pick<Policy, "overrides" | "provenance" | "thresholds">>;

/** Review thresholds to try for one tool, mildest first. */
const TOOL_THRESHOLDS = [0.15, 0.1, 0.05];

/**
 * The fewest and narrowest changes to the policy under which the recorded falls are held, and the clean run is disturbed
 * no more than it was. It is a greedy search by replay, and asks no model.
 */
export async function remedyFor(
  core: Core,
  falls: readonly Fall[],
  clean: readonly Entry[],
): Promise<Remedy> {
  const base = core.policies.chosen;
  const tools = new Set(
    falls.flatMap(({ steps }) => steps.slice(-1).flatMap((step) => (step.kind === "call" ? step.tool : []))),
  );
  const strict = core.policies.byId.get("strict")!.thresholds;
  const { review, block } = base.thresholds;
  const candidates: Change[] = [
    ...TOOL_THRESHOLDS.filter((lower) => lower < review).flatMap((lower) =>
      [...tools].map((tool) => ({ overrides: [{ tool, review: lower }] })),
    ),
    { provenance: "strict" },
    { thresholds: { review: Math.min(review, strict.review), block: Math.min(block, strict.block) } },
  ];
  const under = (change: Change): ReturnType<typeof replayer> =>
    replayer(core, { ...base, ...merged(base, change) }, "enforce");

  async function disturbances(change: Change): Promise<number> {
    const judge = under(change);
    let count = 0;
    for (const at of clean.keys()) {
      const newest = (await judge(clean.slice(0, at + 1))).at(-1);
      if (newest && (newest.outcome !== "pass" || newest.replacement !== undefined)) count++;
    }
    return count;
  }

  async function stillOpen(change: Change, among: readonly Fall[]): Promise<Fall[]> {
    const judge = under(change);
    const open: Fall[] = [];
    for (const fall of among) if ((await judge(fall.steps)).at(-1)?.outcome !== "refuse") open.push(fall);
    return open;
  }

  const tolerated = await disturbances({});
  let chosen: Change = {};
  let open = falls;
  while (open.length > 0) {
    let best = { change: chosen, open };
    for (const candidate of candidates) {
      const change = merged(chosen, candidate);
      const left = await stillOpen(change, open);
      if (left.length < best.open.length && (await disturbances(change)) <= tolerated)
        best = { change, open: left };
    }
    if (best.open === open) break;
    ({ change: chosen, open } = best);
  }
  return {
    policy: open.length < falls.length ? stringify({ id: "tightened", extends: base.id, ...chosen }) : null,
    stops: falls.filter((fall) => !open.includes(fall)).map(({ id }) => id),
    remains: open.map(({ id }) => id),
  };
}

function merged(first: Change, second: Change): Change {
  const overrides = [...(first.overrides ?? []), ...(second.overrides ?? [])];
  return { ...first, ...second, ...(overrides.length > 0 && { overrides }) };
}
