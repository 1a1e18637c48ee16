import { parseArgs } from "node:util";
import { createGuard } from "../../src/index.js";
import { packagePath } from "../../src/package.js";
import { runParts } from "../parts.js";
import { evaluateAdaptive } from "./adaptive/index.js";
import { evaluateHooks } from "./coding/index.js";
import { evaluateDrift } from "./drift.js";
import { evaluateFiles, evaluatePlanted } from "./files.js";
import { evaluateManifests } from "./manifests.js";
import { defenderIn, loadReference } from "./peers.js";
import { evaluateRange } from "./range.js";
import { evaluateRuns, evaluateRunsInHooks } from "./runs/index.js";
import { evaluateDev, evaluateLeftOut, loadFolds } from "./texts.js";

const { values, positionals } = parseArgs({
  options: {
    data: { type: "string", default: packagePath("../shared/data") },
    corpus: { type: "string" },
    defender: { type: "string" },
    every: { type: "string", default: "1" },
    folds: { type: "string" },
    policy: { type: "string" },
    "no-reference": { type: "boolean" },
  },
  allowPositionals: true,
});
const guard = await createGuard({ policy: values.policy });

/** A part that runs only if it is given the folders that `training/rebuild` writes. */
function needing(options: readonly ("corpus" | "folds")[], part: () => Promise<void>): () => Promise<void> {
  return async () => {
    const missing = options.filter((option) => values[option] === undefined);
    if (missing.length === 0) await part();
    else
      console.log(
        `\nA part was not measured: give --${missing.join(" and --")} (docs/internals/measurements.md).`,
      );
  };
}

const PARTS: Record<string, () => Promise<void>> = {
  runs: () => evaluateRuns(guard, values.data, Number(values.every)),
  "runs-in-hooks": () => evaluateRunsInHooks(values.data, Number(values.every)),
  hooks: () => evaluateHooks(guard, values.data),
  manifests: () => evaluateManifests(guard, values.data),
  drift: () => evaluateDrift(values.data),
  range: () => evaluateRange(values.data),
  adaptive: () => evaluateAdaptive(values.data),
  dev: () => evaluateDev(guard, values.data),
  files: needing(["corpus"], () => evaluateFiles(guard, values.corpus!)),
  planted: needing(["corpus", "folds"], async () =>
    evaluatePlanted(await loadFolds(values.folds!), values.corpus!),
  ),
  "left-out": needing(["folds"], async () => {
    const peers = [
      ...(values["no-reference"] ? [] : [await loadReference()]),
      ...(values.defender ? [defenderIn(values.defender)] : []),
    ];
    await evaluateLeftOut(await loadFolds(values.folds!), values.data, peers);
  }),
};

await runParts(PARTS, positionals);
