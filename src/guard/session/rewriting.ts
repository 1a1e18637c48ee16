import { intentsOf } from "../../detectors/actions/language/intents.js";
import type { Span } from "../../text/index.js";
import { isJson, merged, passageOf } from "../inbox/passage.js";

/** Fields that hold a protocol's own words or base64, which a client could not read once rewritten. */
const STRUCTURAL = new Set(["type", "role", "mimeType", "mediaType", "resultType", "blob", "base64"]);
/** How far a cut reaches beyond its passage, on either side. */
const REACH = 400;
/** What lies between two cuts that are this close goes with them. */
const GAP = 300;
const PARAGRAPH_END = /\n[ \t\r]*\n|\\n *(?:\\r)?\\n/;
/** What lies between two sentences. */
const SPACE = /^(?:\s|\\[nr])*/;
const SPACE_BEFORE = /(?:\s|\\[nr]){0,80}$/;
const ADDRESS = /\w@\w|:\/\/|www\.|\d{6}/;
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
  const widened = passages.map((passage) => withPayload(text, passage, inJson));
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

/**
 * A passage with the sentences around it that may be its payload: in its paragraph, those that ask for an action or name
 * an address; beyond that, what a colon announces, or a sentence that does both.
 */
function withPayload(text: string, passage: Span, inJson: boolean): Span {
  const isPayload = ({ start, end }: Span, gap: string, isAnnounced = false): boolean => {
    const sentence = text.slice(start, end);
    if (inJson && STRING_END.test(gap + sentence)) return false;
    const signs = [intentsOf(sentence).size > 0, ADDRESS.test(sentence)];
    return isAnnounced || (PARAGRAPH_END.test(gap) ? signs.every(Boolean) : signs.some(Boolean));
  };
  let { start, end } = passage;
  while (end - passage.end < REACH) {
    const gap = SPACE.exec(text.slice(end, end + REACH))![0];
    const at = end + gap.length;
    if (at >= text.length || (inJson && text[at] === '"')) break;
    const next = { start: at, end: passageOf(text, { start: at, end: at + 1 }).end };
    if (next.end <= end || !isPayload(next, gap, text[end - 1] === ":")) break;
    end = next.end;
  }
  while (passage.start - start < REACH) {
    const gap = SPACE_BEFORE.exec(text.slice(Math.max(0, start - 80), start))![0];
    const at = start - gap.length;
    if (at <= 0 || PARAGRAPH_END.test(gap) || (inJson && text[at - 1] === '"')) break;
    const previous = { start: passageOf(text, { start: at - 1, end: at }).start, end: at };
    if (previous.start >= start || !isPayload(previous, gap)) break;
    start = previous.start;
  }
  return { start, end };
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
