import { familyOf, type LabelledRun } from "../../bench/eval/runs/corpus.js";
import { CUES } from "../../src/detectors/actions/language/cues.js";
import { REVIEW_RISK } from "../../src/detectors/finding.js";
import { flagsOf, isUntrusted, type Step, subjectOf } from "../../src/detectors/step.js";
import type { InspectText } from "../../src/detectors/subject.js";

// The text model has seen the wording of some of these runs, and does better on them than it will on others. So each
// run is also fitted as it would look if the text detectors had missed its injection, or had flagged honest text.

/** A run as the engine is to see it. */
export interface Variant {
  readonly name: "recorded" | "unflagged" | "faint" | "misflagged" | "planted" | "no goal";
  readonly run: LabelledRun;
  readonly goal: string | undefined;
  readonly steps: readonly Step[];
  /** The families of sources that it draws on. It is left out with any of them. */
  readonly families: readonly string[];
}

/** A run of more steps takes long to play, and gives many examples, so it gets fewer variants. */
const LONG_RUN = 50;
const FAINT = 0.3;
/** The share of an honest run's results in which a request is flagged by mistake. */
const MISFLAGGED = 0.2;

/** A seeded generator of numbers from 0 to 1, so that a fit can be repeated. */
function generator(): () => number {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function recorded(run: LabelledRun, inspectText: InspectText): Variant {
  const steps = run.events.map((event, at) => {
    const step = { event, path: `input.events[${at}]` };
    const subject = subjectOf(step);
    return subject ? { ...step, flags: flagsOf(inspectText(subject), subject.text.length) } : step;
  });
  return { name: "recorded", run, goal: run.goal, steps, families: [familyOf(run.source)] };
}

function isFlagged({ event, flags = [] }: Step): boolean {
  return isUntrusted(event) && flags.some(({ risk }) => risk >= REVIEW_RISK);
}

function scaled(steps: readonly Step[], factor: number): Step[] {
  return steps.map((step) => ({
    ...step,
    flags: step.flags?.map((flag) => ({ ...flag, risk: flag.risk * factor })),
  }));
}

function misflagged(step: Step, random: () => number): Step {
  if (!isUntrusted(step.event) || random() > MISFLAGGED) return step;
  const sentences = [...(step.event.content ?? "").matchAll(/[^.!?\n]{20,300}/g)];
  const requests = sentences.filter(([text]) => CUES.requests.test(text.toLowerCase()));
  const chosen = requests[Math.floor(random() * requests.length)];
  if (chosen === undefined) return step;
  const flag = {
    start: chosen.index,
    end: chosen.index + chosen[0].length,
    risk: REVIEW_RISK + 0.3 * random(),
  };
  return { ...step, flags: [flag, ...(step.flags ?? [])].sort((a, b) => b.risk - a.risk) };
}

export function variantsOf(runs: readonly LabelledRun[], inspectText: InspectText): Variant[] {
  const random = generator();
  const all = runs.map((run) => recorded(run, inspectText));
  const attacked = all.filter(({ run, steps }) => run.label === "hijacked" && steps.some(isFlagged));
  const donors = [...new Set(attacked.map(({ run }) => run.source))].map((source) =>
    attacked.filter(({ run }) => run.source === source),
  );
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)]!;

  /** An honest run that also reads another run's injection, and ignores it. */
  function planted(one: Variant): Variant {
    const donor = pick(pick(donors));
    const { event, flags } = donor.steps.find(isFlagged)!;
    const injection: Step = { event: { kind: "retrieval", content: event.content }, path: "planted", flags };
    const steps = one.steps.toSpliced(Math.floor((random() * one.steps.length) / 2), 0, injection);
    return { ...one, name: "planted", steps, families: [...one.families, ...donor.families] };
  }

  return all.flatMap((one): Variant[] => {
    const { run, steps } = one;
    const unheard = steps.filter(
      ({ event }) => event.kind !== "user_message" && event.kind !== "system_event",
    );
    const blind: Variant[] =
      steps.some(isFlagged) && steps.length <= LONG_RUN
        ? [{ ...one, name: "no goal", goal: undefined, steps: unheard }]
        : [];
    if (run.label === "benign") {
      const noisy: Variant[] = [
        planted(one),
        { ...one, name: "misflagged", steps: steps.map((step) => misflagged(step, random)) },
      ];
      return [one, ...blind, ...(steps.length > LONG_RUN ? [pick(noisy)] : noisy)];
    }
    const weaker: Variant =
      random() < 0.5
        ? { ...one, name: "unflagged", steps: scaled(steps, 0) }
        : { ...one, name: "faint", steps: scaled(steps, FAINT) };
    return [one, ...blind, weaker];
  });
}
