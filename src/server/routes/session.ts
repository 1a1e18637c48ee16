import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Queries } from "../../store/index.js";
import { signIn, signOut } from "../../store/keys.js";
import { COOKIE } from "../auth.js";
import type { Exchange } from "../http/context.js";
import { ApiError } from "../http/errors.js";
import { hasKeyHeader } from "../http/origin.js";
import { operation } from "../operation.js";
import type { RouteGroup } from "../service.js";

const PATH = "/api/v1/session";

export const sessionRoutes: RouteGroup = {
  operations: ({ store: { db } }) => [
    operation({
      id: "getSession",
      route: `get ${PATH}`,
      summary: "The caller's key and its balance",
      needs: "key",
      reply: "Key",
      handle: ({ key }) => ({ ok: true, key }),
    }),
    operation({
      id: "signIn",
      route: `post ${PATH}`,
      summary: "Get a browser's cookie",
      needs: "admin",
      reply: "Key",
      async handle({ c, key }) {
        // Otherwise a cookie could renew itself for ever.
        if (!hasKeyHeader(c.env.incoming.headers))
          throw new ApiError("AUTH_REQUIRED", "signing in takes an admin key");
        await startSession(c, db, key.id);
        return { ok: true, key };
      },
    }),
    operation({
      id: "signOut",
      route: `delete ${PATH}`,
      summary: "End the cookie's session",
      needs: "key",
      reply: "Ok",
      async handle({ c }) {
        await signOut(db, getCookie(c, COOKIE) ?? "");
        deleteCookie(c, COOKIE);
        return { ok: true };
      },
    }),
  ],
};

/** Gives the browser a cookie that stands for the key. */
export async function startSession(c: Exchange, db: Queries, keyId: string): Promise<void> {
  const { headers } = c.env.incoming;
  const { token, expires } = await signIn(db, keyId);
  const secure = headers["x-forwarded-proto"] === "https" || headers.origin?.startsWith("https:");
  setCookie(c, COOKIE, token, { httpOnly: true, sameSite: "Strict", expires, secure });
}
