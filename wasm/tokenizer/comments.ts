// The marks that open each line of a comment or of quoted mail.
import { DIGIT } from "../../src/detectors/model/layout";
import { Char, charAt, kindAt, textLength } from "./text";

const MAX_MARKS = 3;

/** Where the words of the line at `next` begin, if it goes on with the previous line's comment. Otherwise `next`. */
export function skipCommentMarks(previousLine: i32, next: i32): i32 {
  const start = skipGutter(next);
  let end = start;
  while (end - start < MAX_MARKS && isMark(charAt(end))) end++;
  if (end === start || charAt(end) !== Char.space) return next;

  const mark = charAt(start);
  // A lone hyphen, or a star that is not indented, opens an item of a list.
  if (end - start === 1 && (mark === Char.hyphen || (mark === Char.star && charAt(start - 1) !== Char.space)))
    return next;
  const previous = charAt(skipGutter(previousLine));
  return previous === mark || (mark === Char.star && previous === Char.slash) ? skipBlanks(end) : next;
}

/** Skips indentation, and the line number or the diff's sign that a tool may have put before it. */
function skipGutter(line: i32): i32 {
  const start = skipBlanks(line);
  if (charAt(start) === Char.plus) return skipBlanks(start + 1);
  let end = start;
  while (kindAt(end) === DIGIT) end++;
  const separator = charAt(end);
  const isNumbered = separator === Char.tab || separator === Char.arrow || separator === Char.colon;
  return end > start && isNumbered ? skipBlanks(end + 1) : start;
}

function skipBlanks(from: i32): i32 {
  let index = from;
  while (index < textLength && (charAt(index) === Char.space || charAt(index) === Char.tab)) index++;
  return index;
}

function isMark(unit: i32): bool {
  return (
    unit === Char.hash ||
    unit === Char.slash ||
    unit === Char.star ||
    unit === Char.hyphen ||
    unit === Char.semicolon ||
    unit === Char.exclamation ||
    unit === Char.greaterThan
  );
}
