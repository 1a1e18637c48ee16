import { readText, type Span } from "../../text/index.js";
import type { Settings } from "../settings.js";
import type { Sensitive } from "./match.js";
import { redactAll } from "./redaction.js";
import { searchAll, searchSecrets, type Sighting } from "./search.js";

export { DATA_CLASSES, type DataClass, type Sensitive } from "./match.js";
export { isPlaceholder } from "./placeholders.js";
export { REDACTED, redactAll } from "./redaction.js";
export { searchAll, type Sighting } from "./search.js";

/**
 * Secrets, personal data and the policy's own terms, in order of `start`, through any disguise that `readText`
 * undoes. A value inside an encoded block has the block's range. To learn what stayed unread as well, call
 * `readText` and pass its readings to `searchAll`.
 */
export function findSensitive(text: string, settings: Settings): Sensitive[] {
  return searchAll(readText(text).readings, settings).map(withoutValue);
}

/** As `findSensitive`, for the class `secret` alone. */
export function findSecrets(text: string): Sensitive[] {
  return searchSecrets(readText(text).readings).map(withoutValue);
}

/** For showing a text to a person. It keeps every offset and line end. */
export function maskSecrets(text: string): string {
  return findSecrets(text).reduce(
    (rest, { start, end }) =>
      rest.slice(0, start) + rest.slice(start, end).replace(/[^\r\n]/g, "*") + rest.slice(end),
    text,
  );
}

/** Replaces each sensitive value with `[REDACTED]`, and likewise whatever is too deeply encoded to check. */
export function redact(text: string, settings: Settings, keep?: (dataClass: string) => boolean): string {
  return redactAll(text, (current) => spansToRedact(current, settings, keep));
}

export function spansToRedact(
  text: string,
  settings: Settings,
  keep?: (dataClass: string) => boolean,
): Span[] {
  const { readings, unread } = readText(text);
  return [...searchAll(readings, settings).filter(({ dataClass }) => keep?.(dataClass) !== true), ...unread];
}

function withoutValue({ dataClass, kind, start, end }: Sighting): Sensitive {
  return { dataClass, kind, start, end };
}
