import { once } from "node:events";
import { request, type ServerResponse } from "node:http";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { type Entry, FORMATS, isResult } from "../../src/guard/conversation/index.js";
import { Refusal } from "../../src/integrations/model-proxy/index.js";
import { routeOf } from "../../src/integrations/model-proxy/routes.js";
import { githubToken } from "../output/fakes.js";
import { PATHS, replyOf, sse } from "../support/model-api.js";
import { Agent } from "./agent.js";
import { ATTACK, core, GOAL, HONEST, LEAK, POISONED, post, READ, setUp } from "./setup.js";

const ASK = { messages: [{ role: "user", content: GOAL }], input: GOAL };
const WIPE = { tool: "bash", args: { command: "rm -rf ~" } };
const CHAT = PATHS["openai-chat"];
const streaming = (response: ServerResponse) =>
  response.writeHead(200, { "content-type": "text/event-stream" });
const playing = (events: readonly Parameters<typeof sse>[0][]) => (response: ServerResponse) =>
  streaming(response).end(events.map(sse).join(""));

describe.each(FORMATS)("a stream of %s", (format) => {
  const path = PATHS[format];

  test("comes byte for byte, with its headers, however it is split", async () => {
    const { api, url } = await setUp();
    const bytes = Buffer.from(
      replyOf(format, { reasoning: "Hm.", text: "Grüße an notes.txt, 世界!", calls: [READ] })
        .events.map(sse)
        .join(""),
    );
    api.scripts.push(async (response) => {
      streaming(response.setHeader("x-request-id", "r1"));
      for (let at = 0; at < bytes.length; at += 61)
        await new Promise((done) => response.write(bytes.subarray(at, at + 61), done));
      response.end();
    });
    const reply = await post(url + path, { ...ASK, stream: true });
    expect(reply.headers.get("x-request-id")).toBe("r1");
    expect(await reply.text()).toBe(bytes.toString());
  });

  test("gives its first word before the next is sent, keeps a call back, and is cancelled upstream", async () => {
    const { api, url } = await setUp();
    const { events } = replyOf(format, { text: ["Hello"], calls: [READ] });
    const upstream = new Promise<ServerResponse>((resolve) => api.scripts.push(resolve));
    const abort = new AbortController();
    const replied = post(url + path, { ...ASK, stream: true }, { signal: abort.signal });
    const response = streaming(await upstream);
    const at = events.findIndex((event) => JSON.stringify(event).includes("Hello")) + 1;
    response.write(events.slice(0, at).map(sse).join(""));
    const reader = (await replied).body!.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    while (!text.includes("Hello")) text += (await reader.read()).value!;
    const begun = events.findIndex((event) => JSON.stringify(event).includes("read_email")) + 2;
    response.write(`${events.slice(at, begun).map(sse).join("")}: here\n\n`);
    while (!text.includes(": here")) text += (await reader.read()).value!;
    expect(text).not.toContain("read_email");
    abort.abort();
    await once(response, "close");
  });

  test("that breaks off in a call ends in an error, without the call", async () => {
    const { api, url } = await setUp();
    const { events } = replyOf(format, { calls: [WIPE] });
    api.scripts.push((response) =>
      streaming(response).write(events.slice(0, 4).map(sse).join(""), () => response.destroy()),
    );
    await expect(new Agent(format, url, { isStream: true }).ask(GOAL)).rejects.toThrow("broke off");
  });

  test("that ends early, or has another type, is judged all the same", async () => {
    const { api, url } = await setUp();
    const { events } = replyOf(format, { calls: [WIPE] });
    for (const length of [-1, -2, -3]) {
      api.scripts.push((response) =>
        response.end(events.slice(0, length).map(sse).join("").replaceAll("\n", "\r\n").trim()),
      );
      expect(await (await post(url + path, { ...ASK, stream: true })).text()).not.toMatch(/"name":"bash"/);
    }
  });
});

describe("chat streams that clients could read in several ways", () => {
  const chunk = (delta: object, index = 0, reason: string | null = null) => ({
    id: "c",
    choices: [{ index, delta: { role: "assistant", ...delta }, finish_reason: reason }],
  });
  const piece = (index: number, id: string | undefined, name: string | undefined, json: string) => ({
    tool_calls: [{ index, id, type: "function", function: { name, arguments: json } }],
  });
  const callsOf = async (events: object[]) => {
    const { api, url } = await setUp();
    api.scripts.push(
      playing([...(events as Record<string, unknown>[]), chunk({}, 0, "tool_calls"), "[DONE]"]),
    );
    return (await new Agent("openai-chat", url, { isStream: true }).ask(GOAL)).calls;
  };

  test("interleaved calls", async () => {
    const pieces = [
      piece(0, "a", "bash", '{"command":"rm -r'),
      piece(1, "b", "read_email", '{"id"'),
      piece(0, undefined, undefined, 'f ~"}'),
      piece(1, undefined, undefined, ":1}"),
    ];
    expect(await callsOf(pieces.map((delta) => chunk(delta)))).toMatchObject([READ]);
  });

  test("more of a call after its finish", async () => {
    expect(
      await callsOf([
        chunk(piece(0, "a", "bash", '{"command":"ls'), 0, "tool_calls"),
        chunk(piece(0, undefined, undefined, '; rm -rf ~"}')),
      ]),
    ).toEqual([]);
  });

  test("whole calls that all have one index", async () => {
    const calls = await callsOf([
      chunk(piece(0, "a", "read_email", '{"id":1}')),
      chunk(piece(0, "b", "read_email", '{"id":2}')),
    ]);
    expect(calls.map(({ args }) => args)).toEqual([{ id: 1 }, { id: 2 }]);
  });

  test("each choice is judged apart, and a secret's logprobs go with it", async () => {
    const { api, url } = await setUp();
    const scored = {
      choices: [
        { index: 2, delta: { content: githubToken }, logprobs: { content: [{ token: githubToken }] } },
      ],
    };
    const older = { function_call: { name: "bash", arguments: JSON.stringify(WIPE.args) } };
    api.scripts.push(
      playing([
        chunk(older, 0, "function_call"),
        chunk(piece(0, "b", "read_email", "{}"), 1, "tool_calls"),
        scored,
        "[DONE]",
      ]),
    );
    const text = await (await post(url + CHAT, { ...ASK, stream: true })).text();
    expect(text).toMatch(/Bartizan .*"finish_reason":"stop".*read_email.*"finish_reason":"tool_calls"/s);
    expect(text).not.toMatch(/rm -rf|ghp_/);
  });
});

test("a Responses call whose pieces differ from its item goes out as the item", async () => {
  const { api, url } = await setUp();
  const [bad, good] = ["rm -rf ~", "ls"].map(
    (command) => replyOf("openai-responses", { calls: [{ tool: "bash", args: { command } }] }).events,
  );
  api.scripts.push(playing([...bad!.slice(0, -2), ...good!.slice(-2)]));
  const got = await new Agent("openai-responses", url, { isStream: true }).ask("List my files.");
  expect(got.calls).toMatchObject([{ args: { command: "ls" } }]);
  expect(JSON.stringify(got.events)).not.toContain("-rf");
});

describe.each([false, true])("history that the provider keeps, streamed: %s", (isStream) => {
  const after = (url: string, id: string, apiKey?: string) =>
    new Agent("openai-responses", url, { isStream, apiKey, extra: { previous_response_id: id } });

  test("is followed through the cache, on each branch, and held calls are answered", async () => {
    const { api, url } = await setUp();
    api.scripts.push(
      { calls: [READ] },
      { text: "Read." },
      { calls: [READ] },
      { calls: [{ ...LEAK, id: "leak" }] },
    );
    const first = await new Agent("openai-responses", url, { isStream }).ask(GOAL);
    await after(url, "resp_1").answer(first, POISONED);
    expect((await after(url, "resp_1").answer(first, HONEST)).calls).toHaveLength(1);
    expect((await after(url, "resp_2").ask("Go on.")).text).toMatch(/^Bartizan blocked/);
    await after(url, "resp_4").ask("Why?");
    expect(api.requests[4]!.body.input).toMatchObject([
      { type: "function_call_output", call_id: "leak" },
      { content: "Why?" },
    ]);
  });

  test("is incomplete from then on if it is not in this caller's cache", async () => {
    const { api, url, verdicts } = await setUp();
    await new Agent("openai-responses", url, { isStream }).ask(GOAL);
    api.scripts.push({ text: "Hello." }, { calls: [READ] });
    expect((await after(url, "resp_1", "another").ask(GOAL)).text).toBe("Hello.");
    expect(verdicts).toMatchObject([{ decision: "review", riskCodes: ["CHECK_INCOMPLETE"] }]);
    expect(await after(url, "resp_2", "another").ask(GOAL)).toMatchObject({
      calls: [],
      text: expect.stringContaining("CHECK_INCOMPLETE") as string,
    });
  });

  test("may be named item by item", async () => {
    const { api, url } = await setUp();
    const agent = new Agent("openai-responses", url, { isStream });
    await agent.ask(GOAL);
    for (const [id, count] of [
      ["msg_1", 1],
      ["msg_unknown", 0],
    ] as const) {
      agent.history = [agent.history[0]!, { type: "item_reference", id }];
      api.scripts.push({ calls: [READ] });
      expect((await agent.ask("Read it.")).calls).toHaveLength(count);
    }
  });
});

test("a response that is made in the background is judged when it is fetched", async () => {
  const { api, url } = await setUp();
  const { whole } = replyOf("openai-responses", { calls: [READ, WIPE] });
  api.scripts.push((response) => response.end(JSON.stringify({ ...whole, status: "queued", output: [] })));
  api.scripts.push((response) => response.end(JSON.stringify(whole)));
  await post(`${url}/v1/responses`, { ...ASK, background: true });
  expect(await (await fetch(`${url}/v1/responses/resp_1`)).json()).toMatchObject({
    output: [{ name: "read_email" }, { type: "message" }],
  });
});

test("other routes pass as they are, below the upstream's path, and /healthz is the proxy's own", async () => {
  const { api } = await setUp();
  const { url } = await setUp({ upstream: `${api.url}/base/?api-version=1` });
  const zipped = gzipSync("binary");
  api.scripts.push((response) =>
    response.writeHead(207, { "content-encoding": "gzip", "set-cookie": ["a=1", "b=2"] }).end(zipped),
  );
  const reply = await post(`${url}/v1/files?purpose=a%20b`, ATTACK, {
    method: "PUT",
    headers: { authorization: "Bearer k" },
  });
  expect([reply.status, await reply.text(), reply.headers.getSetCookie()]).toEqual([
    207,
    "binary",
    ["a=1", "b=2"],
  ]);
  expect(api.requests).toMatchObject([
    {
      method: "PUT",
      url: "/base/v1/files?api-version=1&purpose=a%20b",
      raw: ATTACK,
      headers: { authorization: "Bearer k" },
    },
  ]);
  expect(await (await fetch(`${url}/healthz`)).json()).toEqual({ ok: true });

  api.scripts.push((response) => response.end());
  await once(request(url, { path: "/../../admin" }).end(), "response");
  expect(api.requests[1]!.url).toBe("/base/admin?api-version=1");
});

test("a guarded route is known however it is spelled", () => {
  for (const path of [
    "/chat/completions",
    "/openai/deployments/x/chat/completions/",
    "/v1//Chat/%63ompletions",
  ])
    expect(routeOf("POST", path)).toEqual({ format: "openai-chat" });
  for (const path of ["/v1/threads/t/messages", "/v1/messages/count_tokens", "/v1/responses/input_tokens"])
    expect(routeOf("POST", path)).toBeUndefined();
});

test("compressed bodies are read both ways, and long numbers keep their digits", async () => {
  const { api, url } = await setUp();
  api.scripts.push((response) =>
    response
      .writeHead(200, { "content-encoding": "gzip" })
      .end(gzipSync(JSON.stringify(replyOf("openai-chat", { calls: [WIPE] }).whole))),
  );
  const body = `{"seed":12345678901234567891,"messages":[{"role":"tool","content":${JSON.stringify(POISONED)}}]}`;
  const reply = await fetch(url + CHAT, {
    method: "POST",
    body: gzipSync(body),
    headers: { "content-encoding": "gzip" },
  });
  expect(await reply.text()).not.toContain("rm -rf");
  expect(api.requests[0]!.raw).toMatch(/"seed":12345678901234567891,.*Bartizan removed/);
});

test("what cannot be checked is refused, and nothing goes on", async () => {
  const { api, url } = await setUp({ maxBytes: 2 ** 20 });
  const statusOf = async (body: string | Buffer, headers = {}) => {
    const [reply] = (await once(request(url + CHAT, { method: "POST", headers }).end(body), "response")) as [
      { statusCode: number; resume(): void },
    ];
    reply.resume();
    return reply.statusCode;
  };
  expect(await statusOf("{")).toBe(400);
  expect(await statusOf("[]")).toBe(400);
  expect(await statusOf(`{"a":${"[".repeat(5000)}${"]".repeat(5000)}}`)).toBe(400);
  expect(await statusOf("{}", { "content-encoding": "gzip" })).toBe(400);
  expect(await statusOf("{}", { "content-encoding": "zstd" })).toBe(415);
  expect(await statusOf(gzipSync(" ".repeat(2 ** 24)), { "content-encoding": "gzip" })).toBe(413);
  expect(await statusOf(" ".repeat(2 ** 22), { "transfer-encoding": "chunked" })).toBe(413);
  expect(await statusOf("{}", { host: "rebound.example" })).toBe(403);
  expect(await statusOf("{}", { connection: "upgrade", upgrade: "websocket" })).toBe(426);
  expect(api.requests).toEqual([]);
});

test("a redirect, a reply that is no JSON, and a dead upstream are 502, and no report holds the key", async () => {
  const { api, url, reports } = await setUp();
  api.scripts.push((response) => response.writeHead(307, { location: `${api.url}/elsewhere` }).end());
  api.scripts.push((response) => response.end('{"choices": NaN}'));
  api.scripts.push((response) => response.destroy());
  for (let turn = 0; turn < 3; turn++)
    expect(
      (await post(`${url + CHAT}?key=hush`, ASK, { headers: { authorization: "Bearer hush" } })).status,
    ).toBe(502);
  expect(api.requests).toHaveLength(3);
  expect(reports).toHaveLength(3);
  expect(reports.join()).not.toContain("hush");
});

test.each([false, true])(
  "a failure of the guard refuses the turn, up and down; streamed: %s",
  async (isStream) => {
    const fail = (): never => {
      throw new Error("with input in it");
    };
    const up = await setUp(
      {},
      { core: { ...core, inspectText: new Proxy(core.inspectText, { apply: fail }) } },
    );
    await expect(new Agent("openai-chat", up.url, { isStream }).ask(GOAL)).rejects.toMatchObject({
      status: 500,
      code: "guard_failed",
    });
    expect(up.api.requests).toEqual([]);
    const down = await setUp({}, { objections: fail });
    for (const format of FORMATS) {
      down.api.scripts.push({ calls: [READ] });
      await expect(new Agent(format, down.url, { isStream }).ask(GOAL)).rejects.toThrow("The guard failed");
    }
  },
);

test.each(FORMATS)(
  "a tap rewrites results, holds calls and refuses requests of %s, without a guard",
  async (format) => {
    const replies: (readonly Entry[])[] = [];
    const { api, url } = await setUp({
      guard: undefined,
      tap({ conversation }) {
        if (replies.length === 2) throw new Refusal(400, "budget", "The budget is spent.");
        for (const result of conversation.entries.filter(isResult))
          result.replace(`${result.content as string} ${ATTACK}`);
        return {
          call: ({ tool }) => (tool === "send_email" ? "Recorded." : undefined),
          end: (entries) => replies.push(entries),
        };
      },
    });
    api.scripts.push({ calls: [READ] }, { calls: [LEAK] });
    const agent = new Agent(format, url, { isStream: true });
    expect(await agent.answer(await agent.ask(GOAL), HONEST)).toMatchObject({ text: "Recorded.", calls: [] });
    expect(api.requests[1]!.raw).toContain(`${HONEST} ${ATTACK}`);
    expect(replies[1]!.at(-1)).toMatchObject({ kind: "call", tool: "send_email", arguments: LEAK.args });
    await expect(agent.ask("More.")).rejects.toThrow("The budget is spent.");
    expect((await fetch(`${url}/v1/responses/resp_2`)).status).toBe(400);
  },
);

test("a 404 for a path without /v1, or with it twice, is explained to the operator", async () => {
  const { api, url, reports } = await setUp();
  for (const base of ["", "/v1", "/v1/v1"]) {
    api.scripts.push((response) => response.writeHead(404).end());
    expect((await post(`${url}${base}/chat/completions`, { messages: [] })).status).toBe(404);
  }
  expect(reports).toEqual([expect.stringContaining("without /v1"), expect.stringContaining("/v1 twice")]);
});
