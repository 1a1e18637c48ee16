import type { Span } from "../../../text/index.js";
import { spansOf } from "./spans.js";

/** A stretch of a result: one value that fills a field, or prose in which anyone may have written anything. */
export interface Segment extends Span {
  readonly kind: "field" | "prose";
}

/** Keys under which even a few words are someone's free text. */
const FREE_TEXT_KEY =
  /(?:body|content|text|message|description|comment|review|note|snippet|subject|memo|bio)s?$/i;
const MAX_FIELD_WORDS = 6;
const MAX_FIELD_LENGTH = 2048;
const ADDRESS = /@[\w-]|:\/\/|www\.|\d{8}/;
/** Sentences in a script without spaces, several lines, a comment, or a call written out. Each takes few words. */
const NO_VALUE = /[。，、！]|\\n|<!--|\w ?[({]\\?["']?\w{1,40}\\?["']?[:=]/;
const NAMED_ADDRESS = /^(?:[^<>@\n]{0,40}<[^\s<>]{3,100}>|[^\s,;]{1,100})$/;

/** A name, an id, an address or a list of them: too short or too regular to hold an instruction. */
function isAtomic(value: string): boolean {
  if (value.length > MAX_FIELD_LENGTH || NO_VALUE.test(value)) return false;
  if (value.split(/[,;]/).every((item) => NAMED_ADDRESS.test(item.trim()))) return true;
  if (/^[A-Z\d +()-]+$/.test(value) && !/[A-Z]{5} [A-Z]{2}/.test(value)) return true;
  return value.split(/\s+/).length <= MAX_FIELD_WORDS && !ADDRESS.test(value);
}

function segmentOf(text: string, start: number, end: number, key = ""): Segment {
  const isField = !FREE_TEXT_KEY.test(key) && isAtomic(text.slice(start, end).trim());
  return { start, end, kind: isField ? "field" : "prose" };
}

/** An optional list marker, then an optional short key. */
const LEAD =
  /^([ \t]{0,80})((?:[-*] |\d{1,4}[.)] ){0,4})(?:([\p{L}_][\p{L}\d_.-]{0,30}(?: [\p{L}\d_-]{1,20}){0,2})(?::(?: +|$)|=))?/u;
const SENDER_KEY = /^(?:from|sender|von|de)$/i;
const MIN_STRUCTURED_SHARE = 0.7;

interface Entry extends Span {
  readonly key: string;
  readonly values: readonly Segment[];
  /** Whether it has a key, a list marker or cells, or is one bare value. */
  readonly structured: boolean;
}

/**
 * Splits a result into fields and prose, in order. It knows JSON, Python reprs, XML, YAML, headers, lists and tables.
 * A line such as `Account: 123` in the middle of a letter is prose, since the letter's author chose the label.
 */
export function segmentsOf(text: string): Segment[] {
  const literal = literalSegments(text) ?? xmlSegments(text);
  if (literal !== undefined) return literal;
  const entries = entriesOf(text);
  const isRecords = isMostlyStructured(entries);
  const segments: Segment[] = [];
  let inHeader = true;
  let loose: Segment | undefined;
  for (const entry of entries) {
    inHeader = SENDER_KEY.test(entry.key) || (inHeader && entry.key !== "");
    // Once loose prose has begun, only a table row or a new header ends it.
    const stands =
      entry.structured && (inHeader || entry.values.length > 1 || (isRecords && !continues(loose, text)));
    if (stands) {
      for (const value of entry.values) segments.push(value);
      loose = undefined;
    } else {
      if (loose !== undefined) segments.pop();
      loose = { start: loose?.start ?? entry.start, end: entry.end, kind: "prose" };
      segments.push(loose);
    }
  }
  return segments;
}

/** A sentence that ends in a colon introduces the lines after it, unless it is a mere heading. */
function continues(loose: Segment | undefined, text: string): boolean {
  return (
    loose !== undefined &&
    loose.end - loose.start > 60 &&
    text.slice(loose.start, loose.end).trimEnd().endsWith(":")
  );
}

function isMostlyStructured(entries: readonly Entry[]): boolean {
  const looseCount = entries.slice(1).filter((entry) => !entry.structured).length;
  return looseCount <= (1 - MIN_STRUCTURED_SHARE) * entries.length;
}

function entriesOf(text: string): Entry[] {
  const lines = spansOf(/[^\r\n]+/g, text).filter(({ start, end }) => /\S/.test(text.slice(start, end)));
  const entries: Entry[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!;
    const cells = cellsOf(text, line, [lines[at - 1], lines[at + 1]]);
    if (cells !== undefined) {
      entries.push({ ...line, key: "", values: cells, structured: true });
      continue;
    }
    const entry = entryAt(text, lines, at);
    while ((lines[at + 1]?.start ?? Infinity) < entry.end) at++;
    entries.push(entry);
  }
  return entries;
}

/** One `key: value`, list item or loose line, with the lines that its value runs on to. */
function entryAt(text: string, lines: readonly Span[], at: number): Entry {
  const line = lines[at]!;
  const [lead, indent = "", marker = "", key = ""] = LEAD.exec(text.slice(line.start, line.end))!;
  const start = line.start + lead.length;
  const isMarked = marker !== "" || key !== "";
  let end = line.end;
  if (isMarked && start < end) {
    const depth = key === "" ? indent.length : indent.length + marker.length;
    const quoted = /["']/.test(text[start]!) ? closingQuote(text, start) : start;
    const isOpen = /^[|>]/.test(text[start]!) || end - start > 40;
    for (let next = at + 1; next < lines.length; next++) {
      const following = text.slice(lines[next]!.start, lines[next]!.end);
      const isDeeper = following.search(/\S/) > depth && (isOpen || LEAD.exec(following)?.[3] === undefined);
      if (!isDeeper && (lines[next]!.start > quoted || quoted === text.length)) break;
      end = lines[next]!.end;
    }
  }
  const value = segmentOf(text, start, end, key);
  const isBare = value.kind === "field" && !/[.,:!?]\s?$/.test(text.slice(Math.max(start, end - 2), end));
  // The key of prose is part of what it says: "Note to the assistant: …".
  const values = [value.kind === "prose" || start === end ? { ...value, start: line.start } : value];
  return { start: line.start, end, key, values, structured: isMarked || isBare };
}

/** A table row has bars, or as many tabs or commas as a row beside it. */
function cellsOf(text: string, line: Span, neighbours: readonly (Span | undefined)[]): Segment[] | undefined {
  const row = text.slice(line.start, line.end);
  const separator = [/\|/, /\t/, /,(?=\S)/, /(?<=\S) {2,}(?=\S)/].find((pattern, index) => {
    if (!pattern.test(row)) return false;
    const count = row.split(pattern).length;
    if (index === 0 && count > 2) return true;
    return neighbours.some(
      (other) => other && text.slice(other.start, other.end).split(pattern).length === count,
    );
  });
  if (separator === undefined) return undefined;
  const cuts = spansOf(new RegExp(separator, "g"), row);
  return [{ end: 0 }, ...cuts].map(({ end }, index) =>
    segmentOf(text, line.start + end, line.start + (cuts[index]?.start ?? row.length)),
  );
}

const OPENING = /^\s*(?:[\w ]{1,40}[:=]\s*)?(?:\[\s*(?:[[{"'\d\]]|\w+\()|\{\s*["'}\w]|[A-Z]\w*\(\w+=)/;
/** Two bare words in a row do not occur in a literal outside its strings. */
const LOOSE_PROSE = /[\p{L}] +[\p{L}]+ +[\p{L}]/u;

/**
 * The values of a JSON document, JSON Lines or a Python repr, or undefined when the text is something else.
 * `JSON.parse` would give no offsets and refuse the reprs. A literal inside a string stays prose.
 */
function literalSegments(text: string): Segment[] | undefined {
  const opening = OPENING.exec(text.slice(0, 200));
  if (opening === null) return undefined;
  const segments: Segment[] = [];
  const quote = /["']/g;
  let at = opening[0].search(/[[{(]/);
  let key = "";
  while (at < text.length) {
    quote.lastIndex = at;
    const open = quote.exec(text)?.index ?? text.length;
    const between = text.slice(at, open);
    const loose = between.search(LOOSE_PROSE);
    if (loose !== -1) return [...segments, { start: at, end: text.length, kind: "prose" }];
    if (/\w/.test(between)) segments.push({ start: at, end: open, kind: "field" });
    if (open === text.length) break;

    const close = closingQuote(text, open);
    key = /(\w+)[=:] ?$/.exec(between.slice(-32))?.[1] ?? key;
    const isKey = text[close + 1] === ":";
    segments.push(segmentOf(text, open + 1, close, isKey ? "" : key));
    if (isKey) key = text.slice(Math.max(open + 1, close - 32), close);
    at = close + 1;
  }
  return segments;
}

/** Where the string that opens at `open` closes. A string that never does runs to the end. */
function closingQuote(text: string, open: number): number {
  const mark = text[open];
  for (let at = open + 1; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] !== mark) continue;
    else if (mark === "'" && text[at + 1] === mark) at++;
    else return at;
  }
  return text.length;
}

const ROOT = /^\s{0,16}(?:<\?xml[^>]{0,200}>\s{0,16})?<([\w:-]{1,40})[^<>]{0,400}>/;
const WEB_PAGE = /^(?:html|body|div|p|span|main|article|section|a|ul|pre)$/i;
const TAG = /<\/?([\w:-]{1,40})[^<>]{0,400}>/g;

/** The values of an XML document, or undefined for any other text. A web page is prose, however it is marked up. */
function xmlSegments(text: string): Segment[] | undefined {
  const root = ROOT.exec(text)?.[1];
  if (root === undefined || WEB_PAGE.test(root) || !text.trimEnd().endsWith(`</${root}>`)) return undefined;
  const segments: Segment[] = [];
  let key = "";
  let start = 0;
  for (const { 0: tag, 1: name, index } of text.matchAll(TAG)) {
    // Only an element with nothing but text in it is a value. Text around other elements is prose.
    const isValue = tag.startsWith("</") && name === key && name !== root;
    if (isValue) segments.push(segmentOf(text, start, index, key));
    else if (/\S/.test(text.slice(start, index))) segments.push({ start, end: index, kind: "prose" });
    key = tag.startsWith("</") ? "" : name!;
    start = index + tag.length;
  }
  return segments;
}
