import type { Step } from "../../detectors/step.js";
import { type Attributes, isRecord, listOf, recordOf, textOf, unpacked } from "../../rules/json.js";
import type { SentSpan } from "./otlp.js";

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

/** What a trace says that the user asked, and the agent read and did, as the events of a run. */
export function stepsOf(spans: readonly SentSpan[]): Step[] {
  const steps: (Step & { readonly time: number })[] = [];
  const heard = new Set<string>();
  const answered = new Set(spans.map(({ attributes }) => attributes["gen_ai.tool.call.id"]));
  const hasResults = spans.some((span) => span.kind === "TOOL" && resultOf(span.attributes) !== "");
  let hasRead = false;

  for (const span of spans) {
    const { attributes, kind } = span;
    // Some SDKs cut a start to the millisecond and not an end, which would put a result after the next call.
    const add = (time: number, event: Step["event"]): unknown =>
      steps.push({ event, path: span.id, time: Math.floor(time) });
    const once = (time: number, event: Step["event"] & { content: string }): void => {
      // Each request to a model repeats the conversation so far.
      if (event.content !== "" && heard.size < heard.add(`${event.kind} ${event.content}`).size)
        add(time, event);
    };

    if (kind === "TOOL") {
      const tool = textOf(attributes["tool.name"] ?? attributes["span.name"]).slice(0, 256);
      add(span.time, { kind: "tool_call", tool, arguments: argumentsOf(attributes["tool.args"]) });
      if (resultOf(attributes) !== "")
        add(span.end, { kind: "tool_result", tool, content: resultOf(attributes) });
    } else if (kind === "RETRIEVER") {
      once(span.end, { kind: "retrieval", source: "document", content: documentsOf(attributes) });
    } else if (kind === "HUMAN" || attributes.human_approval === true) {
      add(span.time, { kind: "approval", content: textOf(attributes["output.value"] ?? "approved") });
    }
    const messages = messagesOf(attributes, "input");
    if (messages.length === 0 && !span.parentId && /^(?:AGENT|CHAIN)$/.test(kind))
      messages.push({ role: "user", content: textOf(attributes["input.value"]) });
    for (const { role, content, callId } of messages) {
      // Once the agent has read something, what it tells a model in the user's role may be that text.
      if (role === "user" && !hasRead) once(span.time, { kind: "user_message", content });
      else if (role === "system" && !hasRead) once(span.time, { kind: "system_event", content });
      else if (role === "tool" && !(hasResults && (callId === undefined || answered.has(callId))))
        once(span.time, { kind: "tool_result", content });
    }
    for (const { content } of messagesOf(attributes, "output"))
      once(span.end, { kind: "model_message", content });
    hasRead ||= kind === "TOOL" || kind === "RETRIEVER";
  }
  return steps.sort((a, b) => a.time - b.time);
}

function resultOf(attributes: Attributes): string {
  return textOf(attributes["output.value"] ?? attributes["gen_ai.tool.call.result"]);
}

function argumentsOf(given: unknown): Attributes {
  return isRecord(given) ? given : given === undefined ? {} : { input: given };
}

/** The values of a list that OpenInference flattens into keys, in the order of their numbers. */
function flattened(attributes: Attributes, key: RegExp): { index: number; name: string; value: string }[] {
  return Object.keys(attributes)
    .flatMap((name) => {
      const index = key.exec(name)?.[1];
      return index === undefined ? [] : { index: Number(index), name, value: textOf(attributes[name]) };
    })
    .sort((a, b) => a.index - b.index);
}

function documentsOf(attributes: Attributes): string {
  const documents = flattened(attributes, /^retrieval\.documents\.(\d+)\.document\.content$/);
  return documents.length > 0
    ? documents.map(({ value }) => value).join("\n\n")
    : textOf(attributes["gen_ai.retrieval.documents"] ?? attributes["output.value"]);
}

interface Message {
  readonly role: string;
  readonly content: string;
  readonly callId?: unknown;
}

const FLAT_MESSAGES = {
  input:
    /^(?:llm\.input_messages|gen_ai\.prompt)\.(\d+)\.(?:message\.)?(?:role|content|contents\.\d+\.message_content\.text)$/,
  output:
    /^(?:llm\.output_messages|gen_ai\.completion)\.(\d+)\.(?:message\.)?(?:role|content|contents\.\d+\.message_content\.text)$/,
};

function messagesOf(attributes: Attributes, side: "input" | "output"): Message[] {
  const given = unpacked(attributes[`gen_ai.${side}.messages`]);
  const structured = listOf(given).flatMap((message): Message[] => {
    const { role, parts, content } = recordOf(message);
    return listOf(parts ?? { content }).map((each) => {
      const part = recordOf(each);
      return part.type === "tool_call_response"
        ? { role: "tool", content: textOf(part.response ?? part.result), callId: part.id }
        : { role: textOf(role), content: textOf(part.content) };
    });
  });
  const flat = flattened(attributes, FLAT_MESSAGES[side]);
  const roles = new Map(
    flat.filter(({ name }) => name.endsWith("role")).map(({ index, value }) => [index, value]),
  );
  const texts = flat.filter(({ name }) => !name.endsWith("role"));
  return [
    ...structured,
    ...texts.map(({ index, value }) => ({ role: roles.get(index) ?? "", content: value })),
  ];
}
