import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { z } from "zod";
import { readExport } from "../../guard/traces/otlp.js";
import { decodeRequest, encode } from "../../guard/traces/protobuf.js";
import type { Exchange } from "../http/context.js";
import { ApiError, busy } from "../http/errors.js";
import { jsonOf, MAX_BODY_BYTES, readBytes } from "../http/request.js";
import { assertEnabled, noCredit } from "../metering.js";
import { operation } from "../operation.js";
import type { RouteGroup } from "../service.js";

const TRACES_PATH = "/v1/traces";
const PROTOBUF = "application/x-protobuf";
/** Exports that wait for room. An exporter that is refused tries again. */
const MAX_WAITING = 16;

const modeSchema = z.enum(["observe", "enforce"]).optional();
const spansSchema = z
  .object({ resourceSpans: z.array(z.unknown()).nullish() })
  .describe("An OTLP ExportTraceServiceRequest, perhaps in gzip. OpenTelemetry defines what is inside.");

/** OTLP over HTTP. Spans are judged once their trace is whole, so the reply holds no verdict. */
export const traceRoutes: RouteGroup = {
  operations(service) {
    let waiting = 0;
    return [
      operation({
        id: "exportTraces",
        route: `post ${TRACES_PATH}`,
        summary:
          "Take spans as OTLP, in protobuf or JSON. Their verdicts are listed with the trace's id as requestRef",
        needs: "key",
        headers: z.object({ "X-Bartizan-Mode": modeSchema }),
        body: ["Spans", spansSchema],
        readsBody: true,
        alsoAs: PROTOBUF,
        reply: "SpansTaken",
        failure: "SpansError",
        errors: ["INSUFFICIENT_CREDITS", "AGENT_SECURITY_DISABLED", "AGENT_SECURITY_NOT_CONFIGURED"],
        async handle({ c, key }) {
          assertEnabled(service);
          if (key.credits === 0) throw noCredit();
          const type = mediaTypeOf(c);
          if (type !== PROTOBUF && type !== "application/json")
            throw new ApiError("UNSUPPORTED_CONTENT_TYPE", `send ${PROTOBUF} or application/json`);
          const mode = modeSchema.safeParse(c.req.header("x-bartizan-mode"));
          if (!mode.success)
            throw new ApiError("INVALID_SCHEMA", "X-Bartizan-Mode must be observe or enforce");
          const policyId = key.policy === null ? undefined : service.workers.scopeOf(key).chosen;

          const sent = await readBytes(c);
          if (waiting >= MAX_WAITING) throw busy("exports");
          waiting++;
          try {
            const body = await inflated(c, sent);
            const { spans, rejected } = readExport(type === PROTOBUF ? decodeRequest(body) : jsonOf(body));
            await service.traces.add(spans, { owner: key.id, mode: mode.data, policyId });
            c.set("note", { spans: spans.length, rejected: rejected.length });
            const partialSuccess = {
              rejectedSpans: String(rejected.length),
              errorMessage: rejected[0] && `${rejected[0].path}: ${rejected[0].issue}`,
            };
            return replyInKind(c, rejected.length > 0 ? { partialSuccess } : {}, 200);
          } finally {
            waiting--;
          }
        },
      }),
    ];
  },
  // As OTLP's Status, whose code exporters do not read.
  errors: {
    under: TRACES_PATH,
    reply: (c, { code, message, status }) => replyInKind(c, { message: `${code}: ${message}` }, status),
  },
};

function mediaTypeOf(c: Exchange): string | undefined {
  return c.req.header("content-type")?.split(";")[0]?.trim().toLowerCase();
}

/** OTLP has every reply, a refusal too, in the encoding of the request. */
function replyInKind(c: Exchange, body: Record<string, unknown>, status: ApiError["status"]): Response {
  if (mediaTypeOf(c) !== PROTOBUF) return c.json(body, status);
  return c.body(encode(status === 200 ? "Response" : "RpcStatus", body), status, {
    "content-type": PROTOBUF,
  });
}

async function inflated(c: Exchange, body: Buffer): Promise<Buffer> {
  const encoding = c.req.header("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding === "identity") return body;
  if (encoding !== "gzip")
    throw new ApiError("UNSUPPORTED_CONTENT_TYPE", "compress with gzip, or not at all");
  return promisify(gunzip)(body, { maxOutputLength: MAX_BODY_BYTES }).catch((error: unknown) => {
    throw error instanceof RangeError
      ? new ApiError("PAYLOAD_TOO_LARGE", `the body is larger than ${MAX_BODY_BYTES} bytes once inflated`)
      : new ApiError("INVALID_JSON", "the body is not valid gzip");
  });
}
