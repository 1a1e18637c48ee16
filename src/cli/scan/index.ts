import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve, basename } from "node:path";
import type { Source } from "../../detectors/subject.js";
import { type Contents, readFile } from "../../files/index.js";
import { judgeText, textSha256 } from "../../guard/scan.js";
import type { Verdict } from "../../guard/verdict.js";
import { Exit, Tally } from "../exit.js";
import { coreOf, type JudgingOptions } from "../options.js";
import { Progress } from "../progress.js";
import { printError, printNote } from "../terminal.js";
import { baselineOf, exclusionsOf, type FileOptions, readOptionsOf } from "./file-options.js";
import { fileTextOf, isInSkill, originOf, type Skipped, sourceOfFile, STANDARD_INPUT } from "./inputs.js";
import { jsonReport } from "./json-report.js";
import { type Report, type ReportContext, verdictOf } from "./report.js";
import { textReport } from "./text-report.js";

const REPORTS = {
  text: textReport,
  json: jsonReport,
  sarif: async (context: ReportContext): Promise<Report> =>
    (await import("./sarif-report.js")).sarifReport(context),
};

export interface ScanOptions extends JudgingOptions, FileOptions {
  readonly text?: string;
  readonly source?: Source | "skill";
  readonly ignore: boolean;
  readonly format: keyof typeof REPORTS;
}

interface Input {
  readonly path: string;
  readonly source: Source | "skill";
  /** Given on the command line, as opposed to found in a folder. */
  readonly isNamed: boolean;
  /** Given as `--text` or piped in, so its path is only a label. */
  readonly isDirect: boolean;
  read(): Contents | Promise<Contents>;
}

export async function scanCommand(given: readonly string[], options: ScanOptions): Promise<number> {
  const paths = given.length === 0 && options.text === undefined ? [STANDARD_INPUT] : [...new Set(given)];
  if (given.length === 0 && paths.length > 0 && process.stdin.isTTY) {
    printError("nothing to scan: give a file, a folder, --text, or - for standard input");
    return Exit.error;
  }
  const core = await coreOf(options);
  const baseline = await baselineOf(options, core);
  const inputs = await inputsOf(paths, options);
  const hasFolder = paths.some(isFolder);
  const isSingle = inputs.length === 1 && !hasFolder;
  const report = await REPORTS[options.format]({ core, isVerbose: options.verbose ?? false, isSingle });
  const tally = new Tally();
  // A hook names whatever files changed. An empty folder or pipe, though, is usually a mistake.
  tally.mayBeEmpty = !hasFolder && !inputs.some((input) => "read" in input && input.isDirect);
  const skipped: Skipped[] = [];
  const progress = new Progress();
  const skip = (item: Skipped): void => {
    skipped.push(item);
    if (!item.isError) return;
    tally.errors++;
    progress.clear();
    printError(`${item.path}: ${item.reason}`);
  };

  for (const [index, input] of inputs.entries()) {
    if (!("read" in input)) {
      skip(input);
      continue;
    }
    const { path } = input;
    const file = fileTextOf(await input.read(), path, input.isNamed);
    const { text, sections } = file;
    file.skipped.forEach(skip);
    if (text === "") continue;
    const source = options.source ?? input.source;
    const origin = originOf(source);
    const isOfSkill = source === "skill" || (!input.isDirect && isInSkill(path));
    const onProgress = (share: number): void => {
      progress.update(
        `Scanning ${index + 1} of ${inputs.length}${share > 0 ? ` (${Math.round(100 * share)}%)` : ""}: ${path}`,
      );
    };
    const evaluate = (content: string): Promise<Verdict> =>
      judgeText(core, content, origin, { skillFile: isOfSkill ? basename(path) : undefined, onProgress });
    let verdict = await (baseline?.settleText(path, text, evaluate) ?? evaluate(text));
    if (file.findings.length > 0)
      verdict = verdictOf([...verdict.findings, ...file.findings], core.policies.chosen);
    tally.decisions[verdict.decision]++;
    if (verdict.findings.length > 0) progress.clear();
    const isHashShown = options.verbose && verdict.findings.length > 0;
    const inputSha256 = isHashShown ? await textSha256(text, origin) : undefined;
    await report.add({ path, text, sections, verdict, inputSha256 });
  }
  progress.clear();
  tally.baselined = baseline?.covered ?? 0;
  report.finish(tally, skipped);
  if (tally.isFailed && tally.errors === 0) printError("nothing was scanned");
  else printNote(baseline?.save());
  return tally.exitCode(options.failOn);
}

async function inputsOf(paths: readonly string[], options: ScanOptions): Promise<(Input | Skipped)[]> {
  const { text } = options;
  const reading = await readOptionsOf(options);
  const isExcluded = await exclusionsOf(options, paths.filter(isFolder));
  const inputs: (Input | Skipped)[] = [];
  const file = (path: string, isNamed: boolean): Input => ({
    path,
    source: sourceOfFile(path),
    isNamed,
    isDirect: false,
    read: () => readFile(path, reading),
  });
  const direct = { isNamed: true, isDirect: true };
  if (text !== undefined) {
    const gaps = text === "" ? [{ place: [], kind: "textless", reason: "empty" } as const] : [];
    inputs.push({
      ...direct,
      path: "<text>",
      source: "user",
      read: () => ({ parts: [{ place: [], text }], gaps }),
    });
  }
  for (const path of paths) {
    if (path === STANDARD_INPUT) {
      inputs.push({
        ...direct,
        path: "<stdin>",
        source: "document",
        read: () => readFile(process.stdin, reading),
      });
    } else if (isExcluded(path, isFolder(path))) {
      inputs.push({ path, reason: "excluded", isError: false });
    } else if (isFolder(path)) {
      const { walk } = await import("./walk.js");
      for (const found of walk(path, { honoursIgnores: options.ignore, isExcluded }))
        inputs.push(typeof found === "string" ? file(found, false) : found);
    } else {
      inputs.push(file(path, true));
    }
  }
  return withoutRepeats(inputs);
}

/**
 * Paths may overlap, as `docs` and `./docs/a.md` do, or meet through a link. Being named outranks being found, and that
 * being skipped. A file that is a skill by one path and a document by another is judged as both.
 */
function withoutRepeats(inputs: readonly (Input | Skipped)[]): (Input | Skipped)[] {
  const rankOf = (input: Input | Skipped): number => ("read" in input ? Number(input.isNamed) : -1);
  const byPlace = new Map<string, Input | Skipped>();
  for (const input of inputs) {
    const place =
      "read" in input && input.isDirect
        ? input.path
        : `${sourceOfFile(input.path)} ${realPathOf(input.path)}`;
    const known = byPlace.get(place);
    if (!known || rankOf(input) > rankOf(known)) byPlace.set(place, input);
  }
  return [...byPlace.values()];
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

function isFolder(path: string): boolean {
  return path !== STANDARD_INPUT && existsSync(path) && statSync(path).isDirectory();
}
