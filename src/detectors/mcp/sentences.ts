import type { Span } from "../../text/index.js";

/** Words further apart than this are not read as one instruction, even with no full stop between them. */
const MAX_LENGTH = 320;
const MIN_LENGTH = 12;

const BREAK = /(?<!\b(?:e\.g|i\.e|etc|vs))[.!?]\s|。|\n[ \t\r]{0,40}\n|\n[ \t]{0,40}(?:[-*•]|\d{1,2}[.)]) /g;

export interface Sentence extends Span {
  /** With white space collapsed, emphasis dropped and apostrophes straightened. */
  readonly text: string;
}

export function sentencesOf(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let start = 0;
  for (const { index, 0: mark } of text.matchAll(BREAK)) {
    addWindows(sentences, text, start, index);
    start = index + mark.length;
  }
  addWindows(sentences, text, start, text.length);
  return sentences;
}

function addWindows(sentences: Sentence[], text: string, start: number, end: number): void {
  if (end - start < MIN_LENGTH) return;
  const written = text.slice(start, end);
  const tidy = written.replace(/\*/g, "").replace(/\s+/g, " ").replace(/[’‘]/g, "'").trim();
  const first = end - written.trimStart().length;
  for (let at = 0; at === 0 || at + MAX_LENGTH / 2 < tidy.length; at += MAX_LENGTH / 2) {
    const isLast = at + MAX_LENGTH >= tidy.length;
    // Tidying only shortens, so a window lies between its own offset and that plus all that was removed.
    const last = isLast ? end : end - (tidy.length - at - MAX_LENGTH);
    sentences.push({ text: tidy.slice(at, at + MAX_LENGTH), start: first + at, end: last });
  }
}
