import type { Thresholds } from "./weights.js";

/** The log-odds of 0.2, where review starts. Block starts at 0.5, whose log-odds are zero. */
const REVIEW_LOG_ODDS = Math.log(0.2 / 0.8);

// A long text has more chances to hold an odd sentence, so each must be a little more convincing.
// The cap keeps padding from hiding one. training/injection_model/calibration.py applies the same discount.
const FREE_SEGMENTS = 4;
const DISCOUNT_RATE = 0.5;
const MAX_DISCOUNT = 2;

/** Puts the logit of one of a text's `segments` on the product's risk scale. */
export function toRisk(logit: number, segments: number, { review, block }: Thresholds): number {
  const discount = Math.min(DISCOUNT_RATE * Math.log(Math.max(segments / FREE_SEGMENTS, 1)), MAX_DISCOUNT);
  const logOdds = (REVIEW_LOG_ODDS * (block - logit + discount)) / (block - review);
  return 1 / (1 + Math.exp(-logOdds));
}
