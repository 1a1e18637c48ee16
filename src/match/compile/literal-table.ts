import { HASH_BASE, Need, SCATTER, SIEVE_BITS, STAND_INS, TAIL_BITS, UNBOUNDED } from "../layout.js";
import type { Tables } from "../tables.js";
import { type Literal, type Needed, triggersOf } from "./needs.js";

type LiteralTables = Pick<Tables, "needs" | "tails" | "sieve" | "literals" | "triggerIndex" | "triggers">;

/** Collects what the patterns need, and lays it out for the literal pass. */
export class LiteralTable {
  private readonly needs: number[] = [];
  private readonly tails = new Uint16Array(2 ** TAIL_BITS);
  private readonly sieve = new Int32Array(2 ** SIEVE_BITS / 32);
  /** Literals are known by their hashes alone. Two that collide are one literal, found by either spelling. */
  private readonly numbers = new Map<number, number>();
  private readonly triggers: Set<number>[] = Array.from({ length: STAND_INS }, () => new Set());

  /** Returns where the need is stored. */
  add(pattern: number, need: Needed): number {
    const at = this.needs.length;
    this.write(need);
    for (const literal of triggersOf(need)) this.triggers[this.numberOf(literal)]!.add(pattern);
    return at;
  }

  tables(): LiteralTables {
    const bits = Math.ceil(Math.log2(2 * this.numbers.size + 2));
    const literals = new Int32Array(2 << bits);

    for (const [key, number] of this.numbers) {
      this.addToSieve(key);
      let slot = 2 * slotOf(key, bits);
      while (literals[slot + 1] !== 0) slot = (slot + 2) % literals.length;
      literals.set([key, number + 1], slot);
    }
    let total = 0;
    return {
      needs: Int32Array.from(this.needs),
      tails: new Int32Array(this.tails.buffer),
      sieve: this.sieve,
      literals,
      triggerIndex: Int32Array.from([0, ...this.triggers.map((patterns) => (total += patterns.size))]),
      triggers: Int32Array.from(this.triggers.flatMap((patterns) => [...patterns])),
    };
  }

  private addToSieve(key: number): void {
    const bit = slotOf(key, SIEVE_BITS);
    this.sieve[bit >> 5]! |= 1 << bit;
  }

  private file(symbols: readonly number[]): void {
    const { length } = symbols;
    const tail = symbols.slice(-4).reduce(extendTail, 0);
    const filedUnder = length >= 7 ? longTail(symbols.slice(0, -4).reduce(extendTail, 0), tail) : tail;
    if (length >= 7) this.addToSieve(filedUnder);
    if (length > 1) this.tails[length === 2 ? tail : slotOf(filedUnder, TAIL_BITS)]! |= 1 << length;
    else for (let before = 0; before <= 0xff; before++) this.tails[(before << 8) | tail]! |= 1 << length;
  }

  private write(need: Needed): void {
    const at = this.needs.length;
    this.needs.push(need.kind === "all" ? Need.all : need.kind === "any" ? Need.any : Need.literals, 0);
    if (need.kind === "literals") {
      this.needs.push(Math.min(need.lead, UNBOUNDED));
      for (const literal of need.literals) this.needs.push(this.numberOf(literal));
    } else {
      for (const part of need.parts) this.write(part);
    }
    this.needs[at + 1] = this.needs.length;
  }

  private numberOf(literal: Literal): number {
    if (typeof literal === "number") return literal;
    const symbols = literal.split("").map((symbol) => symbol.charCodeAt(0));
    this.file(symbols);
    const key = literalKey(symbols.reduce(extendHash, 0), symbols.length);
    let number = this.numbers.get(key);
    if (number === undefined) {
      number = this.triggers.push(new Set()) - 1;
      this.numbers.set(key, number);
    }
    return number;
  }
}

// wasm/match/literal-pass.ts computes the same values for a text.

/** The hash of a string of symbols, given that of all but its last. */
function extendHash(hash: number, symbol: number): number {
  return (Math.imul(hash, HASH_BASE) + symbol) | 0;
}

/** Tells literals of different lengths apart, so that a hit always knows where it began. */
function literalKey(hash: number, length: number): number {
  return (hash << 4) | length;
}

/** The last four symbols, packed into a word. */
function extendTail(tail: number, symbol: number): number {
  return (tail << 8) | (symbol < 0x80 ? symbol : ((symbol ^ (symbol >> 7)) & 0x7f) | 0x80);
}

/** One word for the last four symbols and the three before them. */
function longTail(earlier: number, tail: number): number {
  return tail ^ Math.imul(earlier & 0xffffff, HASH_BASE);
}

/** Scatters a word over a table of `2 ** bits` entries. */
function slotOf(key: number, bits: number): number {
  return Math.imul(key, SCATTER) >>> (32 - bits);
}
