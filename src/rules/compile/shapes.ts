import { z } from "zod";
import { isRecord } from "../../json.js";
import type { Operand, Predicate, Shape } from "../methods/specs.js";
import { type AddPattern, addAny } from "./conditions.js";
import { type Keys, Mistake, parseAt } from "./mistake.js";

/** Words that may stand beside a shape's matchers, and match nothing themselves. */
const REMARKS = new Set(["description", "within_trace"]);
const PLACEHOLDER = /^\$\{span\.attributes\.(.+)\}$/;

const map = z.record(z.string(), z.unknown());
const list = z.array(z.unknown());
const predicates = z.strictObject({
  in: list.optional(),
  not_in: list.optional(),
  equals: z.unknown().optional(),
  not_equals: z.unknown().optional(),
  regex: z.string().min(1).optional(),
  exists: z.boolean().optional(),
});

/** Compiles matchers of a span's kind and attributes. Attributes may stand under `attributes` or beside it. */
export function compileShape(given: unknown, keys: Keys, add: AddPattern): Shape {
  return Object.entries(parseAt(map, given, keys)).flatMap(([name, matcher]) => {
    const at = [...keys, name];
    if (REMARKS.has(name)) return [];
    if (/^(?:any_of|one_of|all_of|one_of_shapes|preceded_by)$/.test(name))
      throw Mistake.at(
        at,
        "is not allowed here; only a preceding span has alternatives, under one_of_shapes",
      );
    if (name !== "attributes") return compileMatcher(name === "kind" ? "span.kind" : name, matcher, at, add);
    return Object.entries(parseAt(map, matcher, at)).flatMap(([path, each]) =>
      compileMatcher(path, each, [...at, path], add),
    );
  });
}

/** The shapes of which one must fit a preceding span. */
export function compileAlternatives(given: unknown, keys: Keys, add: AddPattern): Shape[] {
  if (!isRecord(given) || !("one_of_shapes" in given)) return [compileShape(given, keys, add)];
  const at = [...keys, "one_of_shapes"];
  return parseAt(list.min(1), given.one_of_shapes, at).map((each, index) =>
    compileShape(each, [...at, index], add),
  );
}

function compileMatcher(attribute: string, matcher: unknown, keys: Keys, add: AddPattern): Predicate[] {
  const operandOf = (value: unknown): Operand => {
    if (typeof value !== "string") return { literal: value };
    if (value.startsWith("${trace."))
      throw Mistake.at(keys, "may refer only to the same span; use an invariant to compare spans");
    const other = PLACEHOLDER.exec(value)?.[1];
    if (other !== undefined) return { attribute: other };
    return { literal: attribute === "span.kind" ? value.toUpperCase() : value };
  };
  const among = (kind: "in" | "not_in", values: unknown[] | undefined): Predicate[] =>
    values ? [{ attribute, kind, operands: values.map(operandOf) }] : [];
  if (!isRecord(matcher)) return among("in", [matcher]);

  const { equals, not_equals, exists, regex, ...sets } = parseAt(predicates, matcher, keys);
  const compiled = [
    ...among("in", sets.in),
    ...among("not_in", sets.not_in),
    ...among("in", equals === undefined ? undefined : [equals]),
    ...among("not_in", not_equals === undefined ? undefined : [not_equals]),
  ];
  if (exists !== undefined) compiled.push({ attribute, kind: "exists", exists });
  if (regex !== undefined) {
    const source = regex.replace(/^\(\?i\)/, "");
    const flags = source === regex ? "" : "i";
    const form = { source, flags: /\\[up]\{/.test(source) ? (`${flags}u` as const) : flags } as const;
    compiled.push({ attribute, kind: "regex", pattern: addAny([form], [...keys, "regex"], add)[0]! });
  }
  return compiled;
}
