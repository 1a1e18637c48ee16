import { z } from "zod";
import { historyKeyOf } from "../../guard/conversation/formats/foreign.js";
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

export const conversationRequestSchema = z.discriminatedUnion(
  "format",
  [
    z
      .strictObject({
        format: z.enum(FORMATS),
        conversation: z
          .record(z.string(), z.unknown())
          .describe("A request to that API, with the model's reply added to it if that is to be judged."),
        allowedDataClasses: outputSchema.shape.allowedDataClasses.optional(),
        ...terms,
      })
      // A body of some other API has no steps under that key, and would be allowed unread.
      .superRefine(({ format, conversation }, context) => {
        const key = historyKeyOf(format);
        if ((conversation[key] ?? null) === null)
          context.addIssue({
            code: "custom",
            path: ["conversation"],
            message: `has no ${key}, which ${format} needs`,
          });
      }),
    z.strictObject({ format: z.literal("session"), steps: list(stepSchema, MAX_ENTRIES, 1), ...terms }),
  ],
  `expected a request whose format is ${FORMATS.join(", ")} or session`,
);

export type SessionStep = z.output<typeof stepSchema>;
