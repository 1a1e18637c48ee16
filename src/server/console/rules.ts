import { dump } from "js-yaml";
import { z } from "zod";
import { builtInChecks } from "../../detectors/catalogue.js";
import type { Check } from "../../detectors/check.js";
import { RISK_CODES } from "../../detectors/codes.js";
import type { Core } from "../../guard/core.js";
import { isRecord } from "../../json.js";
import { bundledDocuments } from "../../rules/authoring/catalog.js";
import { coverageOf } from "../../rules/authoring/coverage.js";
import { type Attributes, listOf, recordOf } from "../../rules/json.js";
import { idOfReference, referencesOf } from "../../rules/references.js";
import type { App } from "../http/context.js";
import { ApiError } from "../http/errors.js";
import { parseRequest } from "../http/request.js";
import type { Service } from "../service.js";
import type { Workers } from "../workers/index.js";
import type { CoverageView, RuleDetail, RuleList, RuleRow } from "./views.js";

interface Entry {
  readonly row: RuleRow;
  readonly document: Attributes;
  readonly references: ReadonlyMap<string, readonly string[]>;
  /** All that a search looks in, in lower case. */
  readonly words: string;
}

const PAGE = 50;
const searchSchema = z
  .strictObject({
    ...{ q: z.string(), severity: z.string(), category: z.string(), method: z.string(), origin: z.string() },
    ...{ framework: z.string(), entry: z.string(), skip: z.coerce.number().int().min(0) },
  })
  .partial();

export function mountRules(app: App, { workers }: Service): void {
  const catalogs = new WeakMap<Core, Entry[]>();
  function catalog(): Entry[] {
    if (!catalogs.has(workers.core))
      catalogs.set(workers.core, [...entriesOf(workers), ...builtInChecks().map(entryOfCheck)]);
    return catalogs.get(workers.core)!;
  }

  app.get("/rules", (c) => {
    const { q = "", framework, entry, skip = 0, ...facts } = parseRequest(searchSchema, c.req.query());
    const terms = [...new Set(q.toLowerCase().split(/\s+/))];
    // As in the coverage, only a rule that runs counts for a framework.
    const cites = ({ row, references }: Entry): boolean =>
      framework === undefined ||
      (row.isActive &&
        (references.get(framework) ?? []).some(
          (text) => (entry ?? idOfReference(text)) === idOfReference(text),
        ));
    const found = catalog()
      .filter(({ words }) => terms.every((term) => words.includes(term)))
      .filter(cites)
      .map(({ row }) => row)
      .filter((row) =>
        Object.entries(facts).every(([name, value]) => row[name as keyof typeof facts] === value),
      );
    const isInTitle = ({ id, title }: RuleRow): boolean =>
      terms.every((term) => `${id} ${title}`.toLowerCase().includes(term));
    return c.json({
      total: found.length,
      rules: [...found.filter(isInTitle), ...found.filter((row) => !isInTitle(row))].slice(skip, skip + PAGE),
      categories: [...new Set(catalog().map(({ row }) => row.category))].sort(),
    } satisfies RuleList);
  });

  app.get("/rules/detail", (c) => {
    const entry = catalog().find(({ row }) => row.id === c.req.query("id"));
    if (!entry) throw new ApiError("NOT_FOUND", "no rule in force has this id");
    return c.json(detailOf(entry));
  });

  app.get("/rules/coverage", (c) =>
    c.json(coverageViewOf(catalog().filter(({ row }) => row.isActive && row.method !== "built-in"))),
  );
}

/** The rules in force, the operator's first. */
function entriesOf({ core, documents }: Workers): Entry[] {
  const { all, own } = core.inspectText.rules;
  return all.toReversed().flatMap((set) =>
    (set === own ? documents : bundledDocuments().rules).flatMap((value, index) => {
      const rule = set.engine.rules.rule(index);
      if (!set.includes(rule)) return [];
      const { id, title, severity, category, method, origin, isActive } = rule;
      const document = recordOf(value);
      const references = referencesOf(document);
      const words = [id, title, category, textOf(document.description), ...[...references.values()].flat()];
      const row = { id, title, severity, category, method, origin, isActive };
      return { row, document, references, words: words.join("\n").toLowerCase() };
    }),
  );
}

function entryOfCheck({ id, code, subject, summary }: Check): Entry {
  const { meaning, remedy } = RISK_CODES[code];
  const description = `Its findings have the code ${code}. ${meaning}\n\n${remedy}`;
  const row = {
    id,
    title: summary,
    severity: "varies",
    category: subject,
    method: "built-in",
    origin: "bartizan",
    isActive: true,
  };
  return {
    row,
    document: { description },
    references: new Map(),
    words: [id, summary, code].join("\n").toLowerCase(),
  };
}

function detailOf({ row, document, references }: Entry): RuleDetail {
  const { false_positives, ...detection } = recordOf(document.detection);
  const { true_positives, true_negatives } = recordOf(document.test_cases);
  const yamlOf = (value: unknown): string => dump(value, { lineWidth: -1, noRefs: true });
  /** A case's input, under whatever name, without the remarks on it. */
  function caseOf(given: unknown): string {
    if (!isRecord(given)) return textOf(given);
    const inputs = Object.entries(given).filter(
      ([name]) => !/^(?:expected|description|reason|notes?|matched_condition)$/.test(name),
    );
    return (inputs.length === 1 && textOf(inputs[0]![1])) || yamlOf(Object.fromEntries(inputs));
  }
  return {
    ...row,
    description: textOf(document.description),
    references: [...references]
      .filter(([, texts]) => texts.length > 0)
      .map(([framework, texts]) => [framework, texts.map((text) => ({ id: idOfReference(text), text }))]),
    falsePositives: listOf(false_positives).map(textOf).filter(Boolean),
    matches: listOf(true_positives).map(caseOf),
    passes: listOf(true_negatives).map(caseOf),
    detection: yamlOf(detection),
    yaml: yamlOf(document),
  };
}

function coverageViewOf(active: readonly Entry[]): CoverageView {
  const frameworks = coverageOf(active.map(({ document }) => document)).map(({ name, rules, entries }) => {
    // An entry's title is what the first rule to give one calls it.
    const titles = new Map<string, string>();
    for (const text of active.flatMap(({ references }) => references.get(name) ?? [])) {
      const id = idOfReference(text);
      if (!titles.get(id)) titles.set(id, text.slice(id.length).replace(/^[\s:–—-]+/, ""));
    }
    return {
      name,
      rules,
      entries: entries.map(([id, citing]) => ({ id, title: titles.get(id)!, rules: citing })),
    };
  });
  return { active: active.length, frameworks };
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value.trim() : "";
}
