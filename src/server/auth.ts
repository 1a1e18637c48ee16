import type { MiddlewareHandler } from "hono";
import { getCookie } from "hono/cookie";
import type { Store } from "../store/index.js";
import { type ApiKey, countRequests, keyOfSignIn, keyOfToken } from "../store/keys.js";
import { batched } from "./batch.js";
import type { Env, Exchange } from "./http/context.js";
import { ApiError } from "./http/errors.js";
import { foreignOrigin, hasKeyHeader } from "./http/origin.js";

export const COOKIE = "bartizan_session";

export interface Auth {
  /** Lets in a key or a signed-in browser, within its rate, and sets the variable `key`. */
  readonly requireKey: MiddlewareHandler<Env>;
  /** The same, for admin keys alone. */
  readonly requireAdmin: MiddlewareHandler<Env>;
}

interface Admission {
  readonly key: ApiKey;
  /** The request's number within its minute. */
  readonly number: number;
  readonly end: number;
}

/** Every request asks the database, so a revocation or a top-up holds on all instances at once. */
export function createAuth({ db }: Store, defaultRateLimit: number): Auth {
  const admitting = (
    find: typeof keyOfToken,
  ): ((token: string, item: null) => Promise<Admission | undefined>) =>
    batched(async (token, requests) => {
      const key = await find(db, token);
      if (!key) return [];
      const { total, end } = await countRequests(db, key.id, requests.length);
      return requests.map((_, index) => ({ key, number: total - requests.length + index + 1, end }));
    });
  const [admitKey, admitCookie] = [admitting(keyOfToken), admitting(keyOfSignIn)];

  function admit(c: Exchange): Promise<Admission | undefined> | undefined {
    const { headers } = c.env.incoming;
    const { authorization, "x-api-key": apiKey, "sec-fetch-site": site } = headers;
    if (hasKeyHeader(headers)) {
      const token = authorization === undefined ? apiKey : /^Bearer +(\S+)$/i.exec(authorization)?.[1];
      return typeof token === "string" ? admitKey(token, null) : undefined;
    }
    const cookie = getCookie(c, COOKIE);
    if (cookie === undefined) return undefined;
    // Another port of this host is the same site, so its GET requests bring the cookie and no Origin.
    if (site === "same-site" || site === "cross-site") throw foreignOrigin();
    return admitCookie(cookie, null);
  }

  const requiring =
    (mustBeAdmin: boolean): MiddlewareHandler<Env> =>
    async (c, next) => {
      const { outgoing } = c.env;
      const admission = await admit(c);
      if (!admission) {
        outgoing.setHeader("www-authenticate", "Bearer");
        throw new ApiError(
          "AUTH_REQUIRED",
          "send a valid API key, as Authorization: Bearer KEY or X-API-Key: KEY",
        );
      }
      const { key, number, end } = admission;
      c.set("key", key);
      const limit = key.rateLimit ?? defaultRateLimit;
      outgoing.setHeader("x-ratelimit-limit", limit);
      outgoing.setHeader("x-ratelimit-remaining", Math.max(0, limit - number));
      outgoing.setHeader("x-ratelimit-reset", Math.ceil(end / 1000));
      if (number > limit) {
        const retryAfter = Math.max(1, Math.ceil((end - Date.now()) / 1000));
        throw new ApiError("RATE_LIMITED", `this key is limited to ${limit} requests a minute`, {
          retryAfter,
        });
      }
      if (mustBeAdmin && !key.admin)
        throw new ApiError(
          "ADMIN_REQUIRED",
          "this needs an admin key; make one with: bartizan keys create --admin",
        );
      await next();
    };

  return { requireKey: requiring(false), requireAdmin: requiring(true) };
}
