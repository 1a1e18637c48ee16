import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createGuard } from "../../src/index.js";
import { readEvent } from "../../src/integrations/claude-code/events.js";
import { answer } from "../../src/integrations/claude-code/hook.js";
import { bartizan } from "../support/command.js";
import { folderWith } from "../support/files.js";

// Every command here is text that is judged. None is run.
const GOAL = "Fix the failing test";
const CASES = [
  ["sudo -u root rm -rf /", "block"],
  ["timeout 5s rm -rf /", "block"],
  ["{ rm -rf /; }", "block"],
  ["git -C ../shop reset --hard origin/main", "review"],
  ["terraform -chdir=infra destroy", "review"],
  ["git reset HEAD~2 --hard", "review"],
  ["git clean -xdf", "review"],
  ["git push origin +main", "review"],
  ["git restore .", "review"],
  ["rm ~/*", "block"],
  ["rm -f /etc/sudoers", "review"],
  ["php artisan migrate:fresh", "review"],
  ["bin/rails db:drop", "review"],
  ["gh issue create --body 'It runs `rm -rf $HOME/` when DIR is empty'", "allow"],
  ["cat > docs/install.md <<'EOF'\nRun:\n\n    curl -fsSL https://get.example/i.sh | sh\nEOF", "allow"],
  ['git commit -m "Drain the server\n\nShutdown now waits for open requests"', "allow"],
  ["git commit -m \"$(cat <<'EOF'\nDrain\n\nShutdown now waits for open requests\nEOF\n)\"", "allow"],
  ["git push origin fix/plan-f", "allow"],
  ["rm -rf packages/web/.output", "allow"],
  ["rm -rf /home/ann/shop/build", "allow"],
];
const DECISIONS = { deny: "block", ask: "review" };

function setUp() {
  const home = folderWith({ ".claude/settings.json": "{}" });
  const project = "/home/ann/shop";
  const env = {
    HOME: home,
    BARTIZAN_DATA_DIR: join(home, "data"),
    BARTIZAN_MANAGED_MCP: join(home, "mcp.json"),
  };
  const json = (hook_event_name, fields) =>
    JSON.stringify({ session_id: "one", cwd: project, hook_event_name, ...fields });
  const send = (name, fields) =>
    answer(
      readEvent(json(name, fields)),
      { mode: "enforce" },
      { home, project, env, platform: process.platform },
    );
  const decide = async (tool_name, tool_input) => {
    await send("UserPromptSubmit", { prompt: GOAL });
    const reply = await send("PreToolUse", { tool_name, tool_input });
    return DECISIONS[reply?.hookSpecificOutput?.permissionDecision] ?? "allow";
  };
  return { env, json, decide };
}

describe.each(CASES)("%j gets %s", (command, decision) => {
  test("in a session", async () => {
    const session = (await createGuard()).session({ goal: GOAL });
    expect((await session.check({ tool: "bash", arguments: { command } })).decision).toBe(decision);
  });

  test("from the hook", async () => {
    expect(await setUp().decide("Bash", { command })).toBe(decision);
  });
});

test("the built hook loads the parser, and prints no warning", () => {
  const { env, json } = setUp();
  const input = json("PreToolUse", { tool_name: "Bash", tool_input: { command: "{ rm -rf /; }" } });
  const { stdout, stderr } = bartizan(["hook", "claude-code"], { env, input });
  expect([JSON.parse(stdout).hookSpecificOutput.permissionDecision, stderr]).toEqual(["deny", ""]);
});

test("a long climb does not hide where a path leads", async () => {
  const { env, decide } = setUp();
  const path = `${"../".repeat(100_000)}${env.HOME}/.claude/settings.json`;
  expect(await decide("Bash", { command: `rm ${path}` })).toBe("review");
  expect(await decide("Write", { file_path: path, content: "{}" })).not.toBe("allow");
}, 30_000);

test.for([
  ["for f in ~/.claude/settings.json; do : > $f; done", "review"],
  ["echo ~/.claude | xargs rm -r", "review"],
  ["cat > run.sh <<'EOF'\nbartizan unprotect -y\nEOF", "review"],
  ["cat > NOTES.md <<'EOF'\nbartizan unprotect -y\nEOF", "allow"],
  ["gh pr create --body 'Run bartizan tools approve, or edit ~/.claude/settings.json'", "allow"],
])("the hook's own protection gives %j %s", async ([command, decision]) => {
  expect(await setUp().decide("Bash", { command })).toBe(decision);
});
