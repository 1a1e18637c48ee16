import { z } from "zod";
import { envelopeSchema } from "../../guard/schemas.js";
import { type ApiCode, CONTRACT_STATUSES } from "../http/errors.js";
import { scanRequestSchema } from "../judges/jobs.js";
import { EVALUATE_PATH, IDEMPOTENCY_KEY } from "../routes/evaluate.js";
import { newKeySchema, topUpSchema } from "../routes/keys.js";
import { resultQuerySchema } from "../routes/scan.js";
import { verdictQuerySchema } from "../routes/verdicts.js";
import type { REPLIES } from "./replies.js";

export const REQUESTS = {
  Envelope: envelopeSchema,
  ScanRequest: scanRequestSchema,
  KeyRequest: newKeySchema,
  TopUp: topUpSchema,
  Spans: z
    .object({ resourceSpans: z.array(z.unknown()).nullish() })
    .describe("An OTLP ExportTraceServiceRequest, perhaps in gzip. OpenTelemetry defines what is inside."),
};

export interface Operation {
  readonly route: `${"get" | "post" | "delete"} ${string}`;
  readonly summary: string;
  readonly needs?: "key" | "admin";
  readonly parameters?: Partial<Record<"path" | "query" | "header", z.ZodObject>>;
  readonly body?: keyof typeof REQUESTS;
  /** A schema's name, or a media type. */
  readonly replies: Readonly<Record<number, keyof typeof REPLIES | `${string}/${string}`>>;
  /** Beyond those that follow from `needs` and `body`. */
  readonly errors?: readonly ApiCode[];
}

const byId = { path: z.object({ id: z.string() }) };
const CONTRACT_CODES = Object.keys(CONTRACT_STATUSES) as ApiCode[];

/** By operation id. */
export const OPERATIONS: Readonly<Record<string, Operation>> = {
  getAgentSecurityMetadata: {
    route: `get ${EVALUATE_PATH}`,
    summary: "What the service evaluates, and under which policy",
    replies: { 200: "Metadata" },
  },
  evaluate: {
    route: `post ${EVALUATE_PATH}`,
    summary: "Judge a context, action, output, MCP surface or trace",
    needs: "key",
    parameters: { header: z.object({ "Idempotency-Key": z.string().regex(IDEMPOTENCY_KEY) }) },
    body: "Envelope",
    replies: { 200: "EvaluationResponse" },
    errors: CONTRACT_CODES,
  },
  scan: {
    route: "post /api/scan",
    summary: "Judge a text as an untrusted message from a user",
    needs: "key",
    body: "ScanRequest",
    replies: { 200: "ScanResult" },
    errors: CONTRACT_CODES.filter((code) => !code.startsWith("IDEMPOTENCY")),
  },
  getDeepAnalysis: {
    route: "get /api/scan/result",
    summary: "The state of a deep analysis",
    needs: "key",
    parameters: { query: resultQuerySchema },
    replies: { 200: "DeepAnalysis", 202: "DeepAnalysis" },
    errors: ["INVALID_SCHEMA", "NOT_FOUND"],
  },
  exportTraces: {
    route: "post /v1/traces",
    summary:
      "Take spans as OTLP, in protobuf or JSON. Their verdicts are listed with the trace's id as requestRef",
    needs: "key",
    parameters: { header: z.object({ "X-Bartizan-Mode": z.enum(["observe", "enforce"]).optional() }) },
    body: "Spans",
    replies: { 200: "SpansTaken" },
    errors: ["INSUFFICIENT_CREDITS", "AGENT_SECURITY_DISABLED"],
  },
  listVerdicts: {
    route: "get /api/v1/verdicts",
    summary: "The key's verdicts, or for an admin everyone's, newest first",
    needs: "key",
    parameters: { query: verdictQuerySchema },
    replies: { 200: "Verdicts" },
    errors: ["INVALID_SCHEMA"],
  },
  getVerdict: {
    route: "get /api/v1/verdicts/{id}",
    summary: "One verdict, by its evaluationId",
    needs: "key",
    parameters: byId,
    replies: { 200: "Verdict" },
    errors: ["NOT_FOUND"],
  },
  listKeys: { route: "get /api/v1/keys", summary: "Every key", needs: "admin", replies: { 200: "Keys" } },
  createKey: {
    route: "post /api/v1/keys",
    summary: "Make a key",
    needs: "admin",
    body: "KeyRequest",
    replies: { 201: "NewKey" },
  },
  topUpKey: {
    route: "post /api/v1/keys/{id}/topup",
    summary: "Add credits to a key's quota",
    needs: "admin",
    parameters: {
      ...byId,
      header: z.object({ "Idempotency-Key": z.string().regex(IDEMPOTENCY_KEY).optional() }),
    },
    body: "TopUp",
    replies: { 200: "Key" },
    errors: ["NOT_FOUND", "IDEMPOTENCY_KEY_INVALID", "IDEMPOTENCY_CONFLICT"],
  },
  revokeKey: {
    route: "post /api/v1/keys/{id}/revoke",
    summary: "Stop a key for good",
    needs: "admin",
    parameters: byId,
    replies: { 200: "Key" },
    errors: ["NOT_FOUND"],
  },
  getSession: {
    route: "get /api/v1/session",
    summary: "The caller's key and its balance",
    needs: "key",
    replies: { 200: "Key" },
  },
  signIn: {
    route: "post /api/v1/session",
    summary: "Get a browser's cookie",
    needs: "admin",
    replies: { 200: "Key" },
  },
  signOut: {
    route: "delete /api/v1/session",
    summary: "End the cookie's session",
    needs: "key",
    replies: { 200: "Ok" },
  },
  reload: {
    route: "post /api/v1/reload",
    summary: "Read this instance's policies and rules again",
    needs: "admin",
    replies: { 200: "Reloaded" },
    errors: ["INVALID_POLICY", "INVALID_RULE"],
  },
  getHealth: {
    route: "get /healthz",
    summary: "Whether the service and its database answer",
    replies: { 200: "Ok" },
    errors: ["DATABASE_UNAVAILABLE"],
  },
  getMetrics: {
    route: "get /metrics",
    summary: "This instance's Prometheus metrics",
    replies: { 200: "text/plain" },
  },
  getOpenApi: { route: "get /openapi.json", summary: "This document", replies: { 200: "application/json" } },
};
