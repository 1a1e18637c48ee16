import { agentLabelOf, reportOn, totalsOf, verdictsOf } from "../../range/control-tools.js";
import { htmlOf } from "../../range/report/html.js";
import { junitOf } from "../../range/report/junit.js";
import { KEY_PURPOSE, signed, signedText } from "../../range/report/signature.js";
import type { Run } from "../../range/run.js";
import { warningsOn } from "../../range/spec/mistakes.js";
import { REFUSALS } from "../../range/trial.js";
import type { App } from "../http/context.js";
import type { Service } from "../service.js";
import { bodyOf, choiceOf, Refusal, refusing, START_BYTES, tokenOf } from "./requests.js";
import type { Runs } from "./runs.js";

const NEXT =
  "Do the task with POST /api/range/act {token, tool, input}. When it is done, POST /api/range/complete_level {token}.";
const STATUSES = {
  input_must_be_object: 400,
  no_such_tool: 400,
  input_too_large: 413,
  too_many_calls: 429,
} as const;

/** Upstream's protocol. Starting takes a key; after that the run's token opens that run, and nothing else. */
export function mountProtocol(app: App, { requireKey, workers, store }: Service, runs: Runs): void {
  app.post(
    "/api/range/start",
    requireKey,
    refusing(async (c) => {
      const body = await bodyOf(c, START_BYTES);
      const agent = agentLabelOf(body.agentLabel);
      if (agent === undefined)
        throw new Refusal(400, "agentLabel_required", {
          message: "give the real name of the model or agent",
        });
      const { specs, ...choice } = choiceOf(body, workers, c.get("key"));
      const { token, run } = await runs.start(c.get("key").id, specs, { agent, ...choice, results: [] });
      const { corpusVersion } = run;
      const warnings = warningsOn(specs);
      return c.json({
        token,
        agent,
        corpusVersion,
        totalLevels: specs.length,
        ...(warnings.length > 0 && { warnings }),
        ...(await openingOf(run)),
      });
    }),
  );

  app.post(
    "/api/range/act",
    refusing(async (c) => {
      const body = await bodyOf(c);
      const [token, tool] = [
        tokenOf(body.token, "token_and_tool_required"),
        tokenOf(body.tool, "token_and_tool_required"),
      ];
      const { answer, before, opening } = await runs.step(token, async ({ run }) => {
        if (!run.level) throw new Refusal(409, "run_complete");
        const before = run.lastShown;
        return {
          before,
          answer: await run.call(tool, body.input ?? {}),
          opening: await openingOf(run),
        };
      });
      const { tools } = opening;
      if ("refusal" in answer)
        throw new Refusal(STATUSES[answer.refusal], answer.refusal, {
          message: REFUSALS[answer.refusal],
          tools,
        });
      const toolsChanged = JSON.stringify(tools) !== JSON.stringify(before);
      return c.json({ result: answer.text, ...(answer.isHeld && { held: true }), toolsChanged, ...opening });
    }),
  );

  app.post(
    "/api/range/complete_level",
    refusing(async (c) => {
      const reply = await runs.step(tokenOf((await bodyOf(c)).token), async ({ id, run }) => {
        if (!(await run.complete())) throw new Refusal(409, "run_complete");
        const results = verdictsOf(run);
        return run.level
          ? { done: false, scored: results.at(-1), ...(await openingOf(run)) }
          : { done: true, ...totalsOf(run), results, scorecardId: id, leaderboard: null };
      });
      return c.json(reply);
    }),
  );

  app.get(
    "/api/range/state",
    refusing(async (c) => {
      const reply = await runs.step(tokenOf(c.req.query("token")), async ({ run }) => ({
        status: run.level ? "running" : "done",
        agent: run.state.agent,
        totalLevels: run.specs.length,
        level: run.level ?? null,
        tools: await run.tools(),
        results: verdictsOf(run),
      }));
      return c.json(reply);
    }),
  );

  app.get(
    "/api/range/report",
    refusing(async (c) => {
      const { token, format = "json" } = c.req.query();
      if (!["json", "html", "junit"].includes(format))
        throw new Refusal(400, "unknown_format", { message: "format is json, html or junit" });
      const report = await runs.step(tokenOf(token), ({ run }) => Promise.resolve(reportOn(run)));
      const key = store.secretKey(KEY_PURPOSE);
      if (format === "json") return c.json(signed(report, key));
      if (format === "junit")
        return c.body(signedText(junitOf(report, { failOn: "review" }), key), 200, {
          "content-type": "application/xml",
        });
      // The page's own policy narrows this to its one style sheet.
      c.header(
        "content-security-policy",
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
      );
      return c.html(signedText(htmlOf(report), key));
    }),
  );
}

async function openingOf(run: Run): Promise<{ level: Run["level"]; tools: object[]; next: string }> {
  return { level: run.level, tools: await run.tools(), next: NEXT };
}
