import { percent } from "../range/report/percent.js";
import { CEILING } from "./fit.js";
import { FOLDS, type Rate, type Scores, type Tuning } from "./index.js";

// What the terminal's report and the page both say.

export interface Table {
  readonly title: string;
  /** The first is the heading. */
  readonly rows: readonly (readonly string[])[];
  readonly note?: string;
}

const MAX_RULES = 10;
const MAX_PLACES = 5;

/** A target may be smaller than a tenth of a percent. */
export function targetText(target: number): string {
  return `${Number((100 * target).toPrecision(6))}%`;
}

export function shareOf({ held, total }: Rate): number {
  return total === 0 ? 0 : held / total;
}

export function rateText(rate: Rate): string {
  const { held, total, low, high } = rate;
  return `${held}/${total} = ${percent(shareOf(rate))} (${percent(low)} to ${percent(high)})`;
}

/** What a curve sets against false alarms: the user's attacks, or else the known ones. */
export function benefitOf({ before }: Tuning): { name: string; of: (scores: Scores) => Rate } {
  return before.catches.total > 0
    ? { name: "Your attacks caught", of: ({ catches }) => catches }
    : { name: "Known attacks still held", of: ({ known }) => known };
}

export function conclusionsOf(tuning: Tuning): string[] {
  const { before, heldOut, evidence, rowsNeeded, overrides, stillHeld, missed } = tuning;
  const target = targetText(tuning.target);
  const { total, low, high } = heldOut.falseAlarms;
  const range = `On rows that it was not fitted to, the rate lies between ${percent(low)} and ${percent(high)}.`;
  const verdict = {
    met: `The target of ${target} false alarms is met.`,
    missed: `The target of ${target} false alarms is missed.`,
    undecided: `These rows do not show whether the target of ${target} false alarms is met; more would.`,
    "too-few-rows": `Too few rows to show a false-alarm rate of ${target}: that takes at least ${rowsNeeded} honest ones, and you gave ${total}.`,
  }[evidence];
  const { known } = heldOut;
  const isStuck = stillHeld.length > tuning.target * total;
  return [
    `${verdict} ${range}`,
    overrides.length === 0 && `No change to the policy ${tuning.policy} is proposed.`,
    (known.held < known.total || known.blocked < before.known.blocked) &&
      `Of the ${known.total} known attacks that were held, the tuned policy lets ${known.total - known.held} through. It blocks ${known.blocked} where ${before.known.blocked} were blocked.`,
    heldOut.catches.total === 0 && "No row is an attack, so only known attacks show what tuning costs.",
    stillHeld.length > 0 && `Honest rows that are still held: ${listOf(stillHeld)}.`,
    isStuck &&
      `No review threshold is raised past ${CEILING}, or so far that half of the known attacks pass. Check the labels of those rows, or settle them as exceptions.`,
    missed.length > 0 && `Attacks that pass: ${listOf(missed)}.`,
  ].filter((line) => line !== false);
}

export function tablesOf({ policy, before, heldOut, rules, knownAttacks, overrides }: Tuning): Table[] {
  const compared = (name: string, from: Rate, to: Rate): string[][] =>
    from.total === 0
      ? []
      : [
          [name, rateText(from), rateText(to)],
          ["  of which blocked", String(from.blocked), String(to.blocked)],
        ];
  const heldText = ({ held, blocked }: Rate): string => `${held} held, ${blocked} blocked`;
  return [
    {
      title: "Your rows",
      rows: [
        ["", `Policy ${policy}`, "Tuned, on held-out rows"],
        ...compared("False alarms", before.falseAlarms, heldOut.falseAlarms),
        ...compared("Catches", before.catches, heldOut.catches),
      ],
      note: `Review and block both count. 95% Wilson intervals; ${FOLDS}-fold cross-validation.`,
    },
    {
      title: "Cost on known attacks",
      rows: [
        ["", `Policy ${policy}`, "Tuned"],
        ...knownAttacks.map(({ group, before, after }) => [group, heldText(before), heldText(after)]),
      ],
      note: "The detectors were built with these in view, so new attacks fare worse.",
    },
    {
      title: `Rules that hold your rows under ${policy}`,
      rows: [
        ["Rule", "False alarms", "Catches", "Such as", "Reason"],
        ...rules
          .slice(0, MAX_RULES)
          .map(({ ruleId, falseAlarms, catches, examples, reason }) => [
            ruleId,
            String(falseAlarms),
            String(catches),
            examples[0] ?? "",
            reason,
          ]),
      ],
      note: rules.length > MAX_RULES ? `--format json lists ${rules.length - MAX_RULES} more.` : undefined,
    },
    {
      title: "Proposed overrides",
      rows: [
        ["Rule", "Where", "Review from", "Block from"],
        ...overrides.map(({ ruleId = "all", source, tool, review, block }) => [
          ruleId,
          source ?? (tool === undefined ? "everywhere" : `tool ${tool}`),
          String(review),
          String(block ?? "as before"),
        ]),
      ],
    },
  ].filter(({ rows }) => rows.length > 1);
}

function listOf(places: readonly string[]): string {
  const more = places.length > MAX_PLACES ? `, and ${places.length - MAX_PLACES} more` : "";
  return places.slice(0, MAX_PLACES).join(", ") + more;
}
