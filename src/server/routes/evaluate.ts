import { hash } from "node:crypto";
import { z } from "zod";
import type { EvaluationResponse } from "../../guard/response.js";
import { envelopeSchema } from "../../guard/schemas.js";
import { packageVersion } from "../../package.js";
import type { ApiKey } from "../../store/keys.js";
import type { Earlier } from "../../store/ledger.js";
import { TYPES } from "../defaults.js";
import type { Exchange } from "../http/context.js";
import { ApiError, CONTRACT_CODES } from "../http/errors.js";
import { readBody } from "../http/request.js";
import { assertEnabled, noCredit, priced } from "../metering.js";
import { operation } from "../operation.js";
import { type Identity, seal, unseal } from "../seal.js";
import type { RouteGroup, Service } from "../service.js";

export const EVALUATE_PATH = "/api/v1/agent/evaluate";
export const idempotencyHeader = z.object({ "Idempotency-Key": z.string().regex(/^[\x21-\x7e]{16,128}$/) });

type Reply = EvaluationResponse & { readonly idempotentReplay: boolean };

export const evaluateRoutes: RouteGroup = {
  operations(service) {
    const version = packageVersion();
    /** Duplicates that reach this instance together are judged once. The ledger settles all other races. */
    const underWay = new Map<string, { readonly body: Buffer; readonly reply: Promise<Reply> }>();

    async function once(key: ApiKey, slot: string, body: Buffer): Promise<Reply> {
      const first = underWay.get(slot);
      if (first?.body.equals(body)) return { ...(await first.reply), idempotentReplay: true };
      const reply = answer(service, key, slot, body);
      underWay.set(slot, { body, reply });
      return reply.finally(() => underWay.delete(slot));
    }

    return [
      operation({
        id: "getAgentSecurityMetadata",
        route: `get ${EVALUATE_PATH}`,
        summary: "What the service evaluates, and under which policy",
        reply: "Metadata",
        handle() {
          const { policies, inspectText, provider } = service.workers.core;
          return {
            ok: true,
            service: "AIPwn Agent Security API",
            implementation: "Bartizan",
            version,
            endpoint: EVALUATE_PATH,
            enabled: !service.settings.disabled,
            types: Object.entries(TYPES).map(([type, description]) => ({
              type: type as keyof typeof TYPES,
              description,
            })),
            providerConfigured: provider !== undefined,
            policy: {
              id: policies.chosen.id,
              version: policies.chosen.version,
              rulesVersion: inspectText.rulesVersion,
              available: [...policies.byId.keys()],
            },
            docs: "/openapi.json",
          };
        },
      }),
      operation({
        id: "evaluate",
        route: `post ${EVALUATE_PATH}`,
        summary: "Judge a context, action, output, MCP surface or trace",
        needs: "key",
        headers: idempotencyHeader,
        body: ["Envelope", envelopeSchema],
        readsBody: true,
        reply: "EvaluationResponse",
        errors: CONTRACT_CODES,
        async handle({ c, key }) {
          assertEnabled(service);
          const reply = await once(key, slotOf(c, key), await readBody(c));
          const { evaluationId, decision, idempotentReplay } = reply;
          if (idempotentReplay) service.metrics.replays.inc();
          c.set("note", { evaluationId, decision, idempotentReplay });
          return reply;
        },
      }),
    ];
  },
};

async function answer(
  { metering, workers }: Service,
  key: ApiKey,
  slot: string,
  body: Buffer,
): Promise<Reply> {
  const earlier = await metering.earlier(slot);
  if (earlier) return replayOf(earlier, await workers.run("identify", body));
  if (key.credits === 0) throw noCredit();
  const judged = await workers.run("evaluate", body, workers.scopeOf(key));
  const { fingerprint, sealKey, requestRef } = judged;
  const response = priced(judged.response);
  const stored = judged.stored === judged.response ? response : priced(judged.stored);
  const isSame = stored === response || JSON.stringify(stored) === JSON.stringify(response);
  const replay = { slot, fingerprint, sealed: isSame ? undefined : seal(response, sealKey) };
  const record = { door: "evaluate", keyId: key.id, requestRef, response: stored, replay };
  const winner = await metering.charge(key, { record });
  return winner ? replayOf(winner, judged) : { ...response, idempotentReplay: false };
}

export function replayOf({ fingerprint, sealed, response }: Earlier, asked: Identity): Reply {
  if (fingerprint !== asked.fingerprint)
    throw new ApiError("IDEMPOTENCY_CONFLICT", "this Idempotency-Key was used for another envelope");
  return { ...(sealed === undefined ? response : unseal(sealed, asked.sealKey)), idempotentReplay: true };
}

/** Where the ledger keeps the reply to this request. */
export function slotOf(c: Exchange, key: ApiKey): string {
  return hash("sha256", `${key.id} ${idempotencyKeyOf(c)}`, "base64url");
}

export function idempotencyKeyOf(c: Exchange): string {
  const key = c.env.incoming.headers["idempotency-key"];
  if (typeof key === "string" && idempotencyHeader.safeParse({ "Idempotency-Key": key }).success) return key;
  throw new ApiError(
    key ? "IDEMPOTENCY_KEY_INVALID" : "IDEMPOTENCY_KEY_REQUIRED",
    "send an Idempotency-Key header of 16 to 128 printable ASCII characters without spaces, such as a UUID",
  );
}
