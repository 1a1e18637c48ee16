import type { JsonObject } from "../../../detectors/inputs.js";
import { BartizanError } from "../../../errors.js";
import type { Call, Entry, OfferedTool, Result } from "../entry.js";
import { isRecord } from "../../../json.js";

// What the three formats share. A field of the wrong type is left for the provider to refuse, in its own words.

export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** A history in some other shape might mean something to a provider, and would pass unread. */
export function messagesOf(body: Fields, key: string): Fields[] {
  const messages = body[key] ?? [];
  if (Array.isArray(messages) && messages.every(isRecord)) return messages;
  throw new BartizanError("INVALID_SCHEMA", [{ path: key, issue: "expected a list of objects" }]);
}

/** The text of a message's content, which is a string or a list of parts. */
export function textOf(content: unknown, separator = "\n"): string {
  if (typeof content === "string") return content;
  return listOf(content)
    .flatMap(({ text }) => (typeof text === "string" ? text : []))
    .join(separator);
}

/** `given` is an object, or its JSON. */
export function callOf(id: unknown, tool: unknown, given: unknown): Call {
  const call = { kind: "call", id: stringOf(id), tool: stringOf(tool) } as const;
  const value = typeof given === "string" ? parsed(given.trim() || "{}") : (given ?? {});
  if (value === undefined) return { ...call, arguments: { input: given }, isMalformed: true };
  return { ...call, arguments: isRecord(value) ? value : { input: value } };
}

/** A call that ran into the token limit is read as far as it goes, as a lenient client would. */
function parsed(json: string): unknown {
  for (const complete of [(text: string) => text, closed]) {
    try {
      return JSON.parse(complete(json)) as JsonObject;
    } catch {
      continue;
    }
  }
  return undefined;
}

function closed(json: string): string {
  const closers: string[] = [];
  let isInString = false;
  // Where the last whole member ends, or a container opens.
  let whole = 0;
  let isValue = false;
  for (const { 0: mark, index } of json.matchAll(/\\.|["{}[\],:]/gs)) {
    if (mark === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (mark === ":") isValue = true;
    else {
      if (mark === "{" || mark === "[") closers.push(mark === "{" ? "}" : "]");
      else if (mark !== ",") closers.pop();
      [whole, isValue] = [index + Number(mark !== ","), closers.at(-1) === "]"];
    }
  }
  const rest = json.slice(whole).replace(/(?<!\\)\\(?:u[\da-f]{0,3})?$/i, "");
  const last = rest + (isInString ? '"' : "");
  const isBare = /^,?\s*(?:"[^"]*"\s*:?\s*)?$/.test(last) && !(isValue && last.endsWith('"'));
  return json.slice(0, whole) + (isBare ? "" : last) + closers.reverse().join("");
}

/** `textType` is what the API calls a text part. */
export function resultIn(holder: Fields, key: string, callId: unknown, textType: string): Result {
  return {
    kind: "result",
    callId: stringOf(callId),
    content: holder[key],
    replace: (content) => (holder[key] = withCacheControl(content, holder[key], textType)),
    prefixed: (text, content) => prefixed(text, content, textType),
  };
}

/** A part of a user's message that someone else may have written. */
export function attachmentIn(parts: unknown[], part: Fields, textType: string): Result {
  return {
    kind: "attachment",
    content: [part],
    replace(content) {
      const next = typeof content === "string" ? [{ type: textType, text: content }] : content;
      parts.splice(parts.indexOf(part), 1, ...listOf(withCacheControl(next, [part], textType)));
    },
    prefixed: (text, content) => prefixed(text, content, textType),
  };
}

/** What the user says, then what they attach. `isAttachment` tells a part's type. */
export function userEntries(content: unknown, isAttachment: RegExp, textType: string): Entry[] {
  const attached = listOf(content).filter(({ type }) => isAttachment.test(stringOf(type)));
  return [
    { kind: "user", text: textOf(content) },
    ...attached.map((part) => attachmentIn(content as unknown[], part, textType)),
  ];
}

function prefixed(text: string, content: unknown, textType: string): unknown {
  if (Array.isArray(content)) return [{ type: textType, text }, ...(content as unknown[])];
  return `${text}\n\n${typeof content === "string" ? content : JSON.stringify(content)}`;
}

export function withoutCacheControl(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  return content.map((part: unknown) =>
    isRecord(part) && "cache_control" in part ? { ...part, cache_control: undefined } : part,
  );
}

/** A client moves its cache breakpoints on every turn, so a replacement takes the one that the original has now. */
function withCacheControl(content: unknown, original: unknown, textType: string): unknown {
  const breakpoint = listOf(original).findLast((part) => part.cache_control)?.cache_control;
  if (breakpoint === undefined) return content;
  const parts = typeof content === "string" ? [{ type: textType, text: content }] : listOf(content);
  return parts.map((part, at) => (at === parts.length - 1 ? { ...part, cache_control: breakpoint } : part));
}

/** `item` is a member of the list `holder[key]`, and `fields` the object in it that has the name. */
export function offered(
  body: Fields,
  holder: Fields,
  key: string,
  item: Fields,
  fields: Fields,
): OfferedTool[] {
  const { name, description, parameters, input_schema: schema, format, input_examples: examples } = fields;
  if (typeof name !== "string") return [];
  const definition = { name, description, inputSchema: parameters ?? schema ?? format, examples };
  const remove = (): void => {
    const left = listOf(holder[key]).filter((other) => other !== item);
    holder[key] = left;
    // A provider refuses an empty list, and a choice of a tool that is not offered.
    const isLast = holder === body && left.length === 0;
    const choice = key === "functions" ? "function_call" : "tool_choice";
    if (isLast || JSON.stringify(body[choice] ?? "").includes(`"name":${JSON.stringify(name)}`))
      body[choice] = undefined;
    if (isLast) body[key] = body.parallel_tool_calls = undefined;
  };
  return [{ definition, describe: (text) => (fields.description = text), remove }];
}

/** The text in what a provider's own tool gave, without the blocks that only the provider can decrypt. */
export function fetched(value: unknown): Entry {
  const texts: string[] = [];
  JSON.stringify(value ?? null, (key, item: unknown) => {
    if (/^encrypted_|^(?:type|id|cache_control)$|_id$/.test(key)) return undefined;
    if (isRecord(item) && item.type === "base64") return undefined;
    if (typeof item === "string") texts.push(item);
    return item;
  });
  return { kind: "fetched", text: texts.join("\n") };
}
