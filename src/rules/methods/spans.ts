import { hash } from "node:crypto";
import { BartizanError } from "../../errors.js";
import { isRecord } from "../../json.js";
import { atLeast, type Truth } from "../logic.js";
import { type Attributes, textOf, unpacked, valueAt } from "../json.js";
import type { Predicate, Shape } from "./specs.js";

/** One step of a run. It has the attributes of both OpenInference and OpenTelemetry GenAI, whichever it came in. */
export interface TraceSpan {
  readonly id: string;
  /** OpenInference's kind, such as `TOOL`. */
  readonly kind: string;
  readonly attributes: Attributes;
  /** When it began, in milliseconds since 1970. */
  readonly time: number;
}

/** Whether one of a rule's compiled patterns matches a text. */
export type TestPattern = (pattern: number, text: string) => Truth;

const KINDS_OF_OPERATIONS = new Map([
  ["execute_tool", "TOOL"],
  ["chat", "LLM"],
  ["text_completion", "LLM"],
  ["generate_content", "LLM"],
  ["embeddings", "EMBEDDING"],
  ["retrieval", "RETRIEVER"],
  ["invoke_agent", "AGENT"],
  ["create_agent", "AGENT"],
  ["invoke_workflow", "CHAIN"],
]);

/** What the two conventions call the same thing. */
const SYNONYMS = [
  ["tool.name", "gen_ai.tool.name"],
  ["tool.description", "gen_ai.tool.description"],
  ["tool.args", "gen_ai.tool.call.arguments"],
  ["agent.name", "gen_ai.agent.name"],
  ["conversation.id", "gen_ai.conversation.id"],
  ["llm.model_name", "gen_ai.request.model"],
  ["llm.token_count.prompt", "gen_ai.usage.input_tokens"],
  ["llm.token_count.completion", "gen_ai.usage.output_tokens"],
] as const;

export function traceSpan({ id, kind, attributes: given, time }: TraceSpan): TraceSpan {
  const stated = valueAt(given, "openinference.span.kind");
  const operation = KINDS_OF_OPERATIONS.get(textOf(valueAt(given, "gen_ai.operation.name")));
  const known = (typeof stated === "string" ? stated : (operation ?? kind)).toUpperCase();
  const attributes: Record<string, unknown> = { ...given };
  const args =
    known === "TOOL"
      ? (valueAt(given, "tool.args") ?? given["gen_ai.tool.call.arguments"] ?? given["input.value"])
      : undefined;
  if (args !== undefined) attributes["tool.args"] = attributes["gen_ai.tool.call.arguments"] = unpacked(args);
  for (const [one, other] of SYNONYMS) {
    const value = attributes[one] ?? attributes[other];
    if (value !== undefined) attributes[one] = attributes[other] = value;
  }
  const { "llm.token_count.prompt": read, "llm.token_count.completion": written } = attributes;
  if (typeof read === "number" && typeof written === "number")
    attributes["llm.token_count.total"] ??= read + written;
  return { id, kind: known, attributes, time };
}

const MAX_SPANS = 100_000;

/**
 * Reads the format's own `{spans: [{id, kind, attributes}]}`. Spans that all have a start time are put in its order.
 * @throws {BartizanError} `INVALID_SCHEMA`, as a malformed trace must not pass for a clean one.
 */
export function spansOf(trace: unknown, now: number): TraceSpan[] {
  const fail = (path: string, issue: string): BartizanError =>
    new BartizanError("INVALID_SCHEMA", [{ path, issue }]);
  const given = isRecord(trace) ? trace.spans : undefined;
  if (!Array.isArray(given)) throw fail("trace.spans", "expected a list of spans");
  if (given.length > MAX_SPANS) throw fail("trace.spans", `must have at most ${MAX_SPANS} items`);
  const spans = given.map((span: unknown, index) => {
    const attributes = isRecord(span) ? (span.attributes ?? {}) : undefined;
    if (!isRecord(span) || !isRecord(attributes))
      throw fail(`trace.spans[${index}]`, "expected an object whose attributes are a map");
    return traceSpan({
      id: textOf(span.id ?? span.span_id ?? index),
      kind: textOf(span["span.kind"] ?? span.span_kind ?? span.kind),
      attributes,
      time: timeOf(span.start_time ?? span.timestamp ?? span.time),
    });
  });
  return spans.some(({ time }) => Number.isNaN(time))
    ? spans.map((span) => (Number.isNaN(span.time) ? { ...span, time: now } : span))
    : spans.sort((a, b) => a.time - b.time);
}

/** From milliseconds or a date in words; `NaN` if there is neither. */
export function timeOf(value: unknown): number {
  return typeof value === "string" ? Date.parse(value) : Number.isFinite(value) ? (value as number) : NaN;
}

export function attributeOf(span: TraceSpan, path: string): unknown {
  return path === "span.kind" ? span.kind : valueAt(span.attributes, path);
}

const MAX_KEY = 80;

/** A short text that is the same for equal values, so that remembering a value takes bounded memory. */
export function keyOf(value: unknown): string {
  const json = value === undefined ? "" : JSON.stringify(value);
  return json.length > MAX_KEY ? hash("sha256", json) : json;
}

export function fits(span: TraceSpan, shape: Shape, test: TestPattern): Truth {
  const truths: Truth[] = [];
  for (const predicate of shape) {
    const truth = holds(predicate, span, test);
    if (truth === false) return false;
    truths.push(truth);
  }
  return atLeast(truths.length, truths);
}

function holds(predicate: Predicate, span: TraceSpan, test: TestPattern): Truth {
  const value = attributeOf(span, predicate.attribute);
  if (predicate.kind === "exists") return (value !== undefined) === predicate.exists;
  if (predicate.kind === "regex") return value !== undefined && test(predicate.pattern, textOf(value));
  const isAmong = predicate.operands.some((operand) => {
    const other = "literal" in operand ? operand.literal : attributeOf(span, operand.attribute);
    return value === other || (typeof value === "object" && keyOf(value) === keyOf(other));
  });
  return isAmong === (predicate.kind === "in");
}
