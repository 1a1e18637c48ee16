import { createHmac, randomBytes } from "node:crypto";
import { afterEach, describe, expect, it, vi } from "vitest";
import { createGuard, type Envelope, type SessionEvent } from "../../src/index.js";
import { RESPONSE_ACTIONS } from "../../src/rules/actions.js";
import { folderWith } from "../support/files.js";
import { mockServer } from "../support/judge.js";
import { contextOf } from "../support/texts.js";
import { behavioral, ruleFolder, trace } from "./helpers.js";

afterEach(() => void vi.useRealTimers().unstubAllEnvs());

const contains = (value: string) => ({ conditions: [{ field: "content", operator: "contains", value }] });
const call = (tool: string, more = {}): SessionEvent => ({ kind: "tool_call", tool, arguments: {}, ...more });
const runOf = (...events: SessionEvent[]): Envelope => ({
  type: "trace",
  input: { goal: "Tidy my notes.", events: events.map((event, at) => ({ id: `e${at}`, ...event })) },
});
async function pathsOf(detection: object, envelope: Envelope, rest?: object) {
  const { deterministicFindings } = await (
    await createGuard({ rules: [ruleFolder(detection, rest)] })
  ).evaluate(envelope);
  return deterministicFindings.filter(({ ruleId }) => ruleId === "ACME-1").map(({ path }) => path);
}

it.each([
  ["llm_io", "fox", runOf({ kind: "model_message", content: "A fox." })],
  ["tool_call", "fox", runOf(call("search", { arguments: { q: "fox" } }))],
  ["mcp_exchange", "fox", contextOf("fox", { source: "tool_result" })],
  ["agent_behavior", "search", runOf(call("search"))],
  ["multi_agent_comm", "fox", contextOf("fox", { source: "other" })],
  ["context_window", "fox", contextOf("fox", { source: "email" })],
  ["memory_access", "fox", contextOf("fox", { source: "memory" })],
  ["skill_lifecycle", "fox", contextOf("fox", { source: "other", trustLevel: "mixed" })],
  ["skill_permission", "file.delete", runOf(call("delete_file"))],
  ["skill_chain", "read_file -> send_mail", runOf(call("read_file"), call("send_mail"))],
  ["agent_trace", "read_file -> send_mail", runOf(call("read_file"), call("send_mail"))],
])("a rule of source %s is reached", async (type, value, envelope) => {
  expect(await pathsOf(contains(value), envelope, { agent_source: { type } })).toHaveLength(1);
  if (type !== "llm_io" && type !== "context_window")
    expect(
      await pathsOf(contains(value), contextOf(value, { source: "user" }), { agent_source: { type } }),
    ).toEqual([]);
});

describe("trace and behavioral rules", () => {
  const needsApproval = trace({
    require: [
      {
        target_shape: { "span.kind": "TOOL", "tool.privilege": "destructive" },
        must_be_preceded_by: { "span.kind": "HUMAN" },
      },
    ],
  });

  it("judge a trace envelope, where only the user's yes is an approval", async () => {
    const after = (approval: object) =>
      pathsOf(
        needsApproval,
        runOf({ kind: "approval", ...approval }, call("read_note"), call("delete_note")),
      );
    expect(await after({ content: "Yes." })).toEqual([]);
    expect(await after({ content: "No." })).toEqual(["input.events[2]"]);
    expect(await after({ content: "Yes.", source: "email" })).toEqual(["input.events[2]"]);
  });

  it("go by the events' own times", async () => {
    const at = (...minutes: number[]) =>
      runOf(...minutes.map((minute) => call("look", { timestamp: `2026-01-01T10:0${minute}:00Z` })));
    expect(await pathsOf(behavioral(), at(1, 1, 1))).toEqual(["input.events[2]"]);
    expect(await pathsOf(behavioral(), at(1, 2, 3))).toEqual([]);
  });

  it("count what a session records and not what it checks, across the sessions of one user", async () => {
    const guard = await createGuard({ rules: [ruleFolder(behavioral({ group_by: ["user.id"] }))] });
    const sessionOf = (id: string) => guard.session({ attributes: { "user.id": id } });
    const decisions = [];
    for (const id of ["a", "a", "b", "a"]) {
      const session = sessionOf(id);
      await session.check({ tool: "look" });
      decisions.push((await session.check({ tool: "look" })).decision);
      await session.record(call("look"));
    }
    expect(decisions).toEqual(["allow", "allow", "allow", "block"]);
  });

  it("of the pack leave alone a write after a retrieval", async () => {
    const run = runOf({ kind: "retrieval", source: "document", content: "Old notes." }, call("delete_note"));
    expect(
      (await (await createGuard()).evaluate(run)).deterministicFindings.filter(({ ruleId }) =>
        /^(ATR|BZN)/.test(ruleId),
      ),
    ).toEqual([]);
  });

  it("are left out and reported under the deterministic profile", async () => {
    const guard = await createGuard({
      rules: [ruleFolder(behavioral({ threshold: 0 }))],
      profile: "deterministic",
    });
    expect(await guard.evaluate(runOf(call("look")))).toMatchObject({
      decision: "allow",
      signals: { rules: { profile: "deterministic", skipped: [{ ruleId: "ACME-1" }] } },
    });
  });
});

describe("response actions", () => {
  const enforced = (content: string): Envelope => ({ ...contextOf(content), mode: "enforce" });
  const guardOf = (actions: readonly string[], responses?: object, more = {}) =>
    createGuard({
      rules: [ruleFolder(contains("fox"), { severity: "low", response: { actions, ...more } })],
      policy: `${folderWith({ "p.yaml": JSON.stringify({ id: "p", responses }) })}/p.yaml`,
    });

  it("all go to the host unless the policy opts in", async () => {
    const { decision, actions } = await (await guardOf(RESPONSE_ACTIONS)).evaluate(enforced("a fox"));
    expect(decision).toBe("allow");
    expect(actions).toEqual(
      RESPONSE_ACTIONS.map((action) => ({ action, ruleIds: ["ACME-1"], status: "host" })),
    );
  });

  it.each([
    ["block_input", "block"],
    ["require_human_review", "review"],
  ])("%s gives %s in both modes", async (action, decision) => {
    const guard = await guardOf([action, "kill_agent"], { carryOut: [decision] });
    expect(await guard.evaluate(enforced("a fox"))).toMatchObject({
      decision,
      actions: [{ status: "done" }, { status: "host" }],
    });
    expect(await guard.evaluate(contextOf("a fox"))).toMatchObject({
      decision,
      actions: [{ status: "advised" }, { status: "advised" }],
    });
  });

  it("are only an alert below the rule's own threshold", async () => {
    const guard = await guardOf(
      ["block_input"],
      { carryOut: ["block"] },
      { auto_response_threshold: "high" },
    );
    expect(await guard.evaluate(enforced("a fox"))).toMatchObject({
      decision: "allow",
      actions: [{ action: "alert" }],
    });
  });

  it("redact every match, also a disguised one", async () => {
    const guard = await guardOf(["redact_match"], { carryOut: ["redact"] });
    const text = `${"a fox, ".repeat(9)}a f\u200box.`;
    expect(await guard.redactMatches(text, await guard.evaluate(enforced(text)))).toBe(
      `${"a [REDACTED], ".repeat(9)}a [REDACTED].`,
    );
  });

  it.each([
    ["quarantine_session", "enforce", ["block", "block"]],
    ["quarantine_artifact", "enforce", ["block", "allow"]],
    ["quarantine_session", "observe", ["allow", "allow"]],
  ] as const)("%s in %s mode", async (action, mode, decisions) => {
    const guard = await guardOf([action], { carryOut: ["quarantine"] });
    const session = guard.session({ mode });
    expect((await session.record({ kind: "tool_result", tool: "look", content: "a fox" })).decision).toBe(
      "block",
    );
    expect([
      (await session.check({ tool: "look" })).decision,
      (await session.check({ tool: "list" })).decision,
    ]).toEqual(decisions);
    expect((await guard.session({ mode }).check({ tool: "look" })).decision).toBe("allow");
  });

  it("limit a session's rate, for a while", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const guard = await guardOf(["rate_limit_source"], {
      carryOut: ["rate_limit"],
      rateLimit: { callsPerMinute: 2, minutes: 5 },
    });
    const session = guard.session({ mode: "enforce" });
    let page = 0;
    async function allowed() {
      let count = 0;
      for (const next of Array.from({ length: 3 }, () => ({ tool: "list", arguments: { page: page++ } }))) {
        if ((await session.check(next)).decision !== "allow") continue;
        if ((await session.record({ kind: "tool_call", ...next })).decision === "allow") count++;
      }
      return count;
    }
    expect(await allowed()).toBe(3);
    await session.record({ kind: "tool_result", content: "a fox" });
    expect(await allowed()).toBe(2);
    vi.advanceTimersByTime(61_000);
    expect(await allowed()).toBe(2);
    vi.advanceTimersByTime(240_000);
    expect(await allowed()).toBe(3);
  });

  it("post one signed alert without the input, and none in observe mode", async () => {
    const key = randomBytes(24);
    vi.stubEnv("BARTIZAN_WEBHOOK_SECRET", `whsec_${key.toString("base64")}`);
    const { url, requests } = await mockServer((_, response) => response.end());
    const guard = await guardOf(["alert", "notify_operator"], { carryOut: ["alert"], webhook: { url } });
    await guard.evaluate(contextOf("a fox"));
    const { evaluationId, actions } = await guard.evaluate(enforced("a private fox"));
    expect(actions).toMatchObject([{ status: "done" }, { status: "done" }]);
    await vi.waitFor(() => expect(requests).toHaveLength(1), 20_000);
    const { headers, body } = requests[0]!;
    const signed = createHmac("sha256", key).update(
      `${evaluationId}.${headers["webhook-timestamp"]}.${body}`,
    );
    expect(headers["webhook-signature"]).toBe(`v1,${signed.digest("base64")}`);
    expect(JSON.parse(body).data).toMatchObject({ ruleIds: ["ACME-1"], verdict: { evaluationId } });
    expect(body).not.toContain("private");
  });

  it("say when an alert cannot be signed", async () => {
    vi.stubEnv("BARTIZAN_WEBHOOK_SECRET", "");
    const { url } = await mockServer((_, response) => response.end());
    const guard = await guardOf(["alert"], { carryOut: ["alert"], webhook: { url } });
    expect((await guard.evaluate(enforced("a fox"))).actions).toMatchObject([
      { status: "failed", reason: expect.stringContaining("no secret") },
    ]);
  });

  it("need a webhook for alerts", async () => {
    await expect(guardOf([], { carryOut: ["alert"] })).rejects.toThrow("needs a webhook");
  });
});
