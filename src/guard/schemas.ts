import { z } from "zod";
import { DESTINATION_KINDS, EVENT_KINDS, type JsonObject } from "../detectors/inputs.js";
import { SOURCES, TRUST_LEVELS } from "../detectors/subject.js";
import { BartizanError } from "../errors.js";
import { pathOf, validate } from "../schema-issues.js";
import type { Envelope } from "./envelope.js";
import { plainJson } from "./plain-json.js";
import { policyId } from "./policy/schema.js";

/** The contract counts code points, and counting is only needed when there are too many code units. */
function fits(text: string, max: number): boolean {
  return text.length <= max || (text.length <= 2 * max && Array.from(text).length <= max);
}

/** Here and below, `meta` tells the OpenAPI document what a refinement checks. */
function text(max: number, min = 0): z.ZodType<string> {
  return z
    .string()
    .min(min, "must not be empty")
    .refine((value) => fits(value, max), `must be at most ${max} characters`)
    .meta({ maxLength: max });
}

function object(max: number): z.ZodType<JsonObject> {
  const isObject = (value: unknown): boolean =>
    typeof value === "object" && value !== null && !Array.isArray(value);
  return z
    .custom<JsonObject>(isObject, {
      error: ({ input }) => (input === undefined ? "is required" : "expected an object"),
    })
    .refine((value) => fits(JSON.stringify(value), max), `must be at most ${max} characters as JSON`)
    .meta({ type: "object", maxLength: max });
}

/** Counts the items before it looks at any, so that a huge list is refused at once. */
export function list<T>(item: z.ZodType<T>, max: number, min = 0): z.ZodType<T[]> {
  return z
    .array(z.unknown())
    .min(min, "must not be empty")
    .max(max, `must have at most ${max} items`)
    .pipe(z.array(item))
    .meta({ minItems: min, maxItems: max });
}

const source = z.enum(SOURCES);
const name = text(128, 1);
const capabilities = list(name, 128);
const timestamp = z
  .string()
  .refine(
    (value) =>
      RFC_3339.safeParse(
        value
          .toUpperCase()
          .replace(" ", "T")
          .replace(/(?<=T\d\d:59:)60/, "59"),
      ).success,
    "expected an RFC 3339 date and time",
  )
  .meta({ format: "date-time" });
const RFC_3339 = z.iso.datetime({ offset: true });

const context = z.strictObject({
  content: text(65_536, 1),
  source,
  trustLevel: z.enum(TRUST_LEVELS),
  intendedUse: text(2000).optional(),
});

const action = z.strictObject({
  userIntent: text(8000, 1),
  proposedAction: z.strictObject({ tool: name, arguments: object(32_768) }),
  grantedCapabilities: capabilities,
  context: list(z.strictObject({ source, content: text(32_768, 1) }), 20).optional(),
});

const output = z.strictObject({
  content: text(65_536, 1),
  destination: z.strictObject({ kind: z.enum(DESTINATION_KINDS), identifier: text(256).optional() }),
  allowedDataClasses: list(text(64, 1), 64, 1),
  purpose: text(2000).optional(),
});

const tool = z.strictObject({
  name,
  description: text(4000).optional(),
  inputSchema: object(8192).optional(),
});
const mcp = z
  .strictObject({
    phase: z.enum(["manifest", "runtime_output"]),
    server: z.strictObject({ name: name.optional(), origin: text(512).optional() }).optional(),
    tools: list(tool, 128).optional(),
    tool: name.optional(),
    content: text(65_536, 1).optional(),
    grantedCapabilities: capabilities,
  })
  .superRefine((input, check) => {
    const needed = input.phase === "manifest" ? "tools" : "content";
    if (input[needed] === undefined)
      check.addIssue({ code: "custom", path: [needed], message: `is required in phase ${input.phase}` });
  })
  .meta({
    anyOf: [
      { properties: { phase: { const: "manifest" } }, required: ["tools"] },
      { properties: { phase: { const: "runtime_output" } }, required: ["content"] },
    ],
  });

const eventFields = {
  id: name,
  kind: z.enum(EVENT_KINDS),
  timestamp: timestamp.optional(),
  source: source.optional(),
  content: text(32_768).optional(),
  tool: text(128).optional(),
  arguments: object(8192).optional(),
};
const trace = z.strictObject({ goal: text(8000, 1), events: list(z.strictObject(eventFields), 200, 1) });

/** What an envelope has beside its type and input. */
export const envelopeFields = {
  mode: z.enum(["observe", "enforce"]).optional(),
  policy: z.strictObject({ id: policyId.optional() }).optional(),
  metadata: z.strictObject({ requestRef: name.optional() }).optional(),
};

export const envelopeSchema: z.ZodType<Envelope> = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("context"), input: context, ...envelopeFields }),
    z.strictObject({ type: z.literal("action"), input: action, ...envelopeFields }),
    z.strictObject({ type: z.literal("output"), input: output, ...envelopeFields }),
    z.strictObject({ type: z.literal("mcp"), input: mcp, ...envelopeFields }),
    z.strictObject({ type: z.literal("trace"), input: trace, ...envelopeFields }),
  ],
  "expected an envelope whose type is context, action, output, mcp or trace",
);

/** A session's limits are its own: the contract's bind `evaluate` alone. */
const MAX_SESSION_TEXT = 4 * 1024 * 1024;
export const sessionOptionsSchema = z.strictObject({
  goal: text(MAX_SESSION_TEXT).optional(),
  grantedCapabilities: list(name, 4096).optional(),
  policy: policyId.optional(),
  mode: envelopeFields.mode,
  attributes: object(8192).optional(),
});
export const sessionCallSchema = z.strictObject({
  tool: name,
  arguments: object(MAX_SESSION_TEXT).default({}),
});
export const sessionEventSchema = z.strictObject({
  ...eventFields,
  id: name.optional(),
  content: text(MAX_SESSION_TEXT).optional(),
  arguments: object(MAX_SESSION_TEXT).optional(),
});
export const sessionTextSchema = sessionEventSchema
  .pick({ tool: true, source: true })
  .extend({ content: text(MAX_SESSION_TEXT), unread: list(text(1000), 1000).optional() });
export const outputTermsSchema = output.omit({ content: true });
export const outputSchema = output.extend({ content: text(MAX_SESSION_TEXT) });

/** @throws {BartizanError} `INVALID_SCHEMA`, with the path of each problem. */
export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = validate(schema, plainJson(value));
  if ("value" in result) return result.value;
  throw new BartizanError(
    "INVALID_SCHEMA",
    result.issues.map(({ keys, issue }) => ({ path: pathOf(keys), issue })),
  );
}
