import { packagePath } from "../../package.js";
import type { Channel } from "../text/channel.js";
import { Network } from "./network.js";
import { toRisk } from "./risk.js";
import { tokenize } from "./tokenizer.js";
import { readWeights } from "./weights.js";

export interface Passage {
  /** UTF-16 offsets into the text. */
  start: number;
  end: number;
  /** Below 0.2 allow, from 0.2 review, from 0.5 block. */
  risk: number;
}

export interface InjectionModel {
  /** Changes whenever the weights do. */
  readonly version: string;
  /** The riskiest few passages, riskiest first. They never overlap, and none is under 0.05. */
  score(text: string, channel: Channel): Passage[];
}

const MIN_RISK = 0.05;
const MAX_PASSAGES = 5;

/** Tags are too short to be segments of their own, so they join the sentence that follows. */
const LEADING_TAGS = /^(?:<\/?[a-z][^<>]{0,80}>\s*)+(?=[^<])/i;

function withoutMarkup(text: string, passage: Passage): Passage {
  const tags = LEADING_TAGS.exec(text.slice(passage.start, passage.end))?.[0] ?? "";
  return { ...passage, start: passage.start + tags.length };
}

/** Loads the embedded prompt-injection model, or other weights in its format. See docs/internals/model-card.md. */
export function loadModel(path: string = packagePath("models/injection.bin")): InjectionModel {
  const weights = readWeights(path);
  let network: Network | undefined;
  return {
    version: weights.version,
    score(text, channel) {
      const tokenized = tokenize(text, weights.vocabulary);
      network ??= new Network(weights);
      const logits = network.segmentLogits(channel, tokenized);
      return tokenized.segments
        .map(({ start, end }, index) => ({
          start,
          end,
          risk: toRisk(logits[index]!, logits.length, weights.thresholds[channel]),
        }))
        .filter(({ risk }) => risk >= MIN_RISK)
        .sort((a, b) => b.risk - a.risk)
        .slice(0, MAX_PASSAGES)
        .map((passage) => withoutMarkup(text, passage));
    },
  };
}
