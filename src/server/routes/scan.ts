import { z } from "zod";
import { addDeepJob, findDeepJob } from "../../store/deep-jobs.js";
import { ApiError, CONTRACT_CODES } from "../http/errors.js";
import { readBody } from "../http/request.js";
import { assertEnabled, noCredit, priced } from "../metering.js";
import { operation } from "../operation.js";
import type { RouteGroup } from "../service.js";
import { scanRequestSchema } from "../workers/jobs.js";

const ZEROED = { score: 0, severity: "low", categories: [], advisories: [] } as const;
const LOST =
  "the job was lost when its instance stopped or restarted, as its text was kept only in memory; scan again";

export const scanRoutes: RouteGroup = {
  errors: {
    under: "/api/scan",
    reply: (c, { message, code, details, status }) =>
      c.json({ success: false, error: message, code, details, analysis: ZEROED }, status),
  },

  operations(service) {
    const { store, workers, metering, deep } = service;
    const hashKey = store.secretKey("scan input hash");
    return [
      operation({
        id: "scan",
        route: "post /api/scan",
        summary: "Judge a text as an untrusted message from a user",
        needs: "key",
        body: ["ScanRequest", scanRequestSchema],
        readsBody: true,
        reply: "ScanResult",
        failure: "ScanError",
        errors: CONTRACT_CODES.filter((code) => !code.startsWith("IDEMPOTENCY")),
        async handle({ c, key }) {
          assertEnabled(service);
          const body = await readBody(c);
          if (key.credits === 0) throw noCredit();
          const { response, result, inputHash, deepJob } = await workers.run(
            "scan",
            body,
            workers.scopeOf(key),
            hashKey,
          );
          const { evaluationId, decision } = response;
          const record = { door: "scan", keyId: key.id, response: priced(response) };
          const reply = {
            ...result,
            success: true as const,
            meta: { inputHash, ...result.meta, evaluationId },
          };
          c.set("note", { evaluationId, decision });
          if (!deepJob) {
            await metering.charge(key, { record });
            return reply;
          }
          const queueId = await deep.add(deepJob, (id) =>
            metering.charge(key, { record, also: (db) => addDeepJob(db, id, key.id) }),
          );
          return {
            ...reply,
            deepAnalysis: { queueId, status: "pending", pollEndpoint: `/api/scan/result?id=${queueId}` },
          };
        },
      }),
      operation({
        id: "getDeepAnalysis",
        route: "get /api/scan/result",
        summary: "The state of a deep analysis",
        needs: "key",
        query: z.object({ id: z.string().min(1, "must not be empty") }),
        reply: "DeepAnalysis",
        statuses: [200, 202],
        failure: "ScanError",
        errors: ["NOT_FOUND"],
        async handle({ c, key, query: { id: queueId } }) {
          const job = await findDeepJob(store.db, queueId);
          if (!job || (job.keyId !== key.id && !key.admin))
            throw new ApiError("NOT_FOUND", "this key has no deep analysis with this id");
          const { state } = job;
          if (state.status === "pending") {
            c.status(202);
            c.header("retry-after", "1");
          }
          return state.status === "pending" || state.status === "completed"
            ? { success: true, queueId, ...state }
            : { success: false, queueId, error: LOST, ...state, analysis: ZEROED };
        },
      }),
    ];
  },
};
