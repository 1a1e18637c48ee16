import { BartizanError, type ErrorDetail } from "../../errors.js";
import { runCases } from "../../rules/authoring/cases.js";
import { type Catalogued, catalogOf } from "../../rules/authoring/catalog.js";
import { promptDrift, warningsOn } from "../../rules/authoring/warnings.js";
import { pathOf } from "../../schema-issues.js";
import { Exit } from "../exit.js";
import { type ProviderFlags, providerOf } from "../../guard/provider-flags.js";
import { Progress } from "../progress.js";
import { counted, paint, print, printable, printError, printNote, toJson } from "../terminal.js";
import { type Filters, type Formatted, selected } from "./select.js";

/** A judge on a small machine can take this long over one case. */
const JUDGE_TIMEOUT_MS = 120_000;

export function validate(
  paths: readonly string[],
  options: Formatted & { readonly strict?: boolean },
): number {
  const errors: ErrorDetail[] = [];
  let warnings: ErrorDetail[] = [];
  let rules = 0;
  try {
    const catalog = catalogOf(paths, errors);
    errors.push(...catalog.rejected);
    warnings = warningsOn(catalog).map(({ entry, issue }) => entry.locate(issue));
    rules = catalog.rules.length;
    if (paths.length > 0) noteInactive(catalog.rules);
  } catch (error) {
    if (!(error instanceof BartizanError)) throw error;
  }
  if (options.format === "json") {
    print(toJson({ rules, errors, warnings }, 2));
  } else {
    for (const { path, issue } of errors) printError(`${path}: ${issue}`);
    for (const { path, issue } of warnings)
      print(`${paint("yellow", "warning")}: ${printable(`${path}: ${issue}`)}`);
    const found = errors.length > 0 ? counted(errors.length, "error") : counted(rules, "valid rule");
    print(paint("bold", `${found}, ${counted(warnings.length, "warning")}.`));
  }
  return errors.length > 0 ? Exit.error : options.strict && warnings.length > 0 ? Exit.held : Exit.clean;
}

/** A draft is valid and passes its cases, so nothing else would tell its author why it never fires. */
function noteInactive(rules: readonly Catalogued[]): void {
  const off = rules.filter(({ rule }) => !rule.isActive);
  if (off.length > 0)
    printNote(
      `No verdict runs a draft or a deprecated rule. That leaves out ${counted(off.length, "rule")}, such as ${off[0]!.rule.id}.`,
    );
}

export async function test(
  paths: readonly string[],
  options: Filters & Formatted & ProviderFlags,
): Promise<number> {
  const rules = selected(catalogOf(paths), options);
  if (paths.length > 0) noteInactive(rules);
  const judge = (await providerOf(options))?.judge;
  const counts = { passed: 0, failed: 0, unchecked: 0, contradictory: 0 };
  const problems: (ErrorDetail & { ruleId: string; case: string; status: keyof typeof counts })[] = [];
  const progress = new Progress();
  for (const [index, entry] of rules.entries()) {
    progress.update(`Testing ${index + 1} of ${rules.length}: ${entry.rule.id}`);
    const results = await runCases(entry, { judge, judgeTimeoutMs: JUDGE_TIMEOUT_MS });
    const drift = promptDrift(entry);
    if (drift) results.push({ keys: drift.keys, status: "failed", note: drift.issue });
    for (const { keys, status, note = "" } of results) {
      counts[status]++;
      if (status !== "passed")
        problems.push({
          ruleId: entry.rule.id,
          case: pathOf(keys),
          status,
          ...entry.locate({ keys, issue: note }),
        });
    }
  }
  progress.clear();

  if (options.format === "json") {
    print(toJson({ rules: rules.length, ...counts, problems }, 2));
  } else {
    for (const { status, ruleId, path, issue } of problems) {
      const place = path === ruleId ? path : `${path}: ${ruleId}`;
      print(`${paint(status === "failed" ? "red" : "yellow", status)}: ${printable(`${place}: ${issue}`)}`);
    }
    const tally = Object.entries(counts).filter(
      ([status, count]) => count > 0 || /passed|failed/.test(status),
    );
    print(
      paint(
        "bold",
        `${counted(rules.length, "rule")}: ${tally.map(([status, count]) => `${count} ${status}`).join(", ")}.`,
      ),
    );
  }
  if (counts.failed > 0) return Exit.held;
  if (counts.passed > 0 && counts.unchecked === 0) return Exit.clean;
  printError(counts.unchecked > 0 ? "some cases could not be checked" : "there is no case to run");
  return Exit.error;
}
