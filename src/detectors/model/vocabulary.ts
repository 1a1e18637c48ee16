import { HASH_PRIME, SLOTS } from "./layout.js";

/** Tokens that stand for a shape rather than for a spelling. Word pieces are numbered after them. */
export const Shape = {
  padding: 0,
  boundary: 1,
  unknown: 2,
  number: 3,
  code: 4,
  host: 5,
  mailbox: 6,
} as const;

/** An open-addressed table from a piece's hash to its token. It holds no strings, so it needs no parsing. */
export interface Vocabulary {
  readonly hashes: Int32Array;
  /** Zero marks an empty slot. */
  readonly tokens: Uint16Array;
}

/** One step of FNV-1a, which yields the hash of every prefix of a word on the way to the whole. */
export function extendHash(hash: number, unit: number): number {
  return Math.imul(hash ^ unit, HASH_PRIME);
}

/** The slot that holds this hash, or else the empty one where it belongs. */
export function slotOf({ hashes, tokens }: Vocabulary, hash: number): number {
  let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
  while (tokens[slot] !== 0 && hashes[slot] !== hash) slot = (slot + 1) & (SLOTS - 1);
  return slot;
}
