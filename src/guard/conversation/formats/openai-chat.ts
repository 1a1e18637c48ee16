import type { Call, Conversation, Entry } from "../entry.js";
import { isRecord } from "../../../json.js";
import {
  callOf,
  type Fields,
  fieldsOf,
  listOf,
  messagesOf,
  offered,
  resultIn,
  stringOf,
  textOf,
  userEntries,
} from "./fields.js";

/** OpenAI Chat Completions, with the `functions` that came before `tools`. */
export function readChat(body: Fields): Conversation {
  return {
    entries: messagesOf(body, "messages").flatMap(entriesOf),
    tools: [
      ...listOf(body.tools).flatMap((tool) =>
        offered(body, body, "tools", tool, fieldsOf(tool.function ?? tool.custom)),
      ),
      ...listOf(body.functions).flatMap((tool) => offered(body, body, "functions", tool, tool)),
    ],
  };
}

/** A member of `tool_calls`. */
export function chatCall({ id, function: called, custom }: Fields): Call {
  if (!isRecord(called) && isRecord(custom)) return callOf(id, custom.name, { input: custom.input });
  return callOf(id, fieldsOf(called).name, fieldsOf(called).arguments);
}

function entriesOf(message: Fields): Entry[] {
  const { role, content } = message;
  if (role === "system" || role === "developer") return [{ kind: "system", text: textOf(content) }];
  if (role === "user") return userEntries(content, /^(?:file|document)$/, "text");
  if (role === "assistant") {
    const older = isRecord(message.function_call) ? [{ function: message.function_call }] : [];
    return [
      { kind: "model", text: textOf(content, "") },
      ...[...listOf(message.tool_calls), ...older].map(chatCall),
    ];
  }
  // Some servers have further roles for results, such as `ipython`.
  const result = resultIn(message, "content", message.tool_call_id, "text");
  return [{ ...result, tool: stringOf(message.name) || undefined }];
}
