import { digestOf } from "../../surface/index.js";
import type { Queries, Store } from "../../store/index.js";
import type { DriftEvent } from "../pins/pin.js";
import { damaged, nextEntry, parseEntry, SIGNING_PURPOSE, signingKeyOf } from "./entry.js";

const PAGE = 500;

/**
 * Call it inside the transaction that saves what the events are about, so that the chain cannot fork. A damaged
 * last entry is left as it is, for verification to name, and the chain goes on from the digest of its text.
 */
export async function appendEvidence(
  store: Store,
  db: Queries,
  events: readonly DriftEvent[],
  warn?: (text: string) => void,
): Promise<void> {
  if (events.length === 0) return;
  const key = signingKeyOf(store.secretKey(SIGNING_PURPOSE));
  const row = await db
    .selectFrom("drift_evidence")
    .selectAll()
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  const hash = row && parseEntry(row.entry)?.hash;
  if (row && hash === undefined) warn?.(`${damaged(row.seq)}. New entries are added after it`);
  let last = row && { seq: row.seq, hash: hash ?? digestOf({ damaged: row.entry.toWellFormed() }) };
  for (const event of events) {
    const entry = nextEntry(last, event, key);
    const values = { seq: entry.seq, server: event.record.server_id, entry: JSON.stringify(entry) };
    await db.insertInto("drift_evidence").values(values).execute();
    last = entry;
  }
}

/** The entries as they are stored, oldest first. */
export async function* storedEvidence(db: Queries): AsyncGenerator<string> {
  for (let after = Number.MIN_SAFE_INTEGER; ;) {
    const rows = await db
      .selectFrom("drift_evidence")
      .selectAll()
      .where("seq", ">", after)
      .orderBy("seq")
      .limit(PAGE)
      .execute();
    yield* rows.map(({ entry }) => entry);
    if (rows.length < PAGE) return;
    after = rows.at(-1)!.seq;
  }
}
