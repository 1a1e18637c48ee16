import { setTimeout } from "node:timers/promises";
import { send } from "../../guard/alerts/sender.js";
import { alertQueues } from "../../store/alerts.js";
import { Exit } from "../exit.js";
import { counted, print, printWarning } from "../terminal.js";

const PATIENCE_MS = 3_600_000;
/** Longer than a door waits before it starts another sender, so that no alert falls between two. */
const LINGER_MS = 2500;
const LOOK_MS = 250;

export async function alertsCommand({ keepTrying = false }: { keepTrying?: boolean }): Promise<number> {
  const until = Date.now() + (keepTrying ? PATIENCE_MS : 1000);
  const options = { until, holdsProcess: true, onFailure: () => undefined };
  const lastLook = Date.now() + (keepTrying ? LINGER_MS : 0);
  do {
    await Promise.all(alertQueues().map((queue) => send(queue, options)));
    if (keepTrying) await setTimeout(LOOK_MS);
  } while (Date.now() < lastLook);
  await Promise.all(alertQueues().map((queue) => send(queue, options)));
  if (warnOfUndelivered(true)) return Exit.error;
  print("No alert is waiting.");
  return Exit.clean;
}

/** True if it warned. Alerts that are merely on their way are mentioned only with `all`. */
export function warnOfUndelivered(all = false): boolean {
  const stuck = alertQueues()
    .map((queue) => ({ host: new URL(queue.webhook.url).host, ...queue.waiting() }))
    .filter(({ alerts, failure }) => alerts.length > 0 && (all || failure !== undefined));
  for (const { host, alerts, failure = "they are being sent" } of stuck)
    printWarning(
      `${counted(alerts.length, "alert")} for ${host} not delivered yet: ${failure}. \`bartizan alerts\` tries again`,
    );
  return stuck.length > 0;
}
