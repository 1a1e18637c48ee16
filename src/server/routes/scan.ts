import { z } from "zod";
import { addDeepJob, findDeepJob } from "../../store/deep-jobs.js";
import { noCredit } from "../cashier.js";
import { readBody } from "../http/body.js";
import { ApiError } from "../http/errors.js";
import { parseRequest } from "../http/schema.js";
import type { RouteGroup } from "../service.js";
import { assertEnabled, priced } from "./judging.js";

export const resultQuerySchema = z.object({ id: z.string().min(1, "must not be empty") });

const ZEROED = { score: 0, severity: "low", categories: [], advisories: [] };
const LOST =
  "the job was lost when its instance stopped or restarted, as its text was kept only in memory; scan again";

export const scanRoutes: RouteGroup = {
  errors: {
    under: "/api/scan",
    reply: (c, { message, code, details, status }) =>
      c.json({ success: false, error: message, code, details, analysis: ZEROED }, status),
  },

  mount(app, service) {
    const { store, judges, cashier, deep } = service;
    const hashKey = store.secretKey("scan input hash");

    app.post("/api/scan", service.requireKey, async (c) => {
      assertEnabled(service);
      const key = c.get("key");
      const body = await readBody(c);
      if (key.credits === 0) throw noCredit();
      const { response, result, inputHash, isDeepWanted } = await judges.run("scan", body, hashKey);
      const { evaluationId, decision } = response;
      const record = { door: "scan", keyId: key.id, response: priced(response) };
      const reply = { ...result, meta: { inputHash, ...result.meta, evaluationId } };
      c.set("note", { evaluationId, decision });
      if (!isDeepWanted) {
        await cashier.charge(key, { record });
        return c.json(reply);
      }
      const queueId = await deep.add(body, (id) =>
        cashier.charge(key, { record, also: (db) => addDeepJob(db, id, key.id) }),
      );
      return c.json({
        ...reply,
        deepAnalysis: { queueId, status: "pending", pollEndpoint: `/api/scan/result?id=${queueId}` },
      });
    });

    app.get("/api/scan/result", service.requireKey, async (c) => {
      const { id: queueId } = parseRequest(resultQuerySchema, c.req.query());
      const key = c.get("key");
      const job = await findDeepJob(store.db, queueId);
      if (!job || (job.keyId !== key.id && !key.admin)) {
        throw new ApiError("NOT_FOUND", "this key has no deep analysis with this id");
      }
      const { state } = job;
      if (state.status === "pending")
        return c.json({ success: true, queueId, ...state }, 202, { "retry-after": "1" });
      if (state.status === "completed") return c.json({ success: true, queueId, ...state });
      return c.json({ success: false, queueId, error: LOST, ...state, analysis: ZEROED });
    });
  },
};
