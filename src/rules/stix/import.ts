import { z } from "zod";
import type { ErrorDetail } from "../../errors.js";
import { isRecord } from "../../json.js";
import { PatternCompiler } from "../../match/compile/index.js";
import { described, type Issue } from "../../schema-issues.js";
import type { YamlSource } from "../../yaml-files.js";
import { Mistake, parseAt } from "../compile/mistake.js";
import { compileRule } from "../compile/rule.js";
import { type Attributes, compact, excessOf, listOf, recordOf, textOf, unpacked } from "../json.js";
import { changed } from "./changes.js";
import type { Bundle } from "./bundle-file.js";
import { externalReferences } from "./to-object.js";
import { documentOf, MAPPED } from "./to-rule.js";
import { ATR_ID, EXTENSION_ID, REMAINDER, REMAINDER_VERSION } from "./vocabulary.js";

const timestamp = z.iso.datetime({ offset: true, error: "expected an RFC 3339 date and time" });
const header = z.object({
  id: z.string().startsWith("x-atr-rule--"),
  atr_id: z.string().regex(ATR_ID, "expected the form ATR-2026-00001"),
  modified: timestamp,
  revoked: z.boolean().optional(),
});
const body = z.object({
  created: timestamp,
  name: z.string(),
  atr_category: z.string(),
  labels: z.array(z.string()).optional(),
  object_marking_refs: z.array(z.string()).optional(),
});
const remainder = z.object({
  version: z.literal(REMAINDER_VERSION, "is of a later release of Bartizan"),
  changes: z.preprocess(
    unpacked,
    z.array(z.object({ path: z.array(z.string()).min(1).max(32), value: z.unknown().optional() })).max(1000),
  ),
});

export interface ImportedRule extends YamlSource {
  readonly id: string;
  readonly value: Attributes;
}

/** One rule for each id, from its newest usable version. A bad object is named, and costs no other its place. */
export function importBundles(bundles: readonly Bundle[]): {
  rules: ImportedRule[];
  rejected: ErrorDetail[];
} {
  const rules = new Map<string, ImportedRule>();
  const rejected: ErrorDetail[] = [];
  const all = bundles.flatMap(({ objects }) => objects.filter(isRecord));
  const citable = new Map(all.filter(({ type }) => CITABLE.has(type)).map((object) => [object.id, object]));
  // In STIX a revocation is final, whatever versions of the object follow it.
  const revoked = new Set(all.filter((object) => object.revoked === true).map(({ id }) => id));

  for (const { file, objects } of bundles) {
    for (const [index, object] of objects.entries()) {
      if (isRecord(object) && typeof object.type === "string" && object.type !== "x-atr-rule") continue;
      const names = [recordOf(object).atr_id, recordOf(object).id].filter((name) => typeof name === "string");
      const locate = (issue: Issue): ErrorDetail => ({
        path: `${file}: objects[${index}]${names.map((name) => ` ${name.slice(0, 64)}`).join("")}`,
        issue: described(issue),
      });
      try {
        const { id, value } = ruleOf(object, revoked, citable);
        const rival = rules.get(id);
        if (!rival || supersedes(value, rival.value)) rules.set(id, { id, file, value, locate });
      } catch (error) {
        if (!(error instanceof Mistake)) throw error;
        rejected.push(locate(error.issues[0]!));
      }
    }
  }
  return { rules: [...rules.values()], rejected };
}

const CITABLE = new Set<unknown>(["marking-definition", "identity", "extension-definition"]);

/** Whether an imported rule takes the place of another with its id. */
export function supersedes(rule: Attributes, other: Attributes): boolean {
  const [one, two] = [recordOf(rule.stix), recordOf(other.stix)];
  if (one.id === two.id && Boolean(one.revoked) !== Boolean(two.revoked)) return Boolean(one.revoked);
  const [time, otherTime] = [textOf(one.modified), textOf(two.modified)];
  // Timestamps may be finer than a millisecond.
  const fractionOf = (text: string): number => Number(/\.\d+/.exec(text)?.[0] ?? 0);
  return (Date.parse(time) - Date.parse(otherTime) || fractionOf(time) - fractionOf(otherTime)) >= 0;
}

function ruleOf(
  given: unknown,
  revoked: ReadonlySet<unknown>,
  citable: ReadonlyMap<unknown, Attributes>,
): { id: string; value: Attributes } {
  const object = recordOf(given);
  const excess = excessOf(object);
  if (excess ?? object.type === undefined) throw Mistake.at([], excess ?? "is not a STIX object");
  const isRevoked = revoked.has(parseAt(header, object, []).id);
  if (!isRevoked) parseAt(body, object, []);
  const { changes } = object[REMAINDER]
    ? parseAt(remainder, object[REMAINDER], [REMAINDER])
    : { changes: [] };
  let document = recordOf(changes.reduce(changed, documentOf(object)));

  if (isRevoked) {
    // A notice of revocation need not repeat the rule, and must still switch off the one with its id.
    const husk = { title: "Revoked", severity: "informational", tags: { category: "revoked" } };
    const never = { agent_source: { type: "llm_io" }, detection: { method: "revoked" } };
    document = {
      ...(compiles(document) ? document : { id: document.id, ...husk, ...never }),
      status: "deprecated",
    };
  } else if (object.atr_method === "behavioral" && !recordOf(document.detection).behavioral) {
    throw Mistake.at(["atr_method"], "the schema has no field for a behavioral rule's window and threshold");
  }
  const stix = compact({ ...keptOf(object, document, citable), revoked: isRevoked || undefined });
  return { id: idOf(document), value: { ...document, stix } };
}

/** @throws {Mistake} if the rule does not compile. */
function idOf(document: Attributes): string {
  const compiler = new PatternCompiler();
  return compileRule(document, "user", (pattern) => compiler.add(pattern)).id;
}

function compiles(document: Attributes): boolean {
  try {
    return idOf(document) !== "";
  } catch {
    return false;
  }
}

/** Labels, markings and all else that a rule has no place for, with the objects that they cite. */
function keptOf(
  object: Attributes,
  document: Attributes,
  citable: ReadonlyMap<unknown, Attributes>,
): Attributes {
  const derived = new Set(externalReferences(document).map((each) => JSON.stringify(each)));
  const extensions = { ...recordOf(object.extensions), [EXTENSION_ID]: undefined };
  const cited = new Set([object]);
  for (const { created_by_ref, object_marking_refs, granular_markings, extensions: used, type } of cited) {
    const granular = listOf(granular_markings).map((marking) => recordOf(marking).marking_ref);
    const definitions = Object.keys(recordOf(used)).filter(
      (id) => type !== "x-atr-rule" || id !== EXTENSION_ID,
    );
    for (const id of [created_by_ref, ...listOf(object_marking_refs), ...granular, ...definitions]) {
      const found = citable.get(id);
      if (found && !excessOf(found)) cited.add(found);
    }
  }
  return {
    ...Object.fromEntries(Object.entries(object).filter(([key]) => !MAPPED.has(key))),
    external_references: listOf(object.external_references).filter(
      (each) => !derived.has(JSON.stringify(each)),
    ),
    extensions: compact(extensions),
    objects: [...cited].slice(1),
  };
}
