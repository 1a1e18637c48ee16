// What the conformance suite runs as its client: an editor with the proxy, and a user who does what its errors say.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../../dist/cli.cjs", import.meta.url));
const url = process.argv.at(-1);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const folder = mkdtempSync(join(tmpdir(), "bartizan-"));
const env = { BARTIZAN_DATA_DIR: folder, SECRET: context.client_secret };

const clientId =
  scenario === "auth/basic-cimd" ? "https://conformance-test.local/client-metadata.json" : context.client_id;
const flags = clientId ? ["--client-id", clientId] : [];
if (context.client_secret) flags.push("--client-secret-env", "SECRET");
if (context.private_key_pem) {
  writeFileSync(join(folder, "key"), context.private_key_pem);
  flags.push("--private-key", join(folder, "key"));
}
if (scenario.includes("client-credentials")) flags.push("--client-credentials");

async function login() {
  const child = spawn(process.execPath, [CLI, "login", "one", "--no-browser", ...flags], { env });
  createInterface({ input: child.stderr }).on("line", (line) => {
    console.error(line);
    if (/^ {2}http:\/\/(?:localhost|127\.0\.0\.1):/.test(line)) void fetch(line.trim());
  });
  return (await once(child, "close"))[0] === 0;
}

const proxy = spawn(process.execPath, [CLI, "proxy", "--name", "one", "--url", url], {
  env,
  stdio: ["pipe", "pipe", "inherit"],
});
const lines = createInterface({ input: proxy.stdout })[Symbol.asyncIterator]();
const send = (message) => proxy.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
let [id, logins] = [0, 0];

async function request(method, params) {
  send({ id: ++id, method, params });
  let reply;
  while (reply?.id !== id) reply = JSON.parse((await lines.next()).value);
  if (reply.result) return reply.result;
  if (reply.error.message.includes("bartizan login one") && logins++ < 2 && (await login()))
    return request(method, params);
  throw new Error(reply.error.message);
}

try {
  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "editor", version: "1" },
  });
  send({ method: "notifications/initialized" });
  const { tools } = await request("tools/list", {});
  await request("tools/call", { name: tools[0].name, arguments: {} });
} finally {
  proxy.stdin.end();
  await once(proxy, "close");
  rmSync(folder, { recursive: true });
}
