import { setImmediate } from "node:timers/promises";
import { BartizanError } from "../errors.js";
import { pruneDeepJobs } from "../store/deep-jobs.js";
import type { Store } from "../store/index.js";
import { createKey } from "../store/keys.js";
import { importSpooledVerdicts, pruneVerdicts, upgradeVerdicts } from "../store/verdicts.js";

const DAY_MS = 24 * 3_600_000;

/** An admin key, for the one start that finds a database in which no key has ever been made. */
export function firstKey(store: Store): Promise<string | undefined> {
  return store.write("first key", async (db) => {
    if (await db.selectFrom("api_keys").select("id").limit(1).executeTakeFirst()) return undefined;
    return (await createKey(db, { name: "owner", admin: true })).token;
  });
}

export async function prune(store: Store, retentionDays: number, stopped: AbortSignal): Promise<void> {
  const { db } = store;
  await importSpooledVerdicts(store);
  const before = Math.floor(Date.now() - retentionDays * DAY_MS);
  await pruneDeepJobs(db, before);
  await db.deleteFrom("range_runs").where("created_at", "<", before).execute();
  await db
    .deleteFrom("top_ups")
    .where("created_at", "<", Date.now() - DAY_MS)
    .execute();
  while (!stopped.aborted && (await pruneVerdicts(db, before))) await setImmediate();
  while (!stopped.aborted && (await upgradeVerdicts(store))) await setImmediate();
}

/** Whether waiting may help. It does not when the server answers that the password or the database's name is wrong. */
export function isOutage(store: Store, error: unknown): boolean {
  if (!(error instanceof BartizanError && error.code === "DATABASE_UNAVAILABLE")) return false;
  return (
    store.kind === "postgres" &&
    !/^(?:28|3D)/.test((error.cause as { code?: string } | undefined)?.code ?? "")
  );
}
