#!/usr/bin/env node
// Runs the command from a bare clone, which is all that GitHub Actions and pre-commit provide, and builds it on the
// first run. Install scripts are skipped: they compile SQLite, which `scan` and `audit` do not use.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath, URL } from "node:url";

const root = new URL("..", import.meta.url);

if (!existsSync(new URL("dist/main.cjs", root))) {
  const command = "npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run --silent build";
  // Standard output is kept for the command's own results.
  const { status } = spawnSync(command, { cwd: fileURLToPath(root), shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(2);
}
await import(new URL("dist/cli.cjs", root).href);
