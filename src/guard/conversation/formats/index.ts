import { BartizanError } from "../../../errors.js";
import { type Conversation, joined } from "../entry.js";
import { isRecord } from "../../../json.js";
import { readMessages } from "./anthropic-messages.js";
import { refuseForeignSteps } from "./foreign.js";
import { readChat } from "./openai-chat.js";
import { readResponses } from "./openai-responses.js";

export const FORMATS = ["openai-chat", "openai-responses", "anthropic-messages"] as const;
export type Format = (typeof FORMATS)[number];

export const MAX_ENTRIES = 20_000;

const READERS = {
  "openai-chat": readChat,
  "openai-responses": readResponses,
  "anthropic-messages": readMessages,
};

/**
 * The steps and tools in the body of a request to a model.
 * @throws {BartizanError} `INVALID_SCHEMA` or `PAYLOAD_TOO_LARGE`
 */
export function readConversation(format: Format, body: unknown): Conversation {
  if (!isRecord(body))
    throw new BartizanError("INVALID_SCHEMA", [{ path: "", issue: "expected a JSON object" }]);
  const conversation = READERS[format](body);
  refuseForeignSteps(format, body);
  if (conversation.entries.length > MAX_ENTRIES)
    throw new BartizanError("PAYLOAD_TOO_LARGE", `the conversation has more than ${MAX_ENTRIES} steps`);
  return { ...conversation, entries: joined(conversation.entries) };
}
