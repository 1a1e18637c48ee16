import { z } from "zod";
import type { Core } from "../../guard/core.js";
import { policyId } from "../../guard/policy/schema.js";
import { envelopeSchema } from "../../guard/schemas.js";
import { packageVersion } from "../../package.js";
import { COOKIE } from "../auth.js";
import { conversationRequestSchema } from "../conversations/request.js";
import { type ApiCode, STATUSES } from "../http/errors.js";
import { type Operation, operation } from "../operation.js";
import type { Service } from "../service.js";
import { REPLIES } from "./replies.js";

const KEY_ERRORS: ApiCode[] = ["AUTH_REQUIRED", "RATE_LIMITED", "DATABASE_UNAVAILABLE"];
const BODY_ERRORS: ApiCode[] = [
  "INVALID_JSON",
  "PAYLOAD_TOO_LARGE",
  "UNSUPPORTED_CONTENT_TYPE",
  "INVALID_SCHEMA",
];
/** Their lists are counted before the items are read, so only their output side knows the items. */
const COUNTED_FIRST: z.ZodType[] = [envelopeSchema, conversationRequestSchema];
const SECURITY_SCHEMES = {
  bearerAuth: { type: "http", scheme: "bearer" },
  apiKey: { type: "apiKey", in: "header", name: "X-API-Key" },
  cookie: { type: "apiKey", in: "cookie", name: COOKIE },
};

/** The operations, and one more that describes them all. */
export function withOpenApi(operations: readonly Operation[], { workers }: Service): Operation[] {
  const documents = new WeakMap<Core, object>();
  const all: Operation[] = [
    ...operations,
    operation({
      id: "getOpenApi",
      route: "get /openapi.json",
      summary: "This document",
      reply: "application/json",
      handle({ c }) {
        const { core } = workers;
        if (!documents.has(core)) documents.set(core, documentOf(all, [...core.policies.byId.keys()]));
        return c.json(documents.get(core));
      },
    }),
  ];
  return all;
}

function documentOf(operations: readonly Operation[], policyIds: readonly string[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const declared of operations) {
    const [method, path] = declared.route.split(" ") as [string, string];
    (paths[path] ??= {})[method] = describe(declared);
  }
  const schemas = [
    ...operations.flatMap(({ body }) => (body ? [body] : [])),
    ...Object.entries<z.ZodType>(REPLIES),
  ].map(
    ([name, schema]) =>
      [name, jsonSchemaOf(schema, COUNTED_FIRST.includes(schema) ? "output" : "input", policyIds)] as const,
  );
  return {
    openapi: "3.1.0",
    info: {
      title: "Bartizan",
      version: packageVersion(),
      description:
        "A firewall for AI agents. `maxLength` counts code points, and on an object limits its JSON. " +
        "The range, under `/api/range/` and `/range`, has a protocol of its own: see docs/reference/range-protocols.md. " +
        "The routes under `/api/console/` are the console's own, and may change in any release.",
    },
    servers: [{ url: "/" }],
    paths,
    components: { securitySchemes: SECURITY_SCHEMES, schemas: Object.fromEntries(schemas) },
  };
}

function describe(declared: Operation): object {
  const { id, route, summary, needs, query, headers, body, alsoAs, reply } = declared;
  const { statuses = [200], errors = [], failure = "Error" } = declared;
  const codes = new Set<ApiCode>([
    "INVALID_ORIGIN",
    ...(needs ? KEY_ERRORS : []),
    ...(needs === "admin" ? ["ADMIN_REQUIRED" as const] : []),
    ...(query ? ["INVALID_SCHEMA" as const] : []),
    ...(body ? BODY_ERRORS : []),
    ...errors,
  ]);
  const contentOf = (name: string): object =>
    name.includes("/")
      ? { [name]: {} }
      : {
          "application/json": { schema: { $ref: `#/components/schemas/${name}` } },
          ...(alsoAs && { [alsoAs]: {} }),
        };
  const parameters = {
    path: route.includes("{id}") ? z.object({ id: z.string() }) : undefined,
    query,
    header: headers,
  };
  const responses: Record<string, object> = {};
  for (const status of statuses) responses[status] = { description: summary, content: contentOf(reply) };
  for (const status of new Set([...codes].map((code) => STATUSES[code]))) {
    responses[status] = {
      description: [...codes].filter((code) => STATUSES[code] === status).join(", "),
      content: contentOf(failure),
      headers:
        status === 429 ? { "Retry-After": { required: true, schema: { type: "integer" } } } : undefined,
    };
  }
  return {
    operationId: id,
    summary,
    security: needs ? Object.keys(SECURITY_SCHEMES).map((scheme) => ({ [scheme]: [] })) : [],
    parameters: Object.entries(parameters).flatMap(([place, all]) => {
      const { properties = {}, required = [] } = all ? jsonSchemaOf(all, "input") : {};
      return Object.entries(properties).map(([name, schema]) => ({
        name,
        in: place,
        required: required.includes(name),
        schema,
      }));
    }),
    requestBody: body && { required: true, content: contentOf(body[0]) },
    responses,
  };
}

function jsonSchemaOf(
  schema: z.ZodType,
  io: "input" | "output",
  policyIds: readonly string[] = [],
): z.core.JSONSchema.BaseSchema {
  const converted = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema === policyId) jsonSchema.enum = [...policyIds];
    },
  });
  return { ...converted, $schema: undefined };
}
