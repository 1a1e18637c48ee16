import { hash } from "node:crypto";
import type { EvaluationResponse } from "../../guard/response.js";
import { packageVersion } from "../../package.js";
import type { ApiKey } from "../../store/keys.js";
import type { Earlier } from "../../store/ledger.js";
import { noCredit } from "../cashier.js";
import { readBody } from "../http/body.js";
import type { Exchange } from "../http/context.js";
import { ApiError } from "../http/errors.js";
import type { Identity } from "../judges/jobs.js";
import { nameless } from "../nameless.js";
import { seal, unseal } from "../seal.js";
import type { RouteGroup, Service } from "../service.js";
import { assertEnabled, priced } from "./judging.js";

export const EVALUATE_PATH = "/api/v1/agent/evaluate";
export const IDEMPOTENCY_KEY = /^[\x21-\x7e]{16,128}$/;

const TYPES = {
  context: "Text that the agent is about to read.",
  action: "A tool call that the agent wants to make.",
  output: "Text that the agent is about to send.",
  mcp: "An MCP server's tools, or a tool's result.",
  trace: "A whole run, event by event.",
};

type Reply = EvaluationResponse & { readonly idempotentReplay: boolean };

export const evaluateRoutes: RouteGroup = {
  mount(app, service) {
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

    app.get(EVALUATE_PATH, (c) => c.json(metadataOf(service, version)));

    app.post(EVALUATE_PATH, service.requireKey, async (c) => {
      assertEnabled(service);
      const key = c.get("key");
      const slot = hash("sha256", `${key.id} ${idempotencyKeyOf(c)}`, "base64url");
      const reply = await once(key, slot, await readBody(c));
      const { evaluationId, decision, idempotentReplay } = reply;
      if (idempotentReplay) service.metrics.replays.inc();
      c.set("note", { evaluationId, decision, idempotentReplay });
      return c.json(reply);
    });
  },
};

async function answer({ cashier, judges }: Service, key: ApiKey, slot: string, body: Buffer): Promise<Reply> {
  const earlier = await cashier.earlier(slot);
  if (earlier) return replayOf(earlier, await judges.run("identify", body));
  if (key.credits === 0) throw noCredit();
  const judged = await judges.run("evaluate", body);
  const { fingerprint, sealKey, requestRef } = judged;
  const response = priced(judged.response);
  const stored = nameless(response);
  const isSame = stored === response || JSON.stringify(stored) === JSON.stringify(response);
  const replay = { slot, fingerprint, sealed: isSame ? undefined : seal(response, sealKey) };
  const record = { door: "evaluate", keyId: key.id, requestRef, response: stored, replay };
  const winner = await cashier.charge(key, { record });
  return winner ? replayOf(winner, judged) : { ...response, idempotentReplay: false };
}

function replayOf({ fingerprint, sealed, response }: Earlier, asked: Identity): Reply {
  if (fingerprint !== asked.fingerprint)
    throw new ApiError("IDEMPOTENCY_CONFLICT", "this Idempotency-Key was used for another envelope");
  return { ...(sealed === undefined ? response : unseal(sealed, asked.sealKey)), idempotentReplay: true };
}

export function idempotencyKeyOf(c: Exchange): string {
  const key = c.env.incoming.headers["idempotency-key"];
  if (typeof key === "string" && IDEMPOTENCY_KEY.test(key)) return key;
  throw new ApiError(
    key ? "IDEMPOTENCY_KEY_INVALID" : "IDEMPOTENCY_KEY_REQUIRED",
    "send an Idempotency-Key header of 16 to 128 printable ASCII characters without spaces, such as a UUID",
  );
}

function metadataOf({ judges, settings }: Service, version: string): object {
  const { policies, inspectText, provider } = judges.core;
  return {
    ok: true,
    service: "AIPwn Agent Security API",
    implementation: "Bartizan",
    version,
    endpoint: EVALUATE_PATH,
    enabled: !settings.disabled,
    types: Object.entries(TYPES).map(([type, description]) => ({ type, description })),
    providerConfigured: provider !== undefined,
    policy: {
      id: policies.chosen.id,
      version: policies.chosen.version,
      rulesVersion: inspectText.rulesVersion,
      available: [...policies.byId.keys()],
    },
    docs: "/openapi.json",
  };
}
