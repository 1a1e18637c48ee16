import { isJsonObject, type Json, listOf, objectOf } from "../../surface/index.js";
import { ErrorCode, failure, type Message, type Request, statelessVersionOf } from "../wire/messages.js";

const MAX_TOKEN = 64;
const MAX_ITEMS = 100;
const MAX_REFS = 4;

/** As a tool's own error where there is one, since clients show those to the model. */
export function refusal(request: Request, text: string, withheld?: Json): Message {
  return (
    toolResult(request, text, { isError: true }, withheld) ?? failure(request.id, ErrorCode.refused, text)
  );
}

/** The tool's own result in a reply: `tasks/get` carries it inside the task, and only once that has completed. */
export function toolResultIn({ method }: Request, result: Json | undefined): Json | undefined {
  if (method !== "tasks/get") return result;
  return result?.status === "completed" && isJsonObject(result.result) ? result.result : undefined;
}

/**
 * The reply for a change that was made, and whose result is withheld. As an error it would have the agent make the change
 * again. Clients check a result against the tool's `outputSchema`, so the shape of its structured content stays.
 */
export function withheldSuccess(
  request: Request,
  text: string,
  result: Json,
  outputSchema: unknown,
): Message {
  const structured = isJsonObject(outputSchema) && {
    structuredContent: blanked(toolResultIn(request, result)?.structuredContent, outputSchema, text),
  };
  return toolResult(request, text, { ...structured }, result) ?? refusal(request, text);
}

function toolResult(request: Request, text: string, more: Json, withheld?: Json): Message | undefined {
  const { id, method, params } = request;
  const era = statelessVersionOf(request) === undefined ? {} : { resultType: "complete" };
  const result = { content: [{ type: "text", text }], ...more, ...era };
  if (method === "tasks/get" && withheld && toolResultIn(request, withheld))
    return { jsonrpc: "2.0", id, result: { ...completedTask(request, withheld), result, ...era } };
  if (method !== "tasks/result" && (method !== "tools/call" || params?.task !== undefined)) return undefined;
  return { jsonrpc: "2.0", id, result };
}

/** The fields that a task must have, in forms that can carry none of the server's words. */
function completedTask({ params }: Request, { createdAt, lastUpdatedAt, ttlMs }: Json): Json {
  const timeOf = (time: unknown): string =>
    new Date((typeof time === "string" && Date.parse(time)) || Date.now()).toISOString();
  return {
    taskId: params?.taskId,
    status: "completed",
    createdAt: timeOf(createdAt),
    lastUpdatedAt: timeOf(lastUpdatedAt),
    ttlMs: typeof ttlMs === "number" ? ttlMs : null,
  };
}

/** Keeps only the keys that the pinned schema declares, and of strings only single words whose form it prescribes. */
function blanked(value: unknown, given: Json, notice: string, root = given): unknown {
  const schema = resolved(given, root, value);
  if (typeof value === "string") {
    const isPrescribed = (schema.enum ?? schema.const ?? schema.format ?? schema.pattern) !== undefined;
    if (isPrescribed && value.length <= MAX_TOKEN && !/\s/.test(value)) return value;
    return typeof schema.maxLength === "number" ? notice.slice(0, schema.maxLength) : notice;
  }
  if (Array.isArray(value)) {
    const kept = Math.min(MAX_ITEMS, typeof schema.minItems === "number" ? schema.minItems : 0);
    return listOf(value)
      .slice(0, kept)
      .map((item) => blanked(item, objectOf(schema.items), notice, root));
  }
  if (!isJsonObject(value)) return value;
  const declared = Object.entries(objectOf(schema.properties)).filter(([key]) => Object.hasOwn(value, key));
  return Object.fromEntries(
    declared.map(([key, inner]) => [key, blanked(value[key], objectOf(inner), notice, root)]),
  );
}

/** Follows a local `$ref`, and takes the first branch of a union that is of the value's type. */
function resolved(schema: Json, root: Json, value: unknown, depth = 0): Json {
  if (depth > MAX_REFS) return {};
  if (typeof schema.$ref === "string") {
    const target = schema.$ref
      .split("/")
      .slice(1)
      .reduce((part, key) => objectOf(part[key]), root);
    return resolved(target, root, value, depth + 1);
  }
  const wanted = Array.isArray(value) ? "array" : typeof value;
  for (const branch of listOf(schema.anyOf ?? schema.oneOf ?? schema.allOf).slice(0, MAX_REFS)) {
    const inner = resolved(objectOf(branch), root, value, depth + 1);
    if (inner.type === wanted) return inner;
  }
  return schema;
}
