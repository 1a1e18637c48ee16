import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { BartizanError, causeOf, type ErrorDetail } from "../../errors.js";
import { bundledDocuments, catalogOf } from "../../rules/authoring/catalog.js";
import { type Attributes, recordOf, textOf } from "../../rules/json.js";
import { readRules } from "../../rules/read.js";
import { readBundle } from "../../rules/stix/bundle-file.js";
import { bundleOf } from "../../rules/stix/export.js";
import { importBundles, supersedes } from "../../rules/stix/import.js";
import { ATR_ID, CATEGORIES } from "../../rules/stix/vocabulary.js";
import { Exit } from "../exit.js";
import { counted, print, printable, printError, printNote, printWarning, toJson } from "../terminal.js";
import { yamlOf } from "./list.js";
import { type Filters, type Formatted, selected } from "./select.js";

export function exportRules(
  paths: readonly string[],
  options: Filters & { readonly out?: string; readonly dialect: "atr" | "oasis" },
): number {
  if (options.out !== undefined) checkReplaceable(options.out, paths);
  const rules = selected(catalogOf(paths), options).filter(({ rule }) => rule.origin !== "bartizan");
  if (rules.length === 0) throw new BartizanError("INVALID_RULE", "no rule passes the filters");
  const unfit = rules.filter(({ rule }) => !ATR_ID.test(rule.id) || !CATEGORIES.includes(rule.category));
  if (unfit.length > 0) {
    printWarning(
      `the schema does not allow the id or category of ${counted(unfit.length, "rule")}, such as ${unfit[0]!.rule.id}: ` +
        "other tools will see a stand-in, and Bartizan restores the real one",
    );
  }
  const json = toJson(bundleOf(rules, bundledDocuments().extension, options.dialect), 2);
  if (options.out === undefined) print(json);
  else {
    writeWhole(options.out, `${json}\n`);
    printNote(`Wrote ${counted(rules.length, "rule")} to ${options.out}.`);
  }
  return Exit.clean;
}

/** An export replaces an earlier bundle, and never the rules that it is made from or any other file. */
function checkReplaceable(out: string, inputs: readonly string[]): void {
  attempt(out, () => {
    if (!statSync(out, { throwIfNoEntry: false })?.size) return;
    if (inputs.some((input) => existsSync(input) && realpathSync(input) === realpathSync(out)))
      throw new Error("it is also an input, so it was not replaced");
    const objects = readBundle(out, [])?.objects ?? [];
    if (!objects.some((object) => recordOf(object).type === "x-atr-rule"))
      throw new Error("it is not a STIX bundle of rules, so it was not replaced");
  });
}

export function importRules(file: string, { out, format }: Formatted & { readonly out: string }): number {
  const problems: ErrorDetail[] = [];
  const bundle = readBundle(file, problems);
  if (!bundle || problems.length > 0)
    throw new BartizanError("INVALID_RULE", bundle ? problems : `${file}: is not a STIX bundle`);
  const { rules, rejected } = importBundles([bundle]);
  const present = rulesIn(out);
  const [imported, revoked, kept]: [string[], string[], string[]] = [[], [], []];

  for (const rule of rules) {
    const { id, value } = rule;
    const earlier = present.get(id);
    const path = earlier?.file ?? join(out, `${encodeURIComponent(id).replace(/^\./, "%2E")}.yaml`);
    if (earlier ? !earlier.isReplaceable : existsSync(path)) {
      rejected.push(rule.locate({ keys: [], issue: `would overwrite ${path}, which no import wrote` }));
    } else if (earlier && !supersedes(value, earlier.document)) {
      kept.push(id);
    } else {
      writeWhole(path, yamlOf(value));
      (recordOf(value.stix).revoked ? revoked : imported).push(id);
    }
  }

  for (const { path, issue } of rejected) printError(`${path}: ${issue}`);
  const others = [
    revoked.length > 0 ? `; ${revoked.length} revoked and switched off` : "",
    kept.length > 0 ? `; ${kept.length} older than the folder's own, or revoked there` : "",
    rejected.length > 0 ? `; ${counted(rejected.length, "object")} rejected` : "",
  ];
  if (format === "json") print(toJson({ imported, revoked, kept, rejected }, 2));
  else print(`Imported ${counted(imported.length, "rule")} into ${printable(out)}${others.join("")}.`);
  if (imported.length + revoked.length + kept.length > 0) return rejected.length > 0 ? Exit.held : Exit.clean;
  if (rejected.length === 0) printError(`${file}: holds no x-atr-rule`);
  return Exit.error;
}

/** A rule is replaced only if an import wrote it, and it is alone in its file. */
function rulesIn(
  folder: string,
): Map<string, { file: string; document: Attributes; isReplaceable: boolean }> {
  if (!existsSync(folder) || attempt(folder, () => readdirSync(folder)).length === 0) return new Map();
  const { sources } = readRules([folder], "user", []);
  return new Map(
    sources.map(({ file, value }, at) => {
      const document = recordOf(value);
      const isAlone = sources[at - 1]?.file !== file && sources[at + 1]?.file !== file;
      return [textOf(document.id), { file, document, isReplaceable: isAlone && "stix" in document }];
    }),
  );
}

function writeWhole(path: string, text: string): void {
  attempt(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text, { fsync: false });
  });
}

function attempt<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new BartizanError("INVALID_SETTING", `${path}: ${causeOf(error)}`);
  }
}
