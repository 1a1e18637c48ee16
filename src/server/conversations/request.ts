import { z } from "zod";
import { FORMATS, MAX_ENTRIES } from "../../guard/conversation/formats/index.js";
import {
  envelopeFields,
  list,
  outputSchema,
  sessionCallSchema,
  sessionEventSchema,
  sessionOptionsSchema,
  sessionTextSchema,
} from "../../guard/schemas.js";

const terms = { ...sessionOptionsSchema.shape, ...envelopeFields };

/** A call to a method of the library's session, with its argument. */
const stepSchema = z.discriminatedUnion(
  "method",
  [
    sessionEventSchema.extend({ method: z.literal("record") }),
    sessionTextSchema.extend({ method: z.literal("read") }),
    sessionCallSchema.extend({ method: z.literal("check") }),
  ],
  "expected a step whose method is record, read or check",
);

const history = z.array(z.looseObject({}));
const CONVERSATION = "A request to that API, with the model's reply added to it if that is to be judged.";
const conversationTerms = { allowedDataClasses: outputSchema.shape.allowedDataClasses.optional(), ...terms };

/** The history is required, since the body of some other API would have no steps, and be allowed unread. */
export const conversationRequestSchema = z.discriminatedUnion(
  "format",
  [
    z.strictObject({
      format: z.enum(FORMATS).exclude(["openai-responses"]),
      conversation: z.looseObject({ messages: history }).describe(CONVERSATION),
      ...conversationTerms,
    }),
    z.strictObject({
      format: z.literal("openai-responses"),
      conversation: z
        .looseObject({ input: z.union([z.string(), history], "expected a text or a list of objects") })
        .describe(CONVERSATION),
      ...conversationTerms,
    }),
    z.strictObject({ format: z.literal("session"), steps: list(stepSchema, MAX_ENTRIES, 1), ...terms }),
  ],
  `expected a request whose format is ${FORMATS.join(", ")} or session`,
);

export type SessionStep = z.output<typeof stepSchema>;
