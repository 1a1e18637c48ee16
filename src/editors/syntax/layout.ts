import type { Span } from "../../text/index.js";

export type Keys = readonly (string | number)[];

/** A member of an object or an element of an array. It starts at its key, if it has one. */
export interface Item extends Span {
  /** From the root of the file. */
  readonly keys: Keys;
  readonly valueStart: number;
}

/** Brackets around items with commas between them, or a TOML table, whose span is its header. */
export interface Container extends Span {
  readonly keys: Keys;
  readonly isTable: boolean;
  readonly items: readonly Item[];
}

/** A parsed settings file that knows where everything is written. */
export interface Layout {
  readonly value: unknown;
  /** The containers on the way to `keys`, outermost first, and then any tables below. */
  containersAt(keys: Keys): Container[];
  commentsIn(span: Span): Span[];
}

export interface Syntax {
  /** @throws {SyntaxProblem} */
  parse(text: string): Layout;
  /** Without an indentation step, the result is one line. */
  value(value: unknown, step?: string): string;
  /** The start of a member, up to its value. */
  key(keys: Keys): string;
}

/** Its message never quotes the file, which may hold secrets. */
export class SyntaxProblem extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

export function startsWith(keys: Keys, prefix: Keys): boolean {
  return prefix.every((key, at) => keys[at] === key);
}

/** Of a repeated key, the last counts, as it does for `JSON.parse`. */
export function itemAt(layout: Layout, keys: Keys): Item | undefined {
  return layout
    .containersAt(keys)
    .flatMap(({ items }) => items)
    .findLast((item) => item.keys.length === keys.length && startsWith(item.keys, keys));
}

export function valueAt(root: unknown, keys: Keys): unknown {
  return keys.reduce<unknown>(
    (value, key) =>
      typeof value === "object" && value !== null && Object.hasOwn(value, key)
        ? (value as Record<string, unknown>)[key]
        : undefined,
    root,
  );
}

/** Compares values as JSON, whatever their prototypes and the order of their keys. */
export function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return Object.is(a, b);
  const keys = Object.keys(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    keys.length === Object.keys(b).length &&
    keys.every((key) => isSame(valueAt(a, [key]), valueAt(b, [key])))
  );
}
