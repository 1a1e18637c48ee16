import { BartizanError } from "../errors.js";
import type { Queries } from "./store.js";

export interface DeepResult {
  /** From 0 to 100. */
  readonly deepScore: number;
  readonly confidence: number;
  readonly reasoning: string;
  readonly recommendations: string[];
}

export type DeepOutcome =
  | { readonly status: "completed"; readonly result: DeepResult }
  | { readonly status: "failed"; readonly code: string; readonly error: string }
  | { readonly status: "lost" };

const FORMAT = 1;

/** A job whose instance has not renewed it for this long counts as lost. */
export const LEASE_MS = 5000;

/** Only the job's existence is stored. Its text stays in the memory of the instance that took it. */
export async function addDeepJob(db: Queries, id: string, keyId: string): Promise<void> {
  const now = Date.now();
  await db
    .insertInto("deep_jobs")
    .values({ id, key_id: keyId, created_at: now, alive_until: now + LEASE_MS, format: FORMAT })
    .execute();
}

export async function renewDeepJobs(db: Queries, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  await db
    .updateTable("deep_jobs")
    .set({ alive_until: Date.now() + LEASE_MS })
    .where("id", "in", ids)
    .execute();
}

export async function finishDeepJob(db: Queries, id: string, outcome: DeepOutcome): Promise<void> {
  await db
    .updateTable("deep_jobs")
    .set({ outcome: JSON.stringify(outcome) })
    .where("id", "=", id)
    .execute();
}

export async function findDeepJob(
  db: Queries,
  id: string,
): Promise<{ keyId: string; state: DeepOutcome | { status: "pending" } } | undefined> {
  const row = await db.selectFrom("deep_jobs").selectAll().where("id", "=", id).executeTakeFirst();
  if (!row) return undefined;
  if (row.format > FORMAT)
    throw new BartizanError(
      "DATABASE_TOO_NEW",
      "the job was written by a newer version of Bartizan: upgrade it",
    );
  const unfinished = { status: row.alive_until > Date.now() ? "pending" : "lost" } as const;
  return {
    keyId: row.key_id,
    state: row.outcome === null ? unfinished : (JSON.parse(row.outcome) as DeepOutcome),
  };
}

export async function pruneDeepJobs(db: Queries, before: number): Promise<void> {
  await db.deleteFrom("deep_jobs").where("created_at", "<", before).execute();
}
