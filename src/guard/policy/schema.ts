import { z } from "zod";
import { faultOfId } from "../../detectors/catalogue.js";
import { RISK_CODES } from "../../detectors/codes.js";
import { SOURCES } from "../../detectors/subject.js";
import { RESPONSE_KINDS } from "../responses/kinds.js";

export const policyId = z
  .string()
  .regex(/^[a-z0-9._-]{1,64}$/, "must be 1 to 64 of a-z, 0-9, dot, underscore and hyphen");

const text = z.string().trim().min(1, "must not be empty");
const keyword = z.string().trim().toLowerCase();
const risk = z.number().gt(0).max(1);
const capability = text.regex(/^(?:\*|[^\s.]\S*\.[^\s.]+)$/, "expected resource.verb, such as email.read");

/** Unquoted, YAML reads `+14155550142` as a number and `#general` as a comment. */
const destination = z
  .string('expected text; quote a number or a channel, as in "+14155550142" or "#general"')
  .pipe(text);
/** A place in an envelope, a trace or a server's settings, or the absolute path of a file that `audit` read. */
const FINDING_PATH = /^(?:input(?:$|[.[])|spans(?:$|\[)|servers[.[]|[\\/]|[a-z]:[\\/])/i;
const sha256 = keyword.regex(/^[0-9a-f]{64}$/, "expected 64 hexadecimal digits");

const oneRule = text.superRefine((id, context) => {
  if (id.includes("*")) context.addIssue("must name one rule");
  else {
    const fault = faultOfId(id);
    if (fault !== undefined) context.addIssue(`can never match: ${fault}`);
  }
});

const waiver = z
  .strictObject({
    ruleId: oneRule,
    reason: text,
    tool: text.optional(),
    path: text
      .refine(
        (path) => FINDING_PATH.test(path),
        "can never match: it must be a finding's path, such as input.content. Settle a passage with `bartizan tools allow ID --always`, or name a scanned file by the inputSha256 that scan --verbose prints",
      )
      .optional(),
    source: keyword.pipe(z.enum(SOURCES)).optional(),
    inputSha256: sha256.optional(),
    passageSha256: sha256.optional(),
    expires: z.iso.date("expected a date as YYYY-MM-DD").optional(),
  })
  .superRefine(({ tool, path, source, inputSha256, passageSha256 }, context) => {
    const isPlaced = (tool ?? path ?? source ?? inputSha256) !== undefined;
    if (isPlaced === (passageSha256 === undefined)) return;
    context.addIssue(
      isPlaced
        ? "passageSha256 applies wherever the passage occurs, and cannot be combined with tool, path, source or inputSha256"
        : "must say where it applies, with tool, path, source, inputSha256 or passageSha256",
    );
  });

const override = z
  .strictObject({
    ruleId: oneRule.optional(),
    tool: text.optional(),
    source: keyword.pipe(z.enum(SOURCES)).optional(),
    review: risk.optional(),
    block: risk.optional(),
  })
  .superRefine(({ ruleId, tool, source, review, block }, context) => {
    if ((ruleId ?? tool ?? source) === undefined)
      context.addIssue("must say where it applies, with ruleId, tool or source");
    if ((review ?? block) === undefined) context.addIssue("must give review or block");
    if ((review ?? 0) > (block ?? 1)) context.addIssue("review must not be above block");
  });

/** A project's own exceptions. They come from a stranger, so each must be tied to one passage. */
export const exceptionsSchema = z.strictObject({
  waivers: z
    .array(waiver.refine(({ passageSha256 }) => passageSha256 !== undefined, "must have a passageSha256"))
    .nullish(),
});

const responses = z.strictObject({
  carryOut: z.array(keyword.pipe(z.enum(RESPONSE_KINDS))).optional(),
  webhook: z
    .strictObject({
      url: z
        .url({ protocol: /^https?$/, error: "expected an http or https URL" })
        .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must not hold credentials"),
      secretEnv: text.default("BARTIZAN_WEBHOOK_SECRET"),
      format: keyword.pipe(z.enum(["standard", "slack"])).default("standard"),
      decisions: z.array(keyword.pipe(z.enum(["review", "block"]))).optional(),
      codes: z
        .array(
          text
            .toUpperCase()
            .pipe(z.enum(Object.keys(RISK_CODES), "expected a risk code, such as PROMPT_INJECTION")),
        )
        .optional(),
    })
    .optional(),
  rateLimit: z
    .strictObject({
      callsPerMinute: z.int().min(0).max(10_000).optional(),
      minutes: z.number().gt(0).optional(),
    })
    .optional(),
});

/** A heading with nothing under it reads as null, and means the same as leaving it out. */
export const policySchema = z.strictObject({
  id: policyId,
  extends: policyId.optional(),
  description: z.string().optional(),
  thresholds: z.strictObject({ review: risk.optional(), block: risk.optional() }).nullish(),
  overrides: z.array(override).nullish(),
  provenance: keyword.pipe(z.enum(["standard", "strict"])).optional(),
  trustedDestinations: z.array(destination).nullish(),
  toolCapabilities: z.record(text, z.array(capability)).nullish(),
  dataClasses: z.record(text, z.strictObject({ terms: z.array(text).min(1) })).nullish(),
  semantic: z
    .strictObject({
      required: z.boolean().optional(),
      onFailure: keyword.pipe(z.enum(["error", "incomplete"])).optional(),
      timeoutMs: z.int().min(1).max(600_000).optional(),
      rules: keyword.pipe(z.enum(["own", "all", "none"])).optional(),
    })
    .nullish(),
  responses: responses.nullish(),
  waivers: z.array(waiver).nullish(),
});
export type PolicyDocument = z.infer<typeof policySchema>;
