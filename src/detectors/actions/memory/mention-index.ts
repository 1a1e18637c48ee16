import type { Span } from "../../../text/index.js";
import { lettersOf, type Letters } from "./letters.js";

/** A value is filed under this many of its first letters, or under its first word if it is shorter. */
const KEY_LENGTH = 10;
/** One search looks at no more places than this, newest first, however long the run is. */
const MAX_PLACES = 8192;
const MAX_MENTIONS = 48;
/** The fields of an entry. Entries count from 1, so that 0 ends a chain. */
const [HASH, TEXT, WORD, NEXT, FIELDS] = [0, 1, 2, 3, 4];

export interface Mention<Owner> extends Span {
  readonly owner: Owner;
}

export interface Search<Owner> {
  /** Newest first. */
  readonly mentions: readonly Mention<Owner>[];
  /** False when older places were left unread. */
  readonly complete: boolean;
}

function hashOf(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

/**
 * Finds where a value occurs as whole words, whatever its letter case, spacing and punctuation. It chains hashes
 * in typed arrays, because a `Map` entry for every word of a run costs several times the time and the memory.
 */
export class MentionIndex<Owner> {
  readonly #texts: { readonly owner: Owner; readonly letters: Letters }[] = [];
  #heads = new Int32Array(256);
  #entries = new Int32Array(256 * FIELDS);
  #count = 1;

  add(owner: Owner, original: string): void {
    const letters = lettersOf(original);
    const { text, starts, offsets } = letters;
    const id = this.#texts.push({ owner, letters }) - 1;
    this.#reserve(this.#count + 2 * offsets.length);
    for (let word = 0; word < offsets.length; word++) {
      const start = starts[word]!;
      const end = starts[word + 1]!;
      if (end - start < KEY_LENGTH) this.#file(hashOf(text, start, end), id, word);
      if (start + KEY_LENGTH <= text.length) this.#file(hashOf(text, start, start + KEY_LENGTH), id, word);
    }
  }

  find(value: string, limit = MAX_MENTIONS): Search<Owner> {
    const { text, starts } = lettersOf(value);
    const mentions: Mention<Owner>[] = [];
    if (text === "") return { mentions, complete: true };
    const hash = hashOf(text, 0, text.length >= KEY_LENGTH ? KEY_LENGTH : starts[1]!);
    let entry = this.#heads[hash & (this.#heads.length - 1)]!;
    for (let places = 0; entry !== 0 && places < MAX_PLACES && mentions.length < limit; places++) {
      const at = entry * FIELDS;
      const mention = this.#entries[at + HASH] === hash ? this.#mentionAt(at, text) : undefined;
      if (mention !== undefined) mentions.push(mention);
      entry = this.#entries[at + NEXT]!;
    }
    return { mentions, complete: entry === 0 };
  }

  #mentionAt(at: number, value: string): Mention<Owner> | undefined {
    const { owner, letters } = this.#texts[this.#entries[at + TEXT]!]!;
    const { text, starts, offsets } = letters;
    const first = this.#entries[at + WORD]!;
    if (!text.startsWith(value, starts[first])) return undefined;
    const end = starts[first]! + value.length;
    let last = first;
    while (starts[last + 1]! < end) last++;
    if (starts[last + 1] !== end) return undefined;
    return { owner, start: offsets[first]!, end: offsets[last]! + end - starts[last]! };
  }

  #file(hash: number, text: number, word: number): void {
    const at = this.#count * FIELDS;
    this.#entries[at + HASH] = hash;
    this.#entries[at + TEXT] = text;
    this.#entries[at + WORD] = word;
    this.#link(this.#count++);
  }

  #link(entry: number): void {
    const bucket = this.#entries[entry * FIELDS + HASH]! & (this.#heads.length - 1);
    this.#entries[entry * FIELDS + NEXT] = this.#heads[bucket]!;
    this.#heads[bucket] = entry;
  }

  #reserve(count: number): void {
    if (count <= this.#heads.length) return;
    const size = 2 ** Math.ceil(Math.log2(count));
    const entries = new Int32Array(size * FIELDS);
    entries.set(this.#entries);
    this.#entries = entries;
    this.#heads = new Int32Array(size);
    for (let entry = 1; entry < this.#count; entry++) this.#link(entry);
  }
}
