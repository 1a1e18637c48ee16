import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { FileQueue } from "../guard/alerts/queues.js";
import type { Alerts } from "../guard/alerts/sender.js";
import { keyedHash } from "../guard/memory/encrypted-log.js";
import { packagePath } from "../package.js";
import { dataFolder, type Environment, secretKey } from "./folder.js";

const KEY = "alerts 1";
/** How long a process trusts that the sender which it started is starting. */
const START_MS = 2000;

/**
 * Alerts for the doors that the command runs. Each waits in an encrypted file, and a process of its own delivers it, so
 * that it outlasts a hook, a crash and a receiver that is away.
 */
export function durableAlerts(env: Environment = process.env): Alerts {
  let startedAt = -Infinity;
  return {
    raise(webhook, alert) {
      const key = secretKey(KEY, env);
      const path = join(dataFolder(env), "alerts", keyedHash(key, JSON.stringify(webhook), 16));
      const queue = new FileQueue({ path, key }, webhook);
      queue.add(alert);
      if (queue.isBeingSent || Date.now() - startedAt < START_MS) return;
      startedAt = Date.now();
      // Loaded here, since most hooks never alert.
      const { spawn } = process.getBuiltinModule("node:child_process");
      const command = [packagePath("dist/cli.cjs"), "alerts", "--keep-trying"];
      spawn(process.execPath, command, {
        env: { ...process.env, ...env },
        detached: true,
        stdio: "ignore",
        windowsHide: true,
      })
        .on("error", () => (startedAt = -Infinity))
        .unref();
    },
  };
}

/** One for each webhook that was ever alerted from this data folder. */
export function alertQueues(env: Environment = process.env): FileQueue[] {
  const folder = join(dataFolder(env), "alerts");
  if (!existsSync(folder)) return [];
  const key = secretKey(KEY, env);
  return readdirSync(folder).flatMap((name) => FileQueue.open({ path: join(folder, name), key }) ?? []);
}
