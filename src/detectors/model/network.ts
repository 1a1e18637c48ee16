import { Kernel } from "../../wasm.js";
import type { Channel } from "../text/channel.js";
import type { Tokenized } from "./tokenizer.js";
import type { Part, Weights } from "./weights.js";

/** The functions of wasm/network, in the order of their use. */
interface Exports {
  setUp(
    tokens: number,
    members: number,
    filters: number,
    segmentWidth: number,
    contextWidth: number,
    lengthPrior: number,
  ): void;
  /** Forgets the last text, and returns the address at which to write the next one's tokens. */
  reserveTokens(count: number): number;
  /** Fetches the rows that those tokens need, and keeps for good all that has been allocated so far. */
  loadRows(count: number): void;
  /** Takes the addresses of a head and of each segment's `tokenEnd`. Returns that of the logits. */
  score(head: number, tokenEnds: number, segments: number): number;
}

/** Filters over tokens, pooled by segment, then judged beside the two neighbouring segments. */
export class Network {
  private readonly kernel: Kernel<Exports>;
  private readonly heads: Partial<Record<Channel, number>> = {};
  /** Whether the text being scored has had to go to the weights file yet. */
  private hasRead = false;

  constructor(private readonly weights: Weights) {
    const { tokens, members, filters, segmentWidth, contextWidth, lengthPrior } = weights;
    this.kernel = new Kernel("network", { loadRow: (token: number) => this.load(weights.row(token)) });
    this.kernel.exports.setUp(tokens, members, filters, segmentWidth, contextWidth, lengthPrior);
  }

  /** One logit for each segment: the mean of the members'. Text beyond a segment's neighbours has no effect on it. */
  segmentLogits(channel: Channel, { tokens, segments }: Tokenized): Float32Array {
    if (segments.length === 0) return new Float32Array(0);
    const { kernel } = this;
    this.hasRead = false;
    const address = kernel.exports.reserveTokens(tokens.length);
    new Uint16Array(kernel.bytes.buffer, address, tokens.length).set(tokens);
    const head = (this.heads[channel] ??= this.load(this.weights.head(channel)));
    kernel.exports.loadRows(tokens.length);
    const tokenEnds = kernel.copy(new Int32Array(segments.map(({ tokenEnd }) => tokenEnd)));
    const logits = kernel.exports.score(head, tokenEnds, segments.length);
    return new Float32Array(kernel.bytes.buffer, logits, segments.length).slice();
  }

  /** Reads a part of the weights into the module's memory, and returns its address. */
  private load({ position, length }: Part): number {
    const { file } = this.weights;
    if (!this.hasRead) file.assertUnchanged();
    this.hasRead = true;
    const address = this.kernel.exports.allocate(length);
    file.readInto(this.kernel.bytes, address, position, length);
    return address;
  }
}
