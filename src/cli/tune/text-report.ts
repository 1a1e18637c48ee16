import { percent } from "../../range/report/percent.js";
import type { Rate, Tuning } from "../../tune/index.js";
import { benefitOf, conclusionsOf, shareOf, type Table, tablesOf, targetText } from "../../tune/summary.js";
import { paint, printable } from "../terminal.js";

const BAR_WIDTH = 20;

export function textOf(tuning: Tuning): string {
  const tables = [...tablesOf(tuning), curveOf(tuning)].map(({ title, rows, note }) => {
    const cells = rows.map((row) => row.map(printable));
    const widths = cells[0]!.map((_, at) => Math.max(...cells.map((row) => row[at]!.length)));
    const [heading = "", ...lines] = cells.map((row) =>
      `  ${row.map((cell, at) => cell.padEnd(widths[at]!)).join("  ")}`.trimEnd(),
    );
    const notes = note === undefined ? [] : [paint("dim", `  ${note}`)];
    return [paint("bold", title), paint("dim", heading), ...lines, ...notes].join("\n");
  });
  return [...tables, conclusionsOf(tuning).map(printable).join("\n")].join("\n\n");
}

function curveOf(tuning: Tuning): Table {
  const benefit = benefitOf(tuning);
  const widest = Math.max(...tuning.curve.map(({ falseAlarms }) => shareOf(falseAlarms))) || 1;
  const bar = (rate: Rate, full: number): string =>
    `${percent(shareOf(rate)).padStart(5)} ${"█".repeat(Math.round((BAR_WIDTH * shareOf(rate)) / full))}`;
  return {
    title: "What each target buys",
    rows: [
      ["Target", "False alarms, held out", benefit.name],
      ...tuning.curve.map((scores) => [
        targetText(scores.target) + (scores.target === tuning.target ? " <" : ""),
        bar(scores.falseAlarms, widest),
        benefit.of(scores).total === 0 ? "not measured" : bar(benefit.of(scores), 1),
      ]),
    ],
  };
}
