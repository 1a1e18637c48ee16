import { z } from "zod";
import { RISK_CODES } from "../../detectors/codes.js";
import type { ApiKey } from "../../store/keys.js";
import { DOORS, findVerdicts, type VerdictPage, type VerdictQuery } from "../../store/verdicts.js";
import { ApiError } from "../http/errors.js";
import { evaluationSchema } from "../openapi/replies.js";
import { operation } from "../operation.js";
import type { RouteGroup } from "../service.js";

const time = z.iso
  .datetime({
    offset: true,
    error: "expected a time such as 2026-01-31T09:00:00Z; write an offset's + as %2B",
  })
  .transform(Date.parse);

/** A misspelt filter is refused, since no verdicts would read as no attacks. */
export const verdictQuerySchema = z
  .strictObject({
    door: z.enum(DOORS),
    server: z.string(),
    tool: z.string(),
    keyId: z.string(),
    requestRef: z.string(),
    type: evaluationSchema.shape.type,
    decision: evaluationSchema.shape.decision,
    riskCode: z.enum(Object.keys(RISK_CODES), "expected a risk code, such as PROMPT_INJECTION"),
    since: time,
    until: time,
    cursor: z
      .string()
      .regex(/^[0-9]{1,15}$/, "expected the nextCursor of an earlier page")
      .transform(Number),
    limit: z.coerce.number().int().min(1).max(200),
  })
  .partial();

export const verdictRoutes: RouteGroup = {
  operations({ store }) {
    /** An admin sees every verdict, and any other key its own. */
    async function visibleTo(key: ApiKey, query: VerdictQuery): Promise<VerdictPage> {
      if (key.admin) return findVerdicts(store, query);
      return (query.keyId ?? key.id) === key.id
        ? findVerdicts(store, { ...query, keyId: key.id })
        : { verdicts: [] };
    }

    return [
      operation({
        id: "listVerdicts",
        route: "get /api/v1/verdicts",
        summary: "The key's verdicts, or for an admin everyone's, newest first",
        needs: "key",
        query: verdictQuerySchema,
        reply: "Verdicts",
        async handle({ key, query }) {
          const { verdicts, next } = await visibleTo(key, query);
          return { ok: true, verdicts, nextCursor: next?.toString() ?? null };
        },
      }),
      operation({
        id: "getVerdict",
        route: "get /api/v1/verdicts/{id}",
        summary: "One verdict, by its evaluationId",
        needs: "key",
        reply: "Verdict",
        errors: ["NOT_FOUND"],
        async handle({ key, id }) {
          const [verdict] = (await visibleTo(key, { id })).verdicts;
          if (!verdict) throw new ApiError("NOT_FOUND", "this key has no verdict with this id");
          return { ok: true, verdict };
        },
      }),
    ];
  },
};
