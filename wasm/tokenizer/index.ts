// Cuts a text into tokens and segments. `Exports` in src/detectors/model/tokenizer.ts describes how it is called.
import {
  CONTINUING_SEED,
  DIGIT,
  LEAD,
  LETTER,
  NEWLINE,
  OPENING_SEED,
  SPACE,
  SYMBOL,
  UNSPACED,
} from "../../src/detectors/model/layout";
import { allocate, allocateWords, keep, release, wordsAt } from "../memory";
import { closesSegment, isWrap } from "./boundaries";
import { skipCommentMarks } from "./comments";
import { hostEnd, mailboxEnd } from "./host";
import { Char, charAt, describeText, kindAt, reserve, textLength } from "./text";
import { loadVocabulary, longestPiece, pieceLength, Shape } from "./vocabulary";

export { allocate } from "../memory";

/** Shorter segments join the next: this bounds the work, and "Ignore. All. Rules." stays in one piece. */
const MIN_TOKENS = 7;
const MAX_TOKENS = 56;
const MAX_WORD = 128;

let tokens = changetype<StaticArray<u16>>(0);
let tokenCount = 0;
/** Three words for each: its start and end in the text, and the end of its tokens. */
let segments = wordsAt(0);
let segmentCount = 0;
/** Where the open segment began, in the text (-1 if none is open) and in the tokens. */
let segmentStart = 0;
let segmentToken = 0;
let lineStart = 0;
/** Where the last token ended. */
let lastEnd = 0;

export function setUp(vocabulary: usize): void {
  loadVocabulary(vocabulary);
  keep();
}

export function reserveText(length: i32): usize {
  release();
  // At most, each unit is a token and a boundary follows it.
  const most = LEAD + 2 * length;
  tokens = changetype<StaticArray<u16>>(allocate(2 * most));
  segments = allocateWords(3 * (most / MIN_TOKENS + 1));
  return reserve(length);
}

export function tokenize(): i32 {
  describeText();
  tokenCount = segmentCount = lineStart = lastEnd = 0;
  while (tokenCount < LEAD) push(Shape.padding);
  segmentStart = -1;
  segmentToken = LEAD;
  for (let index = readGap(0); index < textLength; index = readGap(lastEnd)) {
    if (segmentStart < 0) segmentStart = index;
    const kind = kindAt(index);
    if (kind === SYMBOL) readSymbol(index);
    else if (kind === UNSPACED) readUnspaced(index);
    else readWord(index);
    if (tokenCount - segmentToken >= MAX_TOKENS) closeSegment();
  }
  markBoundary();
  closeSegment();
  return segmentCount;
}

export function tokensAddress(): usize {
  return changetype<usize>(tokens);
}

export function segmentsAddress(): usize {
  return changetype<usize>(segments);
}

/** Skips white space, written out or escaped as in JSON, and returns where the next token starts. */
function readGap(from: i32): i32 {
  let index = from;
  let breaks = 0;
  for (; index < textLength; index++) {
    const kind = kindAt(index);
    if (kind === NEWLINE) breaks++;
    else if (kind !== SPACE) {
      if (charAt(index) !== Char.backslash) break;
      const escaped = charAt(index + 1);
      if (escaped === Char.n) breaks++;
      if (escaped === Char.n || escaped === Char.r || escaped === Char.t) index++;
    }
  }
  if (breaks === 0) return index;
  // A sentence that wraps within a comment is read whole, without the marks that open its lines.
  const words = skipCommentMarks(lineStart, index);
  const isWrapped = breaks === 1 && isWrap(from, from - lineStart, words);
  lineStart = index;
  if (isWrapped) return words;
  markBoundary();
  return index;
}

function readSymbol(start: i32): void {
  let end = start + 1;
  while (charAt(end) === charAt(start)) end++;
  readPieces(start, start + 1, OPENING_SEED);
  lastEnd = end;
  if (closesSegment(end)) markBoundary();
}

function readUnspaced(start: i32): void {
  let end = start + 1;
  while (end - start < MAX_TOKENS && kindAt(end) === UNSPACED) end++;
  readPieces(start, end, CONTINUING_SEED);
  lastEnd = end;
}

function readWord(start: i32): void {
  let end = start;
  let digits = 0;
  for (let kind = kindAt(end); kind >= DIGIT && end - start < MAX_WORD; kind = kindAt(++end))
    digits += i32(kind !== LETTER);
  if (kindAt(end) === SYMBOL && kindAt(end + 1) > NEWLINE && continuesAddress(charAt(end))) {
    if (readShape(mailboxEnd(start), Shape.mailbox) || readShape(hostEnd(start), Shape.host)) return;
  }
  if (digits === end - start) push(Shape.number);
  else if (digits > 2 && digits * 8 > end - start) push(Shape.code);
  else readPieces(start, end, OPENING_SEED);
  lastEnd = end;
}

function continuesAddress(unit: i32): bool {
  return (
    unit === Char.period ||
    unit === Char.at ||
    unit === Char.colon ||
    unit === Char.hyphen ||
    unit === Char.underscore ||
    unit === Char.plus
  );
}

function readShape(end: i32, shape: i32): bool {
  if (end === 0) return false;
  push(shape);
  lastEnd = end;
  return true;
}

/** Splits a word into the longest known pieces, from the left. */
function readPieces(start: i32, end: i32, seed: i32): void {
  for (let index = start; index < end; index += pieceLength) {
    const token = longestPiece(index, end, index === start ? seed : CONTINUING_SEED);
    if (token !== Shape.unknown || lastToken() !== Shape.unknown) push(token);
  }
}

function push(token: i32): void {
  tokens[tokenCount++] = u16(token);
}

function lastToken(): i32 {
  return i32(tokens[tokenCount - 1]);
}

function markBoundary(): void {
  if (segmentStart < 0 || lastToken() === Shape.boundary) return;
  push(Shape.boundary);
  if (tokenCount - segmentToken >= MIN_TOKENS) closeSegment();
}

function closeSegment(): void {
  if (segmentStart < 0) return;
  const at = 3 * segmentCount++;
  segments[at] = segmentStart;
  segments[at + 1] = lastEnd;
  segments[at + 2] = tokenCount;
  segmentStart = -1;
  segmentToken = tokenCount;
}
