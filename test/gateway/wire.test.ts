import { request } from "node:http";
import { expect, test } from "vitest";
import { decode, encode } from "../../src/gateway/wire/json.js";
import { allTools } from "../../src/gateway/wire/pages.js";
import { INJECTION, POISON, tool } from "./fixtures.js";
import { eventually, installation, scriptedServer } from "./harness.js";
import { host, hostSessions } from "./hosts.js";
import { createConformant } from "./servers/conformant.js";

const call = (id: unknown, name = "echo", args: object = {}) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: args },
});
const STATELESS = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("long numbers keep their digits, and a repeated key is not passed on", () => {
  const text = '{"a":[12345678901234567890,-1.5,"12345678901234567890\\""],"b":{"c":-9223372036854775807}}';
  expect(encode({ ...(decode(text) as object) })).toBe(text);
  expect(encode(decode('{"a":12345678901234567890,"a":1}') as object)).toBe('{"a":1}');
});

test("unknown fields and methods, id types and cancellation pass unchanged in the oldest revision", async () => {
  const result = { content: [], future: { a: [1, null] }, _meta: { "acme/n": 1 } };
  const server = scriptedServer({
    tools: [tool("echo"), tool("slow")],
    replies: { echo: [{ id: "$id", result, extra: 1 }], slow: [] },
  });
  const client = await installation().connect(server.target, {}, "2024-11-05");
  expect(client.greeting.result.protocolVersion).toBe("2024-11-05");
  const sent = { ...call("1"), extra: true };
  client.send(`\uFEFF${JSON.stringify(sent)}\r\n`);
  expect(await client.next(({ id }) => id === "1")).toEqual({ jsonrpc: "2.0", id: "1", result, extra: 1 });
  expect(server.calls()).toEqual([sent]);

  client.send(call(0, "slow"));
  await eventually(() => expect(server.calls()).toHaveLength(2));
  const notices = [
    { method: "notifications/cancelled", params: { requestId: 0, reason: "Bored." } },
    { method: "acme/notice" },
  ];
  for (const notice of notices) client.send(notice);
  expect((await client.request("acme/ask")).error.code).toBe(-32601);
  expect(server.received().slice(-3, -1)).toMatchObject(notices);
  expect(client.lines.join()).not.toContain('"id":0');
});

test("every element of a batch is judged, and what is no request is answered or dropped", async () => {
  const server = scriptedServer({ tools: [tool("echo"), tool("bad", { description: POISON })] });
  const client = await installation().connect(server.target, {}, "2025-03-26");
  client.send(JSON.stringify([call("a"), call("b", "bad"), call(undefined, "bad"), 7]));
  const batch = await client.next(Array.isArray);
  expect(
    Object.fromEntries(batch.map(({ id, result, error }) => [id, error?.code ?? result.isError ?? "made"])),
  ).toEqual({ a: "made", b: true, null: -32600 });
  client.send("{not json");
  await client.next(({ error }) => error?.code === -32700);
  client.send(`{"id":"deep","method":"ping","params":${'{"a":'.repeat(50_000)}1${"}".repeat(50_001)}`);
  expect((await client.next(({ id }) => id === "deep")).error.message).toContain("nested more than 200");
  expect(server.calls()).toHaveLength(1);
});

test("a stateless call may come first, and its refusal has a result type", async () => {
  const server = scriptedServer();
  const client = installation().open(server.target);
  const { result } = await client.request("tools/call", {
    name: "echo",
    arguments: { text: INJECTION },
    _meta: { ...STATELESS, progressToken: 1 },
  });
  expect(result).toMatchObject({
    content: [{ text: expect.stringMatching(/^Bartizan blocked/) }],
    resultType: "complete",
  });
  expect(server.received()[0]).toMatchObject({ method: "tools/list" });
  expect(server.received()[0].params).toEqual({ _meta: STATELESS });
});

test("a hang, an oversized message and a crash each give their cause", async () => {
  const huge = "a ".repeat(600_000);
  const replies = { hang: [], huge: ["Starting up...", { result: { huge }, id: "$id" }], crash: "crash" };
  const server = scriptedServer({
    tools: ["echo", ...Object.keys(replies)].map((name) => tool(name)),
    replies,
  });
  const client = await installation().connect([
    "--timeout",
    "4",
    "--max-message-size",
    "1",
    ...server.target,
  ]);
  const failure = async (name: string, args = {}) =>
    (await client.request("tools/call", call(0, name, args).params)).error.message;
  const hanging = failure("hang");
  expect(await failure("huge")).toContain("the server sent a message that is larger than the limit of 1 MiB");
  expect(await failure("echo", { huge })).toContain("The message is larger than the limit of 1 MiB");
  expect(await hanging).toContain("the server was silent for 4 s");
  expect((await client.call("echo")).isError).toBeUndefined();
  expect(await failure("crash")).toContain("the server exited with status 7");
  expect(await client.exited).toBe(2);
});

test("a command that does not exist is the answer to the first request", async () => {
  const client = installation().open(["--", "bartizan-no-such-command"]);
  expect((await client.request("initialize", {})).error.message).toContain("there is no such command");
  const unused = installation().run("proxy", "--name", "a", "--", "bartizan-no-such-command");
  expect(unused).toMatchObject({ status: 2, stderr: expect.stringContaining("there is no such command") });
  expect(await client.exited).toBe(2);
});

test.for(["end of input", "SIGTERM", "SIGKILL"] as const)(
  "%s leaves no process of a server that will not stop",
  async (how, context) => {
    context.skip(process.platform === "win32" && how !== "end of input", "needs signals");
    const server = scriptedServer({ isStubborn: true });
    const client = await installation().connect(server.target);
    const pids = JSON.parse(server.read("pids.json"));
    expect(pids.filter(isRunning)).toHaveLength(2);
    if (how === "end of input") {
      client.child.stdin.end(JSON.stringify(call("last")));
      await client.next(({ id }) => id === "last");
    } else client.child.kill(how);
    await eventually(() => expect(pids.filter(isRunning)).toEqual([]));
  },
);

test("a remote server gets its headers, and a session that expired is renewed", async () => {
  const { url, requests, sessions } = await hostSessions(createConformant);
  const headers = ["--header", "X-Team: a:b", "--header-env", "Authorization=ACME_AUTH"];
  const client = await installation({ ACME_AUTH: "Bearer abc" }).connect(["--url", url, ...headers]);
  expect((await client.call("test_reconnection")).content[0].text).toBe("Done.");
  sessions.clear();
  expect((await client.call("test_simple_text")).content[0].text).toBe("Some text.");
  client.child.stdin.end();
  await client.exited;
  expect(sessions.size).toBe(0);
  for (const seen of requests) expect(seen).toMatchObject({ "x-team": "a:b", authorization: "Bearer abc" });
  expect(installation().run("proxy", "--name", "a", "--url", url, ...headers).stderr).toContain(
    "ACME_AUTH, which is not set",
  );
});

test("a remote server's failures give their cause, and a redirect takes no header elsewhere", async () => {
  const elsewhere = await host((_, response) => response.end());
  const answers = [
    [401, {}, "", "HTTP 401: give it a credential"],
    [307, { location: elsewhere.url }, "", "a redirect that is not followed"],
    [200, { "content-type": "text/html" }, "<html>", "HTTP 200 without a response"],
    [200, { "content-type": "text/event-stream" }, ": hello\n\n", "closed its stream before it answered"],
    [200, { "content-type": "text/event-stream" }, `data: ${"a".repeat(2 ** 21)}`, "larger than the limit"],
    [200, { "content-type": "application/json" }, " ".repeat(2 ** 21), "larger than the limit"],
  ] as const;
  let at = 0;
  const { url } = await host((_, response) =>
    response.writeHead(answers[at]![0], answers[at]![1]).end(answers[at]![2]),
  );
  const client = installation().open(["--url", url, "--max-message-size", "1"]);
  for (; at < answers.length; at++)
    expect((await client.request("ping")).error.message).toContain(answers[at]![3]);
  expect(elsewhere.requests).toEqual([]);
});

test("a reply is read by what it is, whatever its label says, also without its last blank line", async () => {
  const [json, events] = ["application/json", "text/event-stream"];
  const answers: [string, (text: string) => string][] = [
    [events, (text) => text],
    [json, (text) => `event: message\ndata: ${text}\n\n`],
    ["text/plain", (text) => `\uFEFF\r\n[${text}]`],
    [events, (text) => `id: 1\r\ndata: ${text}\r\n`],
    [events, (text) => `\uFEFFdata: ${text}`],
  ];
  let id = 0;
  const { url, requests } = await host((_, response) => {
    const [type, wrap] = answers[id++]!;
    response
      .writeHead(200, { "content-type": type })
      .end(wrap(JSON.stringify({ jsonrpc: "2.0", id, result: {} })));
  });
  const client = installation().open(["--url", url]);
  while (id < answers.length) expect(await client.request("ping")).toMatchObject({ result: {} });
  expect(requests).toHaveLength(answers.length);
});

test("a stream that stays open after its answer does not keep the proxy running", async () => {
  const answer = `data: ${JSON.stringify({ jsonrpc: "2.0", id: 1, result: {} })}\n\n`;
  const { url } = await host((_, response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).write(answer),
  );
  const client = installation().open(["--url", url]);
  await client.request("ping");
  client.child.stdin.end();
  expect(await client.exited).toBe(0);
});

test("an event that was cut off is asked for again", async () => {
  const answer = `id: 2\ndata: ${JSON.stringify({ jsonrpc: "2.0", id: 1, result: {} })}\n\n`;
  const { url, requests } = await host(({ method }, response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(method === "GET" ? answer : `retry: 1\nid: 1\ndata:\n\n${answer.slice(0, 25)}`),
  );
  expect(await installation().open(["--url", url]).request("ping")).toMatchObject({ result: {} });
  expect(requests[1]!["last-event-id"]).toBe("1");
});

test.for([[""], ["same"], ["a", "b"]])("a listing whose cursors go round in %j ends", async (cursors) => {
  const server = scriptedServer({ cursors });
  const bartizan = installation();
  const client = await bartizan.connect(server.target);
  expect((await client.call("echo")).content[0].text).toBe("done");
  expect(server.received().filter(({ method }) => method === "tools/list")).toHaveLength(cursors.length + 1);
  const pages = [(await client.request("tools/list")).result];
  while (pages.at(-1).nextCursor !== undefined && pages.length < 9)
    pages.push((await client.request("tools/list", { cursor: pages.at(-1).nextCursor })).result);
  expect(pages.map(({ tools }) => tools.length)).toEqual([1, ...cursors.map(() => 0)]);
  expect(JSON.parse(bartizan.run("tools", "snapshot", ...server.target).stdout).tools).toHaveLength(1);
});

test("a cursor that stays the same is followed while its pages are new", async () => {
  const names = ["a", "b", "c", "c"];
  const tools = await allTools(async () => ({ tools: [{ name: names.shift() }], nextCursor: "more" }));
  expect(tools).toEqual([{ name: "a" }, { name: "b" }, { name: "c" }]);
});

test("a flood of junk lines costs a few lines of log, and a tool that is left out gets one", async () => {
  const junk = Array.from({ length: 1500 }, (_, at) => [`Loading ${at}`, `{"step":${at}}`]).flat();
  const tools = [tool("echo"), tool("bad", { description: POISON })];
  const client = await installation().connect(
    scriptedServer({ tools, replies: { ping: [...junk, { id: "$id", result: {} }] } }).target,
  );
  await client.request("ping");
  await client.names();
  await eventually(() => expect(client.output.stderr).toContain("left 1 of 2 items out of tools/list"));
  expect(client.output.stderr).toContain("not JSON to standard output (1000 times so far)");
  expect(client.output.stderr.trim().split("\n")).toHaveLength(9);
});

test("a listening proxy checks Host, Origin, its token and the mirrored headers", async () => {
  const server = scriptedServer({
    tools: [tool("echo", { inputSchema: { properties: { text: { "x-mcp-header": "Text" } } } })],
  });
  const url = await installation({ BARTIZAN_PROXY_TOKEN: "open-sesame" }).listen(server.target);
  const body = { ...call(1), params: { name: "echo", arguments: { text: "hi" }, _meta: STATELESS } };
  const good = {
    authorization: "Bearer open-sesame",
    "content-type": "application/json",
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": "echo",
    "mcp-param-text": "hi",
  };
  const statusWith = (headers: object, sent: object = body) =>
    new Promise((resolve) =>
      request(url, { method: "POST", headers: { ...good, ...headers } }, (response) =>
        resolve(response.resume().statusCode),
      ).end(JSON.stringify(sent)),
    );
  expect(await statusWith({ host: "rebound.example" })).toBe(403);
  expect(await statusWith({ origin: "https://page.example" })).toBe(403);
  expect(await statusWith({ authorization: "Bearer other" })).toBe(401);
  expect(await statusWith({ "content-type": "text/plain" })).toBe(415);
  expect(await statusWith({ "mcp-name": "other" })).toBe(400);
  expect(await statusWith({ "mcp-param-text": "other" })).toBe(400);
  expect(await statusWith({}, call(1))).toBe(400);
  expect(await statusWith({ "mcp-session-id": "gone" }, call(1))).toBe(404);
  expect(server.calls()).toEqual([]);
  expect(await statusWith({})).toBe(200);
  expect(
    installation().run("proxy", "--name", "a", "--listen", "0.0.0.0:0", ...server.target).stderr,
  ).toContain("set BARTIZAN_PROXY_TOKEN");
});
