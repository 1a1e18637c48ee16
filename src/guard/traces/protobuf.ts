import protobuf from "protobufjs/light.js";
import { BartizanError } from "../../errors.js";

const one = (id: number, type: string): protobuf.IField => ({ id, type });
const many = (id: number, type: string): protobuf.IField => ({ id, type, rule: "repeated" });

const ANY_VALUE = {
  stringValue: one(1, "string"),
  boolValue: one(2, "bool"),
  intValue: one(3, "int64"),
  doubleValue: one(4, "double"),
  arrayValue: one(5, "ArrayValue"),
  kvlistValue: one(6, "KeyValueList"),
  bytesValue: one(7, "bytes"),
};

/** The fields of OTLP's trace service that are read or written. A decoder skips the others. */
const root = protobuf.Root.fromJSON({
  nested: {
    Request: { fields: { resourceSpans: many(1, "ResourceSpans") } },
    ResourceSpans: { fields: { resource: one(1, "Resource"), scopeSpans: many(2, "ScopeSpans") } },
    Resource: { fields: { attributes: many(1, "KeyValue") } },
    ScopeSpans: { fields: { spans: many(2, "Span") } },
    Span: {
      fields: {
        traceId: one(1, "bytes"),
        spanId: one(2, "bytes"),
        parentSpanId: one(4, "bytes"),
        name: one(5, "string"),
        startTimeUnixNano: one(7, "fixed64"),
        endTimeUnixNano: one(8, "fixed64"),
        attributes: many(9, "KeyValue"),
        droppedAttributesCount: one(10, "uint32"),
        events: many(11, "Event"),
        droppedEventsCount: one(12, "uint32"),
        status: one(15, "Status"),
        flags: one(16, "fixed32"),
      },
    },
    Event: { fields: { name: one(2, "string"), attributes: many(3, "KeyValue") } },
    RpcStatus: { fields: { message: one(2, "string") } },
    Status: { fields: { code: one(3, "int32") } },
    KeyValue: { fields: { key: one(1, "string"), value: one(2, "AnyValue") } },
    AnyValue: { fields: ANY_VALUE, oneofs: { value: { oneof: Object.keys(ANY_VALUE) } } },
    ArrayValue: { fields: { values: many(1, "AnyValue") } },
    KeyValueList: { fields: { values: many(1, "KeyValue") } },
    Response: { fields: { partialSuccess: one(1, "PartialSuccess") } },
    PartialSuccess: { fields: { rejectedSpans: one(1, "int64"), errorMessage: one(2, "string") } },
  },
});
const request = root.lookupType("Request");

/** An export in protobuf as the JSON that says the same. */
export function decodeRequest(bytes: Uint8Array): unknown {
  try {
    return request.toObject(request.decode(bytes), { longs: String, bytes: String });
  } catch {
    throw new BartizanError("INVALID_JSON", "the body is not an OTLP export of traces in protobuf");
  }
}

/** The reply to an export: a `Response`, or for a refusal an `RpcStatus`. */
export function encode(
  name: "Response" | "RpcStatus",
  json: Record<string, unknown>,
): Uint8Array<ArrayBuffer> {
  const type = root.lookupType(name);
  return new Uint8Array(type.encode(type.fromObject(json)).finish());
}
