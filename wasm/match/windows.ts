// Works out, from the literals found, in which blocks of the text a pattern's match could begin.
import { Need, NONE } from "../../src/match/layout";
import { allocateWords, fill, Words, wordsAt } from "../memory";
import { unitCount } from "./characters";
import { BLOCK_BITS, hits, latest, wasFound } from "./hits";
import { blocks, blockStarts } from "./literal-pass";
import { needs } from "./tables";

/** The offsets at which a match of the latest pattern could begin, as pairs of start and end. */
export let bounds = wordsAt(0);
export let boundCount = 0;
/** What finding them cost, in the budget's steps. */
let steps = 0;
/** A set of blocks, as bits. The word before each set leads to another, for the next level of a need's nesting. */
let outermost = wordsAt(0);

export function setUpWindows(): void {
  bounds = allocateWords(blocks + 2);
  outermost = allocateSet();
}

function allocateSet(): Words {
  const room = allocateWords((blocks >> 5) + 2);
  room[0] = 0;
  return wordsAt(changetype<usize>(room) + 4);
}

function deeper(set: Words): Words {
  if (set[-1] === 0) set[-1] = changetype<i32>(allocateSet());
  return wordsAt(set[-1]);
}

/** Whether the text holds the literals of the need stored at `at`, wherever they lie. */
export function isMet(at: i32): bool {
  const end = needs[at + 1];
  if (needs[at] === Need.literals) {
    for (let index = at + 3; index < end; index++) if (wasFound(needs[index])) return true;
    return false;
  }
  // The first part comes last: in a need for all, it is what made the pattern a candidate.
  const wantsAll = needs[at] === Need.all;
  for (let part = needs[at + 3]; part < end; part = needs[part + 1])
    if (isMet(part) !== wantsAll) return !wantsAll;
  return isMet(at + 2);
}

/** Fills `bounds` for a need that is met, and returns the steps that it took. */
export function findWindows(need: i32): i32 {
  steps = boundCount = 0;
  if (need === NONE) {
    bounds[boundCount++] = 0;
    bounds[boundCount++] = unitCount + 1;
    return 0;
  }
  const last = blocks >> 5;
  const bits = outermost;
  clear(bits, 0, last);
  mark(need, bits, deeper(bits), 0, last);
  let isInside = 0;
  for (let word = 0; word <= last; word++) {
    // The bits at which a run of marked blocks begins or ends.
    for (let edges = bits[word] ^ ((bits[word] << 1) | isInside); edges !== 0; edges &= edges - 1)
      bounds[boundCount++] = blockStarts[(word << 5) + ctz(edges)];
    isInside = bits[word] >>> 31;
  }
  return steps;
}

/** Adds the blocks that a met need allows to the words `first` to `last` of `bits`. Sets from `free` on are unused. */
function mark(at: i32, bits: Words, free: Words, first: i32, last: i32): void {
  const end = needs[at + 1];
  if (needs[at] === Need.literals) {
    const reach = (needs[at + 2] + (1 << BLOCK_BITS) - 1) >> BLOCK_BITS;
    let floor = first << 5;
    for (let index = at + 3; index < end; index++)
      if (wasFound(needs[index])) floor = markHits(needs[index], reach, bits, floor, (last << 5) + 31);
  } else if (needs[at] === Need.any) {
    for (let part = at + 2; part < end; part = needs[part + 1])
      if (isMet(part)) mark(part, bits, free, first, last);
  } else {
    markCommon(at, bits, free, first, last);
  }
}

/** Each part is marked only over the stretch that the parts before it have left. */
function markCommon(at: i32, bits: Words, common: Words, first: i32, last: i32): void {
  const other = deeper(common);
  clear(common, first, last);
  mark(at + 2, common, other, first, last);
  for (let part = needs[at + 3]; part < needs[at + 1]; part = needs[part + 1]) {
    while (first <= last && common[first] === 0) first++;
    if (first > last) return;
    while (common[last] === 0) last--;
    clear(other, first, last);
    mark(part, other, deeper(other), first, last);
    for (let word = first; word <= last; word++) common[word] &= other[word];
  }
  for (let word = first; word <= last; word++) bits[word] |= common[word];
}

/**
 * Marks each block with a hit of the literal and the `reach` blocks before it, from `floor` to `ceiling`.
 * Returns the floor for the next literal: it rises past blocks that are now all marked.
 */
function markHits(literal: i32, reach: i32, bits: Words, floor: i32, ceiling: i32): i32 {
  const list = hits;
  let taken = 0;
  let raised = floor;
  let top = ceiling;
  for (let hit = latest[literal]; hit !== 0 && list[hit] >= floor && top >= floor; hit = list[hit + 1]) {
    const from = max(list[hit] - reach, floor);
    const to = min(list[hit], top);
    taken++;
    if (from > to) continue;
    taken += markBlocks(bits, from, to);
    if (from === floor) raised = to + 1;
    top = from - 1;
  }
  steps += taken;
  return raised;
}

function clear(bits: Words, first: i32, last: i32): void {
  fill(bits, first, last + 1, 0);
  steps += (last + 1 - first) >> 2;
}

/** Sets the bits `from` to `to`, and returns how many words that took beyond the first. */
function markBlocks(bits: Words, from: i32, to: i32): i32 {
  let mask = -1 << from;
  for (let word = from >> 5; word < to >> 5; word++, mask = -1) bits[word] |= mask;
  bits[to >> 5] |= mask & (-1 >>> (31 - (to & 31)));
  return (to >> 5) - (from >> 5);
}
