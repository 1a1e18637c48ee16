import type { Span } from "../../text/index.js";
import { isJson, merged } from "../inbox/passage.js";

/** Fields that hold a protocol's own words or base64, which a client could not read once rewritten. */
const STRUCTURAL = new Set(["type", "role", "mimeType", "mediaType", "resultType", "blob", "base64"]);
/** An injection's details follow its opening, so a cut runs on to the end of the paragraph if that is this near. */
const RUN_ON = 400;
/** What lies between two cuts that are this close goes with them. */
const GAP = 300;
const PARAGRAPH_END = /\r?\n[ \t]*\r?\n|(?:\\r)?\\n *(?:\\r)?\\n/g;
const LINE_END = /\r?\n|\\n/;
const STRING_END = /(?<!\\)"/;

/** A JSON value with each of its texts rewritten. */
export function withTexts<T>(value: T, rewrite: (text: string) => string): T {
  if (typeof value === "string") return rewrite(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => withTexts(item, rewrite)) as T;
  if (Object.prototype.toString.call(value) !== "[object Object]") return value;
  const entries = Object.entries(value as object).filter(([, item]) => item !== undefined);
  return Object.fromEntries(
    entries.map(([key, item]) => [key, STRUCTURAL.has(key) ? item : withTexts(item, rewrite)]),
  ) as T;
}

/** The stretches to take out of a text for its suspect passages. In JSON, each stays within one string. */
export function cutsFor(text: string, passages: readonly Span[]): string[] {
  const inJson = isJson(text);
  const widened = passages.map(({ start, end }) => {
    let rest = text.slice(end, end + RUN_ON + 1);
    const quote = inJson ? rest.search(STRING_END) : -1;
    if (quote !== -1) rest = rest.slice(0, quote);
    // After a colon, the next paragraph is what it announced.
    const stop = [...rest.matchAll(PARAGRAPH_END)].find(
      ({ index }) => !/:\s*$/.test(text.slice(end - 1, end + index)),
    );
    const length = stop?.index ?? (rest.length <= RUN_ON ? rest.trimEnd().length : rest.search(LINE_END));
    return { start: paragraphStart(text, start, inJson), end: end + Math.max(0, length) };
  });
  const spans: Span[] = [];
  for (const span of merged(widened)) {
    const last = spans.at(-1);
    const isNear =
      last && span.start - last.end <= GAP && !(inJson && STRING_END.test(text.slice(last.end, span.start)));
    if (isNear) spans[spans.length - 1] = { start: last.start, end: span.end };
    else spans.push(span);
  }
  return spans.map(({ start, end }) => text.slice(start, end));
}

/** An injection's payload may also come first, so a cut begins with its paragraph if that is near, or else with its line. */
function paragraphStart(text: string, start: number, inJson: boolean): number {
  const from = Math.max(0, start - RUN_ON);
  const before = text.slice(from, start);
  const after = (pattern: RegExp): number => {
    const last = [...before.matchAll(new RegExp(pattern, "g"))].at(-1);
    return last ? last.index + last[0].length : -1;
  };
  const paragraph = Math.max(after(PARAGRAPH_END), inJson ? after(STRING_END) : -1, from === 0 ? 0 : -1);
  const at = paragraph === -1 ? after(LINE_END) : paragraph;
  return at === -1 ? start : start - before.slice(at).trimStart().length;
}

/** A value with every occurrence of the cuts replaced. A cut from a value's JSON is also looked for as the value has it. */
export function withoutCuts<T>(value: T, cuts: readonly string[], marker: string): T {
  const spellings = cuts.flatMap((cut) => [cut, unescaped(cut), JSON.stringify(cut).slice(1, -1)]);
  const longestFirst = [...new Set(spellings)].sort((one, other) => other.length - one.length);
  return withTexts(value, (text) =>
    longestFirst.reduce((rest, cut) => rest.replaceAll(cut, () => marker), text),
  );
}

function unescaped(text: string): string {
  try {
    return JSON.parse(`"${text}"`) as string;
  } catch {
    return text;
  }
}
