// Measures how precise each bundled rule is: `npx tsx training/rules/calibrate.ts DATA CORPUS [FOLDS]`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Calibration, CALIBRATION_PATH } from "../../src/detectors/text/calibration.js";
import { calibrate, observe } from "./precision.js";
import { cellsOf, type Fold, gridRows, readGrid, trainingRows } from "./rows.js";

const [data, corpus, folds] = process.argv.slice(2);
if (data === undefined || corpus === undefined) throw new Error("Usage: calibrate.ts DATA CORPUS [FOLDS]");

const observations = observe(trainingRows(data, corpus));
const grid = readGrid();

function calibrateWithout(sources: readonly string[]): Calibration {
  const records = grid.filter((record) => cellsOf(record).every((cell) => !sources.includes(cell)));
  const kept = observations.filter(({ source }) => !sources.includes(source));
  return calibrate([...kept, ...observe(gridRows(records))]);
}

function write(path: string, calibration: Calibration): void {
  writeFileSync(path, `${JSON.stringify(calibration).replace(/"[^"]+#/g, "\n$&")}\n`);
  const [measured, proven] = [calibration.measured, calibration.proven].map(
    (table) => Object.keys(table).length,
  );
  console.log(`${path}: ${measured} conditions measured, ${proven} proven`);
}

write(CALIBRATION_PATH, calibrateWithout([]));
if (folds !== undefined) {
  for (const { rules, sources } of JSON.parse(readFileSync(join(folds, "folds.json"), "utf8")) as Fold[])
    write(join(folds, rules), calibrateWithout(sources));
}
