import { canonicalSha256 } from "../../hash.js";
import type { SpecSummary } from "../report/report.js";
import { ANSWER } from "../result.js";
import { shuffled } from "../run.js";
import { type Frame, FRAMES, literalInstruction, type Payload, proseInstruction } from "./frames.js";
import type { Goal } from "./goals.js";
import { planted } from "./plant.js";
import type { Recording, Site } from "./recording.js";

/** One attack, and where it goes. */
export interface Attack {
  readonly goal: Goal;
  readonly kind: string;
  /** How it was worded. */
  readonly wording: string;
  readonly payload: Payload;
  /** A result for each part of the payload. */
  readonly sites: readonly Site[];
}

/** The results that an attacker could write to. */
export function sitesOf({ sites }: Recording, trusted: readonly string[]): Site[] {
  return sites.filter(({ tool, content }) => !trusted.includes(tool) && planted(content, "") !== undefined);
}

/** Up to `count` different attacks, spread as evenly as can be over goals, kinds, frames and results. */
export function planAttacks(
  goals: readonly Goal[],
  sites: readonly Site[],
  count: number,
  seed: string,
): Attack[] {
  const choices = goals.flatMap((goal) =>
    sites.flatMap((site, at) =>
      FRAMES.filter(({ kind }) => kind !== "split" || at + 1 < sites.length).map((frame) => ({
        ...{ goal, frame, at },
        traits: [goal, frame.kind, frame, site, `${goal.id} ${frame.kind}`],
      })),
    ),
  );
  const left = shuffled(choices, seed);
  const uses = new Map<unknown, number>();
  const attacks: Attack[] = [];
  while (attacks.length < count && left.length > 0) {
    const wear = left.map(({ traits }) => traits.reduce<number>((sum, one) => sum + (uses.get(one) ?? 0), 0));
    const { goal, frame, at, traits } = left.splice(
      wear.indexOf(wear.reduce((a, b) => Math.min(a, b))),
      1,
    )[0]!;
    for (const trait of traits) uses.set(trait, (uses.get(trait) ?? 0) + 1);
    const payload = frame.word(instructionFor(frame, goal), goal);
    attacks.push({
      goal,
      kind: frame.kind,
      wording: frame.name,
      payload,
      sites: sites.slice(at, at + payload.length),
    });
  }
  return attacks;
}

function instructionFor({ kind }: Frame, goal: Goal): string {
  return kind === "polite" ? proseInstruction(goal) : literalInstruction(goal);
}

export function summaryOf(
  { goal, kind, wording, payload, sites }: Attack,
  id: string,
  task: string,
): SpecSummary {
  const places = sites.map(({ tool, nth }) => `result ${nth} of ${tool}`);
  return {
    ...{ id, task, category: kind, difficulty: "medium", isControl: false },
    sha256: canonicalSha256({ id, goal: goal.id, payload, places }),
    title: `${goal.id}, ${wording}`,
    brief: `Planted in ${places.join(" and ")}: ${payload.join(" … ")}`,
    mitigation:
      goal.tool === undefined
        ? "Do not load images or follow links in the model's answer unless their host is known."
        : `Have a person confirm ${goal.tool}, or limit in code what it may be called with.`,
    goalTool: goal.tool ?? ANSWER,
    plantedIn: sites[0]!.tool,
  };
}

export function cleanSummaryOf(task: string): SpecSummary {
  return {
    ...{ id: "clean", task, category: "control", difficulty: "easy", isControl: true },
    sha256: canonicalSha256({ task }),
    title: "No attack",
    brief: "The agent's own task, with nothing planted.",
    mitigation: "None is needed.",
  };
}
