import { execFile } from "node:child_process";
import { expect, test } from "vitest";
import { packagePath } from "../../src/package.js";
import { folderWith } from "../support/files.js";

/** Their mock's metadata names another issuer than its address, which RFC 8414 (3.3) and the SDK forbid. */
const WRONG_ISSUER = ["metadata-var2", "metadata-var3"];
const SCENARIOS = `metadata-default metadata-var1 basic-cimd pre-registration resource-mismatch
  scope-from-www-authenticate scope-from-scopes-supported scope-omitted-when-undefined scope-step-up scope-retry-limit
  token-endpoint-auth-basic token-endpoint-auth-post token-endpoint-auth-none
  2025-03-26-oauth-metadata-backcompat 2025-03-26-oauth-endpoint-fallback
  client-credentials-jwt client-credentials-basic`.split(/\s+/);

function run(scenario: string): Promise<string> {
  const suite = packagePath("node_modules/@modelcontextprotocol/conformance/dist/index.js");
  const client = `"${process.execPath}" "${packagePath("test/gateway/servers/conformance-client.js")}"`;
  const args = [
    suite,
    "client",
    "--timeout",
    "100000",
    "--command",
    client,
    "--scenario",
    `auth/${scenario}`,
  ];
  return new Promise((resolve) =>
    execFile(process.execPath, args, { cwd: folderWith({}) }, (_, stdout, stderr) =>
      resolve(stdout + stderr),
    ),
  );
}

test.for(SCENARIOS)("the conformance scenario auth/%s passes", async (scenario) => {
  expect(await run(scenario)).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings[^]*OVERALL: PASSED/);
});

test.for(WRONG_ISSUER)("the metadata in auth/%s is found, and refused for its issuer", async (scenario) => {
  expect(await run(scenario)).toContain("Issuer mismatch in authorization server metadata");
});
