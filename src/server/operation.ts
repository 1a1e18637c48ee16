import type { z } from "zod";
import type { ApiKey } from "../store/keys.js";
import type { Auth } from "./auth.js";
import type { App, Exchange } from "./http/context.js";
import type { ApiCode } from "./http/errors.js";
import { parseRequest, readJson } from "./http/request.js";
import type { REPLIES } from "./openapi/replies.js";

/** A schema's name, or a media type. */
type ReplyName = keyof typeof REPLIES | `${string}/${string}`;
type Frozen<T> = unknown extends T ? T : { readonly [Key in keyof T]: Frozen<T[Key]> };
type ReplyOf<Name> = Name extends keyof typeof REPLIES ? Frozen<z.input<(typeof REPLIES)[Name]>> : Response;

/**
 * A route of the public API. This one declaration mounts it, checks its key, query and body, types its reply,
 * and makes its entry in the OpenAPI document.
 */
export interface Operation<Query = unknown, Body = unknown, Name extends ReplyName = ReplyName> {
  readonly id: string;
  /** A path may hold `{id}`. */
  readonly route: `${"get" | "post" | "delete"} /${string}`;
  readonly summary: string;
  readonly needs?: "key" | "admin";
  readonly query?: z.ZodType<Query>;
  /** The handler reads these with the same schema, as they have error codes of their own. */
  readonly headers?: z.ZodObject;
  readonly body?: readonly [name: string, schema: z.ZodType<Body>];
  /** Set if the handler reads the body itself, because it may be large or binary. */
  readonly readsBody?: boolean;
  /** A media type that bodies and replies may have in place of JSON. */
  readonly alsoAs?: string;
  readonly reply: Name;
  /** The first, by default 200, unless the handler sets another. */
  readonly statuses?: readonly (200 | 201 | 202)[];
  /** Beyond those that follow from `needs`, `query` and `body`. */
  readonly errors?: readonly ApiCode[];
  /** The schema of its errors, by default `Error`. */
  readonly failure?: keyof typeof REPLIES;
  handle(request: {
    c: Exchange;
    key: ApiKey;
    id: string;
    query: Query;
    body: Body;
  }): NoInfer<ReplyOf<Name> | Response | Promise<ReplyOf<Name> | Response>>;
}

/** Infers the types of a handler's request and reply from the schemas beside it. */
export function operation<Query, Body, Name extends ReplyName>(
  declared: Operation<Query, Body, Name>,
): Operation {
  return declared;
}

export function mountOperation(app: App, auth: Auth, declared: Operation): void {
  const { route, needs, query, body, readsBody, statuses } = declared;
  const [method, path] = route.replace("{id}", ":id").split(" ") as [string, string];
  if (needs) app.on(method, path, needs === "admin" ? auth.requireAdmin : auth.requireKey);
  app.on(method, path, async (c: Exchange) => {
    if (statuses) c.status(statuses[0]!);
    const reply = await declared.handle({
      c,
      key: c.get("key"),
      id: c.req.param("id") ?? "",
      query: query && parseRequest(query, c.req.query()),
      body: body && !readsBody ? await readJson(c, body[1]) : undefined,
    });
    return reply instanceof Response ? reply : c.json(reply);
  });
}
