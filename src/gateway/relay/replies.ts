import { ErrorCode, failure, type Message, type Request, statelessVersionOf } from "../wire/messages.js";

/** As a tool's own error where there is one, since clients show those to the model. */
export function refusal(request: Request, text: string): Message {
  const { id, method, params } = request;
  const isToolResult = method === "tasks/result" || (method === "tools/call" && params?.task === undefined);
  if (!isToolResult) return failure(id, ErrorCode.refused, text);
  const era = statelessVersionOf(request) === undefined ? {} : { resultType: "complete" };
  return { jsonrpc: "2.0", id, result: { content: [{ type: "text", text }], isError: true, ...era } };
}
