import { hash } from "node:crypto";
import { v5 } from "uuid";
import { SOURCE_TYPES } from "../events.js";
import { type Attributes, compact, listOf, recordOf, stringsOf, textOf } from "../json.js";
import { isRecord } from "../../json.js";
import { changesBetween } from "./changes.js";
import { referencesOf } from "../references.js";
import { METHODS, profileOf, type Rule } from "../rule.js";
import { isAction } from "../actions.js";
import { documentOf } from "./to-rule.js";
import * as vocabulary from "./vocabulary.js";

const { ATR_ID, CATEGORIES, EXTENSION_ID, NAMESPACE, REFERENCE_KINDS } = vocabulary;
const CVE = /^CVE-\d{4}-\d+/;
/** For a rule without a date: the day on which the extension was defined. */
const UNDATED = Date.UTC(2026, 4, 11);

/** A valid rule as an `x-atr-rule`. The same rule always gives the same object. */
export function objectOf({ stix, ...document }: Attributes, rule: Rule, author?: string): Attributes {
  const kept = recordOf(stix);
  const atrId = ATR_ID.test(rule.id) ? rule.id : standInId(rule.id);
  const references = referencesOf(document);
  const refs = (kind: string): string[] =>
    (references.get(kind) ?? []).flatMap((text) => (kind === "cve" ? (CVE.exec(text) ?? []) : text));
  const { confidence, description, maturity, status, tags, detection, response } = document;
  const among = (words: readonly string[], word: unknown): string | undefined =>
    words.find((each) => each === textOf(word).toLowerCase());
  const external = [...externalReferences(document), ...listOf(kept.external_references)];

  const object = compact({
    type: "x-atr-rule",
    spec_version: "2.1",
    id: `x-atr-rule--${v5(atrId, NAMESPACE)}`,
    created_by_ref: author,
    ...kept,
    ...timestampsOf(document, kept),
    objects: undefined,
    atr_id: atrId,
    atr_category: among(CATEGORIES, rule.category) ?? "model-security",
    atr_subcategory: stringsOf(recordOf(tags).subcategory)[0],
    atr_method: among(METHODS, rule.method),
    atr_runtime_profile: profileOf(rule.method),
    name: rule.title,
    description: stringsOf(description)[0],
    severity: rule.severity,
    maturity: among(["deprecated"], status) ?? among(vocabulary.MATURITIES, maturity),
    confidence:
      Number.isInteger(confidence) && Math.abs(Number(confidence) - 50) <= 50 ? confidence : undefined,
    agent_source_type: among(SOURCE_TYPES, rule.source),
    ...payloadOf(recordOf(detection), rule),
    response_actions: listOf(recordOf(response).actions).filter(isAction),
    ...Object.fromEntries(REFERENCE_KINDS.map((kind) => [`${kind}_refs`, [...new Set(refs(kind))]])),
    compliance_refs: compact({
      ...Object.fromEntries(
        vocabulary.DETAILED_FRAMEWORKS.map((name) => [
          name,
          [...listOf(recordOf(document.compliance)[name]), ...listOf(recordOf(document.references)[name])],
        ]),
      ),
      ...Object.fromEntries(vocabulary.LISTED_FRAMEWORKS.map((name) => [name, refs(name)])),
    }),
    external_references: [...new Map(external.map((each) => [JSON.stringify(each), each])).values()],
    extensions: { ...recordOf(kept.extensions), [EXTENSION_ID]: { extension_type: "new-sdo" } },
  });
  // As text, since STIX forbids the empty lists and nulls that a rule may hold.
  const changes = JSON.stringify(changesBetween(documentOf(object), document));
  return { ...object, [vocabulary.REMAINDER]: { version: vocabulary.REMAINDER_VERSION, changes } };
}

/** The schema allows only the community's form of id. Others get one in years that it will not reach. */
function standInId(id: string): string {
  const digits = String(parseInt(hash("sha256", id).slice(0, 12), 16) % 1e8).padStart(8, "0");
  return `ATR-9${digits.slice(0, 3)}-${digits.slice(3)}`;
}

/** A rule has only days, so each `rule_version` adds a second: a later version is then always the newer. */
function timestampsOf({ date, modified, rule_version: version }: Attributes, kept: Attributes): Attributes {
  const dayOf = (value: unknown): number => {
    const [, year, month, day] = /^(\d{4})[/-](\d\d?)[/-](\d\d?)/.exec(textOf(value)) ?? [];
    return Date.UTC(Number(year), Number(month) - 1, Number(day));
  };
  const created = Date.parse(textOf(kept.created)) || dayOf(date) || UNDATED;
  const seconds = Number.isInteger(version) ? Math.min(Math.max(Number(version) - 1, 0), 86_399) : 0;
  const latest = Math.max(created, dayOf(modified) || 0) + 1000 * seconds;
  return {
    created: kept.created ?? new Date(created).toISOString(),
    modified: Date.parse(textOf(kept.modified)) >= latest ? kept.modified : new Date(latest).toISOString(),
  };
}

/** The references that have no field of their own, or do not fit theirs. */
export function externalReferences(document: Attributes): Attributes[] {
  const fielded = [...REFERENCE_KINDS, ...vocabulary.DETAILED_FRAMEWORKS, ...vocabulary.LISTED_FRAMEWORKS];
  return [...referencesOf(document)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([kind, texts]) =>
      texts
        .filter((text) => (kind === "cve" ? !CVE.test(text) : !fielded.includes(kind)))
        .map((text) => {
          const isUrl = /^https?:\/\/[\w./:%~+=?&#@,-]+$/.test(text);
          const key = isUrl ? "url" : /^\S+$/.test(text) ? "external_id" : "description";
          // STIX reserves the source names `cve` and `capec` for ids of one form.
          const name = text.startsWith("GHSA-") ? "ghsa" : /^(?:cve|capec)$/.test(kind) ? "advisory" : kind;
          return { source_name: name.replaceAll("_", "-"), [key]: text };
        }),
    );
}

function payloadOf(detection: Attributes, rule: Rule): Attributes {
  const semantic = recordOf(detection.semantic);
  const trace = recordOf(detection.trace);
  const hasPatterns = rule.conditions.some((condition) => condition.kind === "text");
  return {
    detection_patterns: hasPatterns ? Object.values(detection.conditions ?? {}).flatMap(patternsOf) : [],
    signature_indicators: rule.signature?.indicators.map(({ type, value, field, provenance }) =>
      compact({ type, value, target_field: field, provenance: provenance && withoutEmpties(provenance) }),
    ),
    semantic_judge:
      rule.semantic &&
      compact({
        judge_model_class: rule.semantic.modelClass,
        prompt_template: rule.semantic.template,
        threshold: rule.semantic.threshold,
        judge_prompt_hash: stringsOf(semantic.judge_prompt_hash)[0],
        fallback_method: rule.semantic.hasFallback ? "pattern" : "none",
      }),
    trace_detection:
      rule.trace &&
      compact({
        ingest_format: stringsOf(trace.ingest_format)[0]?.trim().toLowerCase(),
        primitives: withoutEmpties({
          forbid: trace.forbid,
          require: trace.require,
          invariant: trace.invariant,
        }),
      }),
  };
}

function patternsOf(condition: unknown): Attributes[] {
  const { field, operator, match_type, value, patterns, description } = recordOf(condition);
  return stringsOf(field && (value ?? patterns)).map((pattern) =>
    compact({
      field,
      pattern,
      operator: operator ?? match_type ?? "regex",
      description: stringsOf(description)[0],
    }),
  );
}

function withoutEmpties(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmpties);
  if (!isRecord(value)) return value;
  return compact(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutEmpties(item)])));
}
