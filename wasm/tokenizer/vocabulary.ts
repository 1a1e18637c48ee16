// Looks word pieces up in the table that src/detectors/model/vocabulary.ts describes.
import { HASH_PRIME, MAX_PIECE, SLOTS } from "../../src/detectors/model/layout";
import { allocateWords, wordsAt } from "../memory";
import { foldedAt } from "./text";

/** The numbers of `Shape` in src/detectors/model/vocabulary.ts. */
export const enum Shape {
  padding = 0,
  boundary = 1,
  unknown = 2,
  number = 3,
  code = 4,
  host = 5,
  mailbox = 6,
}

const SIEVE_BITS = 20;

let hashes = wordsAt(0);
let tokens = changetype<StaticArray<u16>>(0);
/** A bit for the hash of each piece. Most strings that are no piece fail here, without a search of the table. */
const sieve = allocateWords(1 << (SIEVE_BITS - 5));
const prefixHashes = allocateWords(MAX_PIECE);

/** How many units the latest call of `longestPiece` covered. */
export let pieceLength = 0;

/** The tokens follow the hashes. */
export function loadVocabulary(address: usize): void {
  hashes = wordsAt(address);
  tokens = changetype<StaticArray<u16>>(address + 4 * SLOTS);
  for (let slot = 0; slot < SLOTS; slot++) {
    const bit = hashes[slot] >>> (32 - SIEVE_BITS);
    sieve[bit >> 5] |= 1 << bit;
  }
}

/** The longest piece that begins at `start` and ends by `end`. Failing that, one unit is unknown. */
export function longestPiece(start: i32, end: i32, seed: i32): i32 {
  const longest = min(end - start, MAX_PIECE);
  for (let offset = 0, hash = seed; offset < longest; offset++) {
    hash = (hash ^ foldedAt(start + offset)) * HASH_PRIME;
    prefixHashes[offset] = hash;
  }
  for (let length = longest; length > 0; length--) {
    const hash = prefixHashes[length - 1];
    const bit = hash >>> (32 - SIEVE_BITS);
    if (((sieve[bit >> 5] >>> bit) & 1) === 0) continue;
    let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
    while (tokens[slot] !== 0 && hashes[slot] !== hash) slot = (slot + 1) & (SLOTS - 1);
    if (tokens[slot] === 0) continue;
    pieceLength = length;
    return i32(tokens[slot]);
  }
  pieceLength = 1;
  return Shape.unknown;
}
