import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { Installation, until } from "../../bench/service/instance.js";
import { allowHostOption } from "../../src/cli/flags.js";
import { packagePath } from "../../src/package.js";
import { clientOf, contextOf, EVALUATE } from "../support/service.js";
import { describeStores } from "../support/stores.js";

function install(databaseUrl?: string): Installation {
  const installation = new Installation(databaseUrl);
  onTestFinished(() => installation.remove());
  return installation;
}

describeStores("the commands", (database) => {
  it("print a first key once, with a request that works, and keep a result through kill -9", async () => {
    const installation = install((await database.environment()).BARTIZAN_DATABASE_URL);
    const first = await installation.serve();
    expect(first.log()).not.toContain("DATABASE_UNAVAILABLE");
    await until("the welcome is printed", () => first.output().includes("-d '"));
    const headers = Object.fromEntries(
      [...first.output().matchAll(/-H '(.*?): (.*)'/g)].map(([, name, value]) => [
        name!.toLowerCase(),
        value,
      ]),
    );
    const request = { headers, body: /-d '(.*)'/.exec(first.output())![1] };
    const { body } = await clientOf(first.url, undefined).call(EVALUATE, request);
    expect(body.decision).toBe("block");
    await first.stop("SIGKILL");

    const second = await installation.serve();
    await until("it is ready", () => second.output() !== "");
    expect((await clientOf(second.url, undefined).call(EVALUATE, request)).body).toEqual({
      ...body,
      idempotentReplay: true,
    });
    second.signal("SIGHUP");
    await until("it reloads", () => second.log().includes("reloaded"));
    expect(await second.stop("SIGTERM")).toBe(0);
    expect(second.output()).toBe(`Bartizan is listening on ${second.url}\n`);
    expect(
      second
        .log()
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).msg)
        .at(-1),
    ).toBe("stopping");
  });
});

it("manage keys while the service runs", async () => {
  const installation = install();
  expect(installation.run("keys", "list")).toBe("");
  expect(existsSync(installation.env.BARTIZAN_DATA_DIR!)).toBe(false);
  const token = installation.run("keys", "create", "--name", "ci\x1b[2J", "--credits", "0");
  expect(token).toMatch(/^aipwn_sk_[0-9a-f]{60}$/);
  const service = await installation.serve();
  await until("it says that no key opens the console", () => service.output().includes("create --admin"));
  expect(() => installation.run("keys", "link", token)).toThrow(
    /needs an active admin key, and this is not one/,
  );
  const client = clientOf(service.url, token);
  expect((await client.evaluate()).status).toBe(402);
  installation.run("keys", "topup", "ci\x1b[2J", "2");
  expect((await client.evaluate(contextOf("A long text. ".repeat(4000)))).status).toBe(200);
  installation.run("keys", "revoke", token);
  expect((await client.evaluate()).status).toBe(401);
  expect(installation.run("keys", "list")).toMatch(
    /\n[0-9a-f]{12} +revoked +client +1 +1 .*ci\\u\{1b\}\[2J$/,
  );
  expect(() => installation.run("keys", "topup", token, "1")).toThrow(/is revoked/);
});

it("name what is wrong", async () => {
  const installation = install();
  const { port } = await installation.serve();
  const problems: [string[], RegExp][] = [
    [["serve", "--port", String(port)], /is in use/],
    [["serve", "--allow-host", "a.example,b.example"], /one host name/],
    [["serve", "--port", "http"], /whole number from 0 to 65535/],
    [["serve", "--policy", "missing.yaml"], /missing\.yaml: no such file/],
    [["keys", "create", "--credits", "1.5"], /whole number/],
    [["keys", "revoke", "nobody"], /no key has this id or name/],
    [["keys", "topup", "owner", "5"], /is unlimited/],
  ];
  for (const [args, problem] of problems) {
    expect(() => installation.run(...args)).toThrow(
      expect.objectContaining({ status: 2, stderr: expect.stringMatching(problem) }),
    );
  }
});

it.each(["Guard.example.com", "guard.example.com:8443", "https://guard.example.com/"])(
  "take the name in --allow-host %s",
  (value) => {
    expect(allowHostOption().parseArg!(value, [])).toEqual(["guard.example.com"]);
  },
);

it("serve as a bare `npm start`, and answer and stop though nobody reads the log", async () => {
  const env = { ...install().env, BARTIZAN_PORT: "0" };
  const child = spawn(process.execPath, [packagePath("scripts/start.js")], { env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const url = /http:\S+/.exec(String(await once(child.stdout, "data")))![0];
  for (let round = 0; round < 100; round++) {
    await Promise.all(Array.from({ length: 16 }, () => clientOf(url, undefined).call("/none")));
  }
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([0, null]);
});
