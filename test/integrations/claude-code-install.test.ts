import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test, vi } from "vitest";
import { bartizan } from "../support/command.js";
import { folderWith } from "../support/files.js";

vi.setConfig({ testTimeout: 30_000 });

const OTHERS = { matcher: "Bash", hooks: [{ type: "command", command: "audit-log" }] };
const SETTINGS = JSON.stringify({ model: "opus", hooks: { PreToolUse: [OTHERS], Stop: [OTHERS] } }, null, 2);

function setUp(settings) {
  const home = folderWith({
    "shop/policy.yaml": "id: mine",
    ...(settings !== undefined && { ".claude/settings.json": settings }),
  });
  const env = {
    HOME: home,
    BARTIZAN_DATA_DIR: join(home, "it's $data"),
    BARTIZAN_MANAGED_MCP: join(home, "managed.json"),
  };
  const path = join(home, ".claude/settings.json");
  const run = (...args) => bartizan(["hook", "claude-code", ...args], { env, cwd: join(home, "shop") });
  return { home, env, path, run, text: () => readFileSync(path, "utf8") };
}

test("the installed command works from any folder with no PATH, and fails closed once Bartizan is gone", () => {
  const { run, text, home, env } = setUp();
  expect(run("install", "--yes", "--policy", "policy.yaml").status).toBe(0);
  const { hooks } = JSON.parse(text());
  expect(Object.keys(hooks)).toEqual(["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"]);
  const [{ command }] = hooks.PreToolUse[0].hooks;
  const event = {
    session_id: "a",
    cwd: home,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: "rm -rf ~" },
  };
  const shell = (line) =>
    spawnSync("/bin/sh", ["-c", line], {
      env: { ...env, BARTIZAN_DATA_DIR: "" },
      cwd: "/",
      input: JSON.stringify(event),
    });
  expect(JSON.parse(shell(command).stdout).hookSpecificOutput.permissionDecision).toBe("deny");
  expect(existsSync(join(env.BARTIZAN_DATA_DIR, "hook-sessions"))).toBe(true);
  expect(shell(command.replace("cli.cjs", "gone.cjs")).status).toBe(2);
  run("uninstall", "--yes");
  expect(JSON.parse(text())).toEqual({});
  expect(existsSync(join(env.BARTIZAN_DATA_DIR, "hook-sessions"))).toBe(false);
});

test.for([
  ["other hooks", SETTINGS],
  ["no hooks", '{\n  "model": "opus"\n}\n'],
  ["one line", JSON.stringify(JSON.parse(SETTINGS))],
  [
    "a mark, CRLF, tabs and a comment",
    `\ufeff// Mine\r\n${SETTINGS.replaceAll("  ", "\t").replaceAll("\n", "\r\n")}`,
  ],
])("settings with %s are kept, backed up and given back", ([, settings]) => {
  const { run, text, home } = setUp(settings);
  const { stdout } = run("install", "--yes");
  expect(readFileSync(/Backup: (.*)/.exec(stdout)[1].replace("~", home), "utf8")).toBe(settings);
  const installed = text();
  expect(installed.match(/hook claude-code/g)).toHaveLength(4);
  expect(parse(installed.replace("\ufeff", "")).model).toBe("opus");
  expect(run("install", "--yes").stdout).toContain("already");
  expect(text()).toBe(installed);
  expect(run("uninstall", "--yes").status).toBe(0);
  expect(text()).toBe(settings);
  expect(run("uninstall", "--yes").stdout).toContain("none");
});

test("an old entry is replaced, and a hook that shares its group stays", () => {
  const old = { type: "command", command: "/old/node /old/dist/cli.cjs hook claude-code" };
  const { run, text } = setUp(
    JSON.stringify({ hooks: { PreToolUse: [{ ...OTHERS, hooks: [old, ...OTHERS.hooks] }] } }),
  );
  expect(run("install", "--yes", "--mode", "observe").stdout).toMatch(
    /- .*\/old\/node[^]*\+ .*--mode observe/,
  );
  expect(JSON.parse(text()).hooks.PreToolUse).toEqual([
    { hooks: [expect.objectContaining({ command: expect.stringMatching(/--mode observe$/) })] },
    OTHERS,
  ]);
});

test("nothing is written without a yes, on a dry run, or with a policy that cannot be used", () => {
  const { run, text } = setUp(SETTINGS);
  expect(run("install")).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
  expect(run("install", "--dry-run")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("hook claude-code"),
  });
  expect(run("install", "--yes", "--policy", "strcit").status).toBe(2);
  expect(text()).toBe(SETTINGS);
});

test("settings that cannot be edited are named, and left as they are", () => {
  const { run, text, path } = setUp("");
  for (const [settings, cause] of [
    ['{\n  "model": }', "line 2"],
    ['{"hooks": []}', "must be an object"],
  ]) {
    writeFileSync(path, settings);
    expect(run("install", "--yes")).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect(text()).toBe(settings);
  }
});

test("a scope chooses the file, and uninstall finds it", () => {
  const { run, home, path } = setUp();
  const local = join(home, "shop/.claude/settings.local.json");
  run("install", "--yes", "--scope", "local");
  expect([existsSync(path), readFileSync(local, "utf8").includes("hook claude-code")]).toEqual([false, true]);
  run("uninstall", "--yes");
  expect(readFileSync(local, "utf8")).not.toContain("hook");
});

test.for([
  ["2.1.358 (Claude Code)", true],
  ["2.1.96 (Claude Code)", false],
  ["", false],
])(
  "with %j as Claude Code's version, the event for skills' commands is installed: %s",
  ([version, isInstalled]) => {
    const { run, text, env } = setUp();
    env.PATH = folderWith({ claude: `#!/bin/sh\necho "${version}"\n` });
    chmodSync(join(env.PATH, "claude"), 0o755);
    const { stderr } = run("install", "--yes");
    expect(["PreSkillShellCommand" in JSON.parse(text()).hooks, stderr === ""]).toEqual([
      isInstalled,
      isInstalled,
    ]);
    run("uninstall", "--yes");
    expect(text()).not.toContain("claude-code");
  },
);
