import { operation } from "../operation.js";
import type { RouteGroup } from "../service.js";

export const instanceRoutes: RouteGroup = {
  operations: (service) => [
    operation({
      id: "reload",
      route: "post /api/v1/reload",
      summary: "Read this instance's policies and rules again",
      needs: "admin",
      reply: "Reloaded",
      errors: ["INVALID_POLICY", "INVALID_RULE"],
      async handle() {
        await service.reload();
        const { policies, inspectText } = service.workers.core;
        return { ok: true, policyVersion: policies.chosen.version, rulesVersion: inspectText.rulesVersion };
      },
    }),
    operation({
      id: "getHealth",
      route: "get /healthz",
      summary: "Whether the service can read and write its database",
      reply: "Ok",
      errors: ["DATABASE_UNAVAILABLE"],
      async handle() {
        await service.assertReady();
        await service.health.check();
        return { ok: true };
      },
    }),
    operation({
      id: "getMetrics",
      route: "get /metrics",
      summary: "This instance's Prometheus metrics",
      reply: "text/plain",
      async handle({ c }) {
        const { registry } = service.metrics;
        return c.body(await registry.metrics(), 200, { "content-type": registry.contentType });
      },
    }),
  ],
};
