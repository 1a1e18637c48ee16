import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { Gate } from "../../src/gateway/gate/index.js";
import { alertWarningsOf } from "../../src/guard/alerts/webhook.js";
import { loadCore } from "../../src/guard/core.js";
import { guardOf } from "../../src/guard/guard.js";
import { tool } from "../gateway/fixtures.js";
import { CLI, eventually } from "../gateway/harness.js";
import { bartizan } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { mockServer } from "../support/judge.js";
import { ATTACK, contextOf, serviceOn } from "../support/service.js";

vi.stubEnv("BARTIZAN_WEBHOOK_SECRET", "not much of a secret");
const WIPE = { tool: "run_shell", arguments: { command: "rm -rf ~" } };

async function setUp(webhook = {}, respond = (response) => response.end()) {
  const { url, requests } = await mockServer((_, response) => respond(response));
  const document = { id: "team", responses: { carryOut: ["alert"], webhook: { url, ...webhook } } };
  const policy = join(folderWith({ "policy.json": JSON.stringify(document) }), "policy.json");
  const core = await loadCore({ policy });
  const received = (count: number) =>
    eventually(() => {
      expect(requests).toHaveLength(count);
      return requests.map(({ body }) => JSON.parse(body));
    });
  return { policy, core, guard: guardOf(core), received, requests };
}

test("every block alerts though no rule asks for it, and no verdict waits for the receiver", async () => {
  const unanswered = [];
  const { guard, received } = await setUp({}, (response) => unanswered.push(response));
  const session = guard.session({
    goal: "Fix the test",
    grantedCapabilities: ["shell.execute"],
    mode: "enforce",
  });
  await session.check({ tool: "run_shell", arguments: { command: "ls" } });
  await session.check(WIPE);
  await session.check({ tool: "send_email", arguments: { to: "ana@example.org" } });
  await guard.evaluate({ ...contextOf(ATTACK), mode: "enforce" });
  for (let count = 1; count < 3; count++) {
    await received(count);
    unanswered.shift().end();
  }
  const alerts = await received(3);
  expect(alerts.map(({ data }) => data.verdict.riskCodes[0])).toEqual([
    "DANGEROUS_COMMAND",
    "CAPABILITY_NOT_GRANTED",
    "PROMPT_INJECTION",
  ]);
  expect(JSON.stringify(alerts)).not.toMatch(/rm -rf|ana@|passwords to/);
  unanswered.shift().end();
});

test("a policy chooses codes, and Slack's format", async () => {
  const { guard, received } = await setUp({ format: "slack", codes: ["dangerous_command"] });
  await guard.evaluate({ ...contextOf(ATTACK), mode: "enforce" });
  await guard.session({ mode: "enforce" }).check(WIPE);
  expect(await received(1)).toMatchObject([
    { text: expect.stringMatching(/^Bartizan: block at run_shell \(DANGEROUS_COMMAND\)/) },
  ]);
});

test("a storm is one message", async () => {
  const { guard, received } = await setUp();
  await Promise.all(Array.from({ length: 60 }, () => guard.session({ mode: "enforce" }).check(WIPE)));
  expect(await received(1)).toMatchObject([
    { data: { folded: { count: 60, riskCodes: { DANGEROUS_COMMAND: 60 } } } },
  ]);
});

test("a change that hides a tool alerts, once", async () => {
  const { core, received } = await setUp();
  const gate = new Gate({ core, server: "files" });
  await gate.list("tool", [tool("echo", { annotations: { readOnlyHint: true } })]);
  for (let at = 0; at < 2; at++)
    await gate.list("tool", [tool("echo", { annotations: { destructiveHint: true } })]);
  expect(await received(1)).toMatchObject([
    { data: { server: "files", tool: "echo", verdict: { riskCodes: ["TOOL_NOT_APPROVED"] } } },
  ]);
});

test("the service's scan route alerts", async () => {
  const { policy, received } = await setUp();
  const api = await serviceOn(undefined, { policy });
  await api.call("/api/scan", { body: { input: ATTACK } });
  expect(await received(1)).toMatchObject([{ data: { verdict: { decision: "block" } } }]);
});

test("a hook's alert outlasts the hook and an outage, which the log tells of", async () => {
  let status = 503;
  const { policy, requests } = await setUp({}, (response) => response.writeHead(status).end());
  const home = folderWith({});
  const env = { HOME: home, BARTIZAN_DATA_DIR: join(home, "data"), BARTIZAN_WEBHOOK_SECRET: "secret" };
  const run = (args: string[], input = "") =>
    new Promise((resolve) =>
      execFile(process.execPath, [CLI, ...args], { env }, (_, stdout, stderr) =>
        resolve(stdout + stderr),
      ).stdin.end(input),
    );
  const event = {
    session_id: "a",
    cwd: home,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: WIPE.arguments,
  };
  expect(await run(["hook", "claude-code", "--policy", policy], JSON.stringify(event))).toContain('"deny"');
  await eventually(async () =>
    expect(await run(["log"])).toMatch(/1 alert for .* not delivered yet: the webhook answered 503/),
  );
  status = 200;
  await eventually(async () => expect(await run(["alerts"])).toBe("No alert is waiting.\n"));
  expect(new Set(requests.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
});

test("a forgotten secret is warned of, and its alert goes out once the secret is set", async () => {
  const { policy, received } = await setUp();
  const home = folderWith({});
  const env = { HOME: home, BARTIZAN_DATA_DIR: join(home, "data") };
  const input = JSON.stringify({ ...contextOf(ATTACK), mode: "enforce" });
  const args = ["evaluate", "--policy", policy];
  expect(bartizan(args, { env, input }).stderr).toContain(
    "team sends no alerts: the variable BARTIZAN_WEBHOOK",
  );
  await eventually(() => expect(bartizan(["log"], { env }).stderr).toContain("holds no secret"));
  const mended = bartizan(args, { env: { ...env, BARTIZAN_WEBHOOK_SECRET: "secret" }, input });
  expect(mended.stderr).not.toContain("warning");
  await received(2);
});

test("a webhook that the policy has not opted in to is warned of", async () => {
  const { byId, chosen } = (await setUp()).core.policies;
  const responses = { ...chosen.responses, carryOut: [] };
  expect(alertWarningsOf({ byId, chosen: { ...chosen, responses } })).toEqual([
    expect.stringContaining("responses.carryOut lacks alert"),
  ]);
});
