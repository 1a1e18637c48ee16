import { z } from "zod";
import { activityOf } from "../../store/activity.js";
import { importSpooledVerdicts } from "../../store/verdicts.js";
import type { App } from "../http/context.js";
import { parseRequest } from "../http/request.js";
import { verdictQuerySchema } from "../routes/verdicts.js";
import type { Service } from "../service.js";
import type { ActivityView, Ranking } from "./views.js";

const DAY_MS = 24 * 3_600_000;

/** The browser chooses the periods, since it knows where its owner's days begin. */
const querySchema = verdictQuerySchema
  .omit({ until: true, cursor: true, limit: true })
  .required({ since: true })
  .extend({
    step: z.coerce
      .number()
      .int()
      .min(1000)
      .max(366 * DAY_MS),
    count: z.coerce.number().int().min(1).max(200),
  });

export function mountActivity(app: App, { store }: Service): void {
  app.get("/activity", async (c) => {
    const { since, step, count, ...filter } = parseRequest(querySchema, c.req.query());
    await importSpooledVerdicts(store);
    const activity = await activityOf(store.db, filter, { since, step, count }, c.req.raw.signal);
    return c.json({
      periods: activity.periods,
      codes: ranked(activity.codes),
      doors: ranked(activity.doors),
      servers: ranked(activity.servers),
      latency: percentilesOf(activity.latencies),
    } satisfies ActivityView);
  });
}

function ranked(counts: ReadonlyMap<string, number>): Ranking {
  return [...counts].sort(
    ([name, count], [otherName, other]) => other - count || (name < otherName ? -1 : 1),
  );
}

/** By nearest rank. */
function percentilesOf(counts: ReadonlyMap<number, number>): ActivityView["latency"] {
  let total = 0;
  const upTo = [...counts].sort(([a], [b]) => a - b).map(([ms, count]) => ({ ms, rank: (total += count) }));
  const at = (percent: number): number => upTo.find(({ rank }) => 100 * rank >= percent * total)!.ms;
  return total === 0 ? undefined : { p50: at(50), p95: at(95), p99: at(99) };
}
