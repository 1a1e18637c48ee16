import type { EvaluationResponse } from "../../guard/response.js";
import type { ApiKey } from "../../store/keys.js";
import type { Earlier, Entry } from "../../store/ledger.js";
import { recordVerdicts, type ReplayableRecord } from "../../store/verdicts.js";
import { CONTRACT_CODES } from "../http/errors.js";
import { readBody } from "../http/request.js";
import { assertEnabled, noCredit, priced } from "../metering.js";
import { operation } from "../operation.js";
import { idempotencyHeader, replayOf, slotOf } from "../routes/evaluate.js";
import { seal } from "../seal.js";
import type { RouteGroup, Service } from "../service.js";
import type { JudgedConversation, Verdicts } from "./judge.js";
import { conversationRequestSchema } from "./request.js";

type Reply = EvaluationResponse & Pick<JudgedConversation, "steps"> & { readonly idempotentReplay: boolean };

export const conversationRoutes: RouteGroup = {
  operations: (service) => [
    operation({
      id: "judgeConversation",
      route: "post /api/v1/agent/conversation",
      summary: "Judge the newest steps of a conversation with a model, or of a session",
      needs: "key",
      headers: idempotencyHeader,
      body: ["ConversationRequest", conversationRequestSchema],
      readsBody: true,
      reply: "ConversationResponse",
      errors: CONTRACT_CODES,
      async handle({ c, key }) {
        assertEnabled(service);
        const reply = await answer(service, key, slotOf(c, key), await readBody(c));
        const { evaluationId, decision, idempotentReplay } = reply;
        if (idempotentReplay) service.metrics.replays.inc();
        c.set("note", { evaluationId, decision, idempotentReplay });
        return reply;
      },
    }),
  ],
};

async function answer(service: Service, key: ApiKey, slot: string, body: Buffer): Promise<Reply> {
  const { metering, workers } = service;
  const judge = (): Promise<JudgedConversation> =>
    workers.run("conversation", body, workers.scopeOf(key), key.id);

  async function replay(earlier: Earlier): Promise<Reply> {
    const first: Reply = replayOf(earlier, await workers.run("identifyConversation", body));
    return first.steps && hasReplacement(first.steps) ? { ...first, steps: (await judge()).steps } : first;
  }

  const earlier = await metering.earlier(slot);
  if (earlier) return replay(earlier);
  if (key.credits === 0) throw noCredit();
  const judged = await judge();
  const { fingerprint, sealKey, requestRef, steps } = judged;
  const reply = { ...priced(judged.response), steps };
  // A replacement is input, so not even a sealed copy of it is stored. A replay makes it again.
  const kept = {
    ...reply,
    steps: steps?.map((step) => (step.replacement === undefined ? step : { ...step, replacement: null })),
  };
  const record = { requestRef, replay: { slot, fingerprint, sealed: seal(kept, sealKey) } };
  const winner = await metering.charge(
    key,
    entryOf(service, key, judged, { door: "conversation", ...record }),
  );
  return winner ? replay(winner) : { ...reply, idempotentReplay: false };
}

/** A request costs one credit, however many verdicts it stores. */
export function entryOf(
  { store }: Service,
  key: ApiKey,
  { stored: [riskiest, ...rest] }: Verdicts,
  { replay, ...origin }: Pick<ReplayableRecord, "door" | "requestRef" | "replay">,
): Entry {
  const others = rest.map((response) => ({ ...origin, keyId: key.id, response }));
  return {
    record: { ...origin, keyId: key.id, replay, response: priced(riskiest) },
    also: (db) => recordVerdicts(store, others, db),
  };
}

function hasReplacement(steps: NonNullable<Reply["steps"]>): boolean {
  return steps.some(({ replacement }) => replacement !== undefined);
}
