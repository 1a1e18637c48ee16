import { randomBytes } from "node:crypto";
import { sql } from "kysely";
import type { Store } from "../store/index.js";
import { batched } from "./batch.js";

/**
 * More than storing a verdict writes, since a full disk may still have room for less: SQLite logs a whole page for
 * each table and index. It is random, as SQLite skips what is unchanged and PostgreSQL compresses.
 */
const PROBE_BYTES = { sqlite: 48 * 1024, postgres: 4 * 1024 };
const PROBE_MS = 1000;

export interface Health {
  /** @throws {BartizanError} `DATABASE_UNAVAILABLE` unless the database can be read and written. */
  check(): Promise<void>;
  /** Something has failed, so the last probe is no longer trusted. */
  doubt(): void;
}

/** Anyone may ask, so however many do, they hold one connection and cause one write a second. */
export function createHealth({ db, kind }: Store): Health {
  let trustedUntil = 0;
  const probe = batched<null, undefined>(async () => {
    if (Date.now() < trustedUntil) await sql`select 1 from migrations limit 1`.execute(db);
    else {
      const filler = randomBytes(PROBE_BYTES[kind]).toString("base64");
      await db
        .insertInto("write_probe")
        .values({ id: 1, filler })
        .onConflict((conflict) => conflict.column("id").doUpdateSet({ filler }))
        .execute();
      trustedUntil = Date.now() + PROBE_MS;
    }
    return [];
  });
  return {
    check: () => probe("", null),
    doubt() {
      trustedUntil = 0;
    },
  };
}
