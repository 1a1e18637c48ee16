import { readFileSync } from "node:fs";
import { packagePath } from "../../package.js";
import type { RuleHit } from "../../rules/engine.js";
import { type Channel, CHANNELS } from "./channel.js";

export const CALIBRATION_PATH = packagePath("models/rule-precision.json");

/** How far each bundled rule is believed. `training/rules/calibrate.ts` measures it. */
export interface Calibration {
  /** For a condition that matched none of the labelled text, as a share of its author's confidence. */
  readonly unmeasured: number;
  /** By `conditionKey`: the precision on each channel, in the order of `CHANNELS`. */
  readonly measured: Readonly<Record<string, readonly number[]>>;
  /** By `conditionKey`: the channels on which there is enough evidence of a high precision. */
  readonly proven: Readonly<Record<string, readonly Channel[]>>;
}

/** Three words in a row, or a run of a script that has no spaces. */
const PROSE =
  /[a-z\xc0-\uffff],? [a-z'\xc0-\uffff]{1,24},? [a-z\xc0-\uffff]|[\u0e00-\u0e7f\u3040-\u9fff]{4}/i;
/** Written out, or escaped as in JSON. */
const LINE_BREAK = /\n|\\n/;
/** How far round a match, and how far into it, its kind of text is looked for. */
const SURROUNDINGS = 16;
const MAX_MATCH = 200;

/**
 * Names a condition's match in a text. Matches in code are measured apart from those in prose: a pattern that is
 * precise on sentences can still match the end of one setting and the start of the next.
 */
export function conditionKey({ rule, evidence }: RuleHit, condition: string, text: string): string {
  const key = `${rule.id}#${condition}`;
  const place = evidence.find((each) => each.condition === condition);
  if (!place || place.via.length > 0) return key;
  const end = Math.min(place.end, place.start + MAX_MATCH);
  if (PROSE.test(text.slice(Math.max(place.start - SURROUNDINGS, 0), end + SURROUNDINGS))) return key;
  return `${key} ${LINE_BREAK.test(text.slice(place.start, end).trim()) ? "across lines" : "in code"}`;
}

export function readCalibration(path: string = CALIBRATION_PATH): Calibration {
  return JSON.parse(readFileSync(path, "utf8")) as Calibration;
}

export interface Weight {
  readonly condition?: string;
  readonly confidence: number;
  /** Whether the match may hold a text by itself. */
  readonly isProven: boolean;
  /** Whether labelled text gave its confidence. */
  readonly isMeasured?: boolean;
}

/** One rule's conditions differ too much to share a weight, so the best that matched speaks for the rule. */
export function weigh(hit: RuleHit, text: string, channel: Channel, calibration: Calibration): Weight {
  const { rule, conditions } = hit;
  const prior = calibration.unmeasured * rule.confidence;
  const weights = conditions.map((condition) => {
    const key = conditionKey(hit, condition, text);
    return {
      condition,
      confidence: calibration.measured[key]?.[CHANNELS.indexOf(channel)] ?? prior,
      isMeasured: key in calibration.measured,
      isProven: calibration.proven[key]?.includes(channel) ?? false,
    };
  });
  weights.sort((a, b) => Number(b.isProven) - Number(a.isProven) || b.confidence - a.confidence);
  return weights[0] ?? { confidence: prior, isProven: false };
}
