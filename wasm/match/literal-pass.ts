// Finds every literal of every pattern in one pass over a text. It hashes as src/match/compile/literal-table.ts does.
import {
  ECHOED_WORD,
  FiledBy,
  HASH_BASE,
  LONG_WORD,
  LONG_WORD_LENGTH,
  MAX_LITERAL_LENGTH,
  SCATTER,
  SIEVE_BITS,
  SPACE,
  TAIL_BITS,
} from "../../src/match/layout";
import { allocate, allocateWords, fill, Words, wordsAt } from "../memory";
import { unitCount, utf16 } from "./characters";
import { BLOCK_BITS, clearHits, record } from "./hits";
import { symbolOf } from "./host";
import { lengthOf, literals, sieve, tails } from "./tables";

/**
 * Symbols are taken in batches, each step for a whole batch at once. A step appends to a list and moves the list's
 * end by 0 or 1, where a branch would be guessed wrongly half the time, and so its reads from memory can overlap.
 */
const BATCH = 512;
/** The end of the batch before stays in front of this one, for the literals that began there. */
const CARRIED = 16;
const BLOCK_MASK = (1 << BLOCK_BITS) - 1;

/** Filled as characters are met. Zero means not yet known. */
const knownSymbols = changetype<StaticArray<u16>>(allocate(2 * 0x10000));
/** What a hash has been multiplied by, after each number of further symbols. */
const powers = wordsAt(memory.data(4 * (MAX_LITERAL_LENGTH + 1), 4));
powers[0] = 1;
for (let length = 1; length <= MAX_LITERAL_LENGTH; length++) powers[length] = powers[length - 1] * HASH_BASE;

/** For each symbol of the batch: the last four symbols, a byte each, and the hash of the whole text so far. */
const packed = wordsAt(memory.data(4 * (CARRIED + BATCH), 16) + 4 * CARRIED);
const hashes = wordsAt(memory.data(4 * (CARRIED + BATCH), 16) + 4 * CARRIED);
/** For each symbol, the slots of its last 3, 4 and 7 symbols in `tails`. The last has the sieve's precision. */
const slots3 = wordsAt(memory.data(4 * BATCH, 16));
const slots4 = wordsAt(memory.data(4 * BATCH, 16));
const slots7 = wordsAt(memory.data(4 * BATCH, 16));
/** Pairs: where literals may end, and their lengths as bits. */
const endings = wordsAt(memory.data(4 * (2 * BATCH + 2), 16));
/** Pairs: where a literal may start, and its key. */
const suspects = wordsAt(memory.data(4 * (2 * BATCH * MAX_LITERAL_LENGTH + 2), 16));
const firstKeys = wordsAt(memory.data(4 * BATCH * MAX_LITERAL_LENGTH, 16));

/** The offset in the text at which each block begins, and then one past the text's end. */
export let blockStarts = wordsAt(0);
export let blocks = 0;

/** How many code units have been read, and how many symbols came before this batch. */
let unitsRead = 0;
let batchStart = 0;
/** The word being read and the one before it: the symbol at which each starts, and its hash. */
let wordStart = 0;
let wordHash = 0;
let lastWordStart = 0;
let lastWordHash = 0;

export function findLiterals(): void {
  clearHits();
  blockStarts = allocateWords((unitCount >> BLOCK_BITS) + 2);
  unitsRead = batchStart = wordStart = wordHash = lastWordStart = lastWordHash = 0;
  fill(packed, -CARRIED, 0, 0);
  fill(hashes, -CARRIED, 0, 0);
  while (unitsRead < unitCount) {
    const count = readBatch();
    scatterTails(count);
    lookUp(sift(listEndings(count)));
    batchStart += count;
    for (let index = -CARRIED; index < 0; index++) {
      packed[index] = packed[count + index];
      hashes[index] = hashes[count + index];
    }
  }
  blocks = (batchStart + BLOCK_MASK) >> BLOCK_BITS;
  blockStarts[blocks] = unitCount + 1;
}

/** Turns code units into a batch of symbols, and records the stand-in literals. Returns the number of symbols. */
function readBatch(): i32 {
  let count = 0;
  let offset = unitsRead;
  let hash = hashes[-1];
  let tail = packed[-1];
  for (; offset < unitCount && count < BATCH; offset++) {
    const unit = i32(utf16[offset]);
    let symbol = i32(knownSymbols[unit]);
    if (symbol === 0) knownSymbols[unit] = u16((symbol = symbolOf(unit)));
    const at = batchStart + count;
    const isSkipped = i32(symbol === SPACE) & i32((tail & 0xff) === SPACE);
    if (u32(unit - 0x20) > 0x7e - 0x20 && unit !== 0x0a && unit !== 0x09 && unit !== 0x0d)
      record(unit >> 8, (at - isSkipped) >> BLOCK_BITS);
    if (isSkipped) continue;
    if ((at & BLOCK_MASK) === 0) blockStarts[at >> BLOCK_BITS] = offset;
    hash = hash * HASH_BASE + symbol;
    tail = (tail << 8) | (symbol < 0x80 ? symbol : ((symbol ^ (symbol >> 7)) & 0x7f) | 0x80);
    hashes[count] = hash;
    packed[count++] = tail;

    if (symbol === SPACE) {
      if (wordHash === lastWordHash) record(ECHOED_WORD, lastWordStart >> BLOCK_BITS);
      lastWordHash = wordHash;
      lastWordStart = wordStart;
      wordHash = 0;
      wordStart = at + 1;
    } else {
      wordHash = wordHash * HASH_BASE + symbol;
      if (at + 1 - wordStart >= LONG_WORD_LENGTH)
        record(LONG_WORD, (at + 1 - LONG_WORD_LENGTH) >> BLOCK_BITS);
    }
  }
  unitsRead = offset;
  return count;
}

function scatterTails(count: i32): void {
  const lastThree = i32x4.splat(0xffffff);
  const scatter = i32x4.splat(SCATTER);
  const base = i32x4.splat(HASH_BASE);
  for (let at: usize = 0; at < usize(4 * count); at += 16) {
    const four = v128.load(changetype<usize>(packed) + at);
    const three = v128.and(four, lastThree);
    const earlier = v128.and(v128.load(changetype<usize>(packed) + at - 16), lastThree);
    const seven = v128.xor(four, i32x4.mul(earlier, base));
    v128.store(changetype<usize>(slots3) + at, i32x4.shr_u(i32x4.mul(three, scatter), 32 - TAIL_BITS));
    v128.store(changetype<usize>(slots4) + at, i32x4.shr_u(i32x4.mul(four, scatter), 32 - TAIL_BITS));
    v128.store(changetype<usize>(slots7) + at, i32x4.shr_u(i32x4.mul(seven, scatter), 32 - SIEVE_BITS));
  }
}

/** Lists the symbols at which some literal may end, and returns where that list ends. */
function listEndings(count: i32): i32 {
  const filed = tails;
  const bits = sieve;
  let listed = 0;
  for (let index = 0; index < count; index++) {
    const long = slots7[index];
    const lengths =
      (i32(filed[packed[index] & 0xffff]) & FiledBy.two) |
      (i32(filed[slots3[index]]) & FiledBy.three) |
      (i32(filed[slots4[index]]) & FiledBy.four) |
      (i32(filed[long >> (SIEVE_BITS - TAIL_BITS)]) & FiledBy.seven & -bitAt(bits, long));
    endings[listed] = index;
    endings[listed + 1] = lengths;
    listed += (-lengths >> 31) & 2;
  }
  return listed;
}

/** Lists as suspects the strings at the endings that pass the sieve, and returns where that list ends. */
function sift(endingsListed: i32): i32 {
  const bits = sieve;
  let listed = 0;
  for (let at = 0; at < endingsListed; at += 2) {
    const last = endings[at];
    for (let left = endings[at + 1]; left !== 0;) {
      const length = 31 - clz(left);
      left ^= 1 << length;
      const start = batchStart + last + 1 - length;
      if (start < 0) continue;
      const key = ((hashes[last] - hashes[last - length] * powers[length]) << 4) | length;
      suspects[listed] = start;
      suspects[listed + 1] = key;
      listed += 2 * bitAt(bits, (key * SCATTER) >>> (32 - SIEVE_BITS));
    }
  }
  return listed;
}

/** Records those of the suspects that are literals. */
function lookUp(listed: i32): void {
  const table = literals;
  const mask = lengthOf(table) - 1;
  const shift = clz(mask) + 1;
  // The first slot of each is read before any is examined, so that the waits for memory overlap.
  for (let at = 0; at < listed; at += 2)
    firstKeys[at >> 1] = table[2 * ((suspects[at + 1] * SCATTER) >>> shift)];
  for (let at = 0; at < listed; at += 2) {
    const key = suspects[at + 1];
    let slot = 2 * ((key * SCATTER) >>> shift);
    for (let held = firstKeys[at >> 1]; held !== key && held !== 0; held = table[slot])
      slot = (slot + 2) & mask;
    if (table[slot + 1] !== 0) record(table[slot + 1] - 1, suspects[at] >> BLOCK_BITS);
  }
}

function bitAt(bits: Words, index: i32): i32 {
  return (bits[index >> 5] >>> index) & 1;
}
