import { existsSync } from "node:fs";
import { dump } from "js-yaml";
import { builtInChecks, faultOfId } from "../../detectors/catalogue.js";
import type { Check } from "../../detectors/check.js";
import { RISK_CODES } from "../../detectors/codes.js";
import { BartizanError } from "../../errors.js";
import { type Catalogued, catalogOf } from "../../rules/authoring/catalog.js";
import { coverageOf } from "../../rules/authoring/coverage.js";
import type { Attributes } from "../../rules/json.js";
import { referencesOf } from "../../rules/references.js";
import { Exit } from "../exit.js";
import { counted, paint, print, printable, printError, toJson } from "../terminal.js";
import { type Filters, type Formatted, selected } from "./select.js";

interface ListOptions extends Filters, Formatted {
  readonly coverage?: string | true;
}

export function list(paths: readonly string[], options: ListOptions): number {
  const rules = selected(catalogOf(paths), options);
  if (options.coverage !== undefined) return printCoverage(rules, options);
  const checks = paths.length === 0 ? checksAmong(options) : [];
  if (options.format === "json") {
    const rows = rules.map(
      ({ rule: { id, title, severity, category, method, source, isActive, actions }, document }) => {
        const references = Object.fromEntries(referencesOf(document));
        return { id, title, severity, category, method, source, active: isActive, actions, references };
      },
    );
    // A program that reads the plain list expects a severity in every row, which a check has only per finding.
    print(toJson(options.method === "built-in" ? checks.map(rowOf) : rows, 2));
    return statusOf([...rules, ...checks]);
  }
  if (checks.length > 0) {
    printRows(checks.map(({ id, subject, code, summary }) => [id, subject, code, summary]));
    print(paint("bold", `\n${counted(checks.length, "built-in check")}.${rules.length > 0 ? "\n" : ""}`));
  }
  if (rules.length > 0) {
    printRows(
      rules.map(({ rule: { id, severity, method, category, title, isActive } }) => {
        return [id, severity, method, category, isActive ? title : `(off) ${title}`];
      }),
    );
    const off = rules.filter(({ rule }) => !rule.isActive).length;
    print(paint("bold", `\n${counted(rules.length, "rule")}${off > 0 ? `, of which ${off} off` : ""}.`));
  }
  return statusOf([...rules, ...checks]);
}

/** A check has no category, severity or reference to filter by. */
function checksAmong({ method = "built-in", category, severity, reference }: Filters): readonly Check[] {
  return method === "built-in" && (category ?? severity ?? reference) === undefined ? builtInChecks() : [];
}

function rowOf({ id, subject, code, summary }: Check): Attributes {
  return { id, title: summary, method: "built-in", subject, code, ...RISK_CODES[code] };
}

export function show(given: readonly string[], options: ListOptions): number {
  const isPath = (word: string): boolean => existsSync(word) || /\.(?:ya?ml|json)$/i.test(word);
  const ids = given.filter((word) => !isPath(word));
  const catalog = catalogOf(given.filter(isPath));
  const hasId = ({ rule }: Catalogued, id: string): boolean => rule.id.toLowerCase() === id.toLowerCase();
  const checks = builtInChecks().filter((check) => ids.some((id) => id.toLowerCase() === check.id));
  const unknown = ids.find(
    (id) =>
      !catalog.rules.some((entry) => hasId(entry, id)) &&
      !checks.some((check) => check.id === id.toLowerCase()),
  );
  if (unknown !== undefined)
    throw new BartizanError("INVALID_RULE", faultOfId(unknown) ?? `no rule or file is named ${unknown}`);
  const rules = selected(catalog, options).filter(
    (entry) => ids.length === 0 || ids.some((id) => hasId(entry, id)),
  );
  if (options.coverage !== undefined) return printCoverage(rules, options);
  const documents = [...rules.map(({ document }) => document), ...checks.map(rowOf)];
  if (options.format === "json") print(toJson(documents, 2));
  else process.stdout.write(documents.map(yamlOf).join("---\n"));
  return statusOf(documents);
}

/** A rule as YAML that loads again. Some rules hold invisible characters, which a terminal gets as escapes. */
export function yamlOf(document: Attributes): string {
  const yaml = dump(document, { lineWidth: -1, noRefs: true });
  if (!/[\u200e\u200f\u202a-\u202e\u2066-\u2069]/.test(yaml)) return yaml;
  return dump(document, { lineWidth: -1, noRefs: true, forceQuotes: true, quotingType: '"' }).replace(
    /[\u200e\u200f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16)}`,
  );
}

/** A framework with more entries is only summed up, unless it is asked for. */
const MAX_ENTRIES_SHOWN = 12;

function printCoverage(all: readonly Catalogued[], { coverage, format }: ListOptions): number {
  const rules = all.filter(({ rule }) => rule.isActive);
  const documents = rules.map(({ document }) => document);
  const report = coverageOf(documents, coverage === true ? undefined : coverage);
  if (format === "json") {
    const json = report.map(({ name, rules, entries }) => [
      name,
      { rules, entries: Object.fromEntries(entries) },
    ]);
    print(toJson(Object.fromEntries(json), 2));
  }
  for (const { name, rules: count, entries } of format === "json" ? [] : report) {
    print(
      `${paint("bold", printable(name))}: ${count} of ${counted(rules.length, "active rule")}, entries: ${entries.length}`,
    );
    if (coverage !== true || entries.length <= MAX_ENTRIES_SHOWN)
      printRows(entries.map(([id, citing]) => ["", id, String(citing)]));
  }
  if (report.length > 0) return Exit.clean;
  const cited = coverageOf(documents).map(({ name }) => name);
  printError(
    coverage === true || cited.length === 0
      ? "no active rule cites a framework"
      : `--coverage: no active rule cites the framework "${coverage ?? ""}"; there are ${cited.join(", ")}. Give paths before --coverage`,
  );
  return Exit.error;
}

function printRows(rows: readonly (readonly string[])[]): void {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0]!.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]!.length), 0),
  );
  for (const row of cells)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join("  ")
        .trimEnd(),
    );
}

/** Finding none is an answer, and so not an error. */
function statusOf(rules: readonly object[]): number {
  if (rules.length === 0) process.stderr.write("No rule passes the filters.\n");
  return Exit.clean;
}
