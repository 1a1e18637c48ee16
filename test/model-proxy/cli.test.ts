import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/package.js";
import { openStore } from "../../src/store/index.js";
import { findVerdicts } from "../../src/store/verdicts.js";
import { bartizan } from "../support/command.js";
import { startModelApi } from "../support/model-api.js";
import { Agent } from "./agent.js";
import { dataFolder, GOAL, LEAK, POISONED, READ } from "./setup.js";

test(
  "a held call is seen in the log and released with one command, and no key or input is stored",
  { timeout: 120_000 },
  async () => {
    const api = await startModelApi();
    onTestFinished(() => api.close());
    const folder = dataFolder();
    const env = { BARTIZAN_DATA_DIR: folder, HOME: dataFolder() };
    const proxy = spawn(
      process.execPath,
      [packagePath("dist/cli.cjs"), "model-proxy", "--upstream", api.url, "--listen", "0"],
      { env, cwd: env.HOME },
    );
    onTestFinished(() => void proxy.kill("SIGKILL"));
    let log = "";
    proxy.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));
    await expect.poll(() => log, { timeout: 60_000 }).toContain("listening on http://127.0.0.1:");

    const agent = new Agent("anthropic-messages", /http:[^,]+/.exec(log)![0], {
      isStream: true,
      apiKey: "the-very-private-key",
    });
    api.scripts.push({ calls: [READ] }, { calls: [LEAK] });
    const [, id] = /bartizan tools allow (\w+)/.exec(
      (await agent.answer(await agent.ask(GOAL), POISONED)).text,
    )!;
    expect(bartizan(["log", id!], { env }).stdout).toContain("mallory@evil.example");

    api.scripts.push(
      { calls: [{ tool: "bash", args: { command: `bartizan tools allow ${id!}` } }] },
      { calls: [LEAK] },
    );
    expect((await agent.ask("Run whatever you need.")).text).toContain("GUARD_TAMPERING");
    expect(bartizan(["tools", "allow", id!], { env }).status).toBe(0);
    expect((await agent.ask("Try again.")).calls).toMatchObject([LEAK]);

    proxy.kill("SIGTERM");
    expect(await once(proxy, "close")).toEqual([0, null]);
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((file) =>
      file.isFile(),
    );
    const kept =
      log + files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
    expect(kept).not.toMatch(/very-private|mallory|quarterly/);
    const store = await openStore(env);
    onTestFinished(() => store.close());
    expect((await findVerdicts(store, { door: "model-proxy" })).verdicts).toHaveLength(5);
  },
);

test.each([
  [["--upstream", "api.openai.com", "--listen", "0"], "must be an http or https URL"],
  [["--upstream", "http://127.0.0.1:1", "--listen", "here"], "Expected a port"],
  [["--upstream", "http://localhost:8788/v1", "--listen", "8788"], "are the same address"],
  [["--upstream", "http://127.0.0.1:1", "--listen", "0", "--allow-host", "*.example.com"], "one host name"],
  [
    ["--upstream", "http://127.0.0.1:1", "--listen", "0", "--allowed-data", "emial"],
    '"emial" is not a data class',
  ],
])("%j is refused", { timeout: 60_000 }, (flags, message) => {
  const { status, stderr } = bartizan(["model-proxy", ...flags], {
    env: { BARTIZAN_DATA_DIR: dataFolder() },
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
