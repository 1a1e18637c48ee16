import { hash } from "node:crypto";
import { z } from "zod";
import { createKey, listKeys, revokeKey, topUpKey, topUpOnce } from "../../store/keys.js";
import { MAX_AMOUNT, MAX_KEY_NAME } from "../defaults.js";
import { readJson } from "../http/body.js";
import { ApiError } from "../http/errors.js";
import type { RouteGroup } from "../service.js";
import { idempotencyKeyOf } from "./evaluate.js";

const amount = (min: number): z.ZodInt => z.int().min(min).max(MAX_AMOUNT);

export const newKeySchema = z
  .strictObject({
    name: z.string().max(MAX_KEY_NAME),
    admin: z.boolean(),
    credits: amount(0).nullable(),
    rateLimit: amount(1).nullable(),
  })
  .partial();
export const topUpSchema = z.strictObject({ credits: amount(1) });

export const keyRoutes: RouteGroup = {
  mount(app, { store, requireAdmin }) {
    const { db } = store;
    app.get("/api/v1/keys", requireAdmin, async (c) => c.json({ ok: true, keys: await listKeys(db) }));

    app.post("/api/v1/keys", requireAdmin, async (c) => {
      const made = await createKey(db, await readJson(c, newKeySchema));
      c.set("note", { created: made.key.id });
      return c.json({ ok: true, ...made }, 201);
    });

    app.post("/api/v1/keys/:id/topup", requireAdmin, async (c) => {
      const { credits } = await readJson(c, topUpSchema);
      const id = c.req.param("id");
      const slot =
        c.req.header("idempotency-key") === undefined
          ? undefined
          : hash("sha256", `${id} ${idempotencyKeyOf(c)}`);
      const key = await (slot === undefined
        ? topUpKey(db, id, credits)
        : topUpOnce(store, id, credits, slot));
      if (key === "conflict")
        throw new ApiError("IDEMPOTENCY_CONFLICT", "this top-up has been made already, with another amount");
      if (!key) throw new ApiError("NOT_FOUND", "no active key with a quota has this id");
      c.set("note", { toppedUp: key.id, credits });
      return c.json({ ok: true, key });
    });

    app.post("/api/v1/keys/:id/revoke", requireAdmin, async (c) => {
      const key = await revokeKey(db, c.req.param("id"));
      if (!key) throw new ApiError("NOT_FOUND", "no key has this id");
      c.set("note", { revoked: key.id });
      return c.json({ ok: true, key });
    });
  },
};
