import { BartizanError } from "../../../errors.js";
import { type Fields, listOf, stringOf } from "./fields.js";

/** For each format, the calls and results of other APIs that its reader would miss, or take for the user's words. */
const IS_FOREIGN = {
  "openai-chat": (message) =>
    isItem(message) || (message.role !== "tool" && !hasToolCalls(message) && hasPart(message, TOOL_PART)),
  "openai-responses": (message) => hasToolCalls(message) || hasPart(message, TOOL_PART),
  "anthropic-messages": (message) =>
    isItem(message) || hasToolCalls(message) || message.role === "tool" || hasPart(message, /^tool-/),
} satisfies Record<string, (message: Fields) => boolean>;

/** Anthropic's blocks, and the AI SDK's parts. */
const TOOL_PART = /^tool[_-](?:use|call|result)$/;

/**
 * A history that is given under the wrong format would be allowed unread.
 * @throws {BartizanError} `INVALID_SCHEMA`
 */
export function refuseForeignSteps(format: keyof typeof IS_FOREIGN, body: Fields): void {
  const key = format === "openai-responses" ? "input" : "messages";
  const at = listOf(body[key]).findIndex(IS_FOREIGN[format]);
  if (at !== -1) {
    const issue = `holds a tool call or result in another API's format, not in ${format}`;
    throw new BartizanError("INVALID_SCHEMA", [{ path: `${key}[${at}]`, issue }]);
  }
}

/** As in OpenAI Responses. */
function isItem({ role, type }: Fields): boolean {
  return role === undefined && type !== undefined;
}

/** As in OpenAI Chat Completions. */
function hasToolCalls({ tool_calls: calls }: Fields): boolean {
  return Array.isArray(calls) && calls.length > 0;
}

function hasPart({ content }: Fields, types: RegExp): boolean {
  return listOf(content).some(({ type }) => types.test(stringOf(type)));
}
