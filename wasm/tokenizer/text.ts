// The text being cut, and what is known of its characters.
import { LOWER_CASE } from "../../src/detectors/model/layout";
import { allocate, allocateWords } from "../memory";
import { describe } from "./host";

/** Spaces on either side of the text, so that looking just past its ends needs no check. */
const MARGIN = 4;

let text = changetype<StaticArray<u16>>(0);
export let textLength = 0;
/** Filled on first sight of each unit: describing all 65,536 would cost more than loading the weights. */
const described = allocateWords(0x10000);

/** Returns the address at which the host writes the text, as UTF-16. */
export function reserve(length: i32): usize {
  text = changetype<StaticArray<u16>>(allocate(2 * (length + 2 * MARGIN)) + 2 * MARGIN);
  textLength = length;
  for (let offset = 0; offset < MARGIN; offset++) {
    text[-1 - offset] = 0x20;
    text[length + offset] = 0x20;
  }
  return changetype<usize>(text);
}

export function describeText(): void {
  for (let index = -1; index < textLength; index++) {
    const unit = i32(text[index]);
    if (described[unit] === 0) described[unit] = describe(unit);
  }
}

export function kindAt(index: i32): i32 {
  return (described[text[index]] >> 16) & (LOWER_CASE - 1);
}

export function isLowerCaseAt(index: i32): bool {
  return ((described[text[index]] >> 16) & LOWER_CASE) !== 0;
}

/** A unit in lower case, with curly quotes made straight. */
export function foldedAt(index: i32): i32 {
  return described[text[index]] & 0xffff;
}

/** AssemblyScript has no character literals. */
export const enum Char {
  tab = 0x09,
  space = 0x20,
  exclamation = 0x21,
  doubleQuote = 0x22,
  hash = 0x23,
  singleQuote = 0x27,
  star = 0x2a,
  plus = 0x2b,
  comma = 0x2c,
  hyphen = 0x2d,
  period = 0x2e,
  slash = 0x2f,
  colon = 0x3a,
  semicolon = 0x3b,
  lessThan = 0x3c,
  greaterThan = 0x3e,
  question = 0x3f,
  at = 0x40,
  backslash = 0x5c,
  underscore = 0x5f,
  n = 0x6e,
  r = 0x72,
  t = 0x74,
  openBrace = 0x7b,
  arabicQuestion = 0x61f,
  danda = 0x964,
  arrow = 0x2192,
  ideographicPeriod = 0x3002,
  fullwidthExclamation = 0xff01,
  fullwidthQuestion = 0xff1f,
}

export function charAt(index: i32): i32 {
  return i32(text[index]);
}
