import { setTimeout } from "node:timers/promises";
import { causeOf } from "../../errors.js";
import type { Webhook } from "../responses/kinds.js";
import { MemoryQueue, type Queue } from "./queues.js";
import { type Alert, obstacleTo, post } from "./webhook.js";

/** So many messages a minute go out singly. What comes after is a storm, and is gathered into one message. */
const SINGLY = 10;
const MINUTE_MS = 60_000;
/** A storm is over after this long without an alert, and is reported at least this often while it lasts. */
const LULL_MS = 2000;
const MAX_GATHER_MS = 30_000;
const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 30_000;

/** Takes alerts, and sees to their delivery. Raising one never waits for the receiver. */
export interface Alerts {
  raise(webhook: Webhook, alert: Alert): void;
}

export interface SendOptions {
  /** Hears why delivery fails, once for each outage. */
  readonly onFailure: (reason: string, waiting: number) => void;
  /** Tries again until then, in milliseconds since 1970. */
  readonly until?: number;
  /** Whether waiting to try again keeps the process alive. */
  readonly holdsProcess: boolean;
}

/** Delivers a queue's alerts until none waits, unless another process is doing so. */
export async function send(
  queue: Queue,
  { onFailure, until = Infinity, holdsProcess }: SendOptions,
): Promise<void> {
  // Trying again would not help, and would keep the queue from a process that has the secret.
  const obstacle = obstacleTo(queue.webhook);
  if (obstacle !== undefined) {
    const { alerts, sentAt, failure } = queue.waiting();
    if (alerts.length === 0 || failure === obstacle || !queue.claim()) return;
    queue.note({ sentAt, failure: obstacle });
    queue.release();
    onFailure(obstacle, alerts.length);
    return;
  }
  let retryMs = FIRST_RETRY_MS;
  // An alert that is added just as the claim is released finds no sender, so the queue is looked at once more.
  while (queue.waiting().alerts.length > 0 && Date.now() < until && queue.claim()) {
    try {
      const before = queue.waiting();
      const recent = before.sentAt.filter((time) => Date.now() - time < MINUTE_MS);
      const isStorm = recent.length + before.alerts.length > SINGLY;
      if (isStorm) await lull(queue);
      const { alerts, isOverflowing } = queue.waiting();
      const batch = { alerts: isStorm ? alerts : alerts.slice(0, 1), isOverflowing };
      if (batch.alerts.length === 0) continue;
      const failure = await post(queue.webhook, batch);
      if (failure === undefined) {
        queue.note({ sentAt: [...recent, Date.now()] }, batch.alerts.at(-1));
        retryMs = FIRST_RETRY_MS;
        continue;
      }
      queue.note({ sentAt: recent, failure });
      if (retryMs === FIRST_RETRY_MS) onFailure(failure, alerts.length);
      await setTimeout(retryMs, undefined, { ref: holdsProcess });
      retryMs = Math.min(2 * retryMs, MAX_RETRY_MS);
    } finally {
      queue.release();
    }
  }
}

async function lull(queue: Queue): Promise<void> {
  const deadline = Date.now() + MAX_GATHER_MS;
  for (
    let count = -1;
    count < (count = queue.waiting().alerts.length) && Date.now() < deadline;
    queue.claim()
  )
    await setTimeout(LULL_MS);
}

/** Sends from this process, in the background. */
export class BackgroundAlerts implements Alerts {
  readonly #queues = new Map<string, Queue>();
  readonly #sending = new Set<Queue>();

  constructor(private readonly report: (text: string) => void) {}

  raise(webhook: Webhook, alert: Alert): void {
    const key = JSON.stringify(webhook);
    const queue = this.#queues.get(key) ?? new MemoryQueue(webhook);
    this.#queues.set(key, queue);
    queue.add(alert);
    if (this.#sending.has(queue)) return;
    this.#sending.add(queue);
    const onFailure = (reason: string, waiting: number): void => {
      this.report(`an alert was not delivered: ${reason}; ${waiting} waiting, to be tried again`);
    };
    // Once the verdict is on its way.
    setImmediate(() => {
      send(queue, { onFailure, holdsProcess: false })
        .catch((error: unknown) => {
          onFailure(causeOf(error), 1);
        })
        .finally(() => this.#sending.delete(queue));
    });
  }
}
