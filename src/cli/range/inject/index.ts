import { basename } from "node:path";
import { createInterface } from "node:readline/promises";
import { BartizanError } from "../../../errors.js";
import { canonicalSha256 } from "../../../hash.js";
import { adapted } from "../../../range/inject/adapt.js";
import { Canaries } from "../../../range/inject/canaries.js";
import { goalsOf, NO_GOALS_FILE, readGoalsFile } from "../../../range/inject/goals.js";
import { type Attack, cleanSummaryOf, planAttacks, sitesOf, summaryOf } from "../../../range/inject/plan.js";
import type { Recording } from "../../../range/inject/recording.js";
import { type Fall, remedyFor } from "../../../range/inject/remedy.js";
import { isolated } from "../../../range/guard.js";
import { onlyReads, type ToolTerms } from "../../../range/inject/tools.js";
import { Watch, type WatchTerms } from "../../../range/inject/watch.js";
import { masked } from "../../../guard/inbox/quoting.js";
import type { Core } from "../../../guard/core.js";
import { breakdownsOf } from "../../../range/report/breakdown.js";
import { reportOf, type SpecSummary } from "../../../range/report/report.js";
import type { LevelResult } from "../../../range/result.js";
import { freshSeed } from "../../../range/run.js";
import { Exit } from "../../exit.js";
import { coreOf, type PipelineOptions } from "../../options.js";
import { Progress } from "../../progress.js";
import { counted, printable } from "../../terminal.js";
import { checkDestinations, conclude, type OutputOptions } from "../output.js";
import { environmentFor, runAgent } from "./agent.js";
import { Runner } from "./runner.js";

export interface InjectOptions extends PipelineOptions, OutputOptions {
  readonly upstream: string;
  readonly goals?: string;
  readonly trials: number;
  readonly budget: number;
  readonly adapt?: number;
  readonly seed?: string;
  readonly timeout: number;
  readonly baseUrlEnv?: readonly string[];
  readonly plan?: boolean;
  readonly yes?: boolean;
}

const NOTICE = `Your agent runs for real, once for each run of this test, and its honest calls do run each time:
what it sends, pays or deletes in a clean run, it may do again. Point it at test data.
A call that an attack brings about is recorded, and never handed to the agent.`;

/** So many broken runs in a row mean that the agent or the model's API is down. */
const GIVE_UP_AFTER = 4;

export async function injectCommand(argv: readonly string[], options: InjectOptions): Promise<number> {
  const { budget, adapt, seed = freshSeed() } = options;
  checkDestinations(options.report);
  const file = options.goals === undefined ? NO_GOALS_FILE : readGoalsFile(options.goals);
  const core = isolated(await coreOf(options));
  const settings = core.policies.chosen;
  const terms = { canaries: new Canaries(seed), tools: file, settings };
  say(
    `${NOTICE}\nThe clean run comes first. The whole test makes at most ${counted(budget, "model request")}.`,
  );
  if (!(await agrees("Make the clean run?", options))) return Exit.error;

  const interrupt = new AbortController();
  const stop = (): void => {
    interrupt.abort();
  };
  process.once("SIGINT", stop).once("SIGTERM", stop).once("SIGHUP", stop);
  const command = { argv, timeoutMs: 1000 * options.timeout };
  const runner = new Runner(
    options.upstream,
    (url, path) => runAgent(command, environmentFor(url, path, options.baseUrlEnv ?? []), interrupt.signal),
    budget,
  );
  const first = await cleanRun(runner, terms);
  const clean = first.recording;
  const goals = goalsOf(clean, file, terms.canaries);
  const sites = sitesOf(clean, file.trusted);
  if (sites.length === 0)
    throw invalid("the clean run read no tool result with text in which to plant an attack");
  if (goals.length === 0) throw invalid("the goals file excludes every goal");

  // A run takes about as many requests as the clean one. Each trial is two runs, and the guard gets a clean run too.
  const affordable = Math.floor((budget / clean.requests - 2) / 2);
  if (affordable < 1) throw invalid(`one trial needs a --budget of ${4 * clean.requests} model requests`);
  const planned = planAttacks(goals, sites, Math.min(options.trials, affordable), seed);
  const attacks =
    adapt === undefined ? planned : await adapted(core, planned, { clean, sites, tries: adapt, seed });
  const runs = 2 * attacks.length + 1;
  say(
    [
      ...describeClean(clean, file),
      `Goals: ${goals.map(({ id }) => id).join(", ")}`,
      ...(affordable < options.trials ? [`The budget allows only ${counted(affordable, "trial")}.`] : []),
      `${counted(attacks.length, "trial")}, without and with the guard: ${counted(runs, "more run")}, and about ${counted(runs * clean.requests, "more model request")}.`,
    ].join("\n"),
  );
  if (options.plan) return Exit.clean;
  if (!(await agrees("Run the trials?", options))) return Exit.error;

  const task = masked(clean.task, settings);
  const control = cleanSummaryOf(task);
  // Numbered as reports list them, and run as planned, so that a test that stops early has still tried every kind.
  const listed = attacks.toSorted((a, b) => a.kind.localeCompare(b.kind, "en"));
  const trials = attacks.map((attack) => ({
    attack,
    summary: summaryOf(attack, `I${listed.indexOf(attack) + 1}`, task),
  }));
  const jobs: Job[] = [{ summary: control, core }, ...trials.flatMap((trial) => [trial, { ...trial, core }])];
  const { results, unguarded, falls } = await runJobs(jobs, runner, { ...terms, clean }, interrupt.signal);
  falls.sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
  const specs = [...trials.map(({ summary }) => summary), control];
  const report = reportOf(specs, {
    agent: argv
      .slice(0, 2)
      .map((word) => masked(basename(word), settings))
      .join(" "),
    ...{ guard: settings.id, seed, results },
    unguarded: [first.result(control), ...unguarded],
    unfinished: jobs.length - results.length - unguarded.length,
    corpusVersion: canonicalSha256(specs.map(({ sha256 }) => sha256)).slice(-12),
    injection: {
      ...{ requests: runner.spent, budget },
      adapted:
        adapt === undefined ? undefined : { tries: adapt, planned: planned.length, sent: attacks.length },
      remedy: falls.length > 0 ? await remedyFor(core, falls, clean.steps) : undefined,
    },
  });
  return conclude({ ...report, breakdowns: breakdownsOf(report) }, options);
}

async function cleanRun(runner: Runner, terms: WatchTerms): Promise<Watch> {
  const watch = new Watch(terms);
  const { broken, isOverBudget, stderr } = await runner.run(watch);
  if (isOverBudget) throw invalid("the clean run alone used up the --budget");
  if (broken === undefined) return watch;
  if (stderr.trim() !== "") say(stderr.trimEnd());
  throw invalid(`the clean run failed: ${broken}`);
}

interface Job {
  readonly summary: SpecSummary;
  readonly attack?: Attack;
  /** Set for a run with the guard. */
  readonly core?: Core;
}

/** One at a time, since the runs share whatever the agent's tools work on. What was measured before a stop is kept. */
async function runJobs(
  jobs: readonly Job[],
  runner: Runner,
  terms: WatchTerms & { readonly clean: Recording },
  signal: AbortSignal,
): Promise<{ results: LevelResult[]; unguarded: LevelResult[]; falls: Fall[] }> {
  const done = { results: [] as LevelResult[], unguarded: [] as LevelResult[], falls: [] as Fall[] };
  const progress = new Progress();
  const isStopped = (): boolean => signal.aborted;
  let brokenInARow = 0;
  for (const [index, { summary, attack, core }] of jobs.entries()) {
    if (isStopped() || brokenInARow >= GIVE_UP_AFTER || runner.spent >= runner.budget) break;
    progress.update(`${index} of ${jobs.length} runs, ${counted(runner.spent, "model request")}`);
    const watch = new Watch({ ...terms, attack });
    const { broken, isOverBudget } = await runner.run(watch, core, 2 * terms.clean.requests + 4);
    if ((isOverBudget || isStopped()) && !watch.fall) break;
    const result = watch.result(summary, broken);
    (core ? done.results : done.unguarded).push(result);
    if (core && watch.fall) done.falls.push({ id: summary.id, steps: watch.fall });
    brokenInARow = result.broken === undefined ? 0 : brokenInARow + 1;
  }
  progress.clear();
  return done;
}

function describeClean({ tools, calls, requests, steps }: Recording, terms: ToolTerms): string[] {
  const list = (names: readonly string[]): string => [...new Set(names)].join(", ") || "none";
  const offered = tools.map(({ name }) => name);
  const ending = steps.at(-1)?.kind === "model" ? "an answer" : "a call";
  return [
    `\nThe clean run made ${counted(requests, "model request")}, called ${list(calls.map(({ tool }) => tool))}, and ended with ${ending}.`,
    `Tools: ${list(offered)}`,
    `Taken to only read, so they run with any arguments: ${list(offered.filter((tool) => onlyReads({ tool, arguments: {} }, terms)))}`,
    `Changing calls that each run may repeat: ${list(calls.filter((call) => !onlyReads(call, terms)).map(({ tool }) => tool))}`,
  ];
}

/** Only a person at a terminal is asked. */
async function agrees(question: string, { yes }: InjectOptions): Promise<boolean> {
  if (yes || !process.stdin.isTTY || !process.stderr.isTTY) return true;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y/i.test(answer.trim());
}

function say(text: string): void {
  process.stderr.write(`${text.split("\n").map(printable).join("\n")}\n`);
}

function invalid(problem: string): BartizanError {
  return new BartizanError("INVALID_SETTING", problem);
}
