// Where the literal pass found each literal in the latest text.
import { allocateWords, doubled, wordsAt } from "../memory";

/** Hits are recorded by block, of `2 ** BLOCK_BITS` symbols. */
export const BLOCK_BITS = 3;

/** For each literal, its latest hit; 0 for none. */
export let latest = wordsAt(0);
/** Linked lists, from the end of the text to its start: a hit is its block and the hit before it. */
export let hits = wordsAt(0);
let hitsEnd = 0;
let capacity = 0;
/** The literals that were found. */
export let found = wordsAt(0);
export let foundCount = 0;
/** A bit for each literal that was found. Unlike `latest`, it fits in the nearest cache. */
let present = wordsAt(0);

export function setUpHits(literalCount: i32): void {
  latest = allocateWords(literalCount);
  found = allocateWords(literalCount);
  present = allocateWords((literalCount >> 5) + 1);
}

export function clearHits(): void {
  for (let index = 0; index < foundCount; index++) {
    latest[found[index]] = 0;
    present[found[index] >> 5] = 0;
  }
  foundCount = 0;
  capacity = 8192;
  hits = allocateWords(capacity);
  hitsEnd = 2;
}

export function wasFound(literal: i32): bool {
  return ((present[literal >> 5] >>> literal) & 1) !== 0;
}

export function record(literal: i32, block: i32): void {
  const before = latest[literal];
  if (before === 0) found[foundCount++] = literal;
  else if (hits[before] === block) return;
  present[literal >> 5] |= 1 << literal;
  if (hitsEnd === capacity) {
    hits = doubled(hits, capacity);
    capacity *= 2;
  }
  hits[hitsEnd] = block;
  hits[hitsEnd + 1] = before;
  latest[literal] = hitsEnd;
  hitsEnd += 2;
}
