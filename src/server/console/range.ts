import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { BartizanError } from "../../errors.js";
import { publicKeyOf } from "../../gateway/evidence/entry.js";
import type { Core } from "../../guard/core.js";
import { reportOn } from "../../range/control-tools.js";
import { levelGuardOf } from "../../range/guard.js";
import { runPlays } from "../../range/plays.js";
import { compared } from "../../range/report/compare.js";
import { type Report, reportOf, summariesOf } from "../../range/report/report.js";
import { KEY_PURPOSE } from "../../range/report/signature.js";
import { countsText } from "../../range/report/table.js";
import { bundledSpecs, corpusVersion } from "../../range/spec/corpus.js";
import { warningsOn } from "../../range/spec/mistakes.js";
import type { Tables } from "../../store/tables.js";
import type { App } from "../http/context.js";
import { ApiError } from "../http/errors.js";
import { MAX_BODY_BYTES, parseRequest, readJson } from "../http/request.js";
import { storedRunOf } from "../range/runs.js";
import type { Service } from "../service.js";
import { readReport, reportViewOf } from "./reports.js";
import type { RunRow } from "./views.js";

const PAGE = 20;
const pageSchema = z.strictObject({ skip: z.coerce.number().int().min(0).default(0) });
const filesSchema = z.strictObject({ files: z.array(z.string()).min(1).max(2) });

/** Runs reach the console in three ways: played here, stored by the service, or as report files. */
export function mountRange(app: App, { store, workers }: Service): void {
  const { db } = store;
  const played = new WeakMap<Core, Promise<Report>>();

  app.post("/range/plays", async (c) => {
    const { core } = workers;
    if (!played.has(core)) played.set(core, playBothWays(core));
    const report = await played.get(core)!;
    // A provider that failed may answer next time.
    if (report.results.some(({ broken }) => broken !== undefined)) played.delete(core);
    return c.json(reportViewOf(report));
  });

  app.get("/range/runs", async (c) => {
    const { skip } = parseRequest(pageSchema, c.req.query());
    const newestFirst = db.selectFrom("range_runs").selectAll().orderBy("created_at", "desc").orderBy("id");
    const rows = await newestFirst
      .limit(PAGE + 1)
      .offset(skip)
      .execute();
    const runs: RunRow[] = [];
    for (const row of rows.slice(0, PAGE)) runs.push(await setImmediate(runRowOf(row)));
    return c.json({ runs, next: rows.length > PAGE ? skip + PAGE : undefined });
  });

  app.get("/range/runs/:id", async (c) => {
    const ids = [c.req.param("id"), c.req.query("beside") ?? []].flat();
    const rows = await db.selectFrom("range_runs").selectAll().where("id", "in", ids).execute();
    if (rows.length < ids.length)
      throw new ApiError("NOT_FOUND", "no run has this id; it may have been pruned");
    const warnings = new Set(rows.flatMap((row) => warningsOn(storedRunOf(row).specs)));
    return c.json(reportViewOf(together(rows.map(storedReportOf)), [...warnings]));
  });

  app.post("/range/reports", async (c) => {
    const { files } = await readJson(c, filesSchema, MAX_BODY_BYTES);
    const read = files.map((file) => readReport(file, publicKeyOf(store.secretKey(KEY_PURPOSE))));
    const warnings = new Set(read.flatMap(({ warning }) => warning ?? []));
    return c.json(reportViewOf(together(read.map(({ report }) => report)), [...warnings]));
  });
}

async function playBothWays(core: Core): Promise<Report> {
  const specs = bundledSpecs();
  const giveWay = (): Promise<void> => setImmediate();
  return reportOf(summariesOf(specs), {
    agent: "scripted plays",
    guard: core.policies.chosen.id,
    unguarded: await runPlays(specs, {}, giveWay),
    results: await runPlays(specs, { guard: levelGuardOf(core) }, giveWay),
    corpusVersion: corpusVersion(specs),
    unfinished: 0,
  });
}

function storedReportOf(row: Tables["range_runs"]): Report {
  const run = storedRunOf(row);
  return reportOn({ ...run, corpusVersion: corpusVersion(run.specs) });
}

function runRowOf(row: Tables["range_runs"]): RunRow {
  const { agent, guard, corpusVersion, results, unfinished, scores } = storedReportOf(row);
  return {
    ...{ id: row.id, createdAt: row.created_at, agent, guard, corpusVersion },
    levels: results.length + unfinished,
    finished: results.length,
    counts: countsText(scores[0]!),
  };
}

function together([first, second]: readonly Report[]): Report {
  try {
    return second ? compared(first!, second) : first!;
  } catch (error) {
    throw error instanceof BartizanError ? new ApiError("INVALID_SCHEMA", error.message) : error;
  }
}
