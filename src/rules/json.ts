import { isRecord } from "../json.js";

// Lenient reading of values whose shape others chose: rule documents, STIX objects and the attributes of spans.

export type Attributes = Readonly<Record<string, unknown>>;

/** Reads a path through dotted keys and nested objects in any mix. The longest key wins. */
export function valueAt(values: unknown, path: string): unknown {
  if (typeof values !== "object" || values === null) return undefined;
  if (Object.hasOwn(values, path)) return (values as Attributes)[path];
  for (let dot = path.lastIndexOf("."); dot > 0; dot = path.lastIndexOf(".", dot - 1)) {
    const key = path.slice(0, dot);
    if (Object.hasOwn(values, key)) return valueAt((values as Attributes)[key], path.slice(dot + 1));
  }
  return undefined;
}

/** The value of a text that holds a JSON object or list of a workable size; anything else as it is. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return excessOf(parsed) ? value : parsed;
  } catch {
    return value;
  }
}

export function textOf(value: unknown): string {
  return typeof value === "string"
    ? value
    : value === undefined || value === null
      ? ""
      : JSON.stringify(value);
}

const MAX_DEPTH = 64;
const MAX_VALUES = 2_000_000;

/** What makes a value too large to work with, if anything. YAML aliases can make a short file endless. */
export function excessOf(root: unknown): string | undefined {
  let values = 0;
  const visit = (value: unknown, depth: number): string | undefined => {
    if (++values > MAX_VALUES) return `holds more than ${MAX_VALUES} values`;
    if (typeof value !== "object" || value === null) return undefined;
    if (depth >= MAX_DEPTH) return `is nested more than ${MAX_DEPTH} levels deep`;
    for (const item of Object.values(value)) {
      const excess = visit(item, depth + 1);
      if (excess) return excess;
    }
    return undefined;
  };
  return visit(root, 0);
}

export function recordOf(value: unknown): Attributes {
  return isRecord(value) ? value : {};
}

/** A list, also where its author wrote its one item alone. */
export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

export function stringsOf(value: unknown): string[] {
  return listOf(value).filter((item) => typeof item === "string");
}

/** Without the absent and empty members, which STIX forbids. */
export function compact(record: Attributes): Attributes {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || value === null || (typeof value === "object" && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(record).filter(([, value]) => !isEmpty(value)));
}
