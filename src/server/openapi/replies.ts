import { z } from "zod";
import type { ApiKey } from "../../store/keys.js";
import { STATUSES } from "../http/errors.js";

// A handler's reply must have its schema's type. The tests check what types cannot say, such as patterns.

const ok = z.literal(true);
const share = z.number().min(0).max(1);
const score = z.number().min(0).max(100);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const time = z.string().meta({ format: "date-time" });
const evaluationId = z.string().regex(/^ase_[0-9a-f]{32}$/);
const span = { start: z.int().optional(), end: z.int().optional() };
const details = z.array(z.object({ path: z.string(), issue: z.string() })).optional();
const code = z.enum(Object.keys(STATUSES));

const finding = z.object({
  code: z.string(),
  ruleId: z.string(),
  severity: z.string(),
  confidence: share,
  risk: share,
  reason: z.string(),
  path: z.string().describe("Where it lies in the envelope. Offsets count UTF-16 units of the string there."),
  ...span,
  via: z.array(z.string()).optional(),
  tool: z.string().optional(),
  origin: z.object({ path: z.string(), ...span }).optional(),
  waived: z.string().optional(),
  provenance: z.record(z.string(), z.unknown()).optional(),
  actions: z.array(z.string()).optional(),
});

export const evaluationSchema = z.object({
  ok,
  evaluationId,
  type: z.enum(["context", "action", "output", "mcp", "trace"]),
  mode: z.enum(["observe", "enforce"]),
  decision: z.enum(["allow", "review", "block"]),
  riskLevel: z.enum(["none", "low", "medium", "high"]),
  riskScore: share,
  riskCodes: z.array(z.string()),
  reasons: z.array(z.string()),
  signals: z.object({
    model: z.object({ score: share, path: z.string().optional(), ...span }),
    provider: z.object({ score: share }).optional(),
    rules: z
      .object({
        profile: z.string().optional(),
        skipped: z.array(z.object({ ruleId: z.string(), reason: z.string() })),
      })
      .optional(),
  }),
  deterministicFindings: z.array(finding),
  actions: z
    .array(
      z.object({
        action: z.string(),
        ruleIds: z.array(z.string()),
        status: z.enum(["done", "host", "advised", "failed"]),
        reason: z.string().optional(),
      }),
    )
    .optional(),
  policy: z.object({
    id: z.string(),
    version: z.string(),
    rulesVersion: z.string(),
    semanticVersion: z.string(),
  }),
  inputSha256: sha256,
  createdAt: time,
  usage: z
    .object({ credits: z.int(), latencyMs: z.int() })
    .describe("Of the first request. A replay is free."),
  idempotentReplay: z.boolean().optional(),
});

const step = z.object({
  kind: z.enum([
    ...(["system", "user", "model", "call", "result", "attachment"] as const),
    ...(["fetched", "reference", "definition", "answer"] as const),
  ]),
  tool: z.string().optional(),
  callId: z.string().optional(),
  outcome: z.enum(["pass", "warn", "ask", "refuse"]),
  replacement: z.unknown().optional().describe("What the model should read in place of a result."),
  verdict: evaluationSchema,
});

const severity = z.enum(["low", "medium", "high", "critical"]);
const analysis = z.object({
  score,
  severity,
  categories: z.array(z.string()),
  advisories: z.array(
    z.object({ ruleId: z.string(), description: z.string(), severity, rationale: z.string(), ...span }),
  ),
});

const key = z.object({
  id: z.string(),
  name: z.string(),
  admin: z.boolean(),
  credits: z.int().nullable().describe("What is left. Null is unlimited."),
  used: z.int(),
  rateLimit: z.int().nullable().describe("Requests a minute. Null follows the service's setting."),
  policy: z.string().nullable().describe("The one policy that it may use. Null follows the service's."),
  createdAt: time,
  revokedAt: time.nullable(),
}) satisfies z.ZodType<ApiKey>;

const verdict = z.object({
  door: z.string(),
  server: z.string().optional(),
  tool: z.string().optional(),
  keyId: z.string().optional(),
  requestRef: z.string().optional(),
  response: evaluationSchema,
});

export const REPLIES = {
  Ok: z.object({ ok }),
  Error: z.object({ ok: z.literal(false), error: z.string(), code, details }),
  Metadata: z.object({
    ok,
    service: z.literal("AIPwn Agent Security API"),
    implementation: z.literal("Bartizan"),
    version: z.string(),
    endpoint: z.literal("/api/v1/agent/evaluate"),
    enabled: z.boolean(),
    types: z.array(z.object({ type: evaluationSchema.shape.type, description: z.string() })),
    providerConfigured: z.boolean(),
    policy: z.object({
      id: z.string(),
      version: z.string(),
      rulesVersion: z.string(),
      available: z.array(z.string()),
    }),
    docs: z.string(),
  }),
  EvaluationResponse: evaluationSchema,
  ConversationResponse: evaluationSchema
    .extend({ steps: z.array(step).optional().describe("Absent for a session.") })
    .describe("The verdict on the riskiest of the newest steps."),
  GuardrailReply: z.object({
    action: z.enum(["NONE", "BLOCKED", "GUARDRAIL_INTERVENED"]),
    blocked_reason: z.string().optional(),
    structured_messages: z.array(z.record(z.string(), z.unknown())).optional(),
    tools: z.array(z.record(z.string(), z.unknown())).optional(),
  }),
  ScanResult: z.object({
    success: ok,
    analysis,
    meta: z.object({
      inputHash: sha256.describe("HMAC-SHA-256 under the installation's secret."),
      inputLength: z.int(),
      rulesVersion: z.string(),
      timestamp: time,
      evaluationId,
    }),
    deepAnalysis: z
      .object({ queueId: z.string(), status: z.literal("pending"), pollEndpoint: z.string() })
      .optional(),
  }),
  ScanError: z.object({ success: z.literal(false), error: z.string(), code, details, analysis }),
  DeepAnalysis: z.object({
    success: z.boolean(),
    queueId: z.string(),
    status: z.enum(["pending", "completed", "failed", "lost"]),
    result: z
      .object({
        deepScore: score,
        confidence: share,
        reasoning: z.string(),
        recommendations: z.array(z.string()),
      })
      .optional(),
    error: z.string().optional(),
    code: code.optional(),
    analysis: analysis.optional(),
  }),
  SpansTaken: z.object({
    partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
  }),
  SpansError: z.object({ message: z.string().describe("The error's code, a colon, and its cause.") }),
  Verdict: z.object({ ok, verdict }),
  Verdicts: z.object({ ok, verdicts: z.array(verdict), nextCursor: z.string().nullable() }),
  Key: z.object({ ok, key }),
  NewKey: z.object({ ok, key, token: z.string().describe("The key itself. It is not shown again.") }),
  Keys: z.object({ ok, keys: z.array(key) }),
  Reloaded: z.object({ ok, policyVersion: z.string(), rulesVersion: z.string() }),
};
