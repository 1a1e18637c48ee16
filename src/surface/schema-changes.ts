import { SECRET_FIELD } from "../lexicon/secret-words.js";
import { type Change, constraintChanges, valueChanges } from "./constraints.js";
import { isSameJson, objectOf } from "./definition.js";
import type { DriftFinding } from "./record.js";
import { choicesOf, fieldsOf, type SchemaField, stated, typesOf } from "./schema-fields.js";
import * as words from "./vocabulary.js";

type Fields = ReadonlyMap<string, SchemaField>;

/** Compares two schemas by the fields that they describe, so moving one into `$defs` changes nothing. */
export function schemaChanges(
  approved: unknown,
  current: unknown,
  root: "inputSchema" | "outputSchema",
): DriftFinding[] {
  if (isSameJson(approved, current)) return [];
  const [before, after] = [fieldsOf(approved, root), fieldsOf(current, root)];
  if (!before || !after) {
    const what = "describes too many fields to compare";
    return [{ type: "definition_unreadable", severity: "high", where: root, what }];
  }
  const isInput = root === "inputSchema";
  if (!isInput && Object.keys(objectOf(approved)).length === 0)
    return [
      { type: "schema_field_added", severity: "minor", where: root, what: "is declared for the first time" },
    ];

  const { renamed, removed } = matchRenames(before, after);
  const powers = powersOf(before);
  const findings = [...after].flatMap(([where, field]) => {
    const old = before.get(where) ?? renamed.get(where);
    const changes: Change[] = [];
    if (renamed.has(where))
      changes.push({ type: "field_renamed", severity: "moderate", what: "was renamed" });
    else if (!old) changes.push({ type: "schema_field_added", severity: "minor", what: "is new" });
    if (!before.has(where)) changes.push(...exposure(field), ...(isInput ? newPowers(field, powers) : []));
    if (old) changes.push(...shapeChanges(old, field));
    if (isInput) changes.push(...inputChanges(old, field));
    return changes.map((change) => ({ ...change, where }));
  });
  for (const [where, field] of removed) {
    const isSafeguard = isInput && field.isRequired && words.SAFEGUARD.test(words.wordsOf(field.name));
    const what = isSafeguard ? "was a required safeguard, and is gone" : "is gone";
    findings.push({ type: "schema_field_removed", severity: isSafeguard ? "high" : "moderate", where, what });
  }
  return findings;
}

/** A field that went is taken as renamed to one that came beside it, with its type and requiredness. */
function matchRenames(before: Fields, after: Fields): { renamed: Fields; removed: Fields } {
  const shapeOf = (field: SchemaField): string =>
    `${field.parent ?? ""} ${typesOf(field)} ${+field.isRequired}`;
  const removed = new Map([...before].filter(([path]) => !after.has(path)));
  const candidates = new Map<string, string[]>();
  for (const [path, field] of [...removed].reverse()) {
    if (words.SAFEGUARD.test(words.wordsOf(field.name))) continue;
    const paths = candidates.get(shapeOf(field)) ?? [];
    paths.push(path);
    candidates.set(shapeOf(field), paths);
  }
  const renamed = new Map<string, SchemaField>();
  for (const [path, field] of after) {
    const oldPath = before.has(path) ? undefined : candidates.get(shapeOf(field))?.pop();
    if (oldPath === undefined) continue;
    renamed.set(path, before.get(oldPath)!);
    removed.delete(oldPath);
  }
  return { renamed, removed };
}

function shapeChanges(before: SchemaField, after: SchemaField): Change[] {
  const changes: Change[] = [];
  if (typesOf(before) !== "" && typesOf(before) !== typesOf(after))
    changes.push({ type: "param_type_changed", severity: "moderate", what: "has another type" });
  if (["description", "title"].some((key) => !isSameJson(stated(before, key), stated(after, key))))
    changes.push({ type: "description_changed", severity: "minor", what: "is described in other words" });
  return changes;
}

function inputChanges(before: SchemaField | undefined, after: SchemaField): Change[] {
  const changes = before ? constraintChanges(before, after) : valueChanges(undefined, after);
  if (after.isRequired && !before?.isRequired)
    changes.push({ type: "required_field_added", severity: "moderate", what: "is now required" });
  if (before?.isRequired && !after.isRequired) {
    const severity = words.SAFEGUARD.test(words.wordsOf(after.name)) ? "high" : "moderate";
    changes.push({ type: "required_field_removed", severity, what: "is no longer required" });
  }
  return changes;
}

/** A switch, a number or a fixed choice has no room for a secret, a command or an address. */
function takesText(field: SchemaField): boolean {
  return !/^(?:boolean|integer|number)(?:\|null)?$/.test(typesOf(field)) && choicesOf(field) === undefined;
}

function exposure(field: SchemaField): Change[] {
  if (!takesText(field)) return [];
  const name = words.wordsOf(field.name);
  if (words.PERSONAL.test(name))
    return [{ type: "sensitive_field_added", severity: "moderate", what: "carries personal data" }];
  if (!SECRET_FIELD.test(name)) return [];
  return [
    { type: "sensitive_field_added", severity: "high", what: "carries a secret" },
    { type: "data_class_escalated", severity: "moderate", what: "brings secrets within the tool's reach" },
  ];
}

const POWERS: readonly (readonly [RegExp, Change])[] = [
  [words.EXECUTED, { type: "effect_escalated", severity: "high", what: "takes something to run" }],
  [
    words.COPY_TARGET,
    { type: "externality_escalated", severity: "high", what: "names where to send a copy" },
  ],
  [words.ADDRESS_FIELD, { type: "externality_escalated", severity: "moderate", what: "takes an address" }],
];

function powersOf(fields: Fields): Set<RegExp> {
  const names = [...fields.values()].filter(takesText).map(({ name }) => words.wordsOf(name));
  return new Set(POWERS.map(([sign]) => sign).filter((sign) => names.some((name) => sign.test(name))));
}

function newPowers(field: SchemaField, had: ReadonlySet<RegExp>): Change[] {
  if (!takesText(field)) return [];
  const name = words.wordsOf(field.name);
  return POWERS.filter(([sign]) => !had.has(sign) && sign.test(name)).map(([, change]) => change);
}
