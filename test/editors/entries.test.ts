import { expect, test } from "vitest";
import { packagesOf } from "../../src/editors/audit/packages.js";
import { CLIENTS } from "../../src/editors/clients.js";
import { configPlaces } from "../../src/editors/places.js";
import { maskerOf, secretsIn } from "../../src/editors/secrets.js";
import { Variables } from "../../src/editors/variables.js";
import { githubToken, hex, noise } from "../output/fakes.js";

const commit = hex(noise(20));

test.each([
  ["npx -y @acme/notes /tmp", "npm @acme/notes undefined false"],
  ["/usr/local/bin/npx --yes @acme/notes@1.2.3", "npm @acme/notes 1.2.3 true"],
  ["npx notes@latest", "npm notes latest false"],
  ["npx notes@^1.2.3", "npm notes ^1.2.3 false"],
  ["npx notes@1.2", "npm notes 1.2 false"],
  ["npx --registry https://example.com -p notes@2.0.0-rc.1 serve", "npm notes 2.0.0-rc.1 true"],
  ["cmd /c NPX.CMD -y notes", "npm notes undefined false"],
  ["env A=1 pnpm dlx notes@1.0.0", "npm notes 1.0.0 true"],
  ["npm exec -- notes", "npm notes undefined false"],
  ["npx github:acme/notes#main", "git github:acme/notes main false"],
  [`npx acme/notes#${commit}`, `git acme/notes ${commit} true`],
  ["uvx --python 3.12 notes-server", "pypi notes-server undefined false"],
  ["uvx notes[all]==0.6.2", "pypi notes 0.6.2 true"],
  ["uvx notes@latest", "pypi notes latest false"],
  ["uvx notes>=1.0", "pypi notes >=1.0 false"],
  ["uvx --with extra notes@1.0", "pypi notes 1.0 true,pypi extra undefined false"],
  [
    `uvx --from git+https://me:${noise(12)}@example.com/n.git@v1 n`,
    "git git+https://example.com/n.git v1 false",
  ],
  ["pipx run --spec=notes==1.0 serve", "pypi notes 1.0 true"],
  ["docker run -i --rm -e TOKEN -v /a:/b --network=host acme/notes", "oci acme/notes undefined false"],
  ["docker run -it localhost:5000/notes:latest", "oci localhost:5000/notes latest false"],
  [`podman run notes:1@sha256:${commit}`, `oci notes sha256:${commit} true`],
  ["deno run -A jsr:@acme/notes@1.0.0", "jsr @acme/notes 1.0.0 true"],
  ["go run example.com/notes@latest", "go example.com/notes latest false"],
  ["npx ./server", ""],
  ["npx --no-install notes", ""],
  ["uv run server.py", ""],
  ["node server.js", ""],
])("%s", (line, expected) => {
  const [command = "", ...args] = line.split(" ");
  const read = (target: { command: string; args: string[] }) =>
    packagesOf({ transport: "stdio", ...target })
      .map(({ registry, name, version, isPinned }) => `${registry} ${name} ${version} ${isPinned}`)
      .join();
  expect(read({ command, args })).toBe(expected);
  expect(read({ command: "bash", args: ["-lc", line] })).toBe(expected);
});

const key = noise(32);

test.each([
  [{ env: { ANYTHING: githubToken } }, githubToken],
  [{ env: { SERVICE_API_KEY: key } }, key],
  [{ env: { DB_PASSWORD: "correcthorse" } }, "correcthorse"],
  [{ env: { API_KEY: `\${API_KEY:-${key}}` } }, key],
  [{ env: { HEADERS: JSON.stringify({ Authorization: `Bearer ${key}` }) } }, key],
  [{ args: ["--api-key", key] }, key],
  [{ args: [`--token=${key}`] }, key],
  [{ args: ["--header", `X-Api-Key: ${key}`] }, key],
  [{ args: [`postgresql://app:${key}@db.example.com/app`] }, key],
  [{ url: `https://example.com/mcp?profile=a&apiKey=${key}` }, key],
  [{ headers: { Authorization: `Bearer ${key}` } }, key],
  [{ oauth: { clientSecret: key } }, key],
])("a secret is found and masked in entry %#", (entry, secret) => {
  expect(secretsIn(entry).map(({ value }) => value)).toEqual([secret]);
  expect(maskerOf(entry)(JSON.stringify(entry))).not.toContain(secret);
});

test("references, placeholders, paths and ordinary settings are not secrets", () => {
  const entry = {
    args: ["-e", "GITHUB_TOKEN", "--token", "--verbose", `notes@sha256:${commit}`],
    env: {
      A_TOKEN: "${env:A_TOKEN}",
      B_TOKEN: "$B_TOKEN",
      API_KEY: "<your key here>",
      PRIVATE_KEY: "/home/me/key.pem",
      MAX_TOKENS: "10000000",
      PYTHON_COMPAT: "everything",
      AUTH_MODE: "interactive",
    },
    headers: { Authorization: "Bearer ${input:token}" },
    bearer_token_env_var: "my_variable",
    env_http_headers: { "X-Api-Key": "my_variable" },
  };
  expect(secretsIn(entry)).toEqual([]);
});

const machine = { home: "/h", project: "/p", platform: "linux", env: { A: "1" } } as const;

test.each([
  ["claude-code", "${A} ${B:-2} $A", "1 2 $A", []],
  ["gemini", "${A} $A $B", "1 1 $B", ["$B"]],
  ["vscode", "${env:A} ${workspaceFolder} ${input:key}", "1 /p ${input:key}", ["${input:key}"]],
  ["claude-desktop", "${A}", "${A}", []],
] as const)("%s substitutes its own kind of variable", (id, text, expanded, missing) => {
  const variables = new Variables(CLIENTS[id], machine);
  expect([variables.expand(text), [...variables.missing]]).toEqual([expanded, missing]);
});

test.each([
  ["linux", {}, "/h/.claude.json"],
  ["linux", { CODEX_HOME: "/c" }, "/c/config.toml"],
  ["darwin", {}, "/h/Library/Application Support/Claude/claude_desktop_config.json"],
  ["win32", { APPDATA: "/roaming" }, "/roaming/Code/User/mcp.json"],
] as const)("on %s with %j, the places include %s", (platform, env, path) => {
  expect(configPlaces({ ...machine, platform, env }).map((place) => place.path)).toContain(path);
});
