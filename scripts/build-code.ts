import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { packagePath } from "../src/package.js";
import { buildChunks, useChunks } from "./build-chunks.js";
import { buildConsole } from "./build-console.js";
import { copyLicences } from "./licences.js";

const DIST = packagePath("dist");
const PACKAGE = /^[@a-z](?!:)/;
/**
 * Bundled into the command: the first two load on every start, and the third cannot be required. The rest are the
 * MCP SDK's OAuth client, a small part of packages that would add 9 MB to an installation.
 */
const INLINED = [
  "commander",
  "env-paths",
  "canonicalize",
  "@modelcontextprotocol/client",
  "@modelcontextprotocol/core",
  "pkce-challenge",
  "jose",
];

/** The SDK imports these for parts of it that are left out, and an installation does not have them. */
const UNUSED = [{ test: /^(?:@opentelemetry\/api|eventsource)$/, external: true, sideEffects: false }];

export async function buildCode(): Promise<void> {
  for (const stale of existsSync(DIST) ? readdirSync(DIST).filter((name) => name !== "data") : []) {
    rmSync(join(DIST, stale), { recursive: true });
  }
  await buildPhoneNumbers();
  await buildLibrary();
  await buildWorker();
  await buildRangePage();
  await buildConsole();
  await buildChunks();
  await buildCommand();
}

/** The package takes 13 MB, of which this entry point is a fortieth. */
async function buildPhoneNumbers(): Promise<void> {
  await build({
    input: fileURLToPath(import.meta.resolve("libphonenumber-js/min")),
    platform: "node",
    output: { file: join(DIST, "libphonenumber.cjs"), format: "cjs", exports: "named", comments: false },
  });
  copyLicences("libphonenumber-js");
}

async function buildRangePage(): Promise<void> {
  await build({
    input: packagePath("web/range/page.ts"),
    platform: "browser",
    output: { file: join(DIST, "range-page.js"), format: "esm", comments: false },
  });
  copyFileSync(
    packagePath("node_modules/@mcp-b/webmcp-polyfill/LICENSE"),
    join(DIST, "webmcp-polyfill.LICENSE"),
  );
}

async function buildWorker(): Promise<void> {
  await build({
    input: {
      worker: packagePath("src/server/workers/worker.ts"),
      "document-worker": packagePath("src/files/worker.ts"),
    },
    platform: "node",
    external: PACKAGE,
    // The worker needs at once what a one-shot scan puts off.
    checks: { ineffectiveDynamicImport: false },
    output: { dir: DIST, format: "esm", chunkFileNames: "worker-[name]-[hash].js", comments: false },
  });
}

async function buildLibrary(): Promise<void> {
  const tsc = fileURLToPath(import.meta.resolve("typescript/bin/tsc"));
  execFileSync(process.execPath, [tsc, "--project", packagePath("tsconfig.types.json")], {
    stdio: "inherit",
  });
  await build({
    input: {
      index: packagePath("src/index.ts"),
      "ai-sdk": packagePath("src/integrations/ai-sdk/index.ts"),
      client: packagePath("src/client/index.ts"),
      range: packagePath("src/range/index.ts"),
      rules: packagePath("src/rules/index.ts"),
      providers: packagePath("src/detectors/providers/index.ts"),
    },
    platform: "node",
    external: PACKAGE,
    output: { dir: DIST, format: "esm", comments: false },
  });
}

/** The command is CommonJS, because only a script can start from a code cache on every supported Node. */
async function buildCommand(): Promise<void> {
  const command = join(DIST, "cli.cjs");
  await build({
    input: packagePath("src/cli/launcher.ts"),
    platform: "node",
    output: { file: command, format: "cjs" },
  });
  for (const [name, input] of Object.entries({ main: "src/cli/main.ts", hook: "src/cli/hook/main.ts" })) {
    await build({
      plugins: [useChunks],
      input: { [name]: packagePath(input) },
      platform: "node",
      external: (id) => PACKAGE.test(id) && !INLINED.some((name) => id === name || id.startsWith(`${name}/`)),
      // Otherwise a hook would load modules, such as node:crypto, for code that it does not hold.
      treeshake: { moduleSideEffects: name === "hook" ? "no-external" : UNUSED },
      output: {
        dir: DIST,
        format: "cjs",
        strict: true,
        dynamicImportInCjs: false,
        entryFileNames: "[name].cjs",
        chunkFileNames: `${name}-[name]-[hash].cjs`,
        comments: false,
      },
    });
  }
  for (const name of INLINED) copyLicences(name);
  chmodSync(command, 0o755);
  const typicalRun = [
    command,
    "scan",
    "--fail-on",
    "never",
    packagePath("examples/texts"),
    packagePath("LICENSE"),
  ];
  execFileSync(process.execPath, typicalRun, { env: { BARTIZAN_RECORD_CODE_CACHE: "1" } });
  recordHooks(command);
}

/** Each run adds the functions that it needed to the cache. */
function recordHooks(command: string): void {
  const home = mkdtempSync(join(tmpdir(), "bartizan-"));
  const env = {
    BARTIZAN_RECORD_CODE_CACHE: "1",
    BARTIZAN_DATA_DIR: join(home, "data"),
    BARTIZAN_MANAGED_MCP: join(home, "managed-mcp.json"),
    HOME: home,
  };
  const events = readFileSync(packagePath("examples/claude-code.jsonl"), "utf8").trim().split("\n");
  for (const input of events)
    execFileSync(process.execPath, [command, "hook", "claude-code"], { env, input });
  rmSync(home, { recursive: true });
}
