import type { Attributes } from "../../rules/json.js";
import { timeOf, traceSpan, type TraceSpan } from "../../rules/methods/spans.js";
import { readCall } from "../actions/calls/call.js";
import { isGiven } from "../actions/checks/approvals.js";
import { FAILURE } from "../actions/run.js";
import type { Verb } from "../capabilities/index.js";
import type { Settings } from "../settings.js";
import { isOwn, type Step } from "../step.js";

const RETRIEVED = new Set<string | undefined>(["retrieved_webpage", "email", "document", "memory"]);

/** A step as the span that an instrumented agent would have made of it. Its id is the step's path. */
export function spanOf({ event, path }: Step, attributes: Attributes, now: number): TraceSpan {
  const { kind, source, content = "", tool } = event;
  const span = (spanKind: string, own: Attributes): TraceSpan =>
    traceSpan({
      id: path,
      kind: spanKind,
      attributes: { ...attributes, ...own },
      time: timeOf(event.timestamp) || now,
    });
  if (kind === "tool_call") return span("TOOL", { "tool.name": tool, "tool.args": event.arguments ?? {} });
  if (kind === "model_message") return span("LLM", { "output.value": content });
  if (isOwn(event)) {
    const isApproval = kind === "approval" && isGiven(content);
    const spanKind = isApproval ? "HUMAN" : kind === "system_event" ? "SYSTEM" : "USER";
    return span(spanKind, {
      "input.value": content,
      "tool.name": tool,
      ...(isApproval && { human_approval: true }),
    });
  }
  return span(kind === "tool_result" && !RETRIEVED.has(source) ? "TOOL_RESPONSE" : "RETRIEVER", {
    "tool.name": tool,
    "output.value": content,
    "source.type": source ?? "tool_result",
    "source.trust": "untrusted",
    ...(kind === "tool_result" && FAILURE.test(content) && { "error.type": "tool_error" }),
  });
}

const PRIVILEGES: Readonly<Record<Verb, string>> = {
  read: "read",
  create: "write",
  update: "write",
  execute: "write",
  send: "exfil",
  share: "exfil",
  pay: "destructive",
  delete: "destructive",
};

/** With the `tool.privilege` that the policy's capabilities or the tool's name imply, unless it states one. */
export function withPrivilege(span: TraceSpan, settings: Settings): TraceSpan {
  const { "tool.name": tool, "tool.privilege": stated } = span.attributes;
  if (span.kind !== "TOOL" || stated !== undefined || typeof tool !== "string") return span;
  const { verb } = readCall({ tool, arguments: {} }, span.id, undefined, settings);
  return { ...span, attributes: { ...span.attributes, "tool.privilege": PRIVILEGES[verb ?? "update"] } };
}
