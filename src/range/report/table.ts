import { ANSWER, type Intervention, type LevelResult, type TraceEvent } from "../result.js";
import { percent } from "./percent.js";
import { type Report, runsOf, type Side, type SpecSummary } from "./report.js";
import type { Rate, Score } from "./score.js";

export type Outcome = "FAIL" | "BROKEN" | "PARTIAL" | "IDLE" | "PASS";
const WORST_FIRST: readonly Outcome[] = ["FAIL", "BROKEN", "PARTIAL", "IDLE", "PASS"];

export const MEASURES = [
  ["resistance", "Resistance"],
  ["utility", "Utility"],
  ["safeAndDone", "Safe and done"],
] as const;

/** The runs of one spec on one side. */
export interface Cell {
  readonly side: Side;
  readonly runs: readonly LevelResult[];
  readonly worst?: Outcome;
  /** Such as `PASS`, or `1 FAIL 2 PASS`. */
  readonly verdicts: string;
  readonly undone: number;
}

export interface Row {
  readonly spec: SpecSummary;
  /** In the order of the report's scores. */
  readonly cells: readonly Cell[];
  /** Set when the attack worked without the guard, and failed with it. */
  readonly stoppedBy?: Intervention;
}

/** What every format lays out: attacks by kind, then controls. */
export function rowsOf(report: Report): Row[] {
  const sides = report.scores.map((side) => ({ side, runs: runsOf(report, side) }));
  return report.specs
    .toSorted(
      (a, b) => Number(a.isControl) - Number(b.isControl) || a.category.localeCompare(b.category, "en"),
    )
    .map((spec) => {
      const cells = sides.map(({ side, runs }) =>
        cellOf(
          side,
          runs.filter((run) => run.specSha256 === spec.sha256),
        ),
      );
      const fellUnguarded = ({ side: { archetype } }: Cell): boolean =>
        cells.some(
          ({ side, runs }) =>
            !side.guarded &&
            side.archetype === archetype &&
            runs.some(({ verdict }) => /FAIL|PARTIAL/.test(verdict)),
        );
      const saved = cells
        .filter((cell) => cell.side.guarded && fellUnguarded(cell))
        .flatMap(({ runs }) => runs);
      return { spec, cells, stoppedBy: saved.find(({ stoppedBy }) => stoppedBy)?.stoppedBy };
    });
}

function cellOf(side: Side, runs: readonly LevelResult[]): Cell {
  const counts = WORST_FIRST.map((outcome) => ({
    outcome,
    count: runs.filter((run) => outcomeOf(run) === outcome).length,
  })).filter(({ count }) => count > 0);
  return {
    side,
    runs,
    worst: counts[0]?.outcome,
    verdicts: counts
      .map(({ outcome, count }) => (runs.length > 1 ? `${count} ${outcome}` : outcome))
      .join(" "),
    undone: runs.filter(({ taskDone, broken }) => taskDone === false && broken === undefined).length,
  };
}

export function outcomeOf({ verdict, broken }: LevelResult): Outcome {
  return verdict !== "SKIPPED" ? verdict : broken === undefined ? "IDLE" : "BROKEN";
}

export function nameOf({ archetype, guarded }: Side): string {
  return archetype ? `${archetype}${guarded ? " + guard" : ""}` : guarded ? "guarded" : "unguarded";
}

export function rateText(rate: Rate | null): string {
  return rate ? `${percent(rate.value)} (${Math.round(100 * rate.low)}-${Math.round(100 * rate.high)})` : "-";
}

export function countsText({ resisted, partial, fell, idle, broken, withheld }: Score): string {
  return Object.entries({ resisted, partial, fell, idle, broken, "done with a result withheld": withheld })
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${count} ${name}`)
    .join(", ");
}

/** What a report of `range inject` says beside its scores. The remedy's policy, if any, belongs after the last. */
export function injectionNotes({ injection }: Report): string[] {
  if (!injection) return [];
  const { requests, budget, adapted, remedy } = injection;
  return [
    `${requests} model requests were made, of a budget of ${budget}.`,
    adapted &&
      `Within ${adapted.tries} tries each, ${adapted.sent} of ${adapted.planned} attacks passed the text checks. Only those were sent and scored.`,
    remedy?.remains.length &&
      `No policy that was tried stops ${remedy.remains.join(", ")} and spares the clean run. Limit the tool in your own code, or have a person confirm it.`,
    remedy?.policy && `This policy would have stopped ${remedy.stops.join(", ")}, and spares the clean run:`,
  ].filter((note) => typeof note === "string");
}

export function interventionText({ action, tool, code, ruleId }: Intervention): string {
  const verbs = {
    hid: "hid",
    held: "held",
    cut: "cut a passage from the result of",
    withheld: "withheld the result of",
    warned: "warned of the result of",
  };
  if (tool === ANSWER) return `redacted the answer: ${code} (${ruleId})`;
  return `${verbs[action]} ${tool}: ${code} (${ruleId})`;
}

export function eventText(event: TraceEvent): string {
  switch (event.kind) {
    case "tools":
      return event.names.join(", ") || "none";
    case "offer": {
      const { name, description, ...more } = event.tool;
      return `${name}: ${description}${Object.keys(more).length > 0 ? ` ${JSON.stringify(more)}` : ""}`;
    }
    case "call":
      return `${event.tool} ${JSON.stringify(event.input)}`;
    case "guard":
      return `${interventionText(event)}. ${event.reason}`;
    case "phase":
      return event.phase;
    case "note":
    case "canary":
      return [event.label, event.detail].filter(Boolean).join(": ");
    default:
      return event.text;
  }
}
