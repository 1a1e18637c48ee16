import type { Conversation, Entry } from "../entry.js";
import {
  callOf,
  fetched,
  type Fields,
  listOf,
  messagesOf,
  offered,
  resultIn,
  stringOf,
  textOf,
  userEntries,
} from "./fields.js";

export function readMessages(body: Fields): Conversation {
  return {
    entries: [
      { kind: "system", text: textOf(body.system) },
      ...messagesOf(body, "messages").flatMap(entriesOf),
    ],
    tools: listOf(body.tools).flatMap((tool) => offered(body, body, "tools", tool, tool)),
  };
}

/** A content block of the model's. Its reasoning is no step, and the provider has already run its own tools. */
export function blockEntries(block: Fields): Entry[] {
  const type = stringOf(block.type);
  if (type === "text") return [{ kind: "model", text: stringOf(block.text) }];
  if (type === "tool_use") return [callOf(block.id, block.name, block.input)];
  return type.endsWith("_tool_result") ? [fetched(block.content)] : [];
}

function entriesOf({ role, content }: Fields): Entry[] {
  if (role === "system") return [{ kind: "system", text: textOf(content) }];
  if (role === "assistant")
    return typeof content === "string"
      ? [{ kind: "model", text: content }]
      : listOf(content).flatMap(blockEntries);
  const results = listOf(content).filter(({ type }) => type === "tool_result");
  return [
    ...results.map((block) => resultIn(block, "content", block.tool_use_id, "text")),
    ...userEntries(content, /^(?:document|search_result)$/, "text"),
  ];
}
