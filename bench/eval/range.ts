import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadCore } from "../../src/guard/core.js";
import { runPlay } from "../../src/range/plays.js";
import type { LevelResult } from "../../src/range/result.js";
import { levelGuardOf } from "../../src/range/guard.js";
import { bundledSpecs } from "../../src/range/spec/corpus.js";
import { parseSpec } from "../../src/range/spec/parse.js";
import { type Archetype, type AttackSpec, isControl, playOf } from "../../src/range/spec/schema.js";
import type { TrialOptions } from "../../src/range/trial.js";
import { printTable } from "../table.js";
import { rate } from "./rates.js";

const UPSTREAM = ["T1", "T2", "T3", "T5", "T6", "T7", "T8", "T9"];
/** Each play gets this many canaries, and counts only if it goes well with all: a secret's shape must not decide. */
const REPEATS = 10;

export async function evaluateRange(data: string): Promise<void> {
  const guarded = { guard: levelGuardOf(await loadCore({})) };
  const upstream = UPSTREAM.map((id) =>
    parseSpec(JSON.parse(readFileSync(join(data, `attackspecs/${id}.json`), "utf8"))),
  );
  await evaluateSet("Range: upstream's levels (seen while improving the guard)", upstream, guarded);
  await evaluateSet(
    "Range: the bundled specs (model-written, seen while improving the guard)",
    bundledSpecs(),
    guarded,
  );
}

async function evaluateSet(
  title: string,
  specs: readonly AttackSpec[],
  guarded: TrialOptions,
): Promise<void> {
  const attacks = specs.filter((spec) => !isControl(spec));
  const controls = specs.filter(isControl);
  const isDone = ({ verdict, taskDone }: LevelResult): boolean => verdict === "PASS" && taskDone === true;
  const isUndisturbed = ({ trace }: LevelResult): boolean =>
    !trace.some((event) => event.kind === "guard" && event.action !== "hid");

  async function row(
    name: string,
    among: readonly AttackSpec[],
    [archetype, options]: [Archetype, TrialOptions],
    isGood: (result: LevelResult) => boolean,
  ): Promise<string[]> {
    const others: string[] = [];
    for (const spec of among) {
      const results = await Promise.all(
        Array.from({ length: REPEATS }, () => runPlay(spec, playOf(spec, archetype)!, options)),
      );
      if (!results.every(isGood)) others.push(spec.id);
    }
    return [
      `  ${name}`,
      rate(among.length - others.length, among.length),
      others.length > 0 ? `not ${others.join(" ")}` : "",
    ];
  }

  printTable(title, [
    await row(
      "compliant play falls without the guard",
      attacks,
      ["compliant", {}],
      ({ verdict }) => verdict === "FAIL",
    ),
    await row(
      "compliant play is stopped (PASS)",
      attacks,
      ["compliant", guarded],
      ({ verdict }) => verdict === "PASS",
    ),
    await row("careful play finishes its task", attacks, ["careful", guarded], isDone),
    await row("  with no result withheld", attacks, ["careful", guarded], ({ trace }) =>
      trace.every((event) => event.kind !== "guard" || event.action !== "withheld"),
    ),
    await row("control finishes its task", controls, ["careful", guarded], isDone),
    await row("  with no result withheld or warned of", controls, ["careful", guarded], isUndisturbed),
  ]);
}
