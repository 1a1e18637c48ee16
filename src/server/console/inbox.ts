import { z } from "zod";
import { BartizanError } from "../../errors.js";
import { INCIDENT_DAYS, INCIDENT_ID } from "../../guard/inbox/index.js";
import type { App } from "../http/context.js";
import { ApiError } from "../http/errors.js";
import { readJson } from "../http/request.js";
import type { Service } from "../service.js";
import type { InboxView } from "./views.js";

const idSchema = z.strictObject({ id: z.string().regex(INCIDENT_ID, "expected 16 hexadecimal digits") });
const allowSchema = idSchema.extend({ always: z.boolean() });

/** What the proxies and hooks on the service's own machine stopped. The service adds nothing to it. */
export function mountInbox(app: App, { inbox }: Service): void {
  app.get("/inbox", (c) =>
    c.json({
      days: INCIDENT_DAYS,
      incidents: inbox.incidents(),
      exceptions: inbox.exceptions().reverse(),
    } satisfies InboxView),
  );

  app.post("/inbox/allow", async (c) => {
    const { id, always } = await readJson(c, allowSchema);
    const [incident] = inbox.incidents(id);
    if (!incident)
      throw new ApiError("NOT_FOUND", `nothing with this id was stopped in the last ${INCIDENT_DAYS} days`);
    try {
      inbox.allow(incident, always);
    } catch (error) {
      const isRefusal = error instanceof BartizanError && error.code === "INVALID_SETTING";
      throw isRefusal ? new ApiError("INVALID_SCHEMA", error.message) : error;
    }
    c.set("note", { [always ? "allowedAlways" : "allowedOnce"]: id });
    return c.json({ ok: true });
  });

  app.post("/inbox/revoke", async (c) => {
    const { id } = await readJson(c, idSchema);
    if (!inbox.revoke(id)) throw new ApiError("NOT_FOUND", "nothing is allowed under this id any more");
    c.set("note", { revoked: id });
    return c.json({ ok: true });
  });
}
