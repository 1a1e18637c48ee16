import { Hono } from "hono";
import { methodNotAllowed } from "hono/method-not-allowed";
import { matchedRoutes } from "hono/route";
import type { App, Env, Exchange } from "./http/context.js";
import { ApiError, apiErrorOf } from "./http/errors.js";
import { checkOrigin, hostnameOf } from "./http/origin.js";
import { withOpenApi } from "./openapi/index.js";
import { mountOperation } from "./operation.js";
import type { RouteGroup, Service } from "./service.js";

/** A route that serves a page sets its own. */
const HEADERS = new Map([
  ["cache-control", "no-store"],
  ["content-security-policy", "default-src 'none'; frame-ancestors 'none'"],
  ["x-content-type-options", "nosniff"],
]);

export function createApp(service: Service, groups: readonly RouteGroup[]): App {
  const { settings, metrics, log } = service;
  const allowedHosts = new Set([settings.host, ...settings.allowHost].map(hostnameOf));
  const app = new Hono<Env>();

  function refuse(c: Exchange, error: ApiError): Response {
    const { code, message, details, retryAfter } = error;
    metrics.errors.inc({ code });
    c.set("note", { code });
    if (retryAfter !== undefined) c.env.outgoing.setHeader("retry-after", retryAfter);
    const own = groups.find(({ errors }) => errors && c.req.path.startsWith(errors.under))?.errors;
    return own?.reply(c, error) ?? c.json({ ok: false, error: message, code, details }, error.status);
  }

  app.use(async (c, next) => {
    const startedAt = performance.now();
    c.env.outgoing.setHeaders(HEADERS);
    await next();
    const ms = performance.now() - startedAt;
    // The route's pattern, because a path or a query could hold anything.
    const route = matchedRoutes(c).find(({ method }) => method !== "ALL")?.path ?? "unknown";
    const labels = { method: c.req.method, route, status: c.res.status };
    metrics.requests.observe(labels, ms / 1000);
    const isProbe = labels.status === 200 && (route === "/healthz" || route === "/metrics");
    const keyId = (c.get("key") as Env["Variables"]["key"] | undefined)?.id;
    log[isProbe ? "debug" : "info"](
      { ...labels, ms: Math.round(10 * ms) / 10, keyId, ...c.get("note") },
      "request",
    );
  });
  app.use(
    methodNotAllowed({
      app,
      onMethodNotAllowed(c, methods) {
        const allowed = methods.join(", ");
        c.env.outgoing.setHeader("allow", allowed);
        return refuse(c, new ApiError("METHOD_NOT_ALLOWED", `this path takes ${allowed}`));
      },
    }),
  );
  app.use(async (c, next) => {
    checkOrigin(c.env.incoming.headers, allowedHosts);
    if (/^\/(?:api|v1)\//.test(c.req.path)) await service.assertReady();
    await next();
  });
  const operations = groups.flatMap((group) => group.operations?.(service) ?? []);
  for (const declared of withOpenApi(operations, service)) mountOperation(app, service, declared);
  for (const group of groups) group.mount?.(app, service);
  app.notFound((c) => refuse(c, new ApiError("NOT_FOUND", "nothing is at this path; see /openapi.json")));
  app.onError((error, c) => {
    const refusal = apiErrorOf(error);
    const isOurs = refusal.code === "INTERNAL_ERROR" || refusal.code === "DATABASE_UNAVAILABLE";
    if (isOurs && refusal !== error) service.report(error);
    return refuse(c, refusal);
  });
  return app;
}
