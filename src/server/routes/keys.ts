import { hash } from "node:crypto";
import { z } from "zod";
import { policyOf } from "../../guard/core.js";
import { policyId } from "../../guard/policy/schema.js";
import { createKey, listKeys, revokeKey, topUpKey, topUpOnce } from "../../store/keys.js";
import { MAX_AMOUNT, MAX_KEY_NAME } from "../defaults.js";
import { ApiError } from "../http/errors.js";
import { operation } from "../operation.js";
import type { RouteGroup } from "../service.js";
import { idempotencyHeader, idempotencyKeyOf } from "./evaluate.js";

const amount = (min: number): z.ZodInt => z.int().min(min).max(MAX_AMOUNT);

const newKeySchema = z
  .strictObject({
    name: z.string().max(MAX_KEY_NAME),
    admin: z.boolean(),
    credits: amount(0).nullable(),
    rateLimit: amount(1).nullable(),
    policy: policyId.nullable(),
  })
  .partial();

export const keyRoutes: RouteGroup = {
  operations: ({ store, workers }) => [
    operation({
      id: "listKeys",
      route: "get /api/v1/keys",
      summary: "Every key",
      needs: "admin",
      reply: "Keys",
      handle: async () => ({ ok: true, keys: await listKeys(store.db) }),
    }),
    operation({
      id: "createKey",
      route: "post /api/v1/keys",
      summary: "Make a key",
      needs: "admin",
      body: ["KeyRequest", newKeySchema],
      reply: "NewKey",
      statuses: [201],
      async handle({ c, body }) {
        if (body.policy) policyOf(workers.core, body.policy, "policy");
        const made = await createKey(store.db, body);
        c.set("note", { created: made.key.id });
        return { ok: true, ...made };
      },
    }),
    operation({
      id: "topUpKey",
      route: "post /api/v1/keys/{id}/topup",
      summary: "Add credits to a key's quota",
      needs: "admin",
      headers: idempotencyHeader.partial(),
      body: ["TopUp", z.strictObject({ credits: amount(1) })],
      reply: "Key",
      errors: ["NOT_FOUND", "IDEMPOTENCY_KEY_INVALID", "IDEMPOTENCY_CONFLICT"],
      async handle({ c, id, body: { credits } }) {
        const key = c.req.header("idempotency-key")
          ? await topUpOnce(store, id, credits, hash("sha256", `${id} ${idempotencyKeyOf(c)}`))
          : await topUpKey(store.db, id, credits);
        if (key === "conflict")
          throw new ApiError(
            "IDEMPOTENCY_CONFLICT",
            "this top-up has been made already, with another amount",
          );
        if (!key) throw new ApiError("NOT_FOUND", "no active key with a quota has this id");
        c.set("note", { toppedUp: key.id, credits });
        return { ok: true, key };
      },
    }),
    operation({
      id: "revokeKey",
      route: "post /api/v1/keys/{id}/revoke",
      summary: "Stop a key for good",
      needs: "admin",
      reply: "Key",
      errors: ["NOT_FOUND"],
      async handle({ c, id }) {
        const key = await revokeKey(store.db, id);
        if (!key) throw new ApiError("NOT_FOUND", "no key has this id");
        c.set("note", { revoked: key.id });
        return { ok: true, key };
      },
    }),
  ],
};
