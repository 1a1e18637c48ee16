import { type Selectable, sql } from "kysely";
import { BartizanError } from "../errors.js";
import type { EvaluationResponse } from "../guard/response.js";
import type { Queries, Store } from "./store.js";
import type { Tables } from "./tables.js";
import { openVerdict, recordVerdicts, type Replay, type ReplayableRecord } from "./verdicts.js";

export const REPLAY_MS = 24 * 3_600_000;

/** The verdict that a slot holds, and the fingerprint of the envelope that got it. */
export interface Earlier extends Omit<Replay, "slot"> {
  readonly response: EvaluationResponse;
}

/** A verdict to pay for. */
export interface Entry {
  readonly record: ReplayableRecord;
  /** More to write in the same transaction, only if the entry is charged. */
  readonly also?: (db: Queries) => Promise<void>;
}

export type Settlement = "charged" | "no-credit" | Earlier;

/** What each slot has got within the last 24 hours. */
export async function findEarlier(
  store: Store,
  slots: readonly string[],
  db = store.db,
): Promise<Map<string, Earlier>> {
  if (slots.length === 0) return new Map();
  const { rows } = await sql<Selectable<Tables["verdicts"]>>`
    select replay_slot, created_at, format, response, digests, fingerprint, sealed from verdicts
    where replay_slot in (${sql.join(slots)})`.execute(db);
  // The age is checked here, so that no query planner can prefer the index on time.
  const recent = rows.filter((row) => row.created_at > Date.now() - REPLAY_MS);
  return new Map(
    recent.map((row) => {
      const { fingerprint, sealed, response } = openVerdict(store, row);
      if (fingerprint !== undefined) return [row.replay_slot!, { fingerprint, sealed, response }];
      throw new BartizanError(
        "DATABASE_UNAVAILABLE",
        "the first reply to this request was stored under another secret: give every instance the same BARTIZAN_SECRET",
      );
    }),
  );
}

/**
 * Stores one key's verdicts and charges a credit for each, in one transaction. Instances take the key in turn,
 * so the first entry for a slot wins, and every later one gets the winner's verdict for free.
 */
export function settle(store: Store, keyId: string, entries: readonly Entry[]): Promise<Settlement[]> {
  return store.write(`key ${keyId}`, async (db) => {
    const taken = await findEarlier(
      store,
      entries.flatMap(({ record }) => record.replay?.slot ?? []),
      db,
    );
    const balance = await sql<{
      credits: number | null;
    }>`select credits from api_keys where id = ${keyId}`.execute(db);
    const affordable = balance.rows[0]!.credits ?? Infinity;
    const charged: Entry[] = [];
    const settlements = entries.map((entry): Settlement => {
      const { replay, response } = entry.record;
      const earlier = replay && taken.get(replay.slot);
      if (earlier) return earlier;
      if (charged.length >= affordable) return "no-credit";
      if (replay) taken.set(replay.slot, { ...replay, response });
      charged.push(entry);
      return "charged";
    });
    const count = charged.length;
    if (count === 0) return settlements;
    await sql`update api_keys set credits = credits - ${count}, used = used + ${count} where id = ${keyId}`.execute(
      db,
    );
    await recordVerdicts(
      store,
      charged.map(({ record }) => record),
      db,
    );
    for (const { also } of charged) if (also) await also(db);
    return settlements;
  });
}
