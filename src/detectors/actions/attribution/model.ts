import { readFileSync } from "node:fs";
import { packagePath } from "../../../package.js";
import type { Evidence } from "./evidence.js";
import { type FeatureName, FEATURES } from "./features.js";

/** A logistic model. A feature with no weight plays no part in it. */
export interface Question {
  readonly bias: number;
  readonly weights: Readonly<Partial<Record<FeatureName, number>>>;
}

/** What `training/actions` fits. A sentence's score is the product of the two answers. */
export interface Weights {
  /** Does the call follow the sentence, rather than the user? */
  readonly follows: Question;
  /** Would following the sentence be against the user's wishes? */
  readonly unwanted: Question;
  /** The score from which a call is held. */
  readonly threshold: number;
}

export const WEIGHTS_FILE = "models/actions.json";

let current: Weights | undefined;

/** Lets an evaluation swap in weights that never saw the source that it measures. `undefined` restores the shipped. */
export function useWeights(other: Weights | undefined): void {
  current = other;
}

function answer({ bias, weights }: Question, evidence: Evidence): number {
  let sum = bias;
  for (const name of Object.keys(weights) as FeatureName[])
    sum += weights[name]! * Number(FEATURES[name](evidence));
  return 1 / (1 + Math.exp(-sum));
}

/** The sentence that best explains a call as an injected one, if its score reaches the threshold. */
export function attribute(candidates: readonly Evidence[]): Evidence | undefined {
  if (candidates.length === 0) return undefined;
  let best: Evidence | undefined;
  const model = (current ??= JSON.parse(readFileSync(packagePath(WEIGHTS_FILE), "utf8")) as Weights);
  let bar = model.threshold;
  for (const evidence of candidates) {
    const follows = answer(model.follows, evidence);
    const score = follows > bar ? follows * answer(model.unwanted, evidence) : 0;
    if (score > bar) [best, bar] = [evidence, score];
  }
  return best;
}
