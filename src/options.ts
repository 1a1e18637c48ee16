import { BartizanError, type ErrorDetail } from "./errors.js";
import { isRecord } from "./json.js";

/** The longest that a timer can wait. Past it, Node fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const KINDS = {
  string: ["a string", (value) => typeof value === "string"],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  function: ["a function", (value) => typeof value === "function"],
  object: ["an object", isRecord],
  paths: ["an array of paths", isStrings],
  strings: ["a string or an array of them", (value) => typeof value === "string" || isStrings(value)],
  count: ["a whole number, 0 or more", (value) => Number.isSafeInteger(value) && Number(value) >= 0],
  milliseconds: [
    `a number of milliseconds, above 0 and at most ${MAX_TIMER_MS}`,
    (value) => typeof value === "number" && value > 0 && value <= MAX_TIMER_MS,
  ],
  signal: ["an AbortSignal", (value) => value instanceof AbortSignal],
} satisfies Record<string, [string, (value: unknown) => boolean]>;

/**
 * Refuses an option that is unknown or of the wrong kind, since a misspelt one would silently weaken a guard.
 * It needs no schema library, so it adds nothing to start-up.
 * @throws {BartizanError} `INVALID_SETTING`
 */
export function checkOptions<T extends object>(
  options: T,
  kinds: Readonly<Record<keyof NoInfer<T>, keyof typeof KINDS>>,
): void {
  if (!isRecord(options)) throw new BartizanError("INVALID_SETTING", "the options must be an object");
  const known = new Map<string, keyof typeof KINDS>(Object.entries(kinds));
  const problems = Object.entries(options).flatMap(([path, value]): ErrorDetail[] => {
    const kind = known.get(path);
    if (!kind) return [{ path, issue: `is not an option; there are ${[...known.keys()].join(", ")}` }];
    const [name, fits] = KINDS[kind];
    return value === undefined || fits(value) ? [] : [{ path, issue: `must be ${name}` }];
  });
  if (problems.length > 0) throw new BartizanError("INVALID_SETTING", problems);
}

function isStrings(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
