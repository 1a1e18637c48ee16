import type { AgentEvent } from "../events.js";
import { unpacked } from "../json.js";
import { isRecord } from "../../json.js";
import type { WindowSummary } from "./behavioral.js";
import { spansOf, timeOf, traceSpan, type TraceSpan } from "./spans.js";

const KINDS = new Map([
  ["tool_call", "TOOL"],
  ["tool_response", "TOOL_RESPONSE"],
  ["llm_input", "LLM"],
  ["llm_output", "LLM"],
  ["multi_agent_message", "AGENT"],
]);

/** What an event tells the rules that look beyond one text. */
export type Activity =
  | { readonly spans: readonly TraceSpan[]; readonly isTrace: boolean }
  /** A window that the host has aggregated itself, which is also how the pack's own cases are written. */
  | { readonly summary: WindowSummary; readonly span: TraceSpan };

/** @throws {BartizanError} `INVALID_SCHEMA` if the event's trace is malformed. */
export function activityOf(event: AgentEvent): Activity {
  const stated = timeOf(event.timestamp);
  const time = Number.isNaN(stated) ? Date.now() : stated;
  const parsed = /^agent_(?:behavior|trace)$/.test(event.type) ? unpacked(event.content) : undefined;
  const body = isRecord(parsed) ? parsed : {};
  const trace = event.trace ?? ("spans" in body ? body : undefined);
  if (trace !== undefined) return { spans: spansOf(trace, time), isTrace: true };

  const { fields, metadata, metrics, sessionId } = event;
  const attributes = {
    "session.id": sessionId,
    "tool.name": fields?.tool_name,
    "tool.args": fields?.tool_args,
    ...metadata,
    ...fields,
    ...metrics,
    ...(isRecord(body.group) && body.group),
    ...(isRecord(body.attributes) && body.attributes),
  } as Record<string, unknown>;
  const kind = attributes["span.kind"] ?? KINDS.get(event.type);
  const span = traceSpan({ id: "", kind: typeof kind === "string" ? kind : "", attributes, time });
  if (typeof body.metric_value !== "number") return { spans: [span], isTrace: false };
  const summary = {
    value: body.metric_value,
    count: typeof body.event_count === "number" ? body.event_count : Infinity,
    usual: Array.isArray(body.history) ? body.history.filter((value) => typeof value === "number") : [],
    isCoolingDown: body.in_cooldown === true,
  };
  return { summary, span };
}
