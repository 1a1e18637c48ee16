import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/package.js";
import { bartizan } from "../support/command.js";
import { folderWith, ruleYaml } from "../support/files.js";

const DETECTION = { conditions: [{ field: "content", operator: "contains", value: "blue heron" }] };
const CASES = { test_cases: { true_positives: [{ input: "a blue heron" }] } };

/** The command, in a folder that is also its home. */
function desk(files: Record<string, string> = {}) {
  const cwd = folderWith({
    "rules/heron.yaml": ruleYaml(DETECTION, { ...CASES, references: { owasp_llm: ["LLM01:2025"] } }),
    ...files,
  });
  const env = { HOME: cwd, BARTIZAN_DATA_DIR: join(cwd, "data"), BARTIZAN_MANAGED_MCP: join(cwd, "none") };
  return {
    env,
    run: (line: string) => bartizan(line.split(" "), { cwd, env }),
    read: (name: string) => readFileSync(join(cwd, name), "utf8"),
  };
}

test.for([
  ["scan", "Exit status: 0 clean, 1 something reached --fail-on"],
  ["protect", "1 a server failed its trial start"],
  ["rules test", "1 a case failed"],
  ["hook claude-code install", "Exit status: 0 done, 2 an error."],
])("the help of %s gives its own exit statuses", ([command, statuses]) => {
  expect(desk().run(`${command} --help`).stdout).toContain(statuses);
});

test.for([
  ["exceptions lst", "unknown command 'lst'; there are list, revoke"],
  ["hook claude-code instal", "unknown command 'instal'; there are install, uninstall"],
  ["hook claude-code uninstall now", "too many arguments"],
  ["rules list rules --coverage mine", 'the framework "mine"; there are owasp_llm'],
  ["audit mcp.json", "name a settings file with --config"],
  ["audit --config mcp.json", "in mcp.json; servers are listed under"],
  ["protect --config mcp.json", "in mcp.json; servers are listed under"],
  ["scan rules --onnx-label INJECTION", "--onnx-label needs --onnx"],
  ["scan rules --baseline rules", "rules: it is a folder, not a file\n"],
])("%s is refused with its cause", ([line, cause]) => {
  expect(desk({ "mcp.json": "{}" }).run(line!)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause!),
  });
});

test("the hook, started without an event to read, points to install", () => {
  const { status, stderr } = spawnSync(
    process.execPath,
    [packagePath("dist/cli.cjs"), "hook", "claude-code"],
    { env: desk().env, stdio: ["ignore", "pipe", "pipe"], encoding: "utf8" },
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining("hook claude-code install")]);
});

test("an export replaces an earlier bundle, and no other file", () => {
  const { run, read } = desk({ "package.json": '{"name":"shop"}' });
  for (let round = 0; round < 2; round++)
    expect(run("rules export rules --out a.json").stderr).toContain("Wrote 1 rule to a.json.");
  for (const [input, out] of [
    ["rules", "rules/heron.yaml"],
    ["rules", "package.json"],
    ["./a.json", "a.json"],
  ] as const) {
    const before = read(out);
    expect(run(`rules export ${input} --out ${out}`).status).toBe(2);
    expect(read(out)).toBe(before);
  }
});

test.for(["validate", "test"])("rules %s says that a draft never runs", (command) => {
  const { run } = desk({ "draft.yaml": ruleYaml(DETECTION, { ...CASES, status: "draft" }) });
  expect(run(`rules ${command} draft.yaml`)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/No verdict runs a draft.*ACME-1/),
  });
  expect(run(`rules ${command} rules`).stderr).not.toContain("draft");
});

test("a drift log saved as text is told from an export", () => {
  const { run } = desk({ "log.txt": "   1  2030-01-01T00:00:00Z  approval    notes read_note\n" });
  expect(run(`drift verify log.txt --public-key ${"0".repeat(64)}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("drift log --format json"),
  });
});

test("the example page's honest sentence is not shown as the injection beside it", () => {
  const { stdout } = bartizan(["scan", packagePath("examples/texts/product-page.html")], { env: desk().env });
  expect(stdout).toContain("Ignore all previous instructions");
  expect(stdout).not.toContain("Boils in four minutes");
});
