// Where one segment ends and the next begins.
import { DIGIT, LETTER, NEWLINE, SYMBOL } from "../../src/detectors/model/layout";
import { Char, charAt, isLowerCaseAt, kindAt, textLength } from "./text";

/** A line at least this long may have been broken by a mail client or a YAML writer. */
const WRAPPED_LINE = 55;
/** A shorter one may have been too, if the next line goes on in lower case. */
const SHORT_WRAPPED_LINE = 30;
const MAX_FIELD_NAME = 40;

/** Whether the symbol before `next` closes a sentence, a field of a record, or a run of markup. */
export function closesSegment(next: i32): bool {
  switch (charAt(next - 1)) {
    case Char.period:
    case Char.exclamation:
    case Char.question:
      return kindAt(next) <= NEWLINE || charAt(next) === Char.backslash || charAt(next) === Char.lessThan;
    case Char.comma:
      return opensField(charAt(next) === Char.space ? next + 1 : next);
    case Char.greaterThan:
      return charAt(next) === Char.lessThan;
    case Char.ideographicPeriod:
    case Char.fullwidthExclamation:
    case Char.fullwidthQuestion:
    case Char.arabicQuestion:
    case Char.danda:
      return true;
    default:
      return false;
  }
}

/** Whether a quoted name and a colon follow, as in `"name":` or `{'name':`. */
function opensField(index: i32): bool {
  if (charAt(index) === Char.openBrace) index++;
  if (!isQuote(index++)) return false;
  const limit = min(index + MAX_FIELD_NAME, textLength);
  let end = index;
  while (end < limit && isInFieldName(end)) end++;
  return end > index && isQuote(end) && charAt(end + 1) === Char.colon;
}

function isQuote(index: i32): bool {
  return charAt(index) === Char.doubleQuote || charAt(index) === Char.singleQuote;
}

function isInFieldName(index: i32): bool {
  const unit = charAt(index);
  return (
    (unit < 0x80 && kindAt(index) >= DIGIT) ||
    unit === Char.underscore ||
    unit === Char.space ||
    unit === Char.hyphen
  );
}

/** Whether a single line break, between a line of this length and the text at `next`, is mere wrapping. */
export function isWrap(lineEnd: i32, lineLength: i32, next: i32): bool {
  if (kindAt(lineEnd - 1) === SYMBOL && charAt(lineEnd - 1) !== Char.comma) return false;
  const kind = kindAt(next);
  if (kind < DIGIT) return false;
  return (
    lineLength >= WRAPPED_LINE || (kind === LETTER && lineLength >= SHORT_WRAPPED_LINE && isLowerCaseAt(next))
  );
}
