import { createHmac, hash } from "node:crypto";
import { z } from "zod";
import type { Core } from "../../guard/core.js";
import type { Envelope } from "../../guard/envelope.js";
import { judgeEnvelope } from "../../guard/evaluate.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { alertOn } from "../../guard/responses/carry-out.js";
import { type ScanResult, scanResultOf } from "../../guard/scan.js";
import { envelopeSchema, parse } from "../../guard/schemas.js";
import { canonicalSha256 } from "../../hash.js";
import { passagesOf } from "../console/passages.js";
import type { Passage } from "../console/views.js";
import { identifyConversation, judgeConversation } from "../conversations/judge.js";
import { guardRequest, guardResponse, modelCallOf } from "../conversations/litellm-judge.js";
import { jsonOf, parseRequest } from "../http/request.js";
import { redacted } from "../redact.js";
import { type Identity, sealKeyOf } from "../seal.js";
import { coreUnder, coreWithin, type Scope } from "./scope.js";

/** Other fields are ignored: the scanner contract does not forbid them. */
export const scanRequestSchema = z.object({
  input: z.string().min(1, "must not be empty"),
  deepAnalysis: z.boolean().optional(),
});

export interface Evaluated extends Identity {
  readonly response: EvaluationResponse;
  /** The response without the names in the input. */
  readonly stored: EvaluationResponse;
  readonly requestRef?: string;
}

export interface Scanned {
  readonly response: EvaluationResponse;
  readonly result: ScanResult;
  readonly inputHash: string;
  /** If a deep analysis is wanted, the body of that job. */
  readonly deepJob?: Uint8Array;
}

/** All the work that grows with a request's body, parsing included, so that any of it can go to another thread. */
export const JOBS = {
  async evaluate(core: Core, body: Uint8Array, scope: Scope): Promise<Evaluated> {
    const startedAt = performance.now();
    const envelope = parseRequest(envelopeSchema, jsonOf(body));
    const response = await judgeEnvelope(coreWithin(core, scope, envelope.policy?.id), envelope, startedAt);
    return {
      response,
      stored: redacted(response),
      fingerprint: fingerprintOf(envelope, response.inputSha256),
      sealKey: sealKeyOf(envelope),
      requestRef: envelope.metadata?.requestRef,
    };
  },

  /**
   * For the console. It always observes, so that trying a text never sets off a response action. Its errors name
   * a mistyped field, as they go only to the person who typed it.
   */
  async explain(
    core: Core,
    body: Uint8Array,
    scope: Scope,
  ): Promise<{ response: EvaluationResponse; stored: EvaluationResponse; passages: Passage[] }> {
    const envelope = parse(envelopeSchema, jsonOf(body));
    const response = await judgeEnvelope(coreWithin(core, scope, envelope.policy?.id), {
      ...envelope,
      mode: "observe",
    });
    return {
      response,
      stored: redacted(response),
      passages: passagesOf(envelope, response.deterministicFindings),
    };
  },

  identify(_core: Core, body: Uint8Array): Identity {
    const envelope = parseRequest(envelopeSchema, jsonOf(body));
    return {
      fingerprint: fingerprintOf(envelope, canonicalSha256(envelope.input)),
      sealKey: sealKeyOf(envelope),
    };
  },

  conversation: judgeConversation,
  identifyConversation,
  modelCallOf,
  guardRequest,
  guardResponse,

  async scan(shared: Core, body: Uint8Array, scope: Scope, hashKey: Uint8Array): Promise<Scanned> {
    const core = coreWithin(shared, scope);
    const { input, deepAnalysis = false } = parseRequest(scanRequestSchema, jsonOf(body));
    // A deep analysis asks the provider afterwards, so the reply waits for it only if the policy insists.
    const isDeferred = deepAnalysis && !core.policies.chosen.semantic.required;
    const response = await judgeScan(isDeferred ? { ...core, provider: undefined } : core, input);
    // The scanner contract has no mode, and its callers act on the score.
    await alertOn({ ...response, mode: "enforce" }, core.policies.chosen, { alerts: core.alerts });
    return {
      response,
      result: scanResultOf(core, { ...response, findings: response.deterministicFindings }, input.length),
      inputHash: createHmac("sha256", hashKey).update(input).digest("hex"),
      deepJob: deepAnalysis ? Buffer.from(JSON.stringify({ input, policyId: scope.chosen })) : undefined,
    };
  },

  /** A provider that fails is the job's failure, whatever the policy would settle for. */
  deep(core: Core, body: Uint8Array): Promise<EvaluationResponse> {
    const { input, policyId } = jsonOf(body) as { input: string; policyId: string };
    const { chosen } = coreUnder(core, policyId).policies;
    const strict = { ...chosen, semantic: { ...chosen.semantic, onFailure: "error" as const } };
    return judgeScan({ ...core, policies: { ...core.policies, chosen: strict } }, input);
  },
};

export type JobName = keyof typeof JOBS;

/** A job's name, the request's body, and whatever else the job takes. */
export type Task<Name extends JobName = JobName> = readonly [
  name: Name,
  body: Uint8Array,
  ...(Parameters<(typeof JOBS)[Name]> extends [Core, Uint8Array, ...infer More] ? More : never),
];
export type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export function runJob(core: Core, [name, ...given]: readonly [JobName, ...unknown[]]): unknown {
  return (JOBS[name] as (core: Core, ...given: unknown[]) => unknown)(core, ...given);
}

function judgeScan(core: Core, content: string): Promise<EvaluationResponse> {
  return judgeEnvelope(core, {
    type: "context",
    input: { content, source: "user", trustLevel: "untrusted" },
  });
}

/** Stored for a day, so its recipe must not change between releases. */
function fingerprintOf({ type, mode = "observe", policy, metadata }: Envelope, inputSha256: string): string {
  return hash(
    "sha256",
    JSON.stringify([type, mode, policy?.id, metadata?.requestRef, inputSha256]),
    "base64url",
  );
}
