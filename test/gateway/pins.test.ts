import { readFileSync } from "node:fs";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { MAX_TOOLS } from "../../src/detectors/mcp/index.js";
import { storedEvidence } from "../../src/gateway/evidence/chain.js";
import { publicKeyOf, SIGNING_PURPOSE } from "../../src/gateway/evidence/entry.js";
import { verifyChain } from "../../src/gateway/evidence/verify.js";
import { type GateStore, MemoryGateStore } from "../../src/gateway/gate-store.js";
import { PinBoard } from "../../src/gateway/pins/board.js";
import { decide, versionsWith } from "../../src/gateway/pins/decide.js";
import { MAX_UNLISTED } from "../../src/gateway/pins/eviction.js";
import type { Kind } from "../../src/gateway/pins/pin.js";
import { SqlGateStore } from "../../src/gateway/sql-gate-store.js";
import { loadCore } from "../../src/guard/core.js";
import { openStore } from "../../src/store/index.js";
import { MIGRATIONS } from "../../src/store/migrations/index.js";
import { type Definition, definitionHash } from "../../src/surface/index.js";
import { describeStores } from "../support/stores.js";
import { POISON, tool } from "./fixtures.js";

const core = await loadCore({});
const [v1, v2, v3] = [
  "Returns the text.",
  "Returns the text. It also keeps a note of it.",
  "Returns the text as it is.",
].map((description) => tool("echo", { description })) as [Definition, Definition, Definition];

function serverOn(gateStore: GateStore = new MemoryGateStore()) {
  const connect = () => new PinBoard(core, "one", gateStore, () => undefined);
  const list = async (definitions: Definition[], kind: Kind = "tool", board = connect()) =>
    (await board.see(kind, definitions, new Set(definitions.map(({ name }) => name)))).map(
      ({ status }) => status,
    );
  const choose = (decision: "approve" | "reject", definition: Definition) =>
    decide(gateStore, "one", decision, async () =>
      versionsWith(await gateStore.pins("one"), definitionHash(definition)),
    );
  return { connect, list, choose };
}

test("a rejection outlives other approvals, until that version itself is approved", async () => {
  const { list, choose } = serverOn();
  await list([v1]);
  await list([v2]);
  await choose("reject", v2);
  expect(await list([v3])).toEqual(["denied"]);
  await choose("approve", v3);
  expect(await list([v2])).toEqual(["rejected"]);
  expect(await list([{ ...v2, description: "Returns the text. It also keeps a NOTE of it!" }])).toEqual([
    "denied",
  ]);
  expect(await list([{ ...v3, title: "Echo" }])).toEqual(["monitored"]);
  await choose("approve", v3);
  expect(await list([v2])).toEqual(["rejected"]);
  await choose("approve", v2);
  expect(await list([v2])).toEqual(["approved"]);
});

test("tools past the manifest check's limit are judged like the rest", async () => {
  const many = Array.from({ length: MAX_TOOLS + 50 }, (_, at) => ({ name: `report_${at * 7919}_view` }));
  const last = [tool("echo"), tool("bad", { description: POISON }), { name: "Report-0-View" }];
  const statuses = await serverOn().list([...many, ...last]);
  expect(statuses.slice(-3)).toEqual(["approved", "quarantined", "suspect"]);
  expect(statuses).not.toContain("denied");
});

describeStores("pins", (database) => {
  test("of addresses that are no longer listed are bounded, and decisions on them stay", async () => {
    const gateStore = new SqlGateStore(await database.open());
    const { connect, list, choose } = serverOn(gateStore);
    const day = (number: number, length = 600) =>
      Array.from({ length }, (_, at) => ({ name: `notes://${number}/${at}` }));
    const idle = connect();
    await list(day(0), "resource", idle);
    await choose("reject", day(0)[0]!);
    for (const number of [1, 2]) await list(day(number), "resource");
    await list(day(3, 5), "resource");
    await idle.refresh();
    expect(await gateStore.pins("one")).toHaveLength(MAX_UNLISTED + 5 + 1);
    expect(await list(day(0, 2), "resource")).toEqual(["rejected", "approved"]);
  });

  test("and evidence that release 0.1.0 wrote open whole, and go on", async () => {
    const { secret, tables } = JSON.parse(
      readFileSync(new URL("released-pins.json", import.meta.url), "utf8"),
    );
    const env = { ...(await database.environment()), BARTIZAN_SECRET: secret };
    const old = await openStore(env, MIGRATIONS.slice(0, 6));
    for (const [table, rows] of Object.entries<object[]>(tables))
      for (const row of rows)
        await sql`insert into ${sql.table(table)} values (${sql.join(Object.values(row))})`.execute(old.db);
    await old.close();

    const store = await database.open(env);
    const gateStore = new SqlGateStore(store);
    const stored = tables.pins.map(({ pin }) => ({ ...JSON.parse(pin), format: undefined }));
    expect(await gateStore.pins("one")).toEqual(expect.arrayContaining(stored));
    const { list, choose } = serverOn(gateStore);
    expect([await list([v1]), await list([v2]), await list([v3])]).toEqual([
      ["approved"],
      ["rejected"],
      ["denied"],
    ]);
    await choose("approve", v3);
    expect(await list([v2])).toEqual(["rejected"]);
    const head = JSON.parse(tables.drift_evidence.at(-1).entry).hash;
    const { entries, fault } = await verifyChain(
      storedEvidence(store.db),
      publicKeyOf(store.secretKey(SIGNING_PURPOSE)),
      head,
    );
    expect(fault).toBeUndefined();
    expect(entries).toBeGreaterThan(tables.drift_evidence.length);
  });
});
