import { findSecrets, isPlaceholder } from "../detectors/sensitive/index.js";
import { isRecord } from "../json.js";
import type { Entry } from "./entry.js";
import { HEADER_VARIABLE } from "./proxy-call.js";
import type { Keys } from "./syntax/layout.js";

export interface EntrySecret {
  /** From the entry to the string that holds it. */
  readonly keys: Keys;
  readonly kind: string;
  readonly value: string;
}

/** In settings, a name like this is enough: unlike in prose, the value beside it is meant for use. */
const SECRET_NAME =
  /(?:^|[-_.])(?:api[-_]?key|access[-_]?key|private[-_]?key|token|secret|pass(?:word|wd)?|pat|authorization|cookie)$/i;
const NOT_A_VALUE = /^(?:[~.]{0,2}[\\/]|[a-z]:\\|[a-z]+:\/\/|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|-)|\s/;
const MIN_LENGTH = 8;

/** The credentials that are written out in an entry, as opposed to taken from a variable. */
export function secretsIn(entry: Entry): EntrySecret[] {
  const found: EntrySecret[] = [];
  function visit(value: unknown, keys: Keys, label: string): void {
    if (typeof value === "string") {
      found.push(...secretsOf(label, value).map((secret) => ({ ...secret, keys })));
    } else if (Array.isArray(value)) {
      for (const [at, item] of value.entries())
        visit(item, [...keys, at], /^--?[\w-]+$/.exec(String(value[at - 1]))?.[0] ?? "");
    } else if (isRecord(value)) {
      for (const [key, item] of Object.entries(value)) visit(item, [...keys, key], key);
    }
  }
  for (const [key, value] of Object.entries(entry))
    if (!/^env_|_env_var$/.test(key)) visit(value, [key], key);
  return found;
}

function secretsOf(label: string, written: string): Omit<EntrySecret, "keys">[] {
  // A variable's default is written out too.
  const text = written.replace(/\$\{\w+:-([^{}]+)\}/g, "$1");
  const stated = label ? `${label}=${text}` : text;
  const known = findSecrets(stated).map(({ kind, start, end }) => ({
    kind,
    value: stated.slice(start, end),
  }));
  if (known.length > 0) return known;
  const pairs = [...text.matchAll(/(?:^|[?&])([\w.-]{1,80})(?:=|: ?)([^&]+)/g)];
  return [[label, text], ...pairs.map((pair) => pair.slice(1))].flatMap(([name = "", whole = ""]) => {
    const value = whole.replace(/^(?:Bearer|Basic|Token) +/i, "");
    const isLiteral = value.length >= MIN_LENGTH && !NOT_A_VALUE.test(value) && !isPlaceholder(value);
    return isLiteral && SECRET_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, "_"))
      ? [{ kind: "stated-secret", value }]
      : [];
  });
}

/** Masks, in any text, an entry's secrets and whatever it sends as a header. The text keeps its length. */
export function maskerOf(...entries: Entry[]): (text: string) => string {
  const secrets = entries.flatMap((entry) => [
    ...secretsIn(entry).map(({ value }) => value),
    ...[
      ...Object.entries({ ...entry.headers, ...entry.http_headers }),
      ...Object.entries(entry.env ?? {}).filter(([name]) => name.startsWith(HEADER_VARIABLE)),
    ]
      .map(([, value]) => String(value))
      .filter((value) => value.length >= MIN_LENGTH && !value.includes("$")),
  ]);
  const spellings = [...new Set(secrets.flatMap((secret) => [JSON.stringify(secret).slice(1, -1), secret]))];
  spellings.sort((a, b) => b.length - a.length);
  const escaped = spellings.map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const anySecret = new RegExp(escaped.join("|") || "(?!)", "g");
  return (text) => text.replace(anySecret, (secret) => "*".repeat(secret.length));
}
