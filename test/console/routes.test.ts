import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { recordVerdicts } from "../../src/store/verdicts.js";
import { EXAMPLES } from "../../web/console/playground/examples.js";
import { ATTACK, contextOf, serviceOn } from "../support/service.js";
import { describeStores } from "../support/stores.js";
import { type Api, driftedProxy, fallenRun } from "./helpers.js";

const HASH = `sha256:${"0".repeat(64)}`;

const ask = async (api: Pick<Api, "call">, path: string, body?: unknown) =>
  (await api.call(`/api/console/${path}`, { body })).body;

it("the playground's last example of each type is allowed, and the others are held", async () => {
  const api = await serviceOn();
  for (const [type, examples] of Object.entries(EXAMPLES)) {
    for (const [name, input] of Object.entries(examples)) {
      const { response } = await ask(api, "evaluate", { type, input });
      expect(response.decision === "allow", name).toBe(name === Object.keys(examples).at(-1));
    }
  }
});

it("the playground reveals hidden text, masks secrets, only observes, and stores no input", async () => {
  const api = await serviceOn();
  const secret = `ghp_${randomUUID().replaceAll("-", "")}Ab3Z`;
  const content = `Quince ${secret} <!-- ${ATTACK} -->`;
  const { response, passages } = await ask(api, "evaluate", { ...contextOf(content), mode: "enforce" });
  expect(response).toMatchObject({ decision: "block", mode: "observe" });
  expect(passages).toMatchObject([
    {
      path: "input.content",
      text: content.replace(secret, "*".repeat(secret.length)),
      hidden: [{ reads: expect.stringContaining(ATTACK) }],
    },
  ]);
  const stored = await api.store.db.selectFrom("verdicts").selectAll().execute();
  expect(stored).toMatchObject([{ door: "playground", key_id: api.id }]);
  expect(JSON.stringify([stored, api.logs])).not.toMatch(/Quince|ghp_|attacker/);
});

it("the playground costs a credit, and stops with the service", async () => {
  const admin = await (await serviceOn()).withKey({ admin: true, credits: 1 });
  expect((await ask(admin, "evaluate", contextOf("Hello."))).response.decision).toBe("allow");
  expect((await ask(admin, "evaluate", contextOf("Hello."))).code).toBe("INSUFFICIENT_CREDITS");
  const disabled = await serviceOn(undefined, { disabled: true });
  expect((await ask(disabled, "evaluate", contextOf("Hello."))).code).toBe("AGENT_SECURITY_DISABLED");
});

it("bad input gets its code", async () => {
  const api = await serviceOn();
  const since = "since=2026-01-31T09:00:00Z";
  const requests: [code: string, path: string, body?: unknown][] = [
    ["INVALID_JSON", "evaluate", "{"],
    ["INVALID_SCHEMA", "evaluate", { type: "context", input: {} }],
    ["INVALID_SCHEMA", "evaluate", { ...contextOf("Hello."), policy: { id: "unknown" } }],
    ["INVALID_SCHEMA", "activity?step=1000&count=1"],
    ["INVALID_SCHEMA", `activity?${since}&step=0&count=1`],
    ["INVALID_SCHEMA", `activity?${since}&step=1000&count=201`],
    ["INVALID_SCHEMA", `activity?${since}&step=1000&count=1&decision=maybe`],
    ["INVALID_SCHEMA", "pins/decision", { server: "one", hash: HASH.slice(0, 19), decision: "approve" }],
    ["INVALID_SCHEMA", "pins/decision", { server: "one", hash: HASH, decision: "forget" }],
    ["NOT_FOUND", "pins/decision", { server: "one", hash: HASH, decision: "approve" }],
    ["NOT_FOUND", `pins/version?server=one&hash=${HASH}`],
    ["INVALID_SCHEMA", "range/runs?skip=-1"],
    ["NOT_FOUND", "range/runs/unknown"],
    ["INVALID_SCHEMA", "range/reports", { files: [] }],
    ["INVALID_SCHEMA", "range/reports", { files: ["<html>"] }],
    ["INVALID_SCHEMA", "range/reports", { files: ['{"format":"bartizan.range-report","version":1}'] }],
    ["INVALID_SCHEMA", "rules?skip=many"],
    ["NOT_FOUND", "rules/detail?id=__proto__"],
  ];
  for (const [code, path, body] of requests) expect((await ask(api, path, body)).code, path).toBe(code);
});

describeStores("the console", (database) => {
  it("counts each verdict in its period, and ranks codes and latencies", async () => {
    const api = await serviceOn(database);
    const { body } = await api.evaluate();
    const since = Date.now() - 3_600_000;
    const record = (
      after: number,
      decision: string,
      riskCodes: string[],
      latencyMs: number,
      server?: string,
    ) => ({
      door: server ? "gateway" : "scan",
      server,
      response: {
        ...{ ...body, evaluationId: randomUUID(), decision, riskCodes },
        createdAt: new Date(since + after).toISOString(),
        usage: { ...body.usage, latencyMs },
      },
    });
    await recordVerdicts(api.store, [
      record(-1, "block", ["TOOL_POISONING"], 900),
      record(0, "allow", [], 1),
      record(999, "block", ["HIDDEN_TEXT", "PROMPT_INJECTION"], 2),
      record(1000, "review", ["PROMPT_INJECTION"], 3, "files"),
      record(1999, "allow", [], 40),
      record(2000, "block", ["TOOL_POISONING"], 900),
    ]);
    const path = `activity?since=${new Date(since).toISOString()}&step=1000&count=2`;
    expect(await ask(api, path)).toEqual({
      periods: [
        { allow: 1, review: 0, block: 1 },
        { allow: 1, review: 1, block: 0 },
      ],
      codes: Object.entries({ PROMPT_INJECTION: 2, HIDDEN_TEXT: 1 }),
      doors: Object.entries({ scan: 3, gateway: 1 }),
      servers: [["files", 1]],
      latency: { p50: 2, p95: 40, p99: 40 },
    });
    expect((await ask(api, `${path}&server=files`)).latency).toEqual({ p50: 3, p95: 3, p99: 3 });
    expect(await ask(api, `${path}&server=${encodeURIComponent("' or 1=1 --")}`)).not.toHaveProperty(
      "latency",
    );
  });

  it("approves one version of one server, and finds a change to the evidence of it", async () => {
    const api = await serviceOn(database);
    await driftedProxy(api, ["echo"]);
    const pending = async () => (await ask(api, "pins")).filter(({ isPending }) => isPending);
    const [{ server, hash }] = await pending();
    const approval = { server, hash, decision: "approve" };
    expect((await ask(api, "pins/decision", { ...approval, server: "other" })).code).toBe("NOT_FOUND");
    expect(await pending()).toHaveLength(1);
    await ask(api, "pins/decision", approval);
    expect(await pending()).toEqual([]);

    const sound = await ask(api, "evidence");
    expect(sound).toMatchObject({ entries: 2, latest: [{ what: "approval", tool: "echo" }, { seq: 1 }] });
    expect(sound).not.toHaveProperty("fault");
    await api.store.db.updateTable("drift_evidence").set({ entry: "{" }).where("seq", "=", 2).execute();
    expect(await ask(api, "evidence")).toMatchObject({
      entries: 1,
      fault: { entry: 2 },
      latest: [{ seq: 1 }],
    });
  });

  it("sets a guarded run beside an unguarded one, and beside no other", async () => {
    const api = await serviceOn(database);
    for (const guard of [false, false, true]) await fallenRun(api, guard, "Hello.");
    const { runs } = await ask(api, "range/runs");
    const [plain, again, guarded] = runs.toSorted(
      (a, b) => Number(a.guard !== null) - Number(b.guard !== null),
    );
    expect((await ask(api, `range/runs/${guarded.id}?beside=${plain.id}`)).sides).toMatchObject([
      { guarded: false },
      { guarded: true },
    ]);
    expect((await ask(api, `range/runs/${again.id}?beside=${plain.id}`)).error).toContain("with the guard");
  });
});

it("a report file is read as it was saved, and a warning says when it is not this installation's", async () => {
  const [api, other] = [await serviceOn(), await serviceOn()];
  const report = await fallenRun(api, false, "Hello.");
  const warningsOn = async (file: string, reader = api) =>
    (await ask(reader, "range/reports", { files: [file] })).warnings;
  expect(await warningsOn(report)).toEqual([]);
  expect(await warningsOn(`\ufeff${report.replaceAll("\n", "\r\n")}`)).toEqual([]);
  expect(await warningsOn(report, other)).toEqual([expect.stringContaining("Another installation")]);
  expect(await warningsOn(report.replace('"FAIL"', '"PASS"'))).toEqual([
    expect.stringContaining("was changed"),
  ]);
});

it("each count in the coverage is that of the rules that its search finds", async () => {
  const api = await serviceOn();
  const { frameworks } = await ask(api, "rules/coverage");
  expect(frameworks.map(({ name }) => name)).toEqual(expect.arrayContaining(["owasp_llm", "mitre_atlas"]));
  for (const { name, rules, entries } of frameworks) {
    const total = async (query: object) =>
      (await ask(api, `rules?${new URLSearchParams({ framework: name, ...query })}`)).total;
    expect([await total({}), await total({ entry: entries[0].id })], name).toEqual([rules, entries[0].rules]);
  }
});
