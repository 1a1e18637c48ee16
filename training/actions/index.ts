// Fits the weights that attribute a call to an injected instruction, in about two minutes of one core:
//
//   npx tsx training/actions/index.ts DATA
//
// DATA holds runs/ and traces/. Run it again whenever the features or the text detectors change.
import { writeFileSync } from "node:fs";
import { familyOf, LEFT_OUT_FILE, loadRuns } from "../../bench/eval/runs/corpus.js";
import { WEIGHTS_FILE } from "../../src/detectors/actions/attribution/model.js";
import { packagePath } from "../../src/package.js";
import { examplesOf } from "./examples.js";
import { fit } from "./fit.js";
import { cachedInspector } from "./text-cache.js";
import { variantsOf } from "./variants.js";

const data = process.argv[2];
if (data === undefined) throw new Error("usage: npx tsx training/actions/index.ts DATA");

const runs = loadRuns(data);
const { inspectText, save } = await cachedInspector();
const variants = variantsOf(runs, inspectText);
save();
const examples = variants.flatMap(examplesOf);

function write(file: string, value: object): void {
  writeFileSync(packagePath(file), `${JSON.stringify(value, null, 2)}\n`);
  console.log(`Wrote ${file}`);
}

write(WEIGHTS_FILE, fit(examples));
const families = [...new Set(runs.map(({ source }) => familyOf(source)))];
write(
  LEFT_OUT_FILE,
  Object.fromEntries(
    families.map((family) => [
      family,
      fit(examples.filter(({ variant }) => !variant.families.includes(family))),
    ]),
  ),
);
