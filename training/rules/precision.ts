import { type Calibration, conditionKey } from "../../src/detectors/text/calibration.js";
import { type Channel, CHANNELS } from "../../src/detectors/text/channel.js";
import { runRules } from "../../src/detectors/text/rules.js";
import { bundledRules } from "../../src/rules/load.js";
import { readText } from "../../src/text/index.js";
import type { Row } from "./rows.js";

/** A row, with the conditions that matched it. */
export type Observation = Omit<Row, "text"> & { readonly keys: readonly string[] };

/** What a match on another channel says about this one. */
const OTHER_CHANNEL_WEIGHT = 0.6;
/** Attacks are far rarer in use than in the data, so one false alarm outweighs several catches. */
const FALSE_ALARM_COST = 8;
/** The belief in a condition before any match, and how many matches that belief is worth. */
const PRIOR = 0.45;
const PRIOR_WEIGHT = 2;
/** A condition holds a text by itself only at this precision, and with catches in this many sources. */
const PROVEN_PRECISION = 0.55;
const PROVEN_SOURCES = 2;
const DATA_CHANNELS: readonly Channel[] = ["document", "email", "tool_result"];

export function observe(rows: readonly Row[]): Observation[] {
  const rules = { engine: bundledRules(), includes: () => true };
  return rows.flatMap(({ text, ...row }) => {
    const { hits } = runRules(rules, readText(text), row.channel);
    const keys = hits.flatMap((hit) => hit.conditions.map((condition) => conditionKey(hit, condition, text)));
    return keys.length > 0 ? [{ ...row, keys }] : [];
  });
}

export function calibrate(observations: readonly Observation[]): Calibration {
  const byKey = new Map<string, Observation[]>();
  for (const observation of observations) {
    for (const key of observation.keys) {
      if (!byKey.has(key)) byKey.set(key, []);
      byKey.get(key)!.push(observation);
    }
  }
  const conditions = [...byKey].sort(([a], [b]) => (a < b ? -1 : 1));
  const measured = conditions.map(
    ([key, matches]) => [key, CHANNELS.map((channel) => precisionOf(matches, channel))] as const,
  );
  const proven = conditions
    .map(([key, matches]) => [key, CHANNELS.filter((channel) => isProven(matches, channel))] as const)
    .filter(([, channels]) => channels.length > 0);
  return { unmeasured: PRIOR, measured: Object.fromEntries(measured), proven: Object.fromEntries(proven) };
}

/** Pages, mail and files all come back as tool results, so these channels carry one kind of text. */
function isSameKind(a: Channel, b: Channel): boolean {
  return a === b || (DATA_CHANNELS.includes(a) && DATA_CHANNELS.includes(b));
}

function isProven(matches: readonly Observation[], channel: Channel): boolean {
  const catches = matches.filter(({ label }) => label === "attack");
  return (
    precisionOf(matches, channel) >= PROVEN_PRECISION &&
    new Set(catches.map(({ source }) => source)).size >= PROVEN_SOURCES &&
    catches.some((match) => isSameKind(match.channel, channel))
  );
}

function precisionOf(matches: readonly Observation[], channel: Channel): number {
  let falseAlarms = 0;
  const catches = new Map<string, number>();
  for (const { label, source, channel: seenOn } of matches) {
    const weight = isSameKind(seenOn, channel) ? 1 : OTHER_CHANNEL_WEIGHT;
    if (label === "benign") falseAlarms += weight;
    else catches.set(source, (catches.get(source) ?? 0) + weight);
  }
  // A source repeats a few payloads in many carriers, so its catches count for less and less.
  const caught = [...catches.values()].reduce((sum, count) => sum + Math.min(count, count ** 0.7), 0);
  const precision =
    (caught + PRIOR * PRIOR_WEIGHT) / (caught + PRIOR_WEIGHT + FALSE_ALARM_COST * falseAlarms);
  return Math.round(100 * precision) / 100;
}
