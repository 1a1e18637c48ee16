/**
 * A compiled set of patterns. It is nothing but arrays of integers, so that it loads from a file without
 * parsing and no regular expression is compiled while a text waits.
 */
export interface Tables {
  /** `PATTERN_SIZE` integers for each pattern; see `PatternField`. */
  readonly patterns: Int32Array;
  /** The instructions of every pattern; see `Op`. */
  readonly code: Int32Array;
  /** Four words for each character set: its ASCII members, as bits. */
  readonly asciiBits: Int32Array;
  /** Where each set's other members begin in `ranges`. */
  readonly rangeIndex: Int32Array;
  /** Sorted bounds, alternately the first member of a range and the first non-member after it. */
  readonly ranges: Int32Array;
  /** Which literals a match needs, and where; see `Need`. */
  readonly needs: Int32Array;
  /** Two 16-bit entries a word. For a hash of a literal's last symbols, its length as a bit. */
  readonly tails: Int32Array;
  /** A bit for each hash of a literal or of a long one's tail. It fits in the cache, and spares most visits to `literals`. */
  readonly sieve: Int32Array;
  /** An open-addressed table of (hash, literal number + 1) pairs. */
  readonly literals: Int32Array;
  /** Where each literal's list begins in `triggers`. */
  readonly triggerIndex: Int32Array;
  /** The patterns that each literal makes candidates. */
  readonly triggers: Int32Array;
  /** The patterns that need no literal, and so are candidates in every text. */
  readonly unfiltered: Int32Array;
}

/** The order in which they are stored. `load` in wasm/match/tables.ts reads them in the same one. */
const ORDER = [
  "patterns",
  "code",
  "asciiBits",
  "rangeIndex",
  "ranges",
  "needs",
  "tails",
  "sieve",
  "literals",
  "triggerIndex",
  "triggers",
  "unfiltered",
] as const satisfies readonly (keyof Tables)[];

/** Tables as the matcher's memory and the rule pack hold them: end to end, each after its length. */
export interface StoredTables {
  readonly byteLength: number;
  copyTo(target: Uint8Array, offset: number): void;
}

export function stored(tables: Tables): StoredTables {
  const arrays = ORDER.flatMap((name) => [Int32Array.of(tables[name].length), tables[name]]);
  const bytes = Buffer.concat(
    arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)),
  );
  return storedIn(bytes);
}

export function storedIn(bytes: Uint8Array): StoredTables {
  return {
    byteLength: bytes.length,
    copyTo(target, offset) {
      target.set(bytes, offset);
    },
  };
}

export function tablesToBytes(tables: StoredTables): Uint8Array {
  const bytes = new Uint8Array(tables.byteLength);
  tables.copyTo(bytes, 0);
  return bytes;
}
