import { spawn } from "node:child_process";
import Database from "better-sqlite3";
import { expect, it, onTestFinished, type TestContext } from "vitest";
import { createCluster, POSTGRES_BIN } from "../../bench/service/cluster.js";
import { runFaults } from "../../bench/service/faults.js";
import { healthOf, Installation, until } from "../../bench/service/instance.js";
import { packagePath } from "../../src/package.js";
import { folderWith } from "../support/files.js";
import { clientOf, contextOf, serviceOn } from "../support/service.js";

async function ownPostgres(context: TestContext) {
  context.skip(!POSTGRES_BIN && !process.env.CI, "needs BARTIZAN_TEST_POSTGRES_BIN");
  const cluster = await createCluster();
  onTestFinished(() => cluster.remove());
  const installation = new Installation(cluster.url);
  onTestFinished(() => installation.remove());
  return { cluster, installation };
}

it("loses no acknowledged result and charges none twice, through kills and a database crash", async (context) => {
  const { cluster, installation } = await ownPostgres(context);
  await cluster.start();
  const report = await runFaults(installation, cluster, 1);
  expect(report).toMatchObject({
    unexpected: [],
    lost: 0,
    stored: report.requests,
    charged: report.requests,
  });
  expect(Math.min(report.brokenConnections, report.unavailable)).toBeGreaterThan(0);
});

it("answers 503 if it starts before its database and recovers, but exits if the database does not exist", async (context) => {
  const { cluster, installation } = await ownPostgres(context);
  const service = await installation.serve();
  expect(await healthOf(service.url)).toBe(503);
  const refused = await clientOf(service.url, "any").evaluate();
  expect(refused.body.code).toBe("DATABASE_UNAVAILABLE");
  expect(refused.text).not.toContain("127.0.0.1");
  await cluster.start();
  await until("the first key is printed", () => service.output().includes("curl"));
  expect((await clientOf(service.url, /aipwn_sk_\w+/.exec(service.output())![0]).evaluate()).status).toBe(
    200,
  );
  expect(service.log()).toContain("ECONNREFUSED");

  installation.env.BARTIZAN_DATABASE_URL = `${cluster.url}_missing`;
  expect(() => installation.run("serve", "--port", "0")).toThrow(/postgres_missing" does not exist/);
});

it("answers 503 while another program holds the SQLite file, stays responsive, and recovers", async () => {
  const api = await serviceOn();
  const other = new Database(api.store.place).exec("begin immediate");
  const waiting = api.evaluate(contextOf("Hello."), "k".repeat(16));
  expect(await Promise.race([waiting, api.call("/metrics")])).toMatchObject({ status: 200 });
  expect((await waiting).body.code).toBe("DATABASE_UNAVAILABLE");
  other.close();
  expect((await api.evaluate(contextOf("Hello."), "k".repeat(16))).body.idempotentReplay).toBe(false);
});

it.skipIf(process.platform === "win32")("is unhealthy once writes fail for want of room", async () => {
  // A limit on the size of files stands in for a full disk: reads work, and the log of writes cannot grow.
  const script = 'ulimit -f 1500 && exec "$0" "$1" serve --port 0 --log-level silent';
  const child = spawn("sh", ["-c", script, process.execPath, packagePath("dist/cli.cjs")], {
    env: { PATH: process.env.PATH, BARTIZAN_DATA_DIR: folderWith({}) },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  await until("the first key is printed", () => output.includes("curl"));
  const url = /http:\S+/.exec(output)![0];
  const client = clientOf(url, /aipwn_sk_\w+/.exec(output)![0]);
  expect(await healthOf(url)).toBe(200);
  let status = 200;
  for (let sent = 0; sent < 500 && status === 200; sent++) ({ status } = await client.evaluate());
  expect([status, await healthOf(url), await healthOf(url)]).toEqual([503, 503, 503]);
});
