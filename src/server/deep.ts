import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { RISK_CODES } from "../detectors/codes.js";
import type { EvaluationResponse } from "../guard/response.js";
import { scoreOf } from "../guard/scan.js";
import {
  type DeepOutcome,
  type DeepResult,
  finishDeepJob,
  LEASE_MS,
  renewDeepJobs,
} from "../store/deep-jobs.js";
import type { Store } from "../store/index.js";
import { apiErrorOf, busy } from "./http/errors.js";
import type { Workers } from "./workers/index.js";
import { repeat } from "./repeat.js";

const MAX_JOBS = 256;
const MAX_BYTES = 64 * 1024 * 1024;
const AT_ONCE = 4;

/** Deep analyses, whose texts exist only here, in memory. */
export interface DeepQueue {
  readonly size: number;
  /** Keeps a place, has `accept` store and charge the job under its id, and then runs it in the background. */
  add(body: Uint8Array, accept: (id: string) => Promise<unknown>): Promise<string>;
  /** Records every unfinished job as lost. */
  close(): Promise<void>;
}

interface Job {
  readonly id: string;
  readonly body: Uint8Array;
  outcome?: DeepOutcome;
}

export function startDeepQueue({ db }: Store, workers: Workers, report: (error: unknown) => void): DeepQueue {
  const held = new Set<Job>();
  const waiting: Job[] = [];
  let running = 0;
  let isClosed = false;

  async function save(job: Job, outcome: DeepOutcome): Promise<void> {
    await finishDeepJob(db, job.id, outcome);
    held.delete(job);
  }

  async function analyse(body: Uint8Array): Promise<DeepOutcome> {
    while (!isClosed) {
      try {
        return { status: "completed", result: resultOf(await workers.run("deep", body)) };
      } catch (error) {
        const { code, message } = apiErrorOf(error);
        if (code === "INTERNAL_ERROR") report(error);
        if (code !== "RATE_LIMITED") return { status: "failed", code, error: message };
        await sleep(200);
      }
    }
    return { status: "lost" };
  }

  async function work(): Promise<void> {
    running++;
    for (let job = waiting.shift(); job; job = waiting.shift()) {
      job.outcome = await analyse(job.body);
      if (!isClosed) await save(job, job.outcome).catch(report);
    }
    running--;
  }

  /** Also saves the outcomes that met an outage. */
  async function renew(): Promise<void> {
    for (const job of held) if (job.outcome) await save(job, job.outcome);
    await renewDeepJobs(
      db,
      Array.from(held, ({ id }) => id),
    );
  }
  const stopRenewing = repeat(LEASE_MS / 5, () => renew().catch(report));

  return {
    get size() {
      return held.size;
    },
    async add(body, accept) {
      const bytes = [...held].reduce((sum, job) => sum + job.body.length, body.length);
      if (held.size >= MAX_JOBS || bytes > MAX_BYTES) throw busy("deep analyses");
      const job = { id: randomUUID(), body };
      held.add(job);
      await accept(job.id).catch((error: unknown) => {
        held.delete(job);
        throw error;
      });
      waiting.push(job);
      // After the reply has left.
      setImmediate(() => {
        if (running < AT_ONCE) void work();
      });
      return job.id;
    },
    async close() {
      isClosed = true;
      await stopRenewing();
      for (const job of held) job.outcome ??= { status: "lost" };
      await renew().catch(report);
    },
  };
}

function resultOf(response: EvaluationResponse): DeepResult {
  const { decision, riskScore, riskCodes, reasons, signals, policy, deterministicFindings } = response;
  const isHeld = decision !== "allow";
  const basis = signals.provider
    ? `The semantic provider (${policy.semanticVersion}) scored it ${scoreOf(signals.provider.score)} of 100.`
    : "No semantic provider is configured, so only the rules and the embedded model judged it.";
  return {
    deepScore: scoreOf(riskScore),
    confidence: isHeld ? deterministicFindings[0]!.confidence : Math.round(1000 * (1 - riskScore)) / 1000,
    reasoning: [...(isHeld ? reasons : ["Nothing was found that would hold this text."]), basis].join(" "),
    recommendations: isHeld ? riskCodes.map((code) => RISK_CODES[code].remedy) : [],
  };
}
