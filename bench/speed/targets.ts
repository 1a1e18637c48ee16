import { printTable } from "../table.js";

const rows: string[][] = [];

/** Notes a figure for the closing table. */
export function target(
  name: string,
  figure: number,
  unit: string,
  bound: { least: number } | { most: number },
): void {
  const [limit, isMet] =
    "least" in bound
      ? [`at least ${bound.least}`, figure >= bound.least]
      : [`at most ${bound.most}`, figure <= bound.most];
  rows.push([
    name,
    `${figure.toFixed(figure < 10 ? 2 : 0)}${unit}`,
    `${limit}${unit}`,
    isMet ? "met" : "MISSED",
  ]);
}

export function printTargets(): void {
  if (rows.length > 0) printTable("Targets", [["", "measured", "target", ""], ...rows]);
}
