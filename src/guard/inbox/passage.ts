import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import { isRecord } from "../../json.js";
import { joinSpans } from "../../text/excerpt.js";
import { type Reading, rewrite, type Span } from "../../text/index.js";

// A passage is what an exception is tied to: the sentences that a finding lies in, or a whole call.

/** A line break, also as an escape, or a sentence's end. A break in the middle of a sentence of prose is only wrapping. */
const BOUNDARY =
  /(?:\r?\n|\r(?!\n)|(?:\\r)?\\n)(?!(?<=[a-z ,]{16}(?:\r?\n|(?:\\r)?\\n)) {0,16}[a-z]+[ ,.])|[.!?]\s+|[。！？]/g;
/** What `grep -n`, `cat -n` and their like put before a line. */
const LINE_NUMBER = /^[ \t]*(?:[\w./-]{1,200}?[:-])?\d{1,9}[:\t→-]/gm;
const JSON_BOUNDARY = new RegExp(`${BOUNDARY.source}|(?<!\\\\)"`, "g");
/** How far from a finding its sentence may begin or end. */
const REACH = 600;
const MAX_ROUNDS = 32;
/** The characters that are inspected again for one text. */
const MAX_REREAD = 2_000_000;

/** The whole sentences around a finding. One that has no place concerns all of the text. */
export function passageOf(text: string, { start, end }: Pick<Finding, "start" | "end">): Span {
  if (start === undefined || end === undefined) return { start: 0, end: text.length };
  const found = trimmed(text, isJson(text) ? longestString(text, { start, end }) : { start, end });
  const boundary = isJson(text) ? JSON_BOUNDARY : BOUNDARY;
  const from = Math.max(0, found.start - REACH);
  const to = Math.min(text.length, found.end + REACH);
  const boundaries = Array.from(text.slice(from, to).matchAll(boundary), ({ 0: mark, index }) => ({
    // A full stop belongs to its sentence.
    start: from + index + Number(/^[.!?。！？]/.test(mark)),
    end: from + index + mark.length,
  }));
  return trimmed(text, {
    start: boundaries.findLast((each) => each.end <= found.start)?.end ?? from,
    end: boundaries.find((each) => each.start >= found.end)?.start ?? to,
  });
}

export function isJson(text: string): boolean {
  return /^\s*[[{]\s*["[{]/.test(text);
}

/** A finding in JSON may run over several values. Its passage lies in the one that holds most of it. */
function longestString(text: string, span: Span): Span {
  const pieces = Array.from(
    text.slice(span.start, span.end).matchAll(/(?:[^"\\]|\\.)+/gs),
    ({ 0: piece, index }) => ({
      start: span.start + index,
      end: span.start + index + piece.length,
    }),
  );
  return pieces.reduce(
    (best, piece) => (piece.end - piece.start > best.end - best.start ? piece : best),
    pieces[0] ?? span,
  );
}

function trimmed(text: string, { start, end }: Span): Span {
  const part = text.slice(start, end);
  const kept = part.trim();
  return kept === ""
    ? { start, end }
    : { start: end - part.trimStart().length, end: start + part.trimEnd().length };
}

/** The same however the passage is indented, wrapped or numbered, and whether or not it was written inside a JSON string. */
export function passageSha256(passage: string): string {
  return sha256(
    passage
      .replace(LINE_NUMBER, "")
      .replace(/\\(["\\/])/g, "$1")
      .replace(/(?:\s|\\[nrt])+/g, " ")
      .trim(),
  );
}

/** The same at every door: a proxy's call is named as Claude Code names it, with its server. */
export function callSha256({ tool, arguments: args }: ToolCall, server?: string): string {
  const sorted = (_: string, value: unknown): unknown =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
      : value;
  return sha256(
    JSON.stringify(["call", server === undefined ? tool : `mcp__${server}__${tool}`, args], sorted),
  );
}

/** Most one-shot scans never hash anything, and start faster without the module. */
function sha256(text: string): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", text.toWellFormed());
}

/** Sorted, with those that are at most `gap` apart joined. */
export function merged(spans: readonly Span[], gap = 0): Span[] {
  return joinSpans(
    spans.toSorted((one, other) => one.start - other.start),
    gap,
  );
}

/**
 * Inspects a text again and again without the passages dealt with so far, since a detector reports only its riskiest
 * match and one passage can hide the next. `deal` gets each round's findings at their places in the whole text, and
 * gives the passages to leave out from then on. False if the rounds ran out first.
 */
export function inRounds<Found extends Partial<Span>>(
  text: string,
  first: readonly Found[],
  inspect: (rest: string) => Found[],
  deal: (findings: readonly Found[]) => Span[],
): boolean {
  const whole: Reading = { text, via: [], locate: (span) => span };
  const rounds = Math.min(MAX_ROUNDS, Math.ceil(MAX_REREAD / (text.length + 1)));
  let removed: Span[] = [];
  let findings = first;
  for (let round = 0; ; round++) {
    const dealt = deal(findings);
    if (dealt.length === 0) return true;
    if (round === rounds) return false;
    removed = merged([...removed, ...dealt]);
    const rest = rewrite(
      whole,
      removed.map((span) => ({ ...span, text: "\n" })),
      [],
    );
    findings = (rest.text.trim() === "" ? [] : inspect(rest.text)).map((finding) =>
      finding.start === undefined || finding.end === undefined
        ? finding
        : { ...finding, ...rest.locate(trimmed(rest.text, { start: finding.start, end: finding.end })) },
    );
  }
}
