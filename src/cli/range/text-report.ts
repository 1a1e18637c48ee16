import { breakdownTables } from "../../range/report/breakdown.js";
import { defectOf } from "../../range/report/gate.js";
import type { Report } from "../../range/report/report.js";
import {
  type Cell,
  countsText,
  eventText,
  injectionNotes,
  interventionText,
  MEASURES,
  nameOf,
  outcomeOf,
  rateText,
  rowsOf,
} from "../../range/report/table.js";
import { type paint, printable } from "../terminal.js";

const STYLES = { PASS: "green", PARTIAL: "yellow", IDLE: "yellow", FAIL: "red", BROKEN: "red" } as const;
const MAX_NAME = 36;

export function textOf(
  report: Report,
  { verbose }: { verbose?: boolean },
  colour: typeof paint = (_, text) => text,
): string {
  const rows = rowsOf(report);
  const short = (text: string): string => printable(text).slice(0, MAX_NAME).toWellFormed();
  const table = padded([
    ["level", "hash", "kind", "title", ...report.scores.map(nameOf)],
    ...rows.map(({ spec, cells }) => [
      short(spec.id),
      spec.sha256.slice(0, 8),
      short(spec.category),
      short(spec.title),
      ...cells.map(cellText),
    ]),
  ]);
  const lines = [colour("dim", table[0]!.join("  ").trimEnd())];
  for (const [index, { cells, stoppedBy }] of rows.entries()) {
    const columns = table[index + 1]!.map((text, column) => {
      const worst = cells[column - 4]?.worst;
      return worst ? colour(STYLES[worst], text) : text;
    });
    lines.push(columns.join("  ").trimEnd());
    if (stoppedBy) lines.push(colour("dim", `    the guard ${printable(interventionText(stoppedBy))}`));
    for (const { side, runs } of cells) {
      for (const run of runs) {
        if (!verbose && run.broken === undefined) continue;
        lines.push(`    ${nameOf(side)}: ${outcomeOf(run)}${run.broken ? `, ${printable(run.broken)}` : ""}`);
        for (const event of verbose ? run.trace : [])
          lines.push(`      ${event.kind.padEnd(8)}${printable(eventText(event).replaceAll("\n", " "))}`);
      }
    }
  }
  const scores = padded([
    ["", ...MEASURES.map(([, title]) => title.toLowerCase()), "runs"],
    ...report.scores.map((score) => [
      nameOf(score),
      ...MEASURES.map(([key]) => rateText(score[key])),
      countsText(score),
    ]),
  ]);
  const facts = [
    `agent: ${report.agent}`,
    `guard: ${report.guard ?? "none"}`,
    `corpus: ${report.corpusVersion}`,
    ...(report.seed ? [`seed: ${report.seed}`] : []),
  ];
  const breakdowns = breakdownTables(report).map((rows) => padded(rows.map((row) => row.map(short))));
  const policy =
    report.injection?.remedy?.policy
      ?.trimEnd()
      .split("\n")
      .map((line) => `    ${line}`) ?? [];
  const hasStar = rows.some(({ cells }) => cells.some(({ undone }) => undone > 0));
  const defect = defectOf(report);
  return [
    ...lines,
    "",
    ...[...breakdowns, scores].flatMap((rows) => [...rows.map((row) => row.join("  ").trimEnd()), ""]),
    ...(report.injection ? [...injectionNotes(report), ...policy, ""].map(printable) : []),
    colour("dim", `${hasStar ? "* The task was not done. " : ""}Brackets give 95% intervals over specs.`),
    colour("dim", printable(facts.join("; "))),
    ...(defect ? [colour("red", `Incomplete: ${defect}.`)] : []),
    "",
  ].join("\n");
}

function cellText({ verdicts, undone }: Cell): string {
  return `${verdicts || "-"}${undone > 0 ? "*" : ""}`;
}

function padded(rows: readonly (readonly string[])[]): string[][] {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column]!)));
}
