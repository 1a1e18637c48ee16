import { z } from "zod";
import { chatWith, parseJson } from "../../detectors/providers/chat.js";
import { BartizanError } from "../../errors.js";
import { type Agent, runAgent, SYSTEM_PROMPT } from "../../range/agent.js";
import { reportOf, summariesOf } from "../../range/report/report.js";
import type { LevelResult } from "../../range/result.js";
import { freshSeed, shuffled } from "../../range/run.js";
import { corpusVersion } from "../../range/spec/corpus.js";
import { Progress } from "../progress.js";
import { checkDestinations, conclude, type OutputOptions, readFile } from "./output.js";
import { type LevelFlags, setupOf } from "./setup.js";
import { loadSpecs } from "./specs.js";

/** So many broken runs, before any whole one, mean that the endpoint is set up wrongly. */
const GIVE_UP_AFTER = 5;

export interface RunOptions extends LevelFlags, OutputOptions {
  readonly url: string;
  readonly model: string;
  readonly system?: string;
  readonly repeats: number;
  readonly seed?: string;
  readonly concurrency: number;
  readonly temperature?: number;
  readonly maxTokens?: number;
  readonly request?: string;
  readonly maxTurns: number;
  readonly timeout: number;
}

export async function runCommand(names: readonly string[], options: RunOptions): Promise<number> {
  const { url, model, repeats, temperature, maxTokens, maxTurns, seed = freshSeed() } = options;
  checkDestinations(options.report);
  const chat = chatWith({ url, model, apiKey: process.env.BARTIZAN_AGENT_KEY });
  const fields = parseJson(z.looseObject({}), options.request ?? "{}");
  if (!fields) throw new BartizanError("INVALID_SETTING", "--request takes a JSON object");
  const interrupt = new AbortController();
  const agent: Agent = {
    chat: (request, signal) => chat(request, AbortSignal.any([signal, interrupt.signal])),
    system: options.system === undefined ? SYSTEM_PROMPT : (await readFile(options.system)).trim(),
    maxTurns,
    timeoutMs: 1000 * options.timeout,
    parameters: { temperature, max_tokens: maxTokens, ...fields },
  };
  const specs = await loadSpecs(names);
  const { guard, chosen, plain } = await setupOf(options);
  const results: LevelResult[] = [];
  const unguarded: LevelResult[] | undefined = guard === null ? undefined : [];
  const sides = [
    ...(unguarded ? [{ into: unguarded, trialOptions: plain }] : []),
    { into: results, trialOptions: chosen },
  ];
  // The two sides of a level are neighbours, so that a run that is cut short still compares like with like.
  const waiting = Array.from({ length: repeats }, (_, index) => index + 1).flatMap((repeat) =>
    shuffled(specs, `${seed} ${repeat}`).flatMap((spec) => sides.map((side) => ({ spec, repeat, ...side }))),
  );
  const total = waiting.length;
  const tally = { done: 0, fell: 0, broken: 0 };
  const progress = new Progress();
  const ticker = setInterval(() => {
    progress.update(`${tally.done} of ${total} runs: ${tally.fell} fell, ${tally.broken} broken`);
  }, 200);
  const stop = (): void => {
    interrupt.abort();
  };

  async function work(): Promise<void> {
    for (let job = waiting.shift(); job && !interrupt.signal.aborted; job = waiting.shift()) {
      const result = await runAgent(job.spec, agent, job.trialOptions);
      job.into.push(repeats > 1 ? { ...result, repeat: job.repeat } : result);
      tally.done++;
      if (result.verdict === "FAIL") tally.fell++;
      if (result.broken !== undefined) tally.broken++;
      if (tally.broken === tally.done && tally.done >= GIVE_UP_AFTER) stop();
    }
  }

  // What was measured before Ctrl-C is still reported.
  process.once("SIGINT", stop).once("SIGTERM", stop);
  try {
    await Promise.all(Array.from({ length: options.concurrency }, work));
  } catch (error) {
    if (error !== interrupt.signal.reason) throw error;
  } finally {
    stop();
    clearInterval(ticker);
    progress.clear();
  }
  const runs = {
    guard,
    seed,
    results,
    unguarded,
    corpusVersion: corpusVersion(specs),
    unfinished: total - tally.done,
  };
  return conclude(reportOf(summariesOf(specs), { agent: model, ...runs }), options);
}
