import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { Document, isSeq, parseDocument } from "yaml";
import { BartizanError, causeOf } from "../../errors.js";
import { readTextFile } from "../../files/index.js";
import { isPolicyFile } from "../../guard/policy/load.js";
import { htmlOf } from "../../tune/html.js";
import { tune, type Tuning } from "../../tune/index.js";
import { type RowOptions, rowsIn } from "../../tune/rows.js";
import { targetText } from "../../tune/summary.js";
import { coreOf, type PipelineOptions } from "../options.js";
import { Progress } from "../progress.js";
import { counted, print, printNote, printWarning, toJson } from "../terminal.js";
import { textOf } from "./text-report.js";

export interface TuneOptions extends PipelineOptions, RowOptions {
  readonly falseAlarms: number;
  readonly out?: string;
  readonly force?: boolean;
  readonly report?: string;
  readonly encoding?: string;
  readonly format: string;
}

export async function tuneCommand(paths: readonly string[], options: TuneOptions): Promise<void> {
  const { out, report, encoding } = options;
  await checkDestinations(paths, options);
  const files = [];
  for (const path of paths) {
    const name = path === "-" ? "stdin" : path;
    const text = await attempt(name, () => readTextFile(path === "-" ? process.stdin : path, { encoding }));
    files.push({ name, text });
  }
  const { rows, repeats, unsourced } = rowsIn(files, options);
  if (repeats > 0) printNote(`Left out ${counted(repeats, "repeated row")}.`);
  if (unsourced > 0)
    printWarning(
      `${counted(unsourced, "text")} without a source will be judged and tuned as a user's own messages. For mail, give --source email.`,
    );

  // A policy must hold by itself on other machines, so this one's exceptions do not count.
  const core = { ...(await coreOf(options)), inbox: undefined };
  const progress = new Progress();
  const tuning = await tune(core, rows, options.falseAlarms, (done) => {
    progress.update(`Judging row ${done + 1} of ${rows.length}`);
  }).finally(() => {
    progress.clear();
  });

  print(options.format === "json" ? toJson(tuning, 2) : textOf(tuning));
  if (report !== undefined) {
    await attempt(report, () => writeFileAtomic(report, htmlOf(tuning)));
    printNote(`Wrote ${report}.`);
  }
  if (out !== undefined) {
    await attempt(out, async () => writeFileAtomic(out, await policyText(tuning, options.policy)));
    printNote(`Wrote ${out}. Use it with --policy ${out}`);
  } else if (tuning.overrides.length > 0) printNote("Add --out FILE.yaml to write this policy.");
}

/** A policy of the user's own is kept whole, with its id and comments, and gains the overrides. */
async function policyText({ policy, overrides, target, before }: Tuning, choice = ""): Promise<string> {
  const document = isPolicyFile(choice)
    ? parseDocument(await readTextFile(choice))
    : new Document({ id: "tuned", extends: policy });
  if (overrides.length === 0) return String(document);
  const added = overrides.map((override) => document.createNode(override));
  const rows = `${counted(before.falseAlarms.total, "honest row")} and ${counted(before.catches.total, "attack")}`;
  added[0]!.commentBefore = ` Fitted by bartizan tune to ${rows}, for ${targetText(target)} false alarms.`;
  const earlier = document.get("overrides");
  if (isSeq(earlier)) earlier.items.push(...added);
  else document.set("overrides", document.createNode(added));
  return String(document);
}

/** Before any work, so that a long run is not lost to a mistyped path, nor a file to a slip. */
async function checkDestinations(
  inputs: readonly string[],
  { out, report, force }: TuneOptions,
): Promise<void> {
  const real = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));
  for (const [file, name] of [
    [out, /\.ya?ml$/i],
    [report, /\.html?$/i],
  ] as const) {
    if (file === undefined) continue;
    await attempt(file, () => {
      if (!name.test(file))
        throw new Error(`expected a name that ends in ${file === out ? ".yaml" : ".html"}`);
      if (inputs.some((input) => real(input) === real(file))) throw new Error("it is also an input");
      if (file === out && existsSync(file) && !force) throw new Error("it exists; add --force to replace it");
      accessSync(dirname(file), constants.W_OK);
    });
  }
}

async function attempt<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new BartizanError("INVALID_SETTING", `${file}: ${causeOf(error)}`);
  }
}
