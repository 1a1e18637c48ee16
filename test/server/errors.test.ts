import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { MAX_BODY_BYTES } from "../../src/server/http/request.js";
import { CONTRACT_STATUSES, traceOf } from "../../src/server/http/errors.js";
import { type Call, contextOf, EVALUATE, serviceOn } from "../support/service.js";
import { describeStores, type TestDatabase } from "../support/stores.js";
import { gate, mockJudge, policyFile, postHead, rawRequest } from "./helpers.js";

type Api = Awaited<ReturnType<typeof serviceOn>>;
type Provocation = (database: TestDatabase) => ReturnType<Api["call"]>;

const REQUIRED = "id: judged\nsemantic: { required: true, onFailure: error, timeoutMs: 2000 }";
const sending =
  (call: Call): Provocation =>
  async (database) =>
    (await serviceOn(database)).call(EVALUATE, { body: contextOf("Hello."), ...call });
const judging =
  (policy: string, answer: () => string | Promise<string>): Provocation =>
  async (database) =>
    (
      await serviceOn(database, { policy: policyFile(policy), ...(await mockJudge(answer)).settings })
    ).evaluate();
const twice =
  (options: object, second: string): Provocation =>
  async (database) => {
    const key = await (await serviceOn(database)).withKey(options);
    await key.evaluate(contextOf("One."), "k".repeat(16));
    return key.evaluate(contextOf("Two."), second.repeat(16));
  };

const CAUSES: Record<keyof typeof CONTRACT_STATUSES, [status: number, Provocation]> = {
  INVALID_JSON: [400, sending({ body: '{"type":' })],
  IDEMPOTENCY_KEY_REQUIRED: [400, sending({ headers: { "idempotency-key": undefined } })],
  IDEMPOTENCY_KEY_INVALID: [400, sending({ headers: { "idempotency-key": "k".repeat(15) } })],
  AUTH_REQUIRED: [401, sending({ headers: { authorization: undefined } })],
  INSUFFICIENT_CREDITS: [402, twice({ credits: 1 }, "l")],
  INVALID_ORIGIN: [
    403,
    sending({
      headers: { authorization: undefined, cookie: "bartizan_session=x", origin: "https://example.com" },
    }),
  ],
  IDEMPOTENCY_CONFLICT: [409, twice({}, "k")],
  PAYLOAD_TOO_LARGE: [413, sending({ body: " ".repeat(MAX_BODY_BYTES + 1) })],
  UNSUPPORTED_CONTENT_TYPE: [415, sending({ headers: { "content-type": "text/plain" } })],
  INVALID_SCHEMA: [422, sending({ body: contextOf("") })],
  RATE_LIMITED: [429, twice({ rateLimit: 1 }, "l")],
  INVALID_PROVIDER_RESPONSE: [502, judging(REQUIRED.replace("2000", "60000"), () => "nonsense")],
  DATABASE_UNAVAILABLE: [
    503,
    async (database) => {
      const api = await serviceOn(database);
      await api.store.close();
      return api.evaluate();
    },
  ],
  AGENT_SECURITY_NOT_CONFIGURED: [
    503,
    async (database) => (await serviceOn(database, { policy: policyFile(REQUIRED) })).evaluate(),
  ],
  AGENT_SECURITY_DISABLED: [
    503,
    async (database) => (await serviceOn(database, { disabled: true })).evaluate(),
  ],
  AGENT_SECURITY_TIMEOUT: [504, judging(REQUIRED.replace("2000", "20"), () => gate<string>().opened)],
};

describeStores("each error code", (database) => {
  it.each(Object.entries(CAUSES))("%s has a cause and its status", async (code, [status, provoke]) => {
    expect(await provoke(database)).toMatchObject({
      status,
      body: { ok: false, code, error: expect.any(String) },
    });
  });

  it("covers any text in any place, with none left to a 500", async () => {
    const api = await serviceOn(database);
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("\0", "\ud800", "__proto__", "1e400", "-1", "%"),
    );
    const property = fc.asyncProperty(text, fc.jsonValue(), fc.uint8Array(), async (word, json, bytes) => {
      const escaped = encodeURIComponent(word.toWellFormed());
      const proposedAction = { tool: word, arguments: { [word]: json } };
      const input = { userIntent: word, proposedAction, grantedCapabilities: [word] };
      const replies = await Promise.all([
        api.evaluate(bytes),
        api.evaluate(JSON.stringify(json)),
        api.evaluate({ type: "action", input, metadata: { requestRef: word } }),
        api.scan(word, true),
        api.call("/api/v1/keys", { body: { name: word } }),
        api.call(`/api/v1/keys/${escaped}/topup`, { body: { credits: json } }),
        ...[
          "scan/result?id=",
          "v1/verdicts/",
          "v1/verdicts?requestRef=",
          "v1/verdicts?cursor=",
          "v1/verdicts?limit=",
        ].map((path) => api.call(`/api/${path}${escaped}`)),
      ]);
      expect(replies.filter(({ status }) => status >= 500)).toEqual([]);
    });
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });
});

describe("a request's body", () => {
  it("gets the path of each problem, on the main thread and from a worker", async () => {
    const api = await serviceOn();
    for (const length of [10, 40_000]) {
      const input = { content: "a".repeat(length), source: "radio", extra: 1 };
      const { details } = (await api.evaluate({ type: "context", input })).body;
      expect(details.map(({ path }: { path: string }) => path)).toEqual([
        "input.source",
        "input.trustLevel",
        "input.*",
      ]);
    }
  });

  it("may have a byte order mark and a charset, but not bad UTF-8, compression or deep nesting", async () => {
    const api = await serviceOn();
    const body = JSON.stringify(contextOf("é"));
    const code = async (call: Call) => (await api.call(EVALUATE, call)).body.code;
    expect(
      await code({
        body: `\uFEFF${body}\r\n`,
        headers: { "content-type": "Application/JSON; charset=UTF-8" },
      }),
    ).toBeUndefined();
    expect(await code({ body: Buffer.from(body, "latin1") })).toBe("INVALID_JSON");
    expect(await code({ body: "" })).toBe("INVALID_JSON");
    expect(await code({ body, headers: { "content-encoding": "gzip" } })).toBe("UNSUPPORTED_CONTENT_TYPE");
    expect(await code({ body: "[".repeat(500_000) + "]".repeat(500_000) })).toBe("INVALID_SCHEMA");
    expect(await code({ body: body + " ".repeat(MAX_BODY_BYTES - Buffer.byteLength(body)) })).toBeUndefined();
  });

  it("is refused before it ends, whether it declares its size or not", async () => {
    const api = await serviceOn();
    const declared = rawRequest(api.url, postHead(api.token, `Content-Length: ${MAX_BODY_BYTES + 1}`));
    const chunked = rawRequest(api.url, postHead(api.token, "Transfer-Encoding: chunked"));
    chunked.socket.write(`${(2 * MAX_BODY_BYTES).toString(16)}\r\n${" ".repeat(MAX_BODY_BYTES + 1)}`);
    for (const { closed } of [declared, chunked])
      expect(await closed).toMatch(/^HTTP\/1.1 413.*PAYLOAD_TOO_LARGE/s);
  });

  it("may be sent whole before its refusal is read", async () => {
    const api = await serviceOn();
    const size = 2 * MAX_BODY_BYTES;
    const { socket, closed } = rawRequest(
      api.url,
      postHead(api.token, `Content-Length: ${size}`, "Connection: close"),
    );
    socket.pause();
    expect(await new Promise((resolve) => socket.write(Buffer.alloc(size), resolve))).toBeFalsy();
    socket.resume();
    expect(await closed).toContain("PAYLOAD_TOO_LARGE");
  });

  it("is cut off when it trickles, as are headers that do", async () => {
    const api = await serviceOn(undefined, { requestTimeout: 0.3 });
    const body = rawRequest(api.url, postHead(api.token, "Content-Length: 100000"));
    const trickle = setInterval(() => body.socket.write(" "), 50);
    const others = [rawRequest(api.url, ["POST / HTTP/1.1", "Ho"]), rawRequest(api.url, [])];
    for (const { closed } of [body, ...others]) expect(await closed).toMatch(/^HTTP\/1.1 408|^$/);
    clearInterval(trickle);
    await vi.waitFor(() => expect(api.logs.join()).toContain("INVALID_JSON"), 10_000);
  });

  it("is refused while unfinished large ones fill their share of memory, unless it is small", async () => {
    const api = await serviceOn(undefined, { requestTimeout: 100 });
    const senders = Array.from({ length: 18 }, () =>
      rawRequest(api.url, postHead(api.token, `Content-Length: ${MAX_BODY_BYTES}`)),
    );
    const most = Buffer.alloc(MAX_BODY_BYTES - 1, " ");
    for (const { socket } of senders) socket.write(most);
    await vi.waitFor(
      () => expect(senders.map(({ received }) => received()).join()).toContain("RATE_LIMITED"),
      60_000,
    );
    expect((await api.evaluate()).status).toBe(200);
    for (const { socket } of senders) socket.destroy();
    await vi.waitFor(async () => expect((await api.scan("word ".repeat(20_000))).status).toBe(200), 60_000);
  });
});

it("answers an unknown path and a wrong method in JSON", async () => {
  const api = await serviceOn();
  expect(await api.call("/api/v2")).toMatchObject({ status: 404, body: { code: "NOT_FOUND" } });
  const { status, headers } = await api.call(EVALUATE, { method: "PUT" });
  expect([status, headers.get("allow")]).toEqual([405, "GET, HEAD, POST"]);
});

it("traces an unforeseen error without its message", () => {
  const trace = traceOf(new TypeError("private\n    at private")).join("\n");
  expect(trace).toMatch(/^TypeError\nat .*errors\.test\.ts/);
  expect(trace).not.toContain("private");
});
