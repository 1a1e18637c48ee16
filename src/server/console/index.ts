import { Hono } from "hono";
import { z } from "zod";
import { RISK_CODES } from "../../detectors/codes.js";
import { DESTINATION_KINDS } from "../../detectors/inputs.js";
import { SOURCES, TRUST_LEVELS } from "../../detectors/subject.js";
import { packageVersion } from "../../package.js";
import { METHODS, SEVERITIES } from "../../rules/rule.js";
import { spendLink } from "../../store/links.js";
import { DOORS } from "../../store/verdicts.js";
import type { Env } from "../http/context.js";
import { ApiError } from "../http/errors.js";
import { serveFiles } from "../http/files.js";
import { readJson } from "../http/request.js";
import { startSession } from "../routes/session.js";
import type { RouteGroup } from "../service.js";
import { mountActivity } from "./activity.js";
import { mountEvidence } from "./evidence.js";
import { mountInbox } from "./inbox.js";
import { mountPins } from "./pins.js";
import { mountPlayground } from "./playground.js";
import { mountRange } from "./range.js";
import { mountRules } from "./rules.js";
import type { About } from "./views.js";

const FILES = [
  ["/console", "dist/console/index.html", "text/html"],
  ["/console/main.js", "dist/console/main.js", "text/javascript"],
  ["/console/console.css", "dist/console/console.css", "text/css"],
  ["/console/icon.svg", "dist/console/icon.svg", "image/svg+xml"],
] as const;

const linkSchema = z.strictObject({ code: z.string() });

/** The console's files, and the routes that only it calls. They are no stable interface. */
export const consoleRoutes: RouteGroup = {
  mount(app, service) {
    const { db } = service.store;
    serveFiles(app, FILES);
    for (const path of ["/", "/console/"]) app.get(path, (c) => c.redirect("/console"));

    app.post("/api/console/sign-in", async (c) => {
      const keyId = await spendLink(db, (await readJson(c, linkSchema)).code);
      if (!keyId) throw new ApiError("AUTH_REQUIRED", "this link has been used, or has expired");
      await startSession(c, db, keyId);
      c.set("note", { keyId });
      return c.json({ ok: true });
    });

    const admin = new Hono<Env>();
    admin.use(service.requireAdmin);
    admin.get("/about", (c) => {
      const { chosen, byId } = service.workers.core.policies;
      return c.json({
        version: packageVersion(),
        key: c.get("key"),
        policies: [...new Set([chosen.id, ...byId.keys()])],
        codes: RISK_CODES,
        choices: {
          sources: SOURCES,
          trustLevels: TRUST_LEVELS,
          destinations: DESTINATION_KINDS,
          doors: DOORS,
          severities: SEVERITIES.toReversed(),
          methods: METHODS,
        },
      } satisfies About);
    });
    for (const mount of [
      mountPlayground,
      mountActivity,
      mountInbox,
      mountPins,
      mountEvidence,
      mountRange,
      mountRules,
    ])
      mount(admin, service);
    app.route("/api/console", admin);
  },
};
