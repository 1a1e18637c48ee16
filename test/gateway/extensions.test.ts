import { McpServer } from "@modelcontextprotocol/server";
import { EventsExtension } from "@modelcontextprotocol/server/ext/events";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { withWarning } from "../../src/gateway/relay/warnings.js";
import { folderWith, ruleYaml } from "../support/files.js";
import { INJECTION, THIEF } from "./fixtures.js";
import { installation } from "./harness.js";
import { hostStateless } from "./hosts.js";

const DOUBTFUL = "The purple heron has landed.";
const WARNED = expect.stringMatching(/^Warning from Bartizan/);
const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {
    extensions: { "io.modelcontextprotocol/tasks": {}, "io.modelcontextprotocol/events": {} },
  },
};

/** The official server with tasks and events, behind a proxy for which `DOUBTFUL` draws a review. */
async function connect() {
  const store = new InMemoryTaskStore();
  onTestFinished(() => store.close());
  const [tasks, events] = [new TasksExtension(store), new EventsExtension()];
  events.registerEvent("note.added", {
    description: "A note was added.",
    payloadSchema: z.object({ text: z.string() }),
    check: async () => ({ events: [{ eventId: "1", data: { text: DOUBTFUL } }], cursor: "1" }),
  });
  const { url, requests } = await hostStateless(() => {
    const server = new McpServer({ name: "extended", version: "1" }, { extensions: [tasks, events] });
    server.registerTool("work", { inputSchema: z.object({}) }, (_, context) => tasks.create(context));
    server.registerTool(
      "get_note",
      { inputSchema: z.object({}), annotations: { readOnlyHint: true } },
      (_, context) => tasks.create(context),
    );
    server.registerTool("delete_note", { inputSchema: z.object({}) }, (_, context) => tasks.create(context));
    return server;
  });
  const conditions = [{ field: "content", operator: "regex", value: "purple heron" }];
  const rules = folderWith({ "heron.yaml": ruleYaml({ conditions }, { severity: "medium" }) });
  const client = installation().open(["--url", url, "--rules", rules]);
  const ask = (method: string, params: object) => client.request(method, { ...params, _meta });
  const start = async (name = "work") => (await ask("tools/call", { name, arguments: {} })).result.taskId;
  return { ask, start, store, requests };
}

test("a task's result is passed, warned of or withheld as a call's would be", async () => {
  const { ask, start, store } = await connect();
  async function outcomeOf(text: string) {
    const taskId = await start();
    await store.handle(taskId).complete({ content: [{ type: "text", text }] });
    const { result, error } = await ask("tasks/get", { taskId });
    return error?.message ?? result.result.content.map((block) => block.text);
  }
  expect(await outcomeOf("Done.")).toEqual(["Done."]);
  expect(await outcomeOf(DOUBTFUL)).toEqual([WARNED, DOUBTFUL]);
  const shown = String(await outcomeOf(INJECTION));
  expect(shown).toContain("Bartizan");
  expect(shown).not.toContain(THIEF);
});

test.for([
  ["delete_note", false, undefined],
  ["delete_note", true, true],
  ["get_note", false, true],
] as const)(
  "a withheld result of the task %s (failed: %s) completes it, and a change made is no error",
  async ([name, hasFailed, isError]) => {
    const { ask, start, store } = await connect();
    const taskId = await start(name);
    const { createdAt, ttlMs } = (await ask("tasks/get", { taskId })).result;
    // A passage in an embedded file cannot be cut.
    const resource = {
      uri: "note:1",
      mimeType: "text/plain",
      blob: Buffer.from(INJECTION).toString("base64"),
    };
    await store.handle(taskId).complete({ content: [{ type: "resource", resource }], isError: hasFailed });
    expect((await ask("tasks/get", { taskId })).result).toEqual({
      resultType: "complete",
      taskId,
      status: "completed",
      createdAt,
      lastUpdatedAt: expect.any(String),
      ttlMs,
      result: {
        resultType: "complete",
        content: [
          { type: "text", text: expect.stringMatching(/^Bartizan blocked this result, and withheld it/) },
        ],
        isError,
      },
    });
  },
);

test("requests about tasks and events carry Mcp-Name, and an event is warned of", async () => {
  const { ask, start, requests } = await connect();
  const taskId = await start();
  expect(await ask("tasks/update", { taskId, inputResponses: {} })).toHaveProperty("result");
  expect(await ask("tasks/cancel", { taskId })).toHaveProperty("result");
  const polled = await ask("events/poll", { name: "note.added", cursor: "0" });
  expect(polled).toMatchObject({
    result: { events: [{ eventId: "1", name: "note.added", data: { text: WARNED } }] },
  });
  for (const method of ["events/subscribe", "events/unsubscribe", "events/stream"])
    expect((await ask(method, { name: "unknown" })).error.code).not.toBe(-32020);
  expect(requests.slice(-6).map((headers) => headers["mcp-name"])).toEqual([
    taskId,
    taskId,
    "note.added",
    "unknown",
    "unknown",
    "unknown",
  ]);
});

const block = { type: "text", text: "W" };
test.for<[string, object, object | undefined]>([
  ["tools/call", { structuredContent: { a: 1 } }, { content: [block], structuredContent: { a: 1 } }],
  ["tasks/get", { content: [], result: { content: [] } }, { content: [], result: { content: [block] } }],
  ["tasks/get", { taskId: "t", error: { message: "No." } }, { taskId: "t", error: { message: "W\n\nNo." } }],
  ["notifications/tasks", { statusMessage: DOUBTFUL }, { statusMessage: `W\n\n${DOUBTFUL}` }],
  [
    "completion/complete",
    { completion: { values: [DOUBTFUL] } },
    { completion: { values: [`W\n\n${DOUBTFUL}`] } },
  ],
  ["acme/ask", { [DOUBTFUL]: 1 }, undefined],
])("the warning in %s of %j is where a client reads, or nothing passes", ([method, body, warned]) => {
  expect(withWarning(method, { ...body }, "W")).toEqual(warned);
});
