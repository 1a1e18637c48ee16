import { LRUCache } from "lru-cache";
import { z } from "zod";
import { keyOf } from "../../guard/conversation/cache.js";
import { envelopeFields } from "../../guard/schemas.js";
import { CONTRACT_CODES } from "../http/errors.js";
import { parseRequest, readBody } from "../http/request.js";
import { assertEnabled, noCredit } from "../metering.js";
import { operation } from "../operation.js";
import type { RouteGroup } from "../service.js";
import { entryOf } from "./index.js";
import { guardrailRequestSchema } from "./litellm-judge.js";

const HELD_BYTES = 128 * 1024 * 1024;
const HELD_MS = 3_600_000;
/** What the cache spends on a request beside its body. */
const OVERHEAD_BYTES = 512;

const headers = z.object({ "X-Bartizan-Mode": envelopeFields.mode });

/** LiteLLM's generic guardrail API, which it calls before and after each call to a model. */
export const litellmRoutes: RouteGroup = {
  operations(service) {
    const { workers, metering } = service;
    /** A response comes without the conversation, perhaps several times as it streams, so its request waits here. */
    const requests = new LRUCache<string, Uint8Array>({
      maxSize: HELD_BYTES,
      sizeCalculation: ({ length }) => length + OVERHEAD_BYTES,
      ttl: HELD_MS,
      ttlAutopurge: true,
    });
    return [
      operation({
        id: "applyLitellmGuardrail",
        route: "post /beta/litellm_basic_guardrail_api",
        summary: "Judge a request to a model or its response, as LiteLLM's generic guardrail",
        needs: "key",
        headers,
        body: ["GuardrailRequest", guardrailRequestSchema],
        readsBody: true,
        reply: "GuardrailReply",
        errors: CONTRACT_CODES.filter((code) => !code.startsWith("IDEMPOTENCY")),
        async handle({ c, key }) {
          assertEnabled(service);
          if (key.credits === 0) throw noCredit();
          const given = parseRequest(headers, { "X-Bartizan-Mode": c.req.header("x-bartizan-mode") });
          const caller = {
            keyId: key.id,
            scope: workers.scopeOf(key),
            mode: given["X-Bartizan-Mode"] ?? "enforce",
          };
          const body = await readBody(c);
          const { id, isResponse } = await workers.run("modelCallOf", body);
          const slot = keyOf(key.id, id ?? "");
          // A copy, since a small buffer would keep its whole pool alive.
          if (id !== undefined && !isResponse) requests.set(slot, new Uint8Array(body));
          const request = requests.get(slot) ?? new Uint8Array();
          const guarded = await (isResponse
            ? workers.run("guardResponse", Buffer.concat([request, body]), request.length, caller)
            : workers.run("guardRequest", body, caller));
          await metering.charge(key, entryOf(service, key, guarded, { door: "litellm" }));
          const { evaluationId, decision } = guarded.response;
          c.set("note", { evaluationId, decision });
          return guarded.reply;
        },
      }),
    ];
  },
};
