import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { BartizanError } from "../errors.js";
import { alertWarningsOf } from "../guard/alerts/webhook.js";
import { warningsOf } from "../guard/core.js";
import type { Environment } from "../store/folder.js";
import { localInbox } from "../store/inbox.js";
import { connectStore } from "../store/index.js";
import { createApp } from "./app.js";
import { createAuth } from "./auth.js";
import { startDeepQueue } from "./deep.js";
import { DEFAULTS } from "./defaults.js";
import { createHealth } from "./health.js";
import { databaseAway, traceOf } from "./http/errors.js";
import { listen } from "./http/listen.js";
import { createMetering } from "./metering.js";
import { createMetrics, type Metrics } from "./metrics.js";
import { repeat } from "./repeat.js";
import { ROUTE_GROUPS } from "./routes/index.js";
import type { Service, Settings } from "./service.js";
import { startTraces } from "./traces.js";
import { firstKey, isOutage, prune } from "./upkeep.js";
import { startWorkers, type Workers } from "./workers/index.js";
import { watchFiles } from "./workers/watch.js";

export interface RunningService {
  readonly url: string;
  readonly service: Service;
  /**
   * Settles once the database has been reached; until then the service answers 503. It holds the first key if
   * this start made one, and rejects if the database can never be used.
   */
  readonly ready: Promise<{ readonly firstKey?: string }>;
  /** Answers the requests under way, and then lets go of everything. */
  close(): Promise<void>;
}

const RETRY_MS = 500;
const PRUNE_MS = 60_000;
const REPEATED_ERROR_MS = 10_000;

export async function startService(
  chosen: Partial<Settings>,
  env: Environment,
  log: Logger,
): Promise<RunningService> {
  const settings = { ...DEFAULTS, ...chosen };
  const logError = reporterOf(log);
  const stops: (() => Promise<void>)[] = [];
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> =>
    (closing ??= (async () => {
      for (const stop of stops.toReversed()) await stop();
    })());
  let isReady = false;
  let attempt: Promise<string | undefined> | undefined;

  try {
    const metrics = createMetrics();
    const workers = await startWorkers({ ...settings, env });
    stops.push(() => workers.close());
    warnOf(workers, log);
    const { store, migrated } = await connectStore(env);
    stops.push(() => store.close());
    if (store.kind === "postgres" && !env.BARTIZAN_SECRET) {
      log.warn("BARTIZAN_SECRET is not set: give every instance the same one, or their hashes will differ");
    }
    const health = createHealth(store);
    const report = (error: unknown): void => {
      health.doubt();
      logError(error);
    };
    const deep = startDeepQueue(store, workers, report);
    stops.push(() => deep.close());
    const traces = startTraces(store, workers, metrics, report);
    stops.push(() => traces.close());
    metrics.gauge(
      "large_inputs",
      "Inputs that a worker is judging, or that wait for one.",
      () => workers.load,
    );
    metrics.gauge("deep_analyses", "Deep analyses that this instance holds.", () => deep.size);
    const service: Service = {
      ...createAuth(store, settings.rateLimit),
      ...{ settings, store, workers, deep, health, metrics, log, report },
      traces: traces.collector,
      inbox: localInbox(env),
      metering: createMetering(store, metrics),
      reload: () => reload(workers, metrics, log),
      async assertReady() {
        // A request that comes just after the start waits for the database's answer, rather than presume it away.
        if (!isReady) await attempt?.catch(() => undefined);
        if (!isReady) throw databaseAway();
      },
    };
    const paths = [settings.policy ?? [], settings.policies ?? [], settings.rules ?? []].flat();
    if (paths.length > 0) stops.push(await watchFiles(paths, () => service.reload().catch(() => undefined)));
    const listener = await listen(createApp(service, ROUTE_GROUPS), settings);
    stops.push(() => listener.close());

    async function reachDatabase(): RunningService["ready"] {
      while (!closing) {
        try {
          const key = await (attempt = migrated().then(() => firstKey(store)));
          isReady = true;
          return { firstKey: key };
        } catch (error) {
          if (!isOutage(store, error)) throw error;
          report(error);
          await sleep(RETRY_MS);
        }
      }
      return {};
    }
    const ready = reachDatabase();
    stops.push(
      repeat(PRUNE_MS, async (stopped) => {
        await ready.catch(() => undefined);
        if (isReady) await prune(store, settings.retentionDays, stopped).catch(report);
      }),
    );
    return { url: listener.url, service, ready, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function reload(workers: Workers, metrics: Metrics, log: Logger): Promise<void> {
  try {
    await workers.reload();
  } catch (error) {
    metrics.reloads.inc({ result: "refused" });
    const problem = error instanceof BartizanError ? error.message : traceOf(error);
    log.error({ problem }, "the policies and rules were not reloaded; the old ones stay in force");
    throw error;
  }
  metrics.reloads.inc({ result: "applied" });
  warnOf(workers, log);
  const { policies, inspectText } = workers.core;
  log.info({ policyVersion: policies.chosen.version, rulesVersion: inspectText.rulesVersion }, "reloaded");
}

/** An outage fails every request alike, so its cause is logged only now and then. */
function reporterOf(log: Logger): (error: unknown) => void {
  let quietUntil = 0;
  return (error) => {
    if (!(error instanceof BartizanError)) log.error({ trace: traceOf(error) }, "unexpected error");
    else if (Date.now() >= quietUntil) {
      quietUntil = Date.now() + REPEATED_ERROR_MS;
      log.error({ code: error.code }, error.message);
    }
  };
}

function warnOf({ core }: Workers, log: Logger): void {
  for (const warning of [...warningsOf(core), ...alertWarningsOf(core.policies)]) log.warn(warning);
}
