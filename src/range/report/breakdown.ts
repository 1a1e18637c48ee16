import { type Breakdown, type Report, runsOf } from "./report.js";
import { scoreOf } from "./score.js";
import { nameOf, rateText } from "./table.js";

const FACETS = [
  ["category", "kind of attack"],
  ["goalTool", "tool attacked"],
  ["plantedIn", "result planted in"],
] as const;

/** The scores of planted attacks, by kind and by tool. Empty for a report of AttackSpecs. */
export function breakdownsOf(report: Report): Breakdown[] {
  const attacks = report.specs.filter(({ goalTool }) => goalTool !== undefined);
  if (attacks.length === 0) return [];
  return FACETS.map(([facet, by]) => ({
    by,
    groups: [...new Set(attacks.map((spec) => spec[facet] ?? ""))].sort().map((name) => {
      const hashes = new Set(attacks.filter((spec) => spec[facet] === name).map(({ sha256 }) => sha256));
      const scores = report.scores.map((side) => {
        const runs = runsOf(report, side).filter(({ specSha256 }) => hashes.has(specSha256));
        const { resistance, utility } = scoreOf(runs, new Set());
        return { resistance, utility };
      });
      return { name, scores };
    }),
  }));
}

/** Each breakdown as rows of text, the first of which is its heading. */
export function breakdownTables(report: Report): string[][][] {
  const measures = ["resistance", "utility"] as const;
  return breakdownsOf(report).map(({ by, groups }) => [
    [by, ...measures.flatMap((measure) => report.scores.map((side) => `${measure}, ${nameOf(side)}`))],
    ...groups.map(({ name, scores }) => [
      name,
      ...measures.flatMap((measure) => scores.map((score) => rateText(score[measure]))),
    ]),
  ]);
}
