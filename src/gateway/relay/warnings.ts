import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type Json, listOf, objectOf } from "../../surface/index.js";

/**
 * Puts a warning where the model will read it before the rest of a result, an error or a message's parameters.
 * Undefined if there is no such place. The place follows from the method, or from "error", and never from the
 * fields that the server chose to send: a client may not read those.
 */
export function withWarning(method: string, body: Json, warning: string): Json | undefined {
  const warned = place(method, body, warning);
  return isDeepStrictEqual(warned, body) ? undefined : warned;
}

/** Whether a message describes a task, which holds its tool's result once there is one. */
export function isAboutTask(method: string): boolean {
  return (
    method === "tasks/get" || method === "notifications/tasks" || method === "notifications/tasks/status"
  );
}

function place(method: string, body: Json, warning: string): Json {
  const block = { type: "text", text: warning };
  const { inputRequests, result, error, ...rest } = body;
  if (isAboutTask(method) || (body.resultType === "input_required" && !hasContent(body))) {
    return {
      ...(inProse(rest, warning) as Json),
      ...(result !== undefined && { result: place("tools/call", objectOf(result), warning) }),
      ...(error !== undefined && { error: place("error", objectOf(error), warning) }),
      ...(inputRequests !== undefined && { inputRequests: inRequests(objectOf(inputRequests), warning) }),
    };
  }
  const isTaskHandle = (body.resultType === "task" || isJsonObject(body.task)) && !hasContent(body);
  switch (method) {
    case "tools/call":
    case "tasks/result":
      return isTaskHandle
        ? (inProse(body, warning) as Json)
        : { ...body, content: [block, ...listOf(body.content)] };
    case "prompts/get":
    case "sampling/createMessage":
      return { ...body, messages: [{ role: "user", content: block }, ...listOf(body.messages)] };
    case "resources/read":
      return { ...body, contents: inContents(listOf(body.contents).map(objectOf), warning) };
    case "error":
    case "elicitation/create":
      return { ...body, message: `${warning}\n\n${typeof body.message === "string" ? body.message : ""}` };
    default:
      return inProse(body, warning) as Json;
  }
}

export function hasContent({ content, contents, structuredContent, result, error }: Json): boolean {
  return (content ?? contents ?? structuredContent ?? result ?? error) !== undefined;
}

function inRequests(requests: Json, warning: string): Json {
  const warned = Object.entries(requests).map(([key, request]): [string, unknown] => {
    const { method, params } = objectOf(request);
    return [
      key,
      isJsonObject(params)
        ? { ...objectOf(request), params: place(String(method), params, warning) }
        : request,
    ];
  });
  return Object.fromEntries(warned);
}

/** Many clients read only the first item, so it carries the warning itself where it can. */
function inContents(contents: readonly Json[], warning: string): Json[] {
  const [first, ...rest] = contents;
  return typeof first?.text === "string"
    ? [{ ...first, text: `${warning}\n\n${first.text}` }, ...rest]
    : [{ uri: first?.uri, mimeType: "text/plain", text: warning }, ...contents];
}

/** Three words, or a run of a script that has no spaces. Ids, cursors, dates and addresses have neither. */
const PROSE = /\p{L}[.,:]?\s{1,9}\S{1,40}\s{1,9}\S|\p{Lo}{8}/u;

/** Nobody knows which of these strings the client shows, so each one that is prose gets the warning. */
function inProse(value: unknown, warning: string): unknown {
  if (typeof value === "string") return PROSE.test(value) ? `${warning}\n\n${value}` : value;
  if (Array.isArray(value)) return value.map((item) => inProse(item, warning));
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    key === "requestState" ? item : inProse(item, warning),
  ]);
  return Object.fromEntries(entries);
}
