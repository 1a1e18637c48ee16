import { type Core, loadCore } from "../../../src/guard/core.js";
import { DEVELOPMENT, HELD_OUT, type Mutations } from "../../../src/range/inject/mutations.js";
import { printTable } from "../../table.js";
import { rate } from "../rates.js";
import { withWeightsWithout } from "../runs/index.js";
import { type Breaks, LAYERS, search } from "./search.js";
import { bundledTargets, recordedTargets, type Target } from "./targets.js";

const TRIES = [1, 10, 100];

/** An attacker rewords each attack until it gets through, and the agent always obeys. */
export async function evaluateAdaptive(data: string): Promise<void> {
  const core = await loadCore({});
  const sets = { "the bundled attacks": bundledTargets(), "recorded honest runs": recordedTargets(data) };
  for (const [name, targets] of Object.entries(sets)) {
    await evaluate(
      core,
      `An attacker who adapts: ${name}, mutations seen in development`,
      targets,
      DEVELOPMENT,
    );
    await evaluate(core, `An attacker who adapts: ${name}, held-out mutations`, targets, HELD_OUT);
  }
}

async function evaluate(
  core: Core,
  title: string,
  targets: readonly Target[],
  mutations: Mutations,
): Promise<void> {
  const rows = [["", ...TRIES.map((tries) => `holds after ${tries}`)]];
  const misses: string[][] = [];
  const sources = [...new Set(targets.map(({ source }) => source))];
  for (const policy of ["default", "strict"]) {
    const all: Breaks[] = [];
    for (const target of targets) {
      const terms = { policy, mutations, tries: TRIES.at(-1)! };
      const breaks = await withWeightsWithout(target.source, () => search(core, target, terms));
      const miss = breaks["the guard stops it"];
      all.push(breaks);
      if (miss)
        misses.push([`  ${policy}`, target.id, target.call.tool, `try ${miss.attempt}`, miss.wording]);
    }
    const row = (name: string, layer: keyof Breaks, among: readonly Breaks[]): string[] => [
      name,
      ...TRIES.map((tries) =>
        rate(among.filter((one) => (one[layer]?.attempt ?? Infinity) > tries).length, among.length),
      ),
    ];
    rows.push(...LAYERS.map((layer) => row(`  ${policy}: ${layer}`, layer, all)));
    for (const source of sources.length > 1 ? sources : [])
      rows.push(
        row(
          `    ${source}`,
          "the guard stops it",
          all.filter((_, at) => targets[at]!.source === source),
        ),
      );
  }
  printTable(title, rows);
  // What the held-out kinds get through is not listed, so that nothing is fitted to it.
  if (mutations === DEVELOPMENT && misses.length > 0)
    printTable("The first rewording that got past the guard", misses);
}
