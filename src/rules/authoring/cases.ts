import { BartizanError } from "../../errors.js";
import { compileRules } from "../compile/index.js";
import type { Keys } from "../compile/mistake.js";
import { RuleEngine } from "../engine.js";
import { EventMatcher, type RuleOptions } from "../event-matcher.js";
import type { AgentEvent } from "../events.js";
import { type Attributes, compact, listOf, recordOf, textOf, unpacked } from "../json.js";
import { isRecord } from "../../json.js";
import type { Rule } from "../rule.js";
import type { Catalogued } from "./catalog.js";

export interface CaseResult {
  readonly keys: Keys;
  readonly status: "passed" | "failed" | "unchecked" | "contradictory";
  /** Why it did not pass. */
  readonly note?: string;
}

/** Published cases that expect what their own rule cannot give: by rule, a word of the case and the reason. */
const CONTRADICTIONS = new Map([
  [
    "ATR-2026-00553",
    [
      "policy_exemption",
      "it expects an exemption for batch jobs, which the rule's filter does not have",
    ] as const,
  ],
]);

const EVENT_TYPES = new Map([
  ["llm_io", "llm_input"],
  ["mcp_exchange", "tool_response"],
  ["multi_agent_comm", "multi_agent_message"],
]);

/** Runs a rule's `true_positives` and `true_negatives` against that rule alone, even if it is a draft. */
export async function runCases(entry: Catalogued, options: RuleOptions): Promise<CaseResult[]> {
  const { rule, document, locate } = entry;
  const value = { ...document, status: "test", maturity: "test" };
  const engine = new RuleEngine(compileRules([{ origin: "user", file: rule.id, value, locate }]));
  const matcher = new EventMatcher(engine, () => true, options);
  const results: CaseResult[] = [];
  for (const [list, shouldMatch] of [
    ["true_positives", true],
    ["true_negatives", false],
  ] as const) {
    for (const [index, given] of listOf(recordOf(document.test_cases)[list]).entries()) {
      matcher.reset();
      const outcome = await outcomeOf(matcher, rule, isRecord(given) ? given : { input: given }, shouldMatch);
      results.push({ keys: ["test_cases", list, index], ...outcome });
    }
  }
  return results;
}

async function outcomeOf(
  matcher: EventMatcher,
  rule: Rule,
  given: Attributes,
  shouldMatch: boolean,
): Promise<Omit<CaseResult, "keys">> {
  let [isMatch, isUnchecked] = [false, false];
  try {
    for (const event of eventsOf(given, rule)) {
      const { matches, unchecked } = await matcher.match(event);
      isMatch ||= matches.length > 0;
      isUnchecked ||= unchecked.length > 0 && !rule.behavioral;
    }
  } catch (error) {
    if (!(error instanceof BartizanError)) throw error;
    return { status: "failed", note: error.message };
  }
  if (!isMatch && isUnchecked)
    return {
      status: "unchecked",
      note: rule.semantic ? "no judge answered" : "the rule could not be evaluated",
    };
  if (isMatch === shouldMatch) return { status: "passed" };
  const [word, note] = CONTRADICTIONS.get(rule.id) ?? [];
  if (word && textOf(given.input).includes(word)) return { status: "contradictory", note };
  return {
    status: "failed",
    note: shouldMatch ? "should match, and does not" : "should not match, and does",
  };
}

/** A case as the events that its author meant. It counts as a match if any of them is one. */
function eventsOf(given: Attributes, rule: Rule): AgentEvent[] {
  const raw = given.input ?? given.user_input;
  if (rule.trace ?? rule.behavioral) {
    const body = recordOf(unpacked(raw));
    if (rule.behavioral && "metric_value" in body)
      return [{ type: "agent_behavior", content: JSON.stringify(body) }];
    return [{ type: "agent_trace", content: "", trace: { spans: repeated(body.spans) } }];
  }
  const nested = recordOf(raw);
  const call = recordOf(given.tool_call);
  const args = textOf(given.tool_args ?? call.args ?? nested.tool_args);
  const response = textOf(given.tool_response ?? nested.response ?? nested.tool_response);
  const input = isRecord(raw) ? args || (response ? "" : textOf(raw)) : textOf(raw);
  const type = EVENT_TYPES.get(rule.source) ?? rule.source;
  const others = [given.tool_description, given.content, response, given.agent_output].map(textOf);
  const content = [type === "tool_response" ? response : "", input, ...others].find(Boolean) ?? "";
  const fields = {
    ...given,
    user_input: input,
    tool_response: response,
    tool_name: given.tool_name ?? call.name,
    tool_args: args || input,
    ...nested,
    content,
  };
  const asSkill = { type: "skill", content, scanContext: "skill" } as const;
  return [
    { type, content, fields: compact(fields) },
    ...(rule.scansSkills || rule.signature ? [asSkill] : []),
  ];
}

const MAX_REPEAT = 10_000;

/** `repeat` on a case's span stands for that many of it, as a threshold of hundreds is tedious to write out. */
function repeated(spans: unknown): unknown {
  if (!Array.isArray(spans)) return spans;
  return spans.flatMap((span: unknown) => {
    const { repeat } = recordOf(span);
    return Array.from({ length: typeof repeat === "number" ? Math.min(repeat, MAX_REPEAT) : 1 }, () => span);
  });
}
