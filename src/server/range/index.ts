import type { RouteGroup } from "../service.js";
import { mountPage } from "./page.js";
import { mountProtocol } from "./protocol.js";
import { Runs } from "./runs.js";

export const rangeRoutes: RouteGroup = {
  mount(app, service) {
    const runs = new Runs(service.store.db, () => service.workers.core);
    mountProtocol(app, service, runs);
    mountPage(app, service, runs);
  },
  errors: {
    under: "/api/range/",
    reply: (c, { code, message, details, status }) =>
      c.json(
        {
          error: code === "PAYLOAD_TOO_LARGE" ? "input_too_large" : code.toLowerCase(),
          message,
          details,
        },
        status,
      ),
  },
};
