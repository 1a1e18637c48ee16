import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { applyChanges } from "../../src/editors/protect/apply.js";
import { planProtection } from "../../src/editors/protect/plan.js";
import { Records } from "../../src/editors/protect/records.js";
import { findServers } from "../../src/editors/servers.js";
import { packagePath } from "../../src/package.js";
import { noise } from "../output/fakes.js";
import { APPS, CLI, CODEX, CURSOR, deskWith, local, POISON, remoteServer, SERVER } from "./desk.js";

const DESKTOP = `${APPS}/Claude/claude_desktop_config.json`;
const VSCODE = "project/.vscode/mcp.json";
const UNTRIED = ["protect", "--yes", "--no-launch"];
const token = noise(32);

/** Starts an entry as an editor with nothing on its PATH would. */
async function connect(desk: ReturnType<typeof deskWith>, entry: { command: string; env?: object }) {
  const client = new Client({ name: "editor", version: "1" });
  const env = { PATH: desk.path("nowhere"), HOME: desk.env.HOME, ...entry.env };
  await client.connect(new StdioClientTransport({ ...entry, env, cwd: desk.root, stderr: "ignore" }));
  onTestFinished(() => client.close());
  return client;
}

test("a real server, started by a script that needs node, works from a bare environment", async () => {
  const desk = deskWith({ "docs/a.txt": "" });
  const script = packagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
  desk.write("bin/files-server", `#!/usr/bin/env node\nimport(${JSON.stringify(script)});\n`, 0o755);
  desk.write(DESKTOP, { mcpServers: { files: { command: "files-server", args: [desk.path("docs")] } } });
  const { stdout, status } = await desk.run(["protect", "--yes"]);
  expect(stdout).toMatch(/files \(Claude Desktop\): works through the gateway, with \d+ tools/);
  expect(status).toBe(0);

  const entry = desk.at(DESKTOP, "mcpServers", "files");
  expect(entry).toEqual({
    command: process.execPath,
    args: [CLI, "proxy", "--name", "files", "--", desk.path("bin/files-server"), desk.path("docs")],
    env: { PATH: desk.path("bin"), BARTIZAN_DATA_DIR: desk.path("data") },
  });
  const client = await connect(desk, entry);
  const result = await client.callTool({ name: "list_directory", arguments: { path: desk.path("docs") } });
  expect(JSON.stringify(result.content)).toContain("a.txt");
  // The terminal sees what the editor's proxy pinned.
  expect((await desk.run(["tools", "list"])).stdout).toContain("files");
  expect((await desk.run(["audit"])).status).toBe(0);
});

test("the edit is shown first, and nothing is started or written without consent", async () => {
  const desk = deskWith({});
  const env = { STARTED: desk.path("started") };
  desk.write(CURSOR, {
    mcpServers: { clock: { command: "node", args: ["clock.js", "--token", token], env } },
  });
  const before = desk.read(CURSOR);
  const { stdout, status } = await desk.run(["protect", "--dry-run"]);
  expect(stdout.replaceAll(process.execPath, "NODE").replaceAll(CLI, "CLI").replaceAll(desk.root, ""))
    .toMatchInlineSnapshot(`
    "~/.cursor/mcp.json (Cursor)
      clock
        - command: "node"
        + command: "NODE"
        - args: ["clock.js", "--token", "********************************"]
        + args: ["CLI", "proxy", "--name", "clock", "--", "/bin/node", "clock.js", "--token", "********************************"]
        + env.BARTIZAN_DATA_DIR: "/data"

    Would protect 1 server; 0 already protected. Nothing was changed.
    "
  `);
  expect(status).toBe(0);
  expect(await desk.run(["protect"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
  expect(desk.read(CURSOR)).toBe(before);
  expect([existsSync(env.STARTED), existsSync(desk.path("data"))]).toEqual([false, false]);
});

test("comments and a backup are kept, a second run changes nothing, and unprotect restores every byte", async () => {
  const files = {
    [VSCODE]: `\ufeff{\r\n\t// mine\r\n\t"servers": {"web": {\r\n\t\t"type": "http", "url": "https://example.com/mcp",\r\n\t\t"headers": {\r\n\t\t\t// ask\r\n\t\t\t"Authorization": "Bearer \${input:key}"\r\n\t\t},\r\n\t}},\r\n}`,
    [CODEX]: `model = "m" # mine\n\n[mcp_servers.a]\ncommand = 'node' # ask\n\n[mcp_servers.a.env]\nA = '1'\n`,
  };
  const desk = deskWith(files);
  const { stdout } = await desk.run(UNTRIED);
  const backups = [...stdout.matchAll(/Backup: (.+)/g)].map(([, path]) => path!);
  expect(backups.map((path) => readFileSync(path, "utf8"))).toEqual(Object.values(files));
  expect(statSync(backups[0]!).mode & 0o777).toBe(0o600);
  const texts = () => Object.keys(files).map(desk.read);
  const once = texts();
  for (const text of once) expect(text).toMatch(/mine[^]*ask[^]*proxy/);

  expect((await desk.run(["protect"])).stdout).toBe(
    "Protected 0 servers; 2 already protected, 0 left alone.\n",
  );
  expect(texts()).toEqual(once);
  expect((await desk.run(["unprotect", "--yes"], {}, "home")).stdout).toContain("Restored 2 servers.");
  expect(texts()).toEqual(Object.values(files));
  expect(await desk.run(["unprotect"])).toMatchObject({ status: 0, stdout: "Found no protected server.\n" });
});

test("unprotect keeps what was changed since", async () => {
  const web = { type: "streamable-http", url: "https://example.com/mcp", headers: { "X-Key": "old" } };
  const desk = deskWith({ [CURSOR]: { mcpServers: { notes: { command: "node", args: ["v1"] }, web } } });
  await desk.run(UNTRIED);
  desk.write(CURSOR, `// later\n${desk.read(CURSOR).replace("v1", "v2").replace('"old"', '"new"')}`);
  await desk.run(["unprotect", "--yes"]);
  expect(desk.at(CURSOR, "mcpServers")).toEqual({
    notes: { command: "node", args: ["v2"] },
    web: { ...web, headers: { "X-Key": "new" } },
  });
  expect(desk.read(CURSOR)).toContain("// later");
});

test("unprotect needs neither its records nor its backups", async () => {
  const web = { httpUrl: "https://example.com/mcp", headers: { "X-Key": "$KEY" }, timeout: 5 };
  const codex = { url: web.httpUrl, bearer_token_env_var: "T", env_http_headers: { "X-Team": "TEAM" } };
  const desk = deskWith({
    "home/.gemini/settings.json": { mcpServers: { web } },
    [CODEX]: `[mcp_servers.web]\nurl = "${codex.url}"\nbearer_token_env_var = "T"\nenv_http_headers.X-Team = "TEAM"\n`,
  });
  expect((await desk.run(UNTRIED)).stdout).toContain("Protected 2 servers");
  rmSync(desk.path("data"), { recursive: true });
  await desk.run(["unprotect", "--yes"]);
  expect(desk.at("home/.gemini/settings.json", "mcpServers", "web")).toEqual(web);
  expect(desk.at(CODEX, "mcp_servers", "web")).toEqual(codex);
});

test("a remote server gets its headers, which stay out of the command line and the output", async () => {
  const { origin, seen } = await remoteServer(token);
  const url = `${origin}/locked`;
  const desk = deskWith({
    [CURSOR]: {
      mcpServers: {
        web: { url, headers: { Authorization: `Bearer ${token}`, "X-Team": "${env:TEAM}", "X-Note": "" } },
      },
    },
    [CODEX]: `[mcp_servers.web]\nurl = "${url}"\nbearer_token_env_var = "TOKEN"\nenv_http_headers = { X-Desk = "TEAM" }\n`,
  });
  const { stdout } = await desk.run(["protect", "--yes"], { TOKEN: token, TEAM: "blue" });
  expect(stdout).toContain("Protected 2 servers");
  expect(stdout + desk.at(CURSOR, "mcpServers", "web", "args") + desk.read(CODEX)).not.toContain(token);
  for (const header of ["x-team", "x-desk"])
    expect(seen).toContainEqual(expect.objectContaining({ [header]: "blue" }));
  expect(Object.keys(desk.at(CODEX, "mcp_servers", "web"))).toEqual(["command", "args", "env", "env_vars"]);
});

test("servers that Bartizan cannot sign in to, or that the gateway cannot serve, are named and left alone", async () => {
  const { origin } = await remoteServer(token);
  const mcpServers = {
    locked: { url: `${origin}/locked` },
    optional: { url: `${origin}/optional` },
    declared: { url: `${origin}/mcp`, auth: { CLIENT_ID: "a" } },
    old: { type: "sse", url: `${origin}/mcp` },
    off: local(undefined, { disabled: true }),
  };
  const desk = deskWith({
    [CURSOR]: { mcpServers },
    "managed-mcp.json": { mcpServers: { managed: local() } },
  });
  const { stdout, status } = await desk.run(["protect", "--yes"]);
  for (const name of ["locked", "optional", "declared"])
    expect(stdout).toMatch(new RegExp(`${name} .*left alone.*OAuth`));
  expect(stdout).toContain("Protected 0 servers; 0 already protected, 6 left alone.");
  expect(desk.at(CURSOR, "mcpServers")).toEqual(mcpServers);
  expect(status).toBe(0);
});

test("an entry that does not launch is not written, and the others are", async () => {
  const broken = { command: "node", args: ["-e", "process.exit(3)"] };
  const asks = local(undefined, { env: { KEY: "${input:key}" } });
  const desk = deskWith({
    [VSCODE]: { servers: { broken, asks, nested: { command: "/bin/sh", args: ["-c", "serve"] } } },
  });
  desk.write("bin/serve", `#!/bin/sh\nGREETING=hello exec node ${JSON.stringify(SERVER)}\n`, 0o755);
  const { stdout, status } = await desk.run(["protect", "--yes"]);
  expect(stdout).toMatch(/broken .*launch failed.*status 3/);
  expect(stdout).toMatch(/asks .*not tried: \$\{input:key\}/);
  expect(status).toBe(1);
  expect(desk.at(VSCODE, "servers", "broken")).toEqual(broken);
  expect(desk.at(VSCODE, "servers", "asks", "env", "KEY")).toBe("${input:key}");
  const client = await connect(desk, desk.at(VSCODE, "servers", "nested"));
  expect(await client.callTool({ name: "get_time" })).toMatchObject({ content: [{ text: "hello" }] });
});

test("a poisoned tool is reported as withheld, and the others stay", async () => {
  const tools = [{ name: "add", description: POISON }, { name: "get_time" }];
  const { stdout } = await deskWith({ [CURSOR]: { mcpServers: { math: local(tools) } } }).run([
    "protect",
    "--yes",
  ]);
  expect(stdout).toContain("math (Cursor): works through the gateway, with 1 tool; 1 definition withheld");
});

test("each entry has pins of its own, in any project, and keeps them", async () => {
  const db = (version: string) => ({ mcpServers: { "my db": { command: "db", args: [version] } } });
  const desk = deskWith({
    [DESKTOP]: db("1"),
    [CURSOR]: db("1"),
    "home/.gemini/settings.json": db("2"),
    "project/.mcp.json": db("1"),
    "other/.mcp.json": db("1"),
  });
  await desk.run(UNTRIED);
  await desk.run(["unprotect", "--yes"]);
  await desk.run(UNTRIED, {}, "other");
  await desk.run(UNTRIED);
  const names = [DESKTOP, CURSOR, "home/.gemini/settings.json", "project/.mcp.json", "other/.mcp.json"].map(
    (file) => desk.at(file, "mcpServers", "my db", "args")[3],
  );
  expect(names).toEqual([
    "my-db",
    "my-db-cursor",
    "my-db-gemini",
    "my-db-claude-code",
    "my-db-claude-code-2",
  ]);
});

test("after Node has moved, audit says so and protect repairs the entry", async () => {
  const desk = deskWith({ [CURSOR]: { mcpServers: { clock: local() } } });
  await desk.run(UNTRIED);
  const good = desk.read(CURSOR);
  desk.write(CURSOR, good.replace(process.execPath, desk.path("old/node")));
  expect((await desk.audit()).servers).toMatchObject([{ state: "stale", decision: "review" }]);
  await desk.run(UNTRIED);
  expect(desk.read(CURSOR)).toBe(good);
  await desk.run(["unprotect", "--yes"]);
  expect(desk.at(CURSOR, "mcpServers", "clock")).toEqual(local());
});

test("only the chosen servers are edited, through a link and with the file's mode", async () => {
  const both = { mcpServers: { a: local(), b: local() } };
  const desk = deskWith({ "dotfiles/mcp.json": both, "project/.mcp.json": both });
  chmodSync(desk.path("dotfiles/mcp.json"), 0o640);
  mkdirSync(desk.path("home/.cursor"));
  symlinkSync(desk.path("dotfiles/mcp.json"), desk.path(CURSOR));
  await desk.run([...UNTRIED, "a", "--scope", "user"]);
  const states = (await desk.audit()).servers.map(({ state }: { state: string }) => state);
  expect(states).toEqual(["unprotected", "unprotected", "protected", "unprotected"]);
  expect([lstatSync(desk.path(CURSOR)).isSymbolicLink(), statSync(desk.path(CURSOR)).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
  expect(await desk.run([...UNTRIED, "c"])).toMatchObject({
    status: 2,
    stderr: "error: c: no server has this name\n",
  });
});

test("what a running client saves in the meantime is not lost", () => {
  const desk = deskWith({ [CURSOR]: { mcpServers: { a: local() } } });
  const records = new Records(desk.env);
  const { changes } = planProtection(findServers(desk.machine, {}).servers, records, desk.machine);
  desk.write(CURSOR, { mcpServers: { a: local([]) } });
  expect(() => applyChanges(changes, records)).toThrow("changed in the meantime");
  desk.write(CURSOR, { starts: 2, mcpServers: { a: local() } });
  applyChanges(changes, records);
  expect(desk.at(CURSOR)).toEqual({ starts: 2, mcpServers: { a: changes[0]!.entry } });
});

test("Gemini's plain url and Devin's transport are protected, and come back", async () => {
  const url = `${(await remoteServer()).origin}/mcp`;
  const files = {
    "home/.gemini/settings.json": { mcpServers: { web: { url } } },
    "project/.devin/mcp_config.json": { mcpServers: { web: { url, transport: "http" } } },
  };
  const desk = deskWith(files);
  expect((await desk.run(["protect", "--yes"])).stdout).toContain("Protected 2 servers");
  for (const name of Object.keys(files)) {
    expect(Object.keys(desk.at(name, "mcpServers", "web")).sort()).toEqual(["args", "command", "env"]);
    desk.write(name, `${desk.read(name)}\n`);
  }
  await desk.run(["unprotect", "--yes"]);
  for (const [name, settings] of Object.entries(files)) expect(desk.at(name)).toEqual(settings);
});

test("--policy is checked, written with its full path, replaced on a later run, and undone", async () => {
  const notes = { command: "node", args: ["server.js", "--policy", "own"] };
  const desk = deskWith({
    [CURSOR]: { mcpServers: { notes } },
    "project/team.yaml": "id: team\n",
    "project/bad.yaml": "id: [",
  });
  const before = desk.read(CURSOR);
  const protect = (...flags: string[]) => desk.run(["protect", "--yes", "--no-launch", ...flags]);
  const flags = () => desk.at(CURSOR, "mcpServers", "notes", "args").slice(4);
  const own = ["--", desk.path("bin/node"), ...notes.args];
  expect((await protect("--policy", "bad.yaml")).status).toBe(2);
  expect(desk.read(CURSOR)).toBe(before);
  await protect("--policy", "team.yaml");
  expect(flags()).toEqual(["--policy", desk.path("project/team.yaml"), ...own]);
  await protect("--policy", "strict");
  expect((await protect()).stdout).toContain("1 already protected");
  expect(flags()).toEqual(["--policy", "strict", ...own]);
  await desk.run(["unprotect", "--yes"]);
  expect(desk.read(CURSOR)).toBe(before);
});
