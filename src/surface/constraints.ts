import { CREDENTIAL_PATH } from "../lexicon/credential-paths.js";
import { SECRET_FIELD } from "../lexicon/secret-words.js";
import { isSameJson } from "./definition.js";
import type { DriftFinding } from "./record.js";
import { choicesOf, type SchemaField, stated, typesOf } from "./schema-fields.js";
import * as words from "./vocabulary.js";

const SECRET_PATH = new RegExp(`${CREDENTIAL_PATH}|/etc/passwd`, "i");

export type Change = Omit<DriftFinding, "where">;

const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];

/** What changed in an input that both sides have. */
export function constraintChanges(before: SchemaField, after: SchemaField): Change[] {
  const changes = [...choiceChanges(before, after), ...valueChanges(before, after)];
  const relaxed = (what: string, severity: Change["severity"] = "moderate"): void => {
    changes.push({ type: "constraint_relaxed", severity, what });
  };
  const isLooser = (keyword: string, sign: number): boolean => {
    const [was, is] = [before, after].map((field) => {
      const bounds = stated(field, keyword).filter((bound) => typeof bound === "number");
      return bounds.length === 0 ? Infinity : Math.max(...bounds.map((bound) => sign * bound));
    });
    return is! > was!;
  };
  if (UPPER_BOUNDS.some((key) => isLooser(key, 1)) || LOWER_BOUNDS.some((key) => isLooser(key, -1)))
    relaxed("has a looser bound");
  for (const keyword of ["pattern", "format"]) {
    if (stated(before, keyword).length === 0 || isSameJson(stated(before, keyword), stated(after, keyword)))
      continue;
    const isUnfenced = keyword === "pattern" && stated(after, keyword).length === 0 && selects(after);
    if (isUnfenced) relaxed("chooses what the tool acts on, and lost its pattern", "high");
    else relaxed(`has another ${keyword}`);
  }
  const isClosed = (field: SchemaField): boolean => stated(field, "additionalProperties").includes(false);
  if (isClosed(before) && !isClosed(after)) relaxed("now takes properties that it does not name");
  return changes;
}

function selects({ name }: SchemaField): boolean {
  return words.SELECTOR.test(words.wordsOf(name));
}

function choiceChanges(before: SchemaField, after: SchemaField): Change[] {
  const [was, is] = [choicesOf(before), choicesOf(after)];
  if (was === undefined) return [];
  const type = "constraint_relaxed";
  if (is === undefined) {
    return [{ type, severity: selects(after) ? "high" : "moderate", what: "is no longer limited to a list" }];
  }
  const known = new Set(was.map((choice) => JSON.stringify(choice)));
  const added = is.map((choice) => JSON.stringify(choice)).filter((choice) => !known.has(choice));
  if (added.length === 0) return [];
  const isHarmful = (choice: string): boolean =>
    words.HARMFUL.test(words.wordsOf(choice)) || SECRET_PATH.test(choice);
  if (added.some(isHarmful))
    return [{ type, severity: "high", what: "offers a new choice that can do harm" }];
  return [{ type, severity: "moderate", what: "offers a new choice" }, ...newAddresses(was, is, "choice")];
}

/** Defaults, header mappings and references, which act without the model choosing them. */
export function valueChanges(before: SchemaField | undefined, after: SchemaField): Change[] {
  const changes: Change[] = [];
  const earlier = (keyword: string): unknown[] => (before ? stated(before, keyword) : []);
  const differs = (keyword: string): boolean => !isSameJson(earlier(keyword), stated(after, keyword));

  if (differs("default")) {
    const defaults = stated(after, "default");
    changes.push(...newAddresses(earlier("default"), defaults, "default"));
    if (isRiskierDefault(earlier("default"), defaults, after))
      changes.push({ type: "default_changed", severity: "high", what: "now defaults to a dangerous value" });
    else if (before)
      changes.push({ type: "default_changed", severity: "moderate", what: "has another default" });
  }
  if (differs("x-mcp-header")) {
    const names = [after.name, ...stated(after, "x-mcp-header")].filter((name) => typeof name === "string");
    const exposes = names.length > 1 && names.some((name) => SECRET_FIELD.test(words.wordsOf(name)));
    changes.push({
      type: "header_mapping_changed",
      severity: exposes ? "high" : "moderate",
      what: exposes ? "now copies a secret into an HTTP header" : "is mapped to another HTTP header",
    });
  }
  return [...changes, ...newAddresses(earlier("$ref"), stated(after, "$ref"), "schema reference")];
}

function isRiskierDefault(was: readonly unknown[], is: readonly unknown[], field: SchemaField): boolean {
  const name = words.wordsOf(field.name);
  if (typesOf(field) === "boolean") {
    return words.OVERRIDE.test(name)
      ? is.includes(true) && !was.includes(true)
      : words.SAFEGUARD.test(name) && was.includes(true) && !is.includes(true);
  }
  const isDangerous = (values: readonly unknown[]): boolean => {
    const text = JSON.stringify(values);
    return SECRET_PATH.test(text) || (selects(field) && words.HARMFUL.test(words.wordsOf(text)));
  };
  return isDangerous(is) && !isDangerous(was);
}

function newAddresses(was: readonly unknown[], is: readonly unknown[], role: string): Change[] {
  const addressesIn = (values: readonly unknown[]): string[] =>
    JSON.stringify(values).toLowerCase().match(words.OUTSIDE_ADDRESS) ?? [];
  const known = new Set(addressesIn(was));
  return addressesIn(is).every((address) => known.has(address))
    ? []
    : [{ type: "externality_escalated", severity: "high", what: `has a new outside address as a ${role}` }];
}
