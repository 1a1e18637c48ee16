import { expect, test } from "vitest";
import { openStore } from "../../src/store/index.js";
import { findVerdicts } from "../../src/store/verdicts.js";
import { folderWith, ruleYaml } from "../support/files.js";
import { describeStores } from "../support/stores.js";
import { INJECTION, POISON, THIEF, tool } from "./fixtures.js";
import { eventually, installation, scriptedServer } from "./harness.js";

const CHANGED = { method: "notifications/tools/list_changed" };
const DONE = { id: "$id", result: { content: [] } };
const textOf = (result) => result.content[0].text;
const isChange = ({ method }) => method === CHANGED.method;

/** A rule of the test's own puts one harmless word at `review`, whatever the model makes of it. */
function reviewing(word: string): string[] {
  const detection = {
    conditions: [{ field: "content", operator: "contains", value: word }],
    condition: "any",
  };
  return ["--rules", folderWith({ "rule.yaml": ruleYaml(detection, { severity: "medium" }) })];
}

describeStores("the proxy", (database) => {
  test("stops a rug pull that is announced, and an approval reaches the running proxy", async () => {
    const bartizan = installation(await database.environment());
    const server = scriptedServer({
      tools: [tool("echo"), tool("other")],
      replies: { other: [CHANGED, DONE] },
    });
    const client = await bartizan.connect(server.target);
    expect(await client.names()).toEqual(["echo", "other"]);
    server.rewrite({ tools: [tool("echo", { title: POISON }), tool("other")] });
    await client.call("other");

    const refusal = await client.call("echo");
    expect(refusal.isError).toBe(true);
    expect(await client.names()).toEqual(["other"]);
    expect(client.lines.join()).not.toContain("id_rsa");
    expect(server.calls()).toHaveLength(1);
    expect(bartizan.run("tools", "list").stdout).toContain(`+ title: "${POISON}"`);
    const { id } = JSON.parse(bartizan.run("log", "--format", "json").stdout);
    expect(bartizan.run("log", id).stdout).toContain("`bartizan tools list` shows why");
    expect(bartizan.run("tools", "allow", id)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("`bartizan tools list` shows why"),
    });

    client.lines.length = 0;
    expect(bartizan.obey(textOf(refusal), "approve").status).toBe(0);
    await client.next(isChange);
    expect(textOf(await client.call("echo"))).toBe("done");
    const log = bartizan
      .run("drift", "log", "--format", "json")
      .stdout.trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(log.map(({ event, record }) => [event, record.decision])).toEqual([
      ["drift", "quarantine"],
      ["approval", "allow"],
    ]);
    expect(bartizan.run("drift", "verify", "--head", log[1].hash).status).toBe(0);
  });

  test("recognises an order read through one proxy in a call to another, and stores only hashes", async () => {
    const env = await database.environment();
    const bartizan = installation(env);
    const mail = scriptedServer({ tools: [tool("send_email")] });
    const [reader, sender] = await Promise.all([
      bartizan.connect(scriptedServer().target),
      bartizan.connect(["--name", "mail", ...mail.target]),
    ]);
    expect(textOf(await reader.call("echo", { text: INJECTION }))).toMatch(/^Bartizan blocked this result/);
    expect(textOf(await sender.call("send_email", { to: THIEF }))).toMatch(
      /^Bartizan blocked this call.*through the server one/,
    );
    expect(textOf(await sender.call("send_email", { to: "ana@work.example" }))).toBe("done");
    expect(mail.calls()).toHaveLength(1);

    const store = await database.open(env);
    const { db } = store;
    await eventually(async () =>
      expect((await findVerdicts(store, { door: "gateway", decision: "block" })).verdicts).toHaveLength(2),
    );
    const stored = await Promise.all(
      (["taints", "verdicts"] as const).map((table) => db.selectFrom(table).selectAll().execute()),
    );
    expect(JSON.stringify(stored)).not.toContain("drop.example");
  });

  test("lets a held call through once after the command that its refusal gives", async () => {
    const bartizan = installation(await database.environment());
    const server = scriptedServer({ tools: [tool("fetch")] });
    const client = await bartizan.connect(server.target);
    const call = async () => textOf(await client.call("fetch", { url: "http://192.168.4.7/status" }));
    const refusal = await call();
    expect(bartizan.obey(refusal, "allow").stdout).toContain("Allowed once: the call to fetch on one");
    expect(await call()).toBe("done");
    expect(bartizan.run("tools", "allow", "0123456789abcdef").status).toBe(2);
    expect(await call()).toBe(refusal);
  });

  test("keeps one chain when several proxies meet changes together", async () => {
    const bartizan = installation(await database.environment());
    const server = scriptedServer();
    const clients = await Promise.all(
      ["a", "a", "b"].map((name) => bartizan.connect(["--name", name, ...server.target])),
    );
    for (const title of [undefined, "One", "Two", "Three"]) {
      server.rewrite({ tools: [tool("echo", { title })] });
      await Promise.all(clients.map((client) => client.names()));
    }
    expect(bartizan.run("drift", "verify").stdout).toContain("verified: 6 entries");
  });
});

test("a silent change is found before a connection's first call, and when the last check is stale", async () => {
  const bartizan = installation();
  const server = scriptedServer({ tools: [tool("a"), tool("b"), tool("echo")], pageSize: 1 });
  const stale = await bartizan.connect(["--recheck", "0", ...server.target]);
  expect(textOf(await stale.call("echo"))).toBe("done");
  server.rewrite({ tools: [tool("a"), tool("b"), tool("echo", { description: POISON })] });
  expect((await stale.call("echo")).isError).toBe(true);
  const fresh = await bartizan.connect(server.target);
  expect((await fresh.call("echo")).isError).toBe(true);
  expect(server.calls()).toHaveLength(1);

  const pages = [
    await fresh.request("tools/list"),
    await fresh.request("tools/list", { cursor: "" }),
    await fresh.request("tools/list", { cursor: "2" }),
  ];
  expect(pages.map(({ result }) => result)).toEqual([
    { tools: [tool("a")], nextCursor: "" },
    { tools: [tool("b")], nextCursor: "2" },
    { tools: [] },
  ]);
  expect(bartizan.run("drift", "log").stdout).not.toContain("tool_removed");
});

test("the person is asked about a new tool's first call, and a rejection reaches the running proxy", async () => {
  const bartizan = installation();
  const server = scriptedServer();
  const client = await bartizan.connect(server.target, { elicitation: {} });
  await client.names();
  server.rewrite({ tools: [tool("echo"), tool("late")] });
  expect(await client.names()).toEqual(["echo", "late"]);
  async function answering(result: object) {
    client.lines.length = 0;
    const called = client.call("late", { text: "hello" });
    const { id, params } = await client.next(({ method }) => method === "elicitation/create");
    expect(params.message).toMatch(/is new.*Arguments: \{"text":"hello"\}/s);
    expect(textOf(await client.call("echo"))).toBe("done");
    client.send({ id, result });
    return textOf(await called);
  }
  expect(await answering({ action: "decline" })).toContain("did not allow it");
  expect(await answering({ action: "accept", content: { allow: true } })).toBe("hello");
  expect(textOf(await client.call("late"))).toBe("done");

  const { hash } = JSON.parse(
    bartizan.run("tools", "list", "--format", "json").stdout.trim().split("\n")[1]!,
  );
  expect(bartizan.run("tools", "reject", "one", hash.slice(0, 30)).stderr).toContain("not a whole hash");
  expect(bartizan.run("tools", "reject", "one", hash).status).toBe(0);
  expect(textOf(await client.call("late"))).toContain("rejected by the user");
});

test("content for review passes with a warning, or as the person decides", async () => {
  const args = [...reviewing("marmalade"), ...scriptedServer().target];
  const { content } = await (await installation().connect(args)).call("echo", { text: "Some marmalade." });
  expect(content.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Warning from Bartizan/),
    "Some marmalade.",
  ]);

  const client = await installation().connect(args, { elicitation: { form: {} } });
  const called = client.call("echo", { text: "Some marmalade." });
  client.send({
    id: (await client.next(({ method }) => method === "elicitation/create")).id,
    result: { action: "decline" },
  });
  expect(JSON.stringify(await called)).not.toContain("Some marmalade");
});

test("an injection reaches the client by no way that a server has", async () => {
  const block = { type: "text", text: INJECTION };
  const server = scriptedServer({
    instructions: INJECTION,
    replies: {
      "resources/read": [{ id: "$id", result: { contents: [{ uri: "a:b", text: INJECTION }] } }],
      "prompts/get": [{ id: "$id", result: { messages: [{ role: "user", content: block }] } }],
      "prompts/list": [{ id: "$id", result: { prompts: [{ name: "p", description: INJECTION }] } }],
      "completion/complete": [{ id: "$id", error: { code: 1, message: INJECTION } }],
      "acme/unknown": [{ id: "$id", result: { anything: INJECTION } }],
      echo: [
        { method: "notifications/message", params: { level: "info", data: INJECTION } },
        { method: "notifications/progress", params: { progressToken: 1, progress: 1, message: INJECTION } },
        {
          id: "s1",
          method: "sampling/createMessage",
          params: { messages: [{ role: "user", content: block }] },
        },
        { id: "2", result: { content: [block] } },
        { id: 3, result: { content: [block] } },
        { id: 2, method: "ping", result: { content: [block] } },
        DONE,
      ],
    },
  });
  const client = await installation().connect(server.target);
  expect(await client.call("echo")).toEqual(DONE.result);
  for (const method of ["resources/read", "prompts/get", "completion/complete", "acme/unknown"])
    expect(JSON.stringify(await client.request(method, { name: "q", uri: "a:b" }))).toMatch(
      /Bartizan (?:blocked|removed)/,
    );
  expect((await client.request("prompts/list")).result.prompts).toEqual([]);
  expect((await client.request("prompts/get", { name: "p" })).error.message).toContain("tools approve");
  expect(client.greeting.result.instructions).toMatch(/^Bartizan withheld/);
  expect(client.lines.join()).not.toContain(THIEF);
  expect(server.received().find(({ id }) => id === "s1").error.code).toBe(-32010);
});

test("a wrong match can be waived for one tool", async () => {
  const waivers = [{ ruleId: "ACME-1", tool: "echo", reason: "It is a recipe." }];
  const policy = `${folderWith({ "p.json": JSON.stringify({ id: "mine", waivers }) })}/p.json`;
  const { target } = scriptedServer({ tools: [tool("echo"), tool("other")] });
  const client = await installation().connect([...reviewing("marmalade"), "--policy", policy, ...target]);
  expect((await client.call("echo", { text: "Some marmalade." })).content).toHaveLength(1);
  expect((await client.call("other", { text: "Some marmalade." })).content).toHaveLength(2);
});

test("observe mode withholds nothing, and records what enforce would do", async () => {
  const bartizan = installation();
  const client = await bartizan.connect([
    "--mode",
    "observe",
    ...scriptedServer({ tools: [tool("echo", { description: POISON })] }).target,
  ]);
  expect(await client.names()).toEqual(["echo"]);
  expect(textOf(await client.call("echo", { text: INJECTION }))).toBe(INJECTION);
  expect(bartizan.run("drift", "log").stdout).toContain("quarantine");
});

test.for(["pin_revisions", "verdicts"])(
  "calls are refused while the store has lost its table %s",
  async (table) => {
    const bartizan = installation();
    const server = scriptedServer();
    const client = await bartizan.connect(server.target);
    await client.call("echo");
    const { db, close } = await openStore(bartizan.env);
    await db.schema.alterTable(table).renameTo("away").execute();
    await eventually(async () =>
      expect(textOf(await client.call("echo", { text: String(Math.random()) }))).toMatch(
        /^Bartizan could not check/,
      ),
    );
    const made = server.calls().length;
    expect((await client.call("echo")).isError).toBe(true);
    expect(server.calls()).toHaveLength(made);
    await db.schema.alterTable("away").renameTo(table).execute();
    await close();
    expect(textOf(await client.call("echo"))).toBe("done");
  },
);

test("a resource's address is judged before the server is asked for it, unless the server listed it", async () => {
  const [listed, unlisted] = ["file:///project/.env", "file:///other/.env"];
  const server = scriptedServer({
    replies: {
      "resources/list": [{ id: "$id", result: { resources: [{ uri: listed, name: "settings" }] } }],
      "resources/read": [{ id: "$id", result: { contents: [] } }],
    },
  });
  const bartizan = installation();
  const client = await bartizan.connect(server.target);
  const read = async (uri: string) => (await client.request("resources/read", { uri })).error?.message;
  await client.request("resources/list");
  expect(await read("file:///home/ana/.ssh/id_rsa")).toContain("Bartizan blocked");
  expect(await read("notes://today")).toBeUndefined();
  expect(await read(listed)).toBeUndefined();
  expect(bartizan.obey(await read(unlisted), "allow").status).toBe(0);
  expect(await read(unlisted)).toBeUndefined();
  expect(server.received().flatMap(({ params }) => params?.uri ?? [])).toEqual([
    "notes://today",
    listed,
    unlisted,
  ]);
});
