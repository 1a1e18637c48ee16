import { Piscina } from "piscina";
import { BartizanError } from "../../errors.js";
import type { Core } from "../../guard/core.js";
import { providerOf } from "../../guard/provider-flags.js";
import { packagePath } from "../../package.js";
import type { ApiKey } from "../../store/keys.js";
import { busy } from "../http/errors.js";
import { type JobName, type ResultOf, runJob, type Task } from "./jobs.js";
import { type Scope, scopeOf } from "./scope.js";
import { coreFrom, type PipelineSettings, readSetup, type Setup } from "./setup.js";
import type { WorkerReply } from "./worker.js";

export interface PoolSettings {
  readonly workers: number;
  /** How many large inputs may wait for a worker. */
  readonly queue: number;
}

/** The pipeline, on this thread for small inputs and on others for large ones. */
export interface Workers {
  /** The policies and rules now in force. */
  readonly core: Core;
  /** The operator's own rules among them, as they were written. */
  readonly documents: Setup["documents"];
  /** Large inputs that are being judged or wait to be. */
  readonly load: number;
  scopeOf(key: ApiKey): Scope;
  run<Name extends JobName>(...task: Task<Name>): Promise<ResultOf<Name>>;
  /** Reads the policies and rules again. If that throws, the old ones stay in force. */
  reload(): Promise<void>;
  close(): Promise<void>;
}

/** Judging this much holds the event loop for milliseconds, and it spares most requests the trip to a worker. */
const MAX_INLINE_BYTES = 8 * 1024;
const IDLE_MS = 60_000;

export async function startWorkers(settings: PipelineSettings & PoolSettings): Promise<Workers> {
  let setup = await readSetup(settings);
  const provider = await providerOf(settings);
  let core = await coreFrom(setup, provider);
  let pool: Piscina | undefined;
  let reloading: Promise<unknown> = Promise.resolve();
  const underWay = new Set<Promise<unknown>>();

  async function inWorker(task: unknown): Promise<unknown> {
    if (underWay.size >= settings.workers + settings.queue) throw busy("large inputs");
    const running = (pool ??= poolOf({ ...setup, documents: [] }, settings.workers)).run(
      task,
    ) as Promise<WorkerReply>;
    underWay.add(running);
    const reply = await running.finally(() => underWay.delete(running));
    if ("result" in reply) return reply.result;
    const { code, message, details } = reply.refusal;
    throw new BartizanError(code, details.length > 0 ? details : message);
  }

  async function replace(): Promise<void> {
    const next = await readSetup(settings);
    core = await coreFrom(next, provider);
    const old = pool;
    [setup, pool] = [next, undefined];
    void Promise.allSettled(underWay).then(() => old?.destroy());
  }

  return {
    get core() {
      return core;
    },
    get documents() {
      return setup.documents;
    },
    get load() {
      return underWay.size;
    },
    scopeOf: (key) => scopeOf(core.policies, setup.escapes, key),
    async run<Name extends JobName>(...task: Task<Name>) {
      const isSmall = task[1].length <= MAX_INLINE_BYTES;
      return (await (isSmall ? runJob(core, task) : inWorker(task))) as ResultOf<Name>;
    },
    reload() {
      const reloaded = reloading.then(replace);
      reloading = reloaded.catch(() => undefined);
      return reloaded;
    },
    close: async () => pool?.destroy(),
  };
}

/** Threads start when they are needed and end when idle, so a service that gets only small inputs pays for none. */
function poolOf(workerData: Setup, maxThreads: number): Piscina {
  const filename = packagePath("dist/worker.js");
  const pool = new Piscina({
    filename,
    workerData,
    minThreads: 0,
    maxThreads,
    idleTimeout: IDLE_MS,
    atomics: "disabled",
  });
  // A thread that fails in a task rejects it. One that fails between tasks is replaced, and nothing is lost.
  return pool.on("error", () => undefined);
}
