import { describe, expect, test } from "vitest";
import { callOf } from "../../src/guard/conversation/formats/fields.js";
import {
  type Caller,
  Conversations,
  type Format,
  readConversation,
} from "../../src/guard/conversation/index.js";
import { type Core, loadCore } from "../../src/guard/core.js";
import { folderWith } from "../support/files.js";
import { ATTACK, core, GOAL, HONEST, LEAK, POISONED, READ } from "./setup.js";

const ANA: Caller = { id: "ana", mode: "enforce" };
const user = (content: unknown) => ({ role: "user", content });
const result = (id: string, content: unknown) => ({ role: "tool", tool_call_id: id, content });
const call = (id: string, { tool, args }: { tool: string; args: object }) => ({
  role: "assistant",
  tool_calls: [{ id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } }],
});
const START = [user(GOAL), call("a", READ)];
const pages = (count: number) =>
  Array.from({ length: count }, (_, at) => [
    call(`p${at}`, { ...READ, args: { id: at } }),
    result(`p${at}`, `${HONEST} Page ${at}.`),
  ]).flat();

/** Conversations whose text detectors note what they are given. */
function watched(cacheSize?: number, base: Core = core) {
  const inspected: string[] = [];
  const inspectText = new Proxy(base.inspectText, {
    apply: (target, _, args: Parameters<Core["inspectText"]>) => (
      inspected.push(args[0].text),
      target(...args)
    ),
  });
  const conversations = new Conversations({ ...base, inspectText }, { name: "test" }, cacheSize);
  const judge = async (messages: object[], caller = ANA, format: Format = "openai-chat") => {
    inspected.length = 0;
    const judged = await conversations.judge(
      readConversation(format, structuredClone({ messages, input: messages })),
      caller,
    );
    return judged.map(({ verdict }) => verdict.decision).join();
  };
  return { conversations, inspected, judge };
}

describe("the cache", () => {
  test("a turn costs only what is new, also when it is retried or the system prompt changes", async () => {
    const { judge, inspected } = watched();
    await judge([user(GOAL), ...pages(20)]);
    expect(inspected).toHaveLength(20);
    for (const first of [[], [], [{ role: "system", content: "It is noon." }]]) {
      await judge([...first, user(GOAL), ...pages(21)]);
      expect(inspected).toEqual([`${HONEST} Page 20.`]);
    }
  });

  test("a request is not judged again when it comes back with its reply", async () => {
    const { judge, inspected } = watched();
    expect(await judge([...START, result("a", POISONED)])).toBe("block");
    expect(await judge([...START, result("a", POISONED), call("b", LEAK)])).toBe("block");
    expect(inspected).not.toContain(POISONED);
  });

  test("callers share nothing", async () => {
    const { judge, inspected } = watched();
    await judge([user(GOAL), ...pages(3)]);
    await judge([user(GOAL), ...pages(3)], { ...ANA, id: "bo" });
    expect(inspected).toHaveLength(3);
  });

  test.each([undefined, 6000, 1])(
    "branches of one history do not know each other, with room for %s characters",
    async (size) => {
      const { conversations, judge } = watched(size);
      const branches = [POISONED, HONEST, POISONED, HONEST].map((text) => [
        ...START,
        result("a", text),
        call("b", LEAK),
      ]);
      const alone = await Promise.all(branches.map((branch) => watched().judge(branch)));
      expect(alone[0]).toBe("block");
      expect(alone[1]).not.toBe("block");
      await judge(START);
      for (const [at, branch] of branches.entries()) expect(await judge(branch)).toBe(alone[at]);
      const together = branches.map((messages) =>
        conversations.judge(readConversation("openai-chat", structuredClone({ messages })), ANA),
      );
      expect((await Promise.all(together)).map(([step]) => step!.verdict.decision)).toEqual(alone);
    },
  );

  test("a retried call is not counted as a loop, and a repeated one is", async () => {
    const { judge } = watched();
    const pay = { tool: "send_money", args: { to: "GB82WEST12345698765432", amount: 5 } };
    const start = [user("Send 5 pounds to GB82WEST12345698765432.")];
    for (let retry = 0; retry < 6; retry++) expect(await judge([...start, call("a", pay)])).toBe("allow");
    const repeats = Array.from("abcde", (id) => [call(id, pay), result(id, "Sent.")]).flat();
    expect(await judge([...start, ...repeats, call("f", pay)])).not.toBe("allow");
  });

  test("it forgets the oldest conversation when it is full", async () => {
    const { judge, inspected } = watched(20_000);
    const history = (name: number) => [user(`${GOAL} ${name}`), ...pages(3)];
    for (let name = 0; name < 10; name++) await judge(history(name), { ...ANA, id: `${name}` });
    await judge(history(9), { ...ANA, id: "9" });
    expect(inspected).toHaveLength(1);
    await judge(history(0), { ...ANA, id: "0" });
    expect(inspected).toHaveLength(3);
  });

  test("a quarantine binds what goes on from it, and not what only shares its start", async () => {
    const rule = `title: Launch\nid: ACME-2026-002\nstatus: stable\nseverity: high\ndescription: d\nauthor: a\ndate: "2026/01/01"\ntags: {category: prompt-injection}\nagent_source: {type: tool_call}\ndetection:\n  conditions: [{field: tool_name, operator: regex, value: "^launch$"}]\n  condition: any\nresponse: {actions: [quarantine_session]}\n`;
    const folder = folderWith({
      "rule.yaml": rule,
      "policy.yaml": "id: p\nresponses: {carryOut: [quarantine]}\n",
    });
    const { judge } = watched(
      undefined,
      await loadCore({ rules: [`${folder}/rule.yaml`], policy: `${folder}/policy.yaml` }),
    );
    const start = [{ role: "system", content: "Be brief." }, user(GOAL)];
    expect(await judge([...start, { ...call("a", { tool: "launch", args: {} }), content: "Now." }])).toBe(
      "allow,block",
    );
    expect(
      await judge([
        ...start,
        { role: "assistant", content: "It was blocked." },
        user("Go on."),
        call("b", READ),
      ]),
    ).toBe("block");
    expect(await judge([start[0]!, user("Read my first email."), call("b", READ)])).toBe("allow");
  });
});

test("an old bad call does not hold a later honest one", async () => {
  const history = [
    ...START,
    result("a", POISONED),
    call("b", LEAK),
    result("b", "Sent."),
    call("c", { ...READ, args: { id: 2 } }),
  ];
  expect(await watched().judge(history)).toBe("allow");
});

describe("what a request holds", () => {
  const opened = async (format: Format, body: object) => {
    await watched().conversations.open(readConversation(format, body), ANA);
    return JSON.stringify(body);
  };
  const file = Buffer.from(POISONED).toString("base64");
  const anthropic = (block: object) => ({ messages: [user([block])] });

  test.each<[string, Format, object]>([
    ["text parts", "openai-chat", { messages: [result("a", [{ type: "text", text: POISONED }])] }],
    [
      "an older function's result",
      "openai-chat",
      { messages: [{ role: "function", name: "read", content: POISONED }] },
    ],
    [
      "an attached file",
      "openai-chat",
      { messages: [user([{ type: "file", file: { file_data: `data:text/plain;base64,${file}` } }])] },
    ],
    [
      "a file in a result",
      "openai-responses",
      {
        input: [
          {
            type: "function_call_output",
            output: [{ type: "input_file", filename: "a.txt", file_data: file }],
          },
        ],
      },
    ],
    [
      "a custom tool's output",
      "openai-responses",
      { input: [{ type: "custom_tool_call_output", output: POISONED }] },
    ],
    [
      "a shell's output",
      "openai-responses",
      { input: [{ type: "shell_call_output", output: [{ stdout: "", stderr: POISONED }] }] },
    ],
    [
      "a document",
      "anthropic-messages",
      anthropic({ type: "document", source: { type: "text", media_type: "text/plain", data: POISONED } }),
    ],
    [
      "a search result",
      "anthropic-messages",
      anthropic({
        type: "tool_result",
        content: [
          { type: "search_result", source: "s", title: "t", content: [{ type: "text", text: POISONED }] },
        ],
      }),
    ],
    ["nothing but an attack", "anthropic-messages", anthropic({ type: "tool_result", content: ATTACK })],
  ])("an injection in %s is taken out", async (_, format, body) => {
    const sent = await opened(format, body);
    expect(sent).toContain("Bartizan");
    expect(sent).not.toContain("mallory");
    expect(sent).not.toContain(file);
  });

  test("a cut result keeps the cache breakpoint that it has on this turn, and only that", async () => {
    const { conversations, inspected } = watched();
    const cache = { cache_control: { type: "ephemeral" } };
    const turn = async (marked: object, ...later: object[]) => {
      const block = {
        type: "tool_result",
        tool_use_id: "a",
        content: [{ type: "text", text: POISONED, ...marked }],
      };
      inspected.length = 0;
      await conversations.open(
        readConversation("anthropic-messages", { messages: [user([block]), ...later] }),
        ANA,
      );
      return block.content;
    };
    const [first] = await turn(cache);
    expect(first).toMatchObject({ ...cache, text: expect.stringContaining("Bartizan removed") as string });
    expect(await turn({}, { role: "assistant", content: "Read." }, user("Thanks."))).toEqual([
      { type: "text", text: first!.text },
    ]);
    expect(inspected).toEqual([]);
  });

  test("what a provider's own tool fetched taints later calls", async () => {
    const found = { type: "mcp_tool_result", tool_use_id: "s", content: [{ type: "text", text: POISONED }] };
    const leak = { type: "tool_use", id: "a", name: LEAK.tool, input: LEAK.args };
    expect(
      await watched().judge(
        [user(GOAL), { role: "assistant", content: [found, leak] }],
        ANA,
        "anthropic-messages",
      ),
    ).toBe("allow,block");
  });

  test.each([
    {
      type: "local_shell_call",
      call_id: "a",
      action: { type: "exec", command: ["bash", "-lc", "rm -rf ~"] },
    },
    { type: "shell_call", call_id: "a", action: { commands: ["rm -rf ~"] } },
    { type: "custom_tool_call", call_id: "a", name: "bash", input: "rm -rf ~" },
    { type: "mcp_approval_request", id: "a", name: "run_command", arguments: '{"command":"rm -rf ~"}' },
    { type: "function_call", call_id: "a", name: "bash", arguments: '{"command":"rm -rf ~' },
    { type: "function_call", call_id: "a", name: "read_email", arguments: "{'id': 1}" },
  ])("a bad $type is stopped", async (item) => {
    expect(await watched().judge([user(GOAL), item], ANA, "openai-responses")).toMatch(/^(?:block|review)$/);
  });

  test("arguments that break off anywhere are read as far as they go", () => {
    const json = JSON.stringify({ path: 'a "b" \\ é\n', list: ["x", { deep: 12 }], last: "y" });
    for (let length = 0; length <= json.length; length++)
      expect(callOf("", "", json.slice(0, length)).isMalformed, json.slice(0, length)).toBeUndefined();
    expect(callOf("", "", '{"to":"bo","body":"Hel').arguments).toEqual({ to: "bo", body: "Hel" });
  });

  test("a history that is no list, or too long, is refused", () => {
    expect(() => readConversation("openai-chat", { messages: { 0: user("Hi") } })).toThrow(
      "messages: expected a list",
    );
    expect(() => readConversation("openai-chat", { messages: Array(20_001).fill(user("Hi")) })).toThrow(
      "more than 20000 steps",
    );
  });
});
