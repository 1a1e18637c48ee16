// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a fresh clone.
// It runs before anything is installed, so it is plain JavaScript.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** @param {string} path @returns {number} */
function modified(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => modified(join(path, name))));
}

/** Standard output is kept for the command's own results. @param {string} command @returns {void} */
function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) run("npm ci --include=dev");
const inputs = ["src", "scripts", "rules", "policies", "wasm", "web", "package-lock.json"];
if (modified("dist/cli.cjs") < Math.max(...inputs.map(modified))) run("npm run --silent build");
