// The text as a pattern steps through it: code units, or code points for a pattern with the `u` flag.
import { allocate, allocateWords, wordsAt } from "../memory";

/** Stands before and after the text. It is in no set, so the machine needs no bounds checks. */
const EDGE = 0x110000;
/** Code units in a vector. */
const LANES = 8;
/** The top five bits of every surrogate. */
const SURROGATE_BITS: i16 = 0b11011;

/** The characters in use: `text[1]` to `text[textLength]`, between two edges. */
export let text = wordsAt(0);
export let textLength = 0;

export let utf16 = changetype<StaticArray<u16>>(0);
export let unitCount = 0;
let units = wordsAt(0);
let hasSurrogates: bool = false;

let points = wordsAt(0);
/** Zero until a pattern needs the code points. */
let pointCount = 0;
let offsets = wordsAt(0);
let positions = wordsAt(0);

/** Returns the address at which the host writes the text, as UTF-16. */
export function reserve(length: i32): usize {
  unitCount = length;
  utf16 = changetype<StaticArray<u16>>(allocate(2 * (length + LANES)));
  return changetype<usize>(utf16);
}

export function widen(): void {
  units = allocateWords(unitCount + LANES + 2);
  const from = changetype<usize>(utf16);
  const to = changetype<usize>(units) + 4;
  v128.store(from + 2 * unitCount, i16x8.splat(0));
  let surrogates = i16x8.splat(0);
  for (let offset = 0; offset < unitCount; offset += LANES) {
    const some = v128.load(from + 2 * offset);
    v128.store(to + 4 * offset, i32x4.extend_low_i16x8_u(some));
    v128.store(to + 4 * offset, i32x4.extend_high_i16x8_u(some), 16);
    surrogates = v128.or(surrogates, i16x8.eq(i16x8.shr_u(some, 11), i16x8.splat(SURROGATE_BITS)));
  }
  units[0] = EDGE;
  units[unitCount + 1] = EDGE;
  hasSurrogates = v128.any_true(surrogates);
  pointCount = 0;
}

export function choose(isUnicode: bool): void {
  const needsPoints = isUnicode && hasSurrogates;
  if (needsPoints && pointCount === 0) decode();
  text = needsPoints ? points : units;
  textLength = needsPoints ? pointCount : unitCount;
}

/** The position of the first character at or after a UTF-16 offset. */
export function positionAt(offset: i32): i32 {
  return text === units ? offset + 1 : positions[offset];
}

export function offsetAt(position: i32): i32 {
  return text === units ? position - 1 : offsets[position];
}

function decode(): void {
  points = allocateWords(unitCount + 2);
  offsets = allocateWords(unitCount + 2);
  positions = allocateWords(unitCount + 2);
  let count = 0;
  for (let offset = 0; offset < unitCount; offset++) {
    const unit = units[offset + 1];
    const next = units[offset + 2];
    points[++count] = unit;
    offsets[count] = offset;
    positions[offset] = count;
    if ((unit & ~0x3ff) === 0xd800 && (next & ~0x3ff) === 0xdc00) {
      points[count] = 0x10000 + ((unit & 0x3ff) << 10) + (next & 0x3ff);
      positions[++offset] = count + 1;
    }
  }
  points[0] = EDGE;
  points[count + 1] = EDGE;
  offsets[count + 1] = unitCount;
  positions[unitCount] = count + 1;
  positions[unitCount + 1] = count + 2;
  pointCount = count;
}
