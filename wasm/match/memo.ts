// Remembers how each state of a pattern fared at each position, which is what makes backtracking linear.
// It is a ring of fixed size: what it forgets lies far behind, and is merely worked out again.
import { allocateWords, fill } from "../memory";

const RING_BITS = 17;
const RING_MASK = (1 << RING_BITS) - 1;

export const enum Outcome {
  unknown = 0,
  failed = 1,
  matched = 2,
}

/** Three words for 32 positions of one state: a tag, then a bit for each outcome. */
const ring = allocateWords(3 << RING_BITS);
let states = 0;
let laps = 0;
/** Tags below this one are stale, so forgetting everything costs nothing. */
let firstTag = 1;

export function beginMemo(stateCount: i32, positions: i32): void {
  forgetOutcomes();
  states = stateCount;
  laps = ((((positions >> 5) + 1) * states) >>> RING_BITS) + 1;
}

export function forgetOutcomes(): void {
  firstTag += laps;
  if (firstTag < 1 << 29) return;
  fill(ring, 0, 3 << RING_BITS, 0);
  firstTag = 1;
}

export function outcomeOf(state: i32, position: i32): i32 {
  const index = (position >> 5) * states + state;
  const at = 3 * (index & RING_MASK);
  if (ring[at] !== firstTag + (index >>> RING_BITS)) return Outcome.unknown;
  return (
    ((ring[at + Outcome.failed] >>> position) & 1) | (((ring[at + Outcome.matched] >>> position) & 1) << 1)
  );
}

export function remember(state: i32, position: i32, outcome: i32): void {
  const index = (position >> 5) * states + state;
  const at = 3 * (index & RING_MASK);
  const tag = firstTag + (index >>> RING_BITS);
  if (ring[at] !== tag) {
    ring[at] = tag;
    ring[at + Outcome.failed] = 0;
    ring[at + Outcome.matched] = 0;
  }
  ring[at + outcome] |= 1 << position;
}
