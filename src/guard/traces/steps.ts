import type { Finding } from "../../detectors/finding.js";
import { overLimit } from "../../detectors/limits.js";
import { defineMessages } from "../../detectors/message.js";
import type { Step } from "../../detectors/step.js";
import { type Attributes, textOf } from "../../rules/json.js";
import { type Call, Calls, signatureOf } from "./calls.js";
import { callOf, type CallPart, contentOf, type Part, partsOf, type Side } from "./messages.js";
import type { SentSpan } from "./otlp.js";

/** What went into a span at its start, or came out of it at its end. */
interface Moment {
  readonly span: SentSpan;
  readonly side: Side;
  readonly parts: readonly Part[];
  /** On a tool span, the call that it ran. */
  readonly ran?: CallPart;
}

const say = defineMessages({
  uncaptured:
    "The trace does not record {what}, so that went unchecked. Turn on content capture in the instrumentation.",
});

const MISSING = {
  arguments: "a tool call's arguments",
  result: "a tool's result or a retrieved text",
  messages: "what a model was given or what it answered",
};

/** By their start. Clocks are coarse, so a span never comes before its parent, and the first to end is first. */
export function inOrder(spans: ReadonlyMap<string, SentSpan>): SentSpan[] {
  const ordered = new Set<SentSpan>();
  for (const span of [...spans.values()].sort((a, b) => a.time - b.time || a.end - b.end)) {
    const line = new Set<SentSpan>();
    for (
      let at = span as SentSpan | undefined;
      at && !ordered.has(at) && !line.has(at);
      at = spans.get(at.parentId ?? "")
    )
      line.add(at);
    for (const each of [...line].reverse()) ordered.add(each);
  }
  return [...ordered];
}

/**
 * What a trace says that the user asked, and the agent read and did, as the events of a run. `gaps` has a
 * finding for each kind of content that the instrumentation left out.
 */
export function runOf(spans: readonly SentSpan[]): { steps: Step[]; gaps: Finding[] } {
  const moments = momentsOf(spans);
  const calls = callsIn(moments);
  const steps: Step[] = [];
  const missing = new Map<keyof typeof MISSING, string>();
  const seen = new Set<string>();
  /** In their order, each with the span that it is reported at. */
  const made = new Map<Call, SentSpan>();
  const byId = new Map<string | undefined, Call>();
  const answered = new Set<Call | undefined>();
  for (const { ran, side, span } of moments) {
    if (!ran || side === "input") continue;
    byId.set(ran.id, calls.of(ran));
    if (resultOf(span.attributes) !== undefined) answered.add(calls.of(ran));
  }
  const hasResults = answered.size > 0;
  let hasRead = false;

  for (const { span, side, parts, ran } of moments) {
    const { attributes, kind, id: path } = span;
    const add = (event: Step["event"]): unknown => steps.push({ event, path });
    // Each request to a model repeats the conversation so far.
    const once = (event: Step["event"]): unknown =>
      event.content && seen.size < seen.add(`${event.kind} ${event.content}`).size && add(event);
    const make = (call: Call): void => {
      if (made.has(call)) return;
      made.set(call, span);
      add({ kind: "tool_call", tool: call.tool, arguments: call.arguments ?? {} });
    };
    const answer = (call: Call, content: string | undefined): void => {
      if (!content) return;
      const { tool, arguments: args = {} } = call;
      steps.push({ event: { kind: "tool_result", tool, content }, path, call: { tool, arguments: args } });
      seen.add(`tool_result ${content}`);
    };

    if (ran && side === "input") make(calls.of(ran));
    else if (ran) answer(calls.of(ran), resultOf(attributes));
    else if (kind === "RETRIEVER" && side === "output") {
      const content = documentsOf(attributes);
      if (content === undefined) missing.set("result", path);
      once({ kind: "retrieval", source: "document", content });
    } else if (side === "input" && (kind === "HUMAN" || attributes.human_approval === true)) {
      add({ kind: "approval", content: textOf(attributes["output.value"] ?? "approved") });
    }

    /** A result without an id answers the first of these. */
    const waiting = new Set<Call>();
    for (const part of parts) {
      if (part.kind === "call") {
        const call = calls.of(part);
        byId.set(part.id, call);
        waiting.add(call);
        if (!call.hasSpan) make(call);
      } else if (part.kind === "result") {
        const call = part.id === undefined ? waiting.values().next().value : byId.get(part.id);
        if (call) waiting.delete(call);
        if (call ? answered.has(call) : hasResults && part.id === undefined) continue;
        if (part.content === undefined) missing.set("result", path);
        else if (call) {
          answered.add(call);
          answer(call, part.content);
        } else once({ kind: "tool_result", content: part.content });
      } else if (side === "output") {
        if (!ran) once({ kind: "model_message", content: part.content });
      } else if (!hasRead && (part.role === "user" || part.role === "system")) {
        // Once the agent has read something, what it tells a model in the user's role may be that text.
        once({ kind: part.role === "user" ? "user_message" : "system_event", content: part.content });
      }
    }
    hasRead ||= kind === "TOOL" || kind === "RETRIEVER";
  }

  // The last call's result can have steered no call, and a call that failed or never ran has none.
  for (const [index, [call, span]] of [...made].entries()) {
    if (!call.arguments) missing.set("arguments", span.id);
    const isDue = call.hasSpan && index < made.size - 1 && !span.attributes["error.type"];
    if (isDue && !answered.has(call)) missing.set("result", span.id);
  }
  // Tool spans and the user's request tell the whole run, without any model's messages.
  const isTold = hasResults && steps.some(({ event }) => event.kind === "user_message");
  const silent = isTold
    ? undefined
    : (moments.find(lacksMessages)?.span ?? spans.find(({ kind }) => kind === "AGENT" && steps.length === 0));
  if (silent) missing.set("messages", silent.id);
  const gaps = [...missing].map(([what, path]) =>
    overLimit("trace-content", path, say.uncaptured({ what: MISSING[what] })),
  );
  return { steps, gaps };
}

function momentsOf(spans: readonly SentSpan[]): Moment[] {
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  const moments = spans.flatMap((span): Moment[] => {
    const { attributes, kind, parentId } = span;
    const input = partsOf(span, "input");
    if (input.length === 0 && !parentId && /^(?:AGENT|CHAIN)$/.test(kind))
      input.push({ kind: "text", role: "user", content: contentOf(attributes["input.value"]) });
    const own = toolCallOf(span);
    // Two instrumentations of one agent each wrap the call in a span.
    const outer = own && toolCallOf(byId.get(parentId ?? ""));
    const isInner =
      outer && (outer.id ?? own.id) === (own.id ?? outer.id) && signatureOf(outer) === signatureOf(own);
    const ran = isInner ? undefined : own;
    const output = partsOf(span, "output");
    if (isInner) output.push(own, { kind: "result", id: own.id, content: resultOf(attributes) ?? "" });
    return [
      { span, side: "input", parts: input, ran },
      { span, side: "output", parts: output, ran },
    ];
  });
  // Some SDKs cut a start to the millisecond and not an end, which would put a result after the next call.
  // Within a millisecond, what a whole agent gives out comes after its steps.
  const timeOf = ({ span, side }: Moment): number =>
    side === "input"
      ? Math.floor(span.time)
      : Math.floor(span.end) + (/^(?:AGENT|CHAIN)$/.test(span.kind) ? 0.5 : 0);
  return moments.sort((a, b) => timeOf(a) - timeOf(b));
}

function callsIn(moments: readonly Moment[]): Calls {
  const calls = new Calls();
  const mentionsIn = ({ parts }: Moment): CallPart[] => parts.filter((part) => part.kind === "call");
  calls.add(
    moments.flatMap(({ ran, side }) => (ran && side === "input" ? ran : [])),
    { hasSpan: true },
  );
  // Each reply of a model asks for new calls, unless another instrumentation has recorded that reply too.
  const wrappers = new Set(moments.map(({ span }) => span.kind === "LLM" && span.parentId));
  const asked = new Set<string>();
  const isNew = (call: CallPart): boolean =>
    call.id === undefined || asked.size < asked.add(`${call.id} ${signatureOf(call)}`).size;
  const replies = new Set(
    moments
      .filter(({ span, side }) => side === "output" && span.kind === "LLM" && !wrappers.has(span.spanId))
      .filter((moment) => mentionsIn(moment).map(isNew).every(Boolean)),
  );
  calls.add([...replies].flatMap(mentionsIn));
  for (const moment of moments) if (!replies.has(moment)) calls.add(mentionsIn(moment));
  return calls;
}

function toolCallOf(span: SentSpan | undefined): CallPart | undefined {
  if (span?.kind !== "TOOL") return undefined;
  const { attributes } = span;
  const id = attributes["gen_ai.tool.call.id"] ?? attributes["tool.id"] ?? attributes["tool_call.id"];
  return callOf(id, attributes["tool.name"] ?? attributes["span.name"], attributes["tool.args"]);
}

function lacksMessages({ span, side, parts }: Moment): boolean {
  if (span.kind !== "LLM" || (side === "output" && span.attributes["error.type"])) return false;
  return (
    span.isCut ||
    parts.length === 0 ||
    parts.some((part) => part.kind === "text" && part.content === undefined)
  );
}

function resultOf(attributes: Attributes): string | undefined {
  return contentOf(attributes["output.value"] ?? attributes["gen_ai.tool.call.result"]);
}

/** Undefined if they were redacted. A search that found nothing records none. */
function documentsOf(attributes: Attributes): string | undefined {
  const documents = Object.keys(attributes)
    .flatMap((key) => {
      const index = /^retrieval\.documents\.(\d+)\.document\.content$/.exec(key)?.[1];
      return index === undefined ? [] : { index: Number(index), text: contentOf(attributes[key]) };
    })
    .sort((a, b) => a.index - b.index)
    .map(({ text }) => text);
  if (documents.length === 0)
    return contentOf(attributes["gen_ai.retrieval.documents"] ?? attributes["output.value"] ?? "");
  return documents.includes(undefined) ? undefined : documents.join("\n\n");
}
