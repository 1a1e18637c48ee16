import { BartizanError, type ErrorDetail } from "../../errors.js";
import { isRecord } from "../../json.js";
import { type Attributes, textOf } from "../../rules/json.js";
import { traceSpan, type TraceSpan } from "../../rules/methods/spans.js";
import type { SpanEvent } from "./messages.js";

/** A span as an exporter sent it. Ids are hexadecimal, and `id` is the path by which findings name it. */
export interface SentSpan extends TraceSpan {
  readonly traceId: string;
  readonly spanId: string;
  /** Absent for the root, and for a span whose parent is in another process. */
  readonly parentId?: string;
  readonly end: number;
  readonly events: readonly SpanEvent[];
  /** Whether the SDK dropped some of its attributes or events, at its limit on their number. */
  readonly isCut: boolean;
  /** About how many bytes it holds. */
  readonly size: number;
}

export interface Export {
  readonly spans: SentSpan[];
  /** The problems of the spans that were left out. */
  readonly rejected: ErrorDetail[];
}

const MAX_DEPTH = 32;
const PARENT_IS_REMOTE = 0x200;
const STATUS_ERROR = new Set<unknown>([2, "STATUS_CODE_ERROR"]);
const SPAN_BYTES = 400;
const VALUE_BYTES = 48;

export function isExport(value: unknown): boolean {
  return isRecord(value) && "resourceSpans" in value;
}

/**
 * Reads an `ExportTraceServiceRequest`, from OTLP JSON or decoded protobuf. Unknown fields are ignored.
 * @throws {BartizanError} `INVALID_SCHEMA`, unless the fault lies within one span.
 */
export function readExport(request: unknown): Export {
  const result: Export = { spans: [], rejected: [] };
  const isOtherJson = isRecord(request) && !isExport(request) && Object.keys(request).length > 0;
  if (!isRecord(request) || isOtherJson) throw invalid("resourceSpans", "is required");
  for (const [group, at] of itemsOf(request, "resourceSpans", "")) {
    const resource = new Values();
    const shared = resource.attributesOf(group.resource, "attributes", `${at}resource.`);
    for (const [scope, within] of itemsOf(group, "scopeSpans", at)) {
      for (const [span, path] of itemsOf(scope, "spans", within)) {
        try {
          result.spans.push(spanOf(span, path, shared, resource.size));
        } catch (error) {
          if (!(error instanceof BartizanError)) throw error;
          result.rejected.push(error.details[0]!);
        }
      }
    }
  }
  return result;
}

function invalid(path: string, issue: string): BartizanError {
  return new BartizanError("INVALID_SCHEMA", [{ path, issue }]);
}

/** The objects of a repeated field, each with its path and a dot. */
function itemsOf(parent: unknown, key: string, path: string): [Attributes, string][] {
  const items = (isRecord(parent) ? parent[key] : undefined) ?? [];
  if (!Array.isArray(items) || !items.every(isRecord))
    throw invalid(path + key, "expected a list of objects");
  return items.map((item, index) => [item, `${path}${key}[${index}].`]);
}

function spanOf(span: Attributes, path: string, shared: Attributes, sharedSize: number): SentSpan {
  const idOf = (key: string, bytes: number): string | undefined => {
    const given = span[key] ?? "";
    if (given === "") return undefined;
    // OTLP's JSON has ids in hexadecimal, and protobuf's own mapping has them in base64.
    const isHex = typeof given === "string" && given.length === 2 * bytes;
    const id = typeof given === "string" ? Buffer.from(given, isHex ? "hex" : "base64") : undefined;
    if (id?.length !== bytes) throw invalid(path + key, `expected ${bytes} bytes in hexadecimal`);
    return id.some(Boolean) ? id.toString("hex") : undefined;
  };
  const timeOf = (key: string): number => {
    const given = span[key] ?? 0;
    const digits = typeof given === "number" && Number.isInteger(given) ? BigInt(given).toString() : given;
    if (typeof digits !== "string" || !/^\d{1,20}$/.test(digits))
      throw invalid(path + key, "expected nanoseconds");
    return Number(BigInt(digits) / 1000n) / 1000;
  };
  const [traceId, spanId] = [idOf("traceId", 16), idOf("spanId", 8)];
  if (!traceId || !spanId) throw invalid(path + (traceId ? "spanId" : "traceId"), "is required");

  const values = new Values();
  const name = values.valueOf({ stringValue: span.name ?? "" }, `${path}name`, 0);
  const attributes = {
    ...(isRecord(span.status) && STATUS_ERROR.has(span.status.code) && { "error.type": "error" }),
    "span.name": name,
    ...shared,
    ...values.attributesOf(span, "attributes", path),
  };
  const events = itemsOf(span, "events", path).map(([event, at]) => ({
    name: textOf(values.valueOf({ stringValue: event.name ?? "" }, `${at}name`, 0)),
    attributes: values.attributesOf(event, "attributes", at),
  }));
  const time = timeOf("startTimeUnixNano");
  return {
    ...traceSpan({ id: `spans[${spanId}]`, ...standardised(attributes, events), time }),
    events,
    isCut: Number(span.droppedAttributesCount) > 0 || Number(span.droppedEventsCount) > 0,
    traceId,
    spanId,
    parentId: Number(span.flags) & PARENT_IS_REMOTE ? undefined : idOf("parentSpanId", 8),
    end: Math.max(time, timeOf("endTimeUnixNano")),
    size: SPAN_BYTES + values.size + sharedSize,
  };
}

/** Gives the spans of the AI SDK, OpenLLMetry and Strands the kind and the attributes that rules know. */
function standardised(
  attributes: Attributes,
  events: readonly SpanEvent[],
): Pick<TraceSpan, "kind" | "attributes"> {
  const operation = textOf(attributes["ai.operationId"]);
  const isTool =
    operation === "ai.toolCall" ||
    attributes["traceloop.span.kind"] === "tool" ||
    (attributes["gen_ai.operation.name"] ?? (attributes["gen_ai.tool.name"] && "execute_tool")) ===
      "execute_tool";
  if (!isTool) {
    const isModel =
      /\.do(?:Generate|Stream)$/.test(operation) ||
      /^(?:chat|completion)$/.test(textOf(attributes["llm.request.type"]));
    return {
      kind: isModel ? "LLM" : /^ai\.(?:generate|stream)(?:Text|Object)$/.test(operation) ? "AGENT" : "",
      attributes,
    };
  }
  const inEvent = (name: string, key: string): unknown =>
    events.find((event) => event.name === name)?.attributes[key];
  const known = Object.entries({
    "gen_ai.tool.name": attributes["ai.toolCall.name"] ?? attributes["traceloop.entity.name"],
    "gen_ai.tool.call.id": attributes["ai.toolCall.id"],
    "gen_ai.tool.call.arguments":
      attributes["ai.toolCall.args"] ??
      attributes["traceloop.entity.input"] ??
      inEvent("gen_ai.tool.message", "content"),
    "gen_ai.tool.call.result":
      unquoted(attributes["ai.toolCall.result"] ?? attributes["traceloop.entity.output"]) ??
      inEvent("gen_ai.choice", "message"),
  }).filter(([, value]) => value !== undefined);
  return { kind: "TOOL", attributes: { ...Object.fromEntries(known), ...attributes } };
}

/** These SDKs record a result as JSON even when it is a string. */
function unquoted(value: unknown): unknown {
  try {
    return typeof value === "string" && value.startsWith('"')
      ? (JSON.parse(value) as string).toWellFormed()
      : value;
  } catch {
    return value;
  }
}

/** Turns OTLP's tagged values into plain ones, and adds up their size. */
class Values {
  size = 0;

  attributesOf(parent: unknown, key: string, path: string, depth = 0): Attributes {
    return Object.fromEntries(
      itemsOf(parent, key, path).map(([{ key: name = "", value }, at]) => {
        if (typeof name !== "string") throw invalid(`${at}key`, "expected a string");
        this.size += name.length;
        return [name, this.valueOf(value, `${at}value`, depth)];
      }),
    );
  }

  valueOf(value: unknown, path: string, depth: number): unknown {
    if (depth > MAX_DEPTH) throw invalid(path.slice(0, 120), `is nested more than ${MAX_DEPTH} levels deep`);
    if (value === undefined || value === null) return undefined;
    if (!isRecord(value)) throw invalid(path, "expected an object, such as {stringValue}");
    const { stringValue, bytesValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } = value;
    const text = stringValue ?? bytesValue;
    this.size += VALUE_BYTES + (typeof text === "string" ? text.length : 0);
    if (typeof text === "string") return text.toWellFormed();
    if (typeof boolValue === "boolean") return boolValue;
    if ((intValue ?? doubleValue) !== undefined) return Number(intValue ?? doubleValue);
    if (kvlistValue) return this.attributesOf(kvlistValue, "values", `${path}.`, depth + 1);
    if (arrayValue)
      return itemsOf(arrayValue, "values", `${path}.`).map(([item]) => this.valueOf(item, path, depth + 1));
    if (text !== undefined) throw invalid(path, "expected a string");
    return undefined;
  }
}
