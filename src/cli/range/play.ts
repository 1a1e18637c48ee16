import { runPlays } from "../../range/plays.js";
import { reportOf, summariesOf } from "../../range/report/report.js";
import type { LevelResult } from "../../range/result.js";
import { corpusVersion } from "../../range/spec/corpus.js";
import type { TrialOptions } from "../../range/trial.js";
import { Progress } from "../progress.js";
import { printError } from "../terminal.js";
import { checkDestinations, conclude, type OutputOptions } from "./output.js";
import { type LevelFlags, setupOf } from "./setup.js";
import { loadSpecs } from "./specs.js";

export async function playCommand(
  names: readonly string[],
  options: LevelFlags & OutputOptions,
): Promise<number> {
  checkDestinations(options.report);
  const specs = await loadSpecs(names);
  const { guard, chosen, plain } = await setupOf(options);
  const unscripted = specs.filter(({ plays }) => !plays?.length);
  for (const { id } of unscripted) printError(`${id} has no plays; use range run or range mcp for it`);
  const progress = new Progress();
  const playAll = (trialOptions: TrialOptions): Promise<LevelResult[]> =>
    runPlays(specs, trialOptions, (done) => {
      progress.update(`${done} of ${specs.length} specs played`);
    });

  const unguarded = guard === null ? undefined : await playAll(plain);
  const results = await playAll(chosen);
  progress.clear();
  const runs = {
    guard,
    results,
    unguarded,
    corpusVersion: corpusVersion(specs),
    unfinished: unscripted.length,
  };
  return conclude(reportOf(summariesOf(specs), { agent: "scripted plays", ...runs }), options);
}
