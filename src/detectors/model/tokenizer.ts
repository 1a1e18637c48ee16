import { Kernel } from "../../wasm.js";
import { describe } from "./characters.js";
import { LEAD } from "./layout.js";
import type { Vocabulary } from "./vocabulary.js";

/** A sentence, a line or a field. Its tokens run from the previous segment's `tokenEnd` to its own. */
export interface Segment {
  readonly start: number;
  readonly end: number;
  readonly tokenEnd: number;
}

export interface Tokenized {
  /** Opens with `LEAD` padding tokens, so that looking back from any token stays in range. */
  readonly tokens: Uint16Array;
  readonly segments: readonly Segment[];
}

/** The functions of wasm/tokenizer, in the order of their use. */
interface Exports {
  setUp(vocabulary: number): void;
  /** Forgets the last text, and returns the address at which to write the next. */
  reserveText(length: number): number;
  /** Returns the number of segments. */
  tokenize(): number;
  /** Three 32-bit integers for each segment, as in `Segment`. */
  segmentsAddress(): number;
  tokensAddress(): number;
}

// Addresses become shapes, so that the model cannot learn any attacker's own. The bounds keep matching
// linear, and leave too little room to hide a sentence in an address.
const MAILBOX = /[\w.+-]{1,32}@[\w-]{1,32}(?:\.[\w-]{1,24}){1,3}/y;
const HOST =
  /(?:https?:\/\/|www\.)[\w-]{1,40}(?:\.[\w-]{1,32}){0,4}|(?:[\w-]{1,32}\.){1,3}(?:com|net|org|io|example)\b/iy;

class Tokenizer {
  private text = "";
  private readonly kernel = new Kernel<Exports>("tokenizer", {
    describe,
    mailboxEnd: (start: number) => this.endOf(MAILBOX, start),
    hostEnd: (start: number) => this.endOf(HOST, start),
  });

  constructor({ hashes, tokens }: Vocabulary) {
    this.kernel.exports.setUp(this.kernel.copy(hashes, tokens));
  }

  run(text: string): Tokenized {
    const { kernel } = this;
    const wasm = kernel.exports;
    const address = wasm.reserveText(text.length);
    kernel.bytes.write(text, address, 2 * text.length, "utf16le");
    this.text = text;
    const count = wasm.tokenize();
    this.text = "";

    const { buffer } = kernel.bytes;
    const fields = new Int32Array(buffer, wasm.segmentsAddress(), 3 * count);
    const segments: Segment[] = [];
    for (let at = 0; at < fields.length; at += 3)
      segments.push({ start: fields[at]!, end: fields[at + 1]!, tokenEnd: fields[at + 2]! });
    const tokens = new Uint16Array(buffer, wasm.tokensAddress(), segments.at(-1)?.tokenEnd ?? LEAD).slice();
    return { tokens, segments };
  }

  private endOf(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : 0;
  }
}

const tokenizers = new WeakMap<Vocabulary, Tokenizer>();

/** Cuts a text into tokens and segments in one pass. Training runs this same code. */
export function tokenize(text: string, vocabulary: Vocabulary): Tokenized {
  let tokenizer = tokenizers.get(vocabulary);
  if (!tokenizer) tokenizers.set(vocabulary, (tokenizer = new Tokenizer(vocabulary)));
  return tokenizer.run(text);
}
