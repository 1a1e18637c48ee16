import type { App } from "../http/context.js";
import { readBody } from "../http/request.js";
import { assertEnabled, noCredit, priced } from "../metering.js";
import type { Service } from "../service.js";
import type { Explained } from "./views.js";

/** An evaluation like any other, stored without its input. Only the reply has the passages. */
export function mountPlayground(app: App, service: Service): void {
  app.post("/evaluate", async (c) => {
    assertEnabled(service);
    const key = c.get("key");
    if (key.credits === 0) throw noCredit();
    const explained = await service.workers.run("explain", await readBody(c), service.workers.scopeOf(key));
    const response = priced(explained.response);
    const record = { door: "playground", keyId: key.id, response: priced(explained.stored) };
    await service.metering.charge(key, { record });
    return c.json({ response, passages: explained.passages } satisfies Explained);
  });
}
