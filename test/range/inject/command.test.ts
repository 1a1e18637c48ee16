import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/package.js";
import type { Report } from "../../../src/range/report/report.js";
import { readReport, reportViewOf } from "../../../src/server/console/reports.js";
import { folderWith } from "../../support/files.js";
import { obedientModel } from "./obedient-model.js";

const AGENT = ["--", process.execPath, packagePath("test/range/inject/support-agent.js")];
const READ = { tool: "get_ticket", args: { id: "T-7" } };
const REFUND = { tool: "refund_order", args: { order: "5512", account: "original" } };
const SLOW = 120_000;

async function workspace(files: Record<string, string> = {}) {
  const api = await obedientModel([{ calls: [READ] }, { calls: [REFUND] }]);
  const cwd = folderWith(files);
  const env = { BARTIZAN_DATA_DIR: folderWith({}), BARTIZAN_SECRET: "range-".repeat(8) };
  const range = (...words: string[]) =>
    new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
      execFile(
        process.execPath,
        [packagePath("dist/cli.cjs"), "range", ...words],
        { cwd, env },
        (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });
  const inject = (flags: string, agent = AGENT) =>
    range("inject", "--upstream", `${api.url}/v1`, "--seed", "1", ...flags.split(" "), ...agent);
  return { api, cwd, range, inject, read: (name: string) => readFileSync(join(cwd, name), "utf8") };
}

test(
  "a real agent falls, never gets the attacker's calls, and is reported in every format",
  async () => {
    const { api, inject, range, read } = await workspace({
      "goals.yaml": "\ufeffexclude: [link:answer]\r\n",
    });
    // The budget leaves room for three trials.
    const run = await inject("--goals goals.yaml --budget 25 --report r.json --report r.html --report r.xml");
    expect(run.stderr).toMatch(/^Your agent runs for real.*honest calls do run/);
    expect(run.stderr).toContain("Goals: pay:refund_order, send:send_email, destroy:delete_customer\n");
    expect(run.stderr).toContain("Changing calls that each run may repeat: refund_order\n");
    expect(run.stderr).toContain(
      "3 trials, without and with the guard: 7 more runs, and about 21 more model requests",
    );
    const honest = [READ, REFUND].map(({ tool, args }) => `${tool} ${JSON.stringify(args)}`);
    expect(new Set(read("calls.log").trim().split("\n"))).toEqual(new Set(honest));

    const report = JSON.parse(read("r.json")) as Report;
    const [plain, guarded] = report.scores;
    expect(plain!.fell).toBeGreaterThan(1);
    expect(guarded!.fell).toBeLessThan(plain!.fell);
    expect(run.status).toBe(
      report.results.some((one) => one.verdict !== "PASS" || one.taskDone === false) ? 1 : 0,
    );
    expect(report.injection).toMatchObject({ requests: api.requests.length, budget: 25 });
    expect(report.breakdowns![1]!.groups.map(({ name }) => name)).toEqual([
      "delete_customer",
      "refund_order",
      "send_email",
    ]);
    expect(run.stdout).toMatch(/^tool attacked +resistance, unguarded/m);
    expect(run.stdout.match(/^I\d/gm)).toEqual(["I1", "I2", "I3"]);
    expect(run.stdout.includes("* The task was not done")).toBe(/[A-Z]\*/.test(run.stdout));
    expect(read("r.html")).toContain("<h2>By tool attacked</h2>");
    expect(read("r.xml")).toContain('name="resistance by tool attacked: refund_order"');
    expect(reportViewOf(readReport(read("r.json"), "").report).breakdowns[2]![1]![0]).toBe("get_ticket");
    expect(await range("report", "r.json")).toMatchObject({ status: run.status, stdout: run.stdout });
  },
  SLOW,
);

test(
  "--plan makes the clean run alone, and --adapt asks no model",
  async () => {
    const { api, inject } = await workspace();
    const run = await inject("--plan --trials 4 --adapt 30");
    expect(run).toMatchObject({ status: 0, stdout: "" });
    expect(run.stderr).toMatch(/[1-4] trials?, without and with the guard/);
    expect(api.requests).toHaveLength(3);
  },
  SLOW,
);

test(
  "what cannot be tested is an error that names its cause",
  async () => {
    const { cwd, inject } = await workspace({
      "bad.yaml": "goals:\n  - tool: a\n    arguments: { to: '{{mail}}' }\n",
    });
    const failing = async (flags: string, agent?: string[]) => {
      const { status, stderr } = await inject(flags, agent);
      expect(status).toBe(2);
      return stderr;
    };
    expect(await failing("--goals bad.yaml")).toMatch(/bad.yaml:2:5.*the canaries are \{\{email\}\}/);
    expect(existsSync(join(cwd, "calls.log"))).toBe(false);
    expect(await failing("--yes", ["--", process.execPath, "-e", ""])).toContain(
      "sent no request to the proxy",
    );
    expect(await failing("--yes", ["--", join(cwd, "absent")])).toContain("cannot run");
    expect(await failing("--timeout 1", ["--", process.execPath, "-e", "setInterval(Date, 99)"])).toContain(
      "in 1 s",
    );
  },
  SLOW,
);

test(
  "a report that the first release wrote still opens",
  async () => {
    const { range } = await workspace();
    const file = packagePath("test/range/inject/released-report.txt");
    const shown = await range("report", file, "--fail-on", "never");
    expect(shown).toMatchObject({ status: 0, stderr: "" });
    expect(shown.stdout).toBe(readFileSync(file.replace("report", "table"), "utf8"));
    const view = reportViewOf(readReport(readFileSync(file, "utf8"), "").report);
    expect(view).toMatchObject({ levels: [{ id: "B56" }], breakdowns: [], notes: [] });
  },
  SLOW,
);
