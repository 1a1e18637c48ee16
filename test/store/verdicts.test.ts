import { expect, it } from "vitest";
import type { EvaluationResponse } from "../../src/guard/response.js";
import { sealKeyOf, unseal } from "../../src/server/seal.js";
import { openStore } from "../../src/store/index.js";
import { findEarlier } from "../../src/store/ledger.js";
import { MIGRATIONS } from "../../src/store/migrations/index.js";
import first from "../stored/verdict.json" with { type: "json" };
import {
  findVerdicts,
  pruneVerdicts,
  recordVerdicts,
  upgradeVerdicts,
  type VerdictQuery,
} from "../../src/store/verdicts.js";
import { describeStores } from "../support/stores.js";

function response(time: number, rest: Partial<EvaluationResponse> = {}): EvaluationResponse {
  const usage = { credits: 1, latencyMs: 2 };
  const createdAt = new Date(time).toISOString();
  return {
    evaluationId: `${time}`,
    type: "context",
    decision: "allow",
    riskCodes: [],
    inputSha256: "ab".repeat(32),
    usage,
    createdAt,
    ...rest,
  } as EvaluationResponse;
}

describeStores("verdicts", (database) => {
  it("are found by each field", async () => {
    const store = await database.open();
    const blocked = response(2, { type: "mcp", decision: "block", riskCodes: ["PROMPT_INJECTION"] });
    const gateway = { door: "gateway", server: "files", tool: "read", response: blocked };
    await recordVerdicts(store, [
      { door: "evaluate", keyId: "k", requestRef: "a\0b'%", response: response(1) },
      gateway,
      { door: "scan", keyId: "k", response: response(3) },
    ]);
    const cases: [VerdictQuery, string][] = [
      [{}, "321"],
      [{ id: "1" }, "1"],
      [{ keyId: "k" }, "31"],
      [{ keyId: "k", door: "scan" }, "3"],
      [{ requestRef: "a\0b'%" }, "1"],
      [{ requestRef: "%" }, ""],
      [{ type: "mcp", decision: "block", tool: "read" }, "2"],
      [{ riskCode: "PROMPT_INJECTION" }, "2"],
      [{ riskCode: "PROMPT" }, ""],
      [{ since: 2, until: 3 }, "2"],
    ];
    for (const [query, ids] of cases) {
      const { verdicts } = await findVerdicts(store, query);
      expect([query, verdicts.map((found) => found.response.evaluationId).join("")]).toEqual([query, ids]);
    }
    expect(await findVerdicts(store, { server: "files" })).toEqual({ verdicts: [gateway] });
  });

  it("are paged steadily while more arrive, and pruned by age", async () => {
    const store = await database.open();
    await recordVerdicts(
      store,
      [1, 2, 3, 4].map((time) => ({ door: "scan", response: response(time) })),
    );
    const first = await findVerdicts(store, { limit: 2 });
    await recordVerdicts(store, [{ door: "scan", response: response(5) }]);
    const second = await findVerdicts(store, { limit: 2, cursor: first.next });
    expect([...first.verdicts, ...second.verdicts].map((found) => found.response.evaluationId).join("")).toBe(
      "4321",
    );
    expect(second.next).toBeUndefined();
    expect(await pruneVerdicts(store.db, 4)).toBe(false);
    expect((await findVerdicts(store)).verdicts).toHaveLength(2);
  });

  it("keep nothing in the clear that would confirm a guess at the input", async () => {
    const store = await database.open();
    const replay = { slot: "slot", fingerprint: "cd".repeat(32), sealed: "the.sealed.reply" };
    const stored = response(Date.now());
    await recordVerdicts(store, [{ door: "evaluate", response: stored, replay }]);
    expect(JSON.stringify(await store.db.selectFrom("verdicts").selectAll().execute())).not.toMatch(
      /abababab|cdcdcdcd|sealed\.reply/,
    );
    expect((await findEarlier(store, ["slot"])).get("slot")).toEqual({
      fingerprint: replay.fingerprint,
      sealed: replay.sealed,
      response: stored,
    });
  });

  it("of the first release open and replay, before and after they are encrypted", async () => {
    const env = await database.environment();
    const old = await openStore(env, MIGRATIONS.slice(0, 6));
    await old.db
      .insertInto("verdicts")
      .values({ ...first.row, created_at: Date.now() })
      .execute();
    await old.close();
    const store = await database.open(env);
    const isInClear = async () =>
      new RegExp(`${first.reply.inputSha256}|${first.row.fingerprint}`).test(
        JSON.stringify(await store.db.selectFrom("verdicts").selectAll().execute()),
      );
    for (const isUpgraded of [false, true]) {
      if (isUpgraded) await upgradeVerdicts(store);
      expect(await isInClear()).toBe(!isUpgraded);
      expect((await findVerdicts(store)).verdicts[0].response).toEqual(JSON.parse(first.row.response));
      const { fingerprint, sealed } = (await findEarlier(store, [first.row.replay_slot])).get(
        first.row.replay_slot,
      );
      expect([fingerprint, unseal(sealed, sealKeyOf(first.envelope))]).toEqual([
        first.row.fingerprint,
        first.reply,
      ]);
    }
  });
});
