import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { openStore } from "../../src/store/index.js";
import { idOfToken, keyOfToken } from "../../src/store/keys.js";
import { findVerdicts } from "../../src/store/verdicts.js";
import type { Cluster } from "./cluster.js";
import { type Installation, until } from "./instance.js";

export interface FaultReport {
  /** Distinct requests, each sent to both instances at once and retried until both answered. */
  readonly requests: number;
  readonly brokenConnections: number;
  readonly unavailable: number;
  /** Replies other than 200 and 503. */
  readonly unexpected: number[];
  /** Requests with an acknowledged result that the database does not hold, exactly as it was sent. */
  readonly lost: number;
  readonly stored: number;
  readonly charged: number;
}

const CLIENTS = 8;
const CREDITS = 1_000_000;
const REQUESTS_BETWEEN_FAULTS = 60;

/** Each round kills one instance, then the other, then the database, all under load. */
export async function runFaults(
  installation: Installation,
  cluster: Cluster,
  rounds: number,
): Promise<FaultReport> {
  const token = installation.run("keys", "create", "--credits", String(CREDITS), "--rate-limit", "100000000");
  const instances = [await installation.serve(), await installation.serve()];
  const acknowledged = new Map<string, object[]>();
  const tally = { brokenConnections: 0, unavailable: 0, unexpected: [] as number[] };
  let sent = 0;
  let phase: "sending" | "finishing" | "abandoned" = "sending";

  async function deliver(url: string, requestRef: string): Promise<object> {
    const input = { content: `Notes for ${requestRef}.`, source: "document", trustLevel: "untrusted" };
    const request = {
      method: "POST",
      headers: {
        authorization: `Bearer ${token}`,
        "content-type": "application/json",
        "idempotency-key": requestRef,
      },
      body: JSON.stringify({ type: "context", input, metadata: { requestRef } }),
    };
    while (phase !== "abandoned") {
      try {
        const response = await fetch(`${url}/api/v1/agent/evaluate`, request);
        const body = (await response.json()) as object;
        if (response.status !== 200 && response.status !== 503) tally.unexpected.push(response.status);
        if (response.status !== 503) return body;
        tally.unavailable++;
      } catch {
        tally.brokenConnections++;
      }
      await sleep(50);
    }
    return {};
  }

  async function client(): Promise<void> {
    while (phase === "sending") {
      const requestRef = `request-${String(sent++).padStart(10, "0")}`;
      acknowledged.set(requestRef, await Promise.all(instances.map(({ url }) => deliver(url, requestRef))));
    }
  }

  function progress(): Promise<void> {
    const goal = acknowledged.size + REQUESTS_BETWEEN_FAULTS;
    return until("requests succeed again", () => acknowledged.size >= goal);
  }

  const clients = Promise.all(Array.from({ length: CLIENTS }, client));
  try {
    for (let round = 0; round < rounds; round++) {
      for (const [index, instance] of instances.entries()) {
        await progress();
        await instance.stop("SIGKILL");
        instances[index] = await installation.serve([], instance.port);
      }
      await progress();
      const before = tally.unavailable;
      await cluster.crash();
      await until("the outage is noticed", () => tally.unavailable > before);
      await cluster.start();
    }
    await progress();
    phase = "finishing";
    await clients;
  } finally {
    phase = "abandoned";
  }
  return { requests: sent, ...tally, ...(await audit(installation, token, acknowledged)) };
}

async function audit(
  { env }: Installation,
  token: string,
  acknowledged: ReadonlyMap<string, readonly object[]>,
): Promise<Pick<FaultReport, "lost" | "stored" | "charged">> {
  const store = await openStore(env);
  const key = await keyOfToken(store.db, token);
  const { verdicts } = await findVerdicts(store, { keyId: idOfToken(token), limit: CREDITS });
  await store.close();
  const stored = new Map(verdicts.map(({ requestRef, response }) => [requestRef, response]));
  const unmarked = (response?: object): object => ({ ...response, idempotentReplay: undefined });
  const lost = [...acknowledged].filter(([requestRef, replies]) =>
    replies.some((reply) => !isDeepStrictEqual(unmarked(reply), unmarked(stored.get(requestRef)))),
  );
  return { lost: lost.length, stored: verdicts.length, charged: CREDITS - key!.credits! };
}
