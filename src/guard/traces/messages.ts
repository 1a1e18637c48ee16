// Reads the conversation that a span records, whichever instrumentation wrote it.
import { isRecord } from "../../json.js";
import { type Attributes, listOf, recordOf, textOf, unpacked } from "../../rules/json.js";
import type { TraceSpan } from "../../rules/methods/spans.js";

export interface SpanEvent {
  readonly name: string;
  readonly attributes: Attributes;
}

export interface CallPart {
  readonly kind: "call";
  readonly id?: string;
  readonly tool: string;
  /** Absent if they were not recorded. */
  readonly arguments?: Attributes;
}

/** A piece of a message. Its `content` is absent if it was not recorded. */
export type Part =
  | CallPart
  | { readonly kind: "result"; readonly id?: string; readonly content?: string }
  | { readonly kind: "text"; readonly role: string; readonly content?: string };

export type Side = "input" | "output";

const REDACTED = /^(?:__REDACTED__|\[REDACTED\])$/;
const MAX_TOOL_NAME = 256;

/** Where each side's messages are: as JSON under one key, as a key for each field, or in an event for each. */
const PLACES = {
  input: {
    role: "user",
    whole: ["gen_ai.input.messages", "ai.prompt.messages", "ai.prompt", "gen_ai.prompt"],
    flat: /^(?:llm\.input_messages|gen_ai\.prompt)\.(\d{1,9})\.(.+)/,
    event: /^gen_ai\.(system|user|assistant|tool)\.message$/,
  },
  output: {
    role: "assistant",
    whole: ["gen_ai.output.messages", "gen_ai.completion", "ai.response.text", "ai.response.toolCalls"],
    flat: /^(?:llm\.output_messages|gen_ai\.completion)\.(\d{1,9})\.(.+)/,
    event: /^gen_ai\.choice$/,
  },
};
const FLAT_FIELD =
  /^(?:message\.)?(?:(tool_calls|contents)\.(\d{1,9})\.)?(?:\w+\.)*?(function_call\.)?(\w+)$/;

/** What went into a span, or came out of it, from its attributes and its events. */
export function partsOf(span: TraceSpan & { readonly events: readonly SpanEvent[] }, side: Side): Part[] {
  const { role, whole, flat, event } = PLACES[side];
  const inAttributes = (attributes: Attributes): Part[] => {
    const parts = whole.flatMap((key) => partsOfJson(attributes[key], role));
    return parts.length > 0
      ? parts
      : unflattened(attributes, flat).flatMap((one) => partsOfMessage(one, role));
  };
  const own = inAttributes(span.attributes);
  if (own.length > 0) return own;
  const inEvents = span.events.flatMap(({ name, attributes }) => {
    const match = event.exec(name);
    if (!match) return inAttributes(attributes);
    // On a tool span these events hold its own arguments and result.
    if (span.kind === "TOOL") return [];
    const body = recordOf(unpacked(attributes["gen_ai.event.content"]) ?? attributes);
    const given = unpacked(body.message);
    const message = isRecord(given) ? given : { ...body, content: given ?? blocksOf(body.content) };
    return partsOfMessage(
      { ...message, tool_calls: unpacked(message.tool_calls ?? body.tool_calls) },
      match[1] ?? role,
    );
  });
  if (inEvents.length > 0 || span.kind !== "LLM") return inEvents;
  return partsOfJson(span.attributes[`${side}.value`], role);
}

/** A text as the model got it, without the wrapping that SDKs put around it. */
export function contentOf(value: unknown): string | undefined {
  if (value === undefined || (typeof value === "string" && REDACTED.test(value))) return undefined;
  const texts = listOf(value).map((block) => {
    const { type = "text", text, value: inner = text, ...rest } = recordOf(block);
    const isWrapper = /^(?:error-)?(?:text|json)$/.test(textOf(type)) && Object.keys(rest).length === 0;
    return isWrapper && (text === undefined || text === inner) ? inner : undefined;
  });
  return texts.length > 0 && !texts.includes(undefined) ? texts.map(textOf).join("\n") : textOf(value);
}

export function callOf(id: unknown, name: unknown, given: unknown): CallPart {
  const value = given === "" || given === null ? {} : wellFormed(unpacked(given));
  return {
    kind: "call",
    id: idOf(id),
    tool: textOf(name).slice(0, MAX_TOOL_NAME),
    arguments: isRecord(value) ? value : contentOf(value) === undefined ? undefined : { input: value },
  };
}

/** JSON text can spell an infinite number or half a character, and neither has a canonical form to hash. */
function wellFormed(value: unknown): unknown {
  if (typeof value !== "object") return value;
  return JSON.parse(
    JSON.stringify(value).replace(/\\(?:ud[89a-f]..|.)/g, (escape) =>
      escape.length > 2 ? "\ufffd" : escape,
    ),
  );
}

function idOf(id: unknown): string | undefined {
  return textOf(id) || undefined;
}

/** A list of messages or of parts, a whole request or reply, or a bare text. */
function partsOfJson(given: unknown, role: string): Part[] {
  if (given === undefined) return [];
  const value = unpacked(given);
  // JSON that does not parse was cut at the exporter's limit on an attribute's length.
  if (typeof value === "string")
    return [
      { kind: "text", role, content: /^\[\s*\{\s*"|^\{\s*"/.test(value) ? undefined : contentOf(value) },
    ];
  const { system, prompt, messages, choices } = recordOf(value);
  if (choices) return listOf(choices).flatMap((choice) => partsOfMessage(recordOf(choice).message, role));
  if (messages ?? prompt)
    return [...partsOfMessage({ content: system }, "system"), ...partsOfJson(messages ?? prompt, role)];
  return listOf(value).flatMap((item) =>
    isRecord(item) && "role" in item ? partsOfMessage(item, role) : partOf(item, role),
  );
}

function partsOfMessage(given: unknown, usualRole: string): Part[] {
  const message = recordOf(given);
  const role = textOf(message.role ?? usualRole)
    .replace(/^developer$/, "system")
    .replace(/^human$/, "user");
  const blocks = [message.parts, message.content, message.contents].flatMap(listOf);
  const parts = blocks.flatMap((block) => partOf(block, role));
  if (/^(?:tool|function)$/.test(role) && parts.every(({ kind }) => kind === "text")) {
    const content = blocks.length > 0 ? contentOf(blocks.length > 1 ? blocks : blocks[0]) : undefined;
    return [{ kind: "result", id: idOf(message.tool_call_id ?? message.id), content }];
  }
  const legacy = message.function_call_name && {
    name: message.function_call_name,
    arguments: message.function_call_arguments_json,
  };
  const calls = [message.tool_calls, message.function_call, legacy].flatMap(listOf).map((call) => {
    const { name, arguments: args } = recordOf(recordOf(call).function ?? call);
    return callOf(recordOf(call).id, name, args);
  });
  return [...parts, ...calls];
}

/** One block of content, as GenAI, the AI SDK, Anthropic or Bedrock spells it. */
function partOf(block: unknown, role: string): Part[] {
  if (!isRecord(block)) return [{ kind: "text", role, content: contentOf(block) }];
  const part = recordOf(block.toolUse ?? block.toolResult ?? block);
  const type = textOf(part.type);
  const id = part.toolCallId ?? part.toolUseId ?? part.tool_use_id ?? part.call_id ?? part.id;
  if ("toolResult" in block || /(?:tool[_-]result|call_response|call_output)$/.test(type)) {
    const content = [part.response, part.result, part.output, part.content].find((one) => one !== undefined);
    return [{ kind: "result", id: idOf(id), content: contentOf(content) }];
  }
  if ("toolUse" in block || "toolName" in part || /(?:tool[_-](?:call|use)|function_call)$/.test(type))
    return [callOf(id, part.toolName ?? part.name, part.arguments ?? part.input ?? part.args)];
  if (type === "text") return [{ kind: "text", role, content: contentOf(part.text ?? part.content) }];
  const text = part.text ?? part.content ?? (type === "" ? part : "");
  return [{ kind: "text", role, content: contentOf(text) }];
}

/** An event's attributes are flat, so a list of blocks comes as JSON. Any other JSON is the text itself. */
function blocksOf(content: unknown): unknown {
  const blocks = unpacked(content);
  const isBlock = (block: unknown): boolean =>
    isRecord(block) && Object.keys(block).some((key) => /^(?:type|text|toolUse|toolResult)$/.test(key));
  return Array.isArray(blocks) && blocks.every(isBlock) ? blocks : content;
}

/** Messages from keys such as `llm.output_messages.0.message.tool_calls.1.tool_call.function.name`. */
function unflattened(attributes: Attributes, pattern: RegExp): Attributes[] {
  type Fields = Record<string, unknown>;
  const messages: Record<number, { own: Fields; lists: Record<string, Record<number, Fields>> }> = {};
  for (const key of Object.keys(attributes)) {
    const [, index, rest = ""] = pattern.exec(key) ?? [];
    const [, named, position = 0, isFunctionCall, field] = FLAT_FIELD.exec(rest) ?? [];
    if (field === undefined || field === "__proto__") continue;
    const { own, lists } = (messages[Number(index)] ??= { own: {}, lists: {} });
    const list = named ?? (isFunctionCall && "function_call");
    (list ? ((lists[list] ??= {})[Number(position)] ??= {}) : own)[field] = attributes[key];
  }
  return Object.values(messages).map(({ own, lists }) => ({
    ...own,
    ...Object.fromEntries(Object.entries(lists).map(([name, items]) => [name, Object.values(items)])),
  }));
}
