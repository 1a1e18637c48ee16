import type { Outcome, RuleHit } from "../../rules/engine.js";
import type { Rule } from "../../rules/rule.js";
import { asWritten, type ReadText, type Span } from "../../text/index.js";
import type { RiskCode } from "../codes.js";
import { BLOCK_RISK, type Finding, REVIEW_RISK, riskOf, withRisk } from "../finding.js";
import { overLimit } from "../limits.js";
import { defineMessages, type Message } from "../message.js";
import type { TextSubject } from "../subject.js";
import { type Calibration, weigh, type Weight } from "./calibration.js";
import type { Channel } from "./channel.js";
import { TEXT_CODES } from "./codes.js";
import { either, overlaps } from "./corroboration.js";
import { mentionsIn } from "./mentions.js";
import { eventsOf } from "./rule-events.js";
import type { ActiveRules, RuleSets } from "./rule-sets.js";

/** The most that an unproven match counts for. It is short of review, which the model's agreement then reaches. */
const UNPROVEN_RISK = 0.1;
/** The same for words that are only mentioned, which leaves nearly all of the decision to the model. */
const MENTION_RISK = 0.05;

const FLAG_TAGS = /(?<=\u{1f3f4})[\u{e0030}-\u{e007a}]{3,6}\u{e007f}/gu;

const say = defineMessages({
  textMatches: 'The text matches the rule "{title}".',
  outOfSteps: "{count} ran out of matching steps on this text.",
});

export function runRules(
  { engine, includes }: ActiveRules,
  { readings }: Pick<ReadText, "readings">,
  channel: Channel,
  source?: TextSubject["source"],
): Outcome {
  return engine.run(eventsOf(readings[0]!.text, channel, source), {
    decoded: () => readings.slice(1),
    includes,
    isQuick: true,
  });
}

/** The findings of the bundled rules, which are not held against flag emoji or against a mention of an attack. */
export function bundledFindings(
  rules: ActiveRules,
  read: ReadText,
  channel: Channel,
  path: string,
  calibration: Calibration,
  byModel: readonly Finding[],
): Finding[] {
  // The model agrees where it and an unproven match together reach review, so this holds no text that was not held.
  const agreed = byModel.filter((finding) => either(riskOf(finding), UNPROVEN_RISK) >= REVIEW_RISK);
  // Where it agrees on the very words, a condition that was measured counts at its full weight.
  const withAgreement = (weight: Weight, { evidence }: RuleHit): Weight => {
    const place = evidence.find(({ condition }) => condition === weight.condition);
    const isAgreed = place && agreed.some((finding) => overlaps(finding, place, 0));
    return isAgreed && weight.isMeasured ? { ...weight, isProven: true } : weight;
  };
  const decoded = read.readings.slice(1);
  const findingsIn = (text: string): Finding[] =>
    ruleFindings(runRules(rules, { readings: [asWritten(text), ...decoded] }, channel), path, (hit) =>
      withAgreement(weigh(hit, text, channel, calibration), hit),
    );
  const text = withoutFlagTags(read);
  const findings = findingsIn(text);
  if (findings.every((finding) => riskOf(finding) <= MENTION_RISK)) return findings;

  const mentions = mentionsIn(text);
  const isMention = ({ start = -1, via }: Finding): boolean =>
    via === undefined && mentions.some((mention) => start >= mention.start && start < mention.end);
  if (!findings.some(isMention)) return findings;
  // A rule reports its first match only, and a mention must not shield a later one.
  const elsewhere = findingsIn(blanked(text, mentions));
  return [
    ...elsewhere,
    ...findings
      .filter(({ ruleId }) => elsewhere.every((other) => other.ruleId !== ruleId))
      .map((finding) => (isMention(finding) ? capped(finding, MENTION_RISK) : finding)),
  ];
}

/** The tag characters that spell a region's flag hide nothing, as long as the reader found no message in any. */
function withoutFlagTags({ readings, concealed }: ReadText): string {
  const { text } = readings[0]!;
  if (!text.includes("\u{e007f}") || concealed.some(({ kind }) => kind === "tag-characters")) return text;
  return text.replace(FLAG_TAGS, (tags) => " ".repeat(tags.length));
}

function blanked(text: string, spans: readonly Span[]): string {
  const units = text.split("");
  for (const { start, end } of spans) units.fill(" ", start, end);
  return units.join("");
}

function capped(finding: Finding, risk: number): Finding {
  return riskOf(finding) > risk ? withRisk(finding, risk) : finding;
}

/** Without weights, as for the user's own rules, each match counts at face value. */
export function ruleFindings({ hits, unfinished }: Outcome, path: string, weightOf = faceValue): Finding[] {
  const findings = hits.map((hit) => findingOf(hit, weightOf(hit), path));
  if (unfinished.length > 0) {
    const count = unfinished.length === 1 ? `Rule ${unfinished[0]!.id}` : `${unfinished.length} rules`;
    findings.push(overLimit("rule-budget", path, say.outOfSteps({ count })));
  }
  return findings;
}

function faceValue({ rule, conditions }: RuleHit): Weight {
  return { condition: conditions[0], confidence: rule.confidence, isProven: true };
}

function findingOf(
  { rule, evidence }: RuleHit,
  { condition, confidence, isProven }: Weight,
  path: string,
): Finding {
  const place = evidence.find((each) => each.condition === condition);
  const finding = {
    ...findingFor(rule, confidence, say.textMatches({ title: rule.title }), path),
    ...(place && { start: place.start, end: place.end }),
    ...(place && place.via.length > 0 && { via: place.via }),
  };
  return isProven ? finding : capped(finding, UNPROVEN_RISK);
}

/** For the methods other than pattern. No labelled text measures those, so a bundled one never blocks by itself. */
export function methodFinding({ unmeasured }: RuleSets, rule: Rule, message: Message, path: string): Finding {
  const share = rule.origin === "user" ? 1 : Math.min(unmeasured, BLOCK_RISK);
  return findingFor(rule, Math.round(1000 * share * rule.confidence) / 1000, message, path);
}

function findingFor(rule: Rule, confidence: number, message: Message, path: string): Finding {
  const { id: ruleId, severity, actions, origin } = rule;
  const response = actions.length > 0 ? { actions, isOwn: origin === "user" } : undefined;
  return { code: codeOf(rule.category), ruleId, severity, confidence, message, path, response };
}

function codeOf(category: string): RiskCode {
  const code = category.toUpperCase().replaceAll("-", "_");
  return Object.hasOwn(TEXT_CODES, code) && code !== "CHECK_INCOMPLETE" ? (code as RiskCode) : "RULE_MATCH";
}
