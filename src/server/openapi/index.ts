import { z } from "zod";
import { policyId } from "../../guard/policy/schema.js";
import { packageVersion } from "../../package.js";
import { COOKIE } from "../auth.js";
import { type ApiCode, STATUSES } from "../http/errors.js";
import { PROTOBUF, TRACES_PATH } from "../routes/traces.js";
import { type Operation, OPERATIONS, REQUESTS } from "./operations.js";
import { REPLIES } from "./replies.js";

const KEY_ERRORS: ApiCode[] = ["AUTH_REQUIRED", "RATE_LIMITED", "DATABASE_UNAVAILABLE"];
const BODY_ERRORS: ApiCode[] = [
  "INVALID_JSON",
  "PAYLOAD_TOO_LARGE",
  "UNSUPPORTED_CONTENT_TYPE",
  "INVALID_SCHEMA",
];
const SECURITY_SCHEMES = {
  bearerAuth: { type: "http", scheme: "bearer" },
  apiKey: { type: "apiKey", in: "header", name: "X-API-Key" },
  cookie: { type: "apiKey", in: "cookie", name: COOKIE },
};

/** Requests are described by the very schemas that check them. */
export function openApiDocument(policyIds: readonly string[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [operationId, operation] of Object.entries(OPERATIONS)) {
    const [method, path] = operation.route.split(" ") as [string, string];
    (paths[path] ??= {})[method] = { operationId, ...describe(operation, path) };
  }
  const schemas = Object.entries<z.ZodType>({ ...REQUESTS, ...REPLIES }).map(
    // An envelope's lists are counted before their items are read, so only its output side knows the items.
    ([name, schema]) =>
      [name, jsonSchemaOf(schema, schema === REQUESTS.Envelope ? "output" : "input", policyIds)] as const,
  );
  return {
    openapi: "3.1.0",
    info: {
      title: "Bartizan",
      version: packageVersion(),
      description:
        "A firewall for AI agents. `maxLength` counts code points, and on an object limits its JSON. " +
        "The range, under `/api/range/` and `/range`, has a protocol of its own: see docs/range-protocols.md. " +
        "The routes under `/api/console/` are the console's own, and may change in any release.",
    },
    servers: [{ url: "/" }],
    paths,
    components: { securitySchemes: SECURITY_SCHEMES, schemas: Object.fromEntries(schemas) },
  };
}

function describe(
  { summary, needs, parameters = {}, body, replies, errors = [] }: Operation,
  path: string,
): object {
  const codes = new Set<ApiCode>([
    "INVALID_ORIGIN",
    ...(needs ? KEY_ERRORS : []),
    ...(needs === "admin" ? ["ADMIN_REQUIRED" as const] : []),
    ...(body ? BODY_ERRORS : []),
    ...errors,
  ]);
  const isOtlp = path === TRACES_PATH;
  const alsoBinary = isOtlp ? { [PROTOBUF]: {} } : {};
  const failure = isOtlp ? "SpansError" : path.startsWith("/api/scan") ? "ScanError" : "Error";
  const responses: Record<string, object> = {};
  for (const [status, reply] of Object.entries(replies)) {
    responses[status] = {
      description: summary,
      content: reply.includes("/") ? { [reply]: {} } : { ...contentOf(reply), ...alsoBinary },
    };
  }
  for (const status of new Set([...codes].map((code) => STATUSES[code]))) {
    responses[status] = {
      description: [...codes].filter((code) => STATUSES[code] === status).join(", "),
      content: { ...contentOf(failure), ...alsoBinary },
      headers:
        status === 429 ? { "Retry-After": { required: true, schema: { type: "integer" } } } : undefined,
    };
  }
  return {
    summary,
    security: needs ? Object.keys(SECURITY_SCHEMES).map((scheme) => ({ [scheme]: [] })) : [],
    parameters: Object.entries(parameters).flatMap(([place, all]) => {
      const { properties = {}, required = [] } = jsonSchemaOf(all, "input");
      return Object.entries(properties).map(([name, schema]) => ({
        name,
        in: place,
        required: required.includes(name),
        schema,
      }));
    }),
    requestBody: body && { required: true, content: { ...contentOf(body), ...alsoBinary } },
    responses,
  };
}

function contentOf(name: string): object {
  return { "application/json": { schema: { $ref: `#/components/schemas/${name}` } } };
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
