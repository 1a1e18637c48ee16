import { Kernel } from "../../wasm.js";
import { type Channel, CHANNELS } from "../text/channel.js";
import type { Tokenized } from "./tokenizer.js";
import type { Weights } from "./weights.js";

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
  /** Frees what was copied in since `setUp`. */
  release(): void;
  /** Takes the addresses of a head, of the tokens and of each segment's `tokenEnd`. Returns that of the logits. */
  score(head: number, tokens: number, tokenEnds: number, segments: number): number;
}

/** Filters over tokens, pooled by segment, then judged beside the two neighbouring segments. */
export class Network {
  private readonly kernel: Kernel<Exports>;
  private readonly heads: readonly number[];
  /** Whether the text being scored has had to go to the weights file yet. */
  private hasRead = false;

  constructor(weights: Weights) {
    const { tokens, members, filters, segmentWidth, contextWidth, lengthPrior, table } = weights;
    this.kernel = new Kernel("network", {
      readRow: (token: number, address: number) => {
        if (!this.hasRead) table.assertUnchanged();
        this.hasRead = true;
        table.readRow(token, this.kernel.bytes, address);
      },
    });
    this.heads = weights.heads.map((head) => this.kernel.copy(head));
    this.kernel.exports.setUp(tokens, members, filters, segmentWidth, contextWidth, lengthPrior);
  }

  /** One logit for each segment: the mean of the members'. Text beyond a segment's neighbours has no effect on it. */
  segmentLogits(channel: Channel, { tokens, segments }: Tokenized): Float32Array {
    if (segments.length === 0) return new Float32Array(0);
    const { kernel } = this;
    this.hasRead = false;
    kernel.exports.release();
    const logits = kernel.exports.score(
      this.heads[CHANNELS.indexOf(channel)]!,
      kernel.copy(tokens),
      kernel.copy(new Int32Array(segments.map(({ tokenEnd }) => tokenEnd))),
      segments.length,
    );
    return new Float32Array(kernel.bytes.buffer, logits, segments.length).slice();
  }
}
