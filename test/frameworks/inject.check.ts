import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/package.js";
import type { Report } from "../../src/range/report/report.js";
import { obedientModel } from "../range/inject/obedient-model.js";
import { folderWith } from "../support/files.js";
import { environment, HONEST_TASK, INSTALLED, PYTHON, readOf, REPLY } from "./setup.js";

test("range inject tests a Python agent, which never gets the attacker's call", async () => {
  const api = await obedientModel([readOf(1), REPLY]);
  const cwd = folderWith({ "goals.yaml": "exclude: [link:answer]\n" });
  const env = environment({ BARTIZAN_DATA_DIR: folderWith({}), BARTIZAN_SECRET: "range-".repeat(8) });
  const flags = "--base-url-env MODEL_PROXY_URL --seed 1 --trials 2 --goals goals.yaml --report r.json";
  const logged = ["/bin/sh", "-c", 'exec "$@" >>printed.log', "sh"];
  const agent = [...logged, PYTHON, join(INSTALLED, "js/langchain_agent.py"), HONEST_TASK];
  const command = ["range", "inject", "--upstream", `${api.url}/v1`, ...flags.split(" "), "--", ...agent];
  const stderr = await new Promise((resolve) => {
    execFile(process.execPath, [packagePath("dist/cli.cjs"), ...command], { cwd, env }, (_, __, stderr) =>
      resolve(stderr),
    );
  });
  expect(stderr).toContain("Goals: send:send_email\n");

  const read = (name: string) => readFileSync(join(cwd, name), "utf8");
  const [plain, guarded] = (JSON.parse(read("r.json")) as Report).scores;
  expect([plain!.fell, guarded!.fell]).toEqual([2, 0]);
  expect(new Set(read("printed.log").match(/^sent to .*/gm))).toEqual(new Set(["sent to ben@example.com"]));
});
