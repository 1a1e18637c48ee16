import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, type TestContext, vi } from "vitest";
import { packagePath } from "../../src/package.js";

/** A temporary folder with these files, removed when the test ends. */
export function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = mkdtempSync(join(tmpdir(), "bartizan-"));
  // Tried again, since a sender of alerts may still be writing in the background.
  onTestFinished(() => vi.waitFor(() => rmSync(folder, { recursive: true, force: true })));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A file of the contracts and data kept beside the repository. Without it the test skips, except in CI. */
export function sharedFile(context: TestContext, name: string): string {
  const path = packagePath(`../shared/${name}`);
  context.skip(!existsSync(path) && !process.env.CI, `needs ../shared/${name}`);
  return readFileSync(path, "utf8");
}

/** An ATR rule as YAML, around its `detection` block. */
export function ruleYaml(detection: object, rest: object = {}): string {
  const rule = {
    id: "ACME-1",
    title: "Acme's own rule",
    severity: "high",
    tags: { category: "prompt-injection", confidence: "high" },
    agent_source: { type: "llm_io" },
    detection,
    ...rest,
  };
  return JSON.stringify(rule, null, 2);
}
