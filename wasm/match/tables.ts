// The compiled patterns. `Tables` in src/match/tables.ts describes each array.
import { PATTERN_SIZE } from "../../src/match/layout";
import { Words, wordsAt } from "../memory";

export let patterns = wordsAt(0);
export let code = wordsAt(0);
let asciiBits = wordsAt(0);
let rangeIndex = wordsAt(0);
let ranges = wordsAt(0);
export let needs = wordsAt(0);
export let tails = changetype<StaticArray<u16>>(0);
export let sieve = wordsAt(0);
export let literals = wordsAt(0);
export let triggerIndex = wordsAt(0);
export let triggers = wordsAt(0);
export let unfiltered = wordsAt(0);

/** Each table follows its length. */
export function lengthOf(table: Words): i32 {
  return table[-1];
}

function after(table: Words): Words {
  return wordsAt(changetype<usize>(table) + 4 * (lengthOf(table) + 1));
}

export function load(address: usize): void {
  patterns = wordsAt(address + 4);
  code = after(patterns);
  asciiBits = after(code);
  rangeIndex = after(asciiBits);
  ranges = after(rangeIndex);
  needs = after(ranges);
  tails = changetype<StaticArray<u16>>(after(needs));
  sieve = after(after(needs));
  literals = after(sieve);
  triggerIndex = after(literals);
  triggers = after(triggerIndex);
  unfiltered = after(triggers);
}

export function fieldOf(pattern: i32, field: i32): i32 {
  return patterns[pattern * PATTERN_SIZE + field];
}

export function isInSet(set: i32, character: i32): bool {
  if (character >= 128) return isInRanges(set, character);
  return ((asciiBits[4 * set + (character >> 5)] >>> character) & 1) !== 0;
}

function isInRanges(set: i32, character: i32): bool {
  let low = rangeIndex[set];
  let high = rangeIndex[set + 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ranges[middle] <= character) low = middle + 1;
    else high = middle;
  }
  return (low & 1) !== 0;
}
