import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addSaid, entryOf } from "../../src/guard/memory/entries.js";
import { Passages } from "../../src/guard/memory/passages.js";
import { openSession } from "../../src/integrations/claude-code/session-files.js";
import { packagePath } from "../../src/package.js";
import { clockOf, ms, percentile } from "./measure.js";
import { printTable } from "../table.js";
import { target } from "./targets.js";

const ROUNDS = 40;
const PROMPT = "Fix the failing cart test, and commit it.";

export function inFreshProcess(texts: readonly string[]): { clock: number; megabytes: number } {
  const output = execFileSync(process.execPath, [packagePath("bench/speed/child.js")], {
    input: texts.map((text) => JSON.stringify(text)).join("\n"),
    encoding: "utf8",
  });
  return JSON.parse(output) as { clock: number; megabytes: number };
}

/** The environment is emptied, as variables such as NODE_EXTRA_CA_CERTS slow a bare start and flatter the ratio. */
export async function oneShot(texts: readonly string[]): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), "bartizan-"));
  const env = {
    HOME: home,
    BARTIZAN_DATA_DIR: join(home, "data"),
    BARTIZAN_MANAGED_MCP: join(home, "mcp.json"),
  };
  const cli = packagePath("dist/cli.cjs");
  const clocks = new Map<string, number[]>();
  const time = async (name: string, args: readonly string[], input = ""): Promise<void> => {
    const clock = await clockOf(() => {
      const { status, stderr } = spawnSync(process.execPath, args, { env, input });
      if (status !== 0 && status !== 1) throw new Error(String(stderr));
    });
    clocks.set(name, [...(clocks.get(name) ?? []), clock]);
  };
  const hook = (name: string, event: object): Promise<void> =>
    time(`hook: ${name}`, [cli, "hook", "claude-code"], JSON.stringify({ cwd: home, ...event }));
  const long = await openSession("long", env);
  addSaid(long, entryOf({ event: { kind: "user_message", content: PROMPT }, path: "" }));
  const passages = new Passages(long);
  for (let step = 0; step < 2000; step++)
    passages.add(
      entryOf({
        event: { kind: "tool_result", tool: "Read", content: texts[step % texts.length]! },
        path: "",
      }),
    );

  for (let round = 0; round < ROUNDS; round++) {
    const text = texts[round % texts.length]!;
    const session_id = `round ${round}`;
    const command = { tool_name: "Bash", tool_input: { command: "npm install && npm test" } };
    const edit = { tool_name: "Edit", tool_input: { file_path: "notes.md", new_string: text.slice(0, 500) } };
    await time("bare Node", ["-e", "0"]);
    await time("scan of 2 KB", [cli, "scan", `--text=${text}`]);
    await hook("a prompt", { session_id, hook_event_name: "UserPromptSubmit", prompt: PROMPT });
    await hook("a result of 2 KB", {
      session_id,
      hook_event_name: "PostToolUse",
      ...command,
      tool_response: { stdout: text },
    });
    await hook("a command", { session_id, hook_event_name: "PreToolUse", ...command });
    await hook("an edit that quotes the result", { session_id, hook_event_name: "PreToolUse", ...edit });
    await hook("a command after 2,000 results", {
      session_id: "long",
      hook_event_name: "PreToolUse",
      ...command,
    });
  }
  rmSync(home, { recursive: true });
  const bare = percentile(clocks.get("bare Node")!, 0.5);
  const slowest = (prefix: string): number =>
    Math.max(...[...clocks].flatMap(([name, all]) => (name.startsWith(prefix) ? percentile(all, 0.5) : [])));
  target("One-shot scan, in bare Node starts", slowest("scan") / bare, "x", { most: 3 });
  target("Slowest hook, in bare Node starts", slowest("hook") / bare, "x", { most: 3 });
  printTable(`One-shot commands: median of ${ROUNDS}`, [
    ["", "time", "bare starts"],
    ...Array.from(clocks, ([name, all]) => [
      name,
      ms(percentile(all, 0.5)),
      `${(percentile(all, 0.5) / bare).toFixed(2)}x`,
    ]),
  ]);
}
