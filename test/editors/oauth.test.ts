import { expect, test } from "vitest";
import { launchOf } from "../../src/editors/launch.js";
import { findServers } from "../../src/editors/servers.js";
import { takeSnapshot } from "../../src/gateway/snapshot.js";
import { login, protectedServer } from "../gateway/authorization.js";
import { CURSOR, deskWith } from "./desk.js";

test("a server that uses OAuth is protected, works after the command that is shown, and is restored", async () => {
  const { url } = await protectedServer();
  const mcpServers = { notes: { url, auth: { scopes: ["notes:write"] } }, bare: { url } };
  const desk = deskWith({ [CURSOR]: { mcpServers } });
  const { stdout, status } = await desk.run(["protect", "--yes"]);
  expect(stdout).toContain(
    "2 servers will work only after you sign in:\n  bartizan login notes\n  bartizan login bare\n",
  );
  expect(status).toBe(0);
  expect(desk.at(CURSOR, "mcpServers", "notes")).not.toHaveProperty("auth");

  expect((await login(desk.env, "notes")).stdout).toMatch(/notes:write notes:read/);
  const server = findServers(desk.machine, {}).servers.find(({ name }) => name === "notes")!;
  const { tools } = await takeSnapshot(launchOf(server.entry, server, desk.env.PATH, desk.machine).target);
  expect(tools).toHaveLength(2);
  const audited = JSON.stringify(await desk.audit("--start"));
  expect(audited.match(/The tools of \W+\w+\W+ were not read/g)).toEqual([expect.stringContaining("bare")]);

  await desk.run(["unprotect", "--yes"]);
  expect(desk.at(CURSOR, "mcpServers")).toEqual(mcpServers);
  const again = (await desk.run(["protect", "notes", "--yes"])).stdout;
  expect(again).toContain("works through the gateway, with 2 tools");
  expect(desk.read(CURSOR)).not.toContain("TRIAL_TOKEN");
}, 120_000);

test("a server that would stop working behind the gateway is left alone", async () => {
  const { url } = await protectedServer({ canRegister: false });
  const mcpServers = { closed: { url }, google: { url, authProviderType: "google_credentials" } };
  const desk = deskWith({ [CURSOR]: { mcpServers } });
  const { stdout } = await desk.run(["protect", "--yes"]);
  expect(stdout).toMatch(/closed .*left alone.*--client-id.*bartizan login closed --url/);
  expect(stdout).toMatch(/google .*left alone.*client's own account/);
  expect(desk.at(CURSOR, "mcpServers")).toEqual(mcpServers);
});
