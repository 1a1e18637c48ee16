import type { Call, Conversation, Entry, OfferedTool, Result } from "../entry.js";
import { isRecord } from "../../../json.js";
import {
  callOf,
  fetched,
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

export function readResponses(body: Fields): Conversation {
  const { input, instructions, conversation, previous_response_id: previous } = body;
  const variables = Object.values(fieldsOf(fieldsOf(body.prompt).variables));
  const items = typeof input === "string" ? [{ role: "user", content: input }] : messagesOf(body, "input");
  return {
    entries: [
      { kind: "system", text: textOf(instructions) },
      ...variables.map((value): Entry => ({
        kind: "system",
        text: textOf(isRecord(value) ? [value] : value),
      })),
      ...items.flatMap(itemEntries),
    ],
    // Tools that the model searched for arrive in an item.
    tools: [body, ...items].flatMap((holder) => toolsIn(body, holder)),
    // A stored conversation begins out of sight, so its history always has a gap.
    continues:
      stringOf(previous) || stringOf(conversation) || stringOf(fieldsOf(conversation).id) || undefined,
  };
}

/** An item of a request's `input` or of a response's `output`. */
export function itemEntries(item: Fields): Entry[] {
  const { role, content } = item;
  const type = stringOf(item.type) || (role === undefined ? "item_reference" : "message");
  if (type === "message") {
    if (role === "assistant") return [{ kind: "model", text: textOf(content, "") }];
    if (role === "user") return userEntries(content, /^input_file$/, "input_text");
    if (role === "system" || role === "developer") return [{ kind: "system", text: textOf(content) }];
    return [resultIn(item, "content", item.call_id, "input_text")];
  }
  if (type === "item_reference" || type === "compaction")
    return [{ kind: "reference", id: referenceTo(item) }];
  if (isCallItem(item)) return [itemCall(item)];
  if (type === "shell_call_output") return [shellResult(item)];
  // A screenshot has no text to read.
  if (type.endsWith("_call_output") && type !== "computer_call_output")
    return [resultIn(item, "output", item.call_id ?? item.id, "input_text")];
  if (type === "mcp_list_tools") return [fetched(item.tools)];
  return type.endsWith("_call") ? [fetched([item.output, item.outputs, item.results, item.error])] : [];
}

/** Clients send a compaction back without its id. */
export function referenceTo({ type, id, encrypted_content: content }: Fields): string {
  return stringOf(type === "compaction" ? content : id);
}

/** Whether the agent is to act on an item. The provider's own tools have no `call_id`, or say where they run. */
export function isCallItem({ type, call_id: id, environment, execution }: Fields): boolean {
  if (type === "function_call" || type === "custom_tool_call" || type === "mcp_approval_request") return true;
  const isHosted = execution === "server" || stringOf(fieldsOf(environment).type).startsWith("container");
  return stringOf(type).endsWith("_call") && typeof id === "string" && !isHosted;
}

function itemCall(item: Fields): Call {
  const id = item.call_id ?? item.id;
  if (item.type === "custom_tool_call") return callOf(id, item.name, { input: item.input });
  const tool = item.name ?? stringOf(item.type).replace(/_call$/, "");
  const actions = item.actions === undefined ? undefined : { action: item.action, actions: item.actions };
  return callOf(id, tool, item.arguments ?? actions ?? item.action ?? item.operation);
}

/** Its output is a list of streams, which has no place for a bare text. */
function shellResult(item: Fields): Result {
  const stream = (stdout: string): Fields => ({
    stdout,
    stderr: "",
    outcome: { type: "exit", exit_code: 0 },
  });
  return {
    kind: "result",
    callId: stringOf(item.call_id),
    content: item.output,
    replace: (content) => (item.output = typeof content === "string" ? [stream(content)] : content),
    prefixed(text, content) {
      const [first = stream(""), ...rest] = listOf(content);
      return [{ ...first, stdout: `${text}\n\n${stringOf(first.stdout)}` }, ...rest];
    },
  };
}

/** A namespace is a tool that holds others. */
function toolsIn(body: Fields, holder: Fields): OfferedTool[] {
  if (holder.type === "mcp_list_tools") return [];
  return listOf(holder.tools).flatMap((tool) => [
    ...offered(body, holder, "tools", tool, tool),
    ...toolsIn(body, tool),
  ]);
}
