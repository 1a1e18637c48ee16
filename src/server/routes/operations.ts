import type { Core } from "../../guard/core.js";
import { openApiDocument } from "../openapi/index.js";
import type { RouteGroup } from "../service.js";

export const operationRoutes: RouteGroup = {
  mount(app, service) {
    const { metrics, judges } = service;
    const documents = new WeakMap<Core, object>();

    app.get("/healthz", async (c) => {
      await service.assertReady();
      await service.health.check();
      return c.json({ ok: true });
    });

    app.get("/openapi.json", (c) => {
      const { core } = judges;
      if (!documents.has(core)) documents.set(core, openApiDocument([...core.policies.byId.keys()]));
      return c.json(documents.get(core));
    });

    app.get("/metrics", async (c) =>
      c.body(await metrics.registry.metrics(), 200, { "content-type": metrics.registry.contentType }),
    );

    app.post("/api/v1/reload", service.requireAdmin, async (c) => {
      await service.reload();
      const { policies, inspectText } = judges.core;
      return c.json({
        ok: true,
        policyVersion: policies.chosen.version,
        rulesVersion: inspectText.rulesVersion,
      });
    });
  },
};
