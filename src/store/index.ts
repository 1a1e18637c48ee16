import { Kysely, sql } from "kysely";
import { dialectOf } from "./backend.js";
import { dataFile, type Environment, secretKey } from "./folder.js";
import { migrate } from "./migrate.js";
import { MIGRATIONS } from "./migrations/index.js";
import { VerdictSpool } from "./spool.js";
import type { Store } from "./store.js";
import type { Tables } from "./tables.js";

export type { Queries, Store } from "./store.js";

/**
 * Opens PostgreSQL if `BARTIZAN_DATABASE_URL` is set, or else SQLite in the data folder, and migrates it.
 * @throws {BartizanError} `DATABASE_UNAVAILABLE`, `DATABASE_TOO_NEW` or `INVALID_SETTING`
 */
export async function openStore(env: Environment = process.env, migrations = MIGRATIONS): Promise<Store> {
  const { store, migrated } = await connectStore(env, migrations);
  try {
    await migrated();
  } catch (error) {
    await store.close();
    throw error;
  }
  return store;
}

/** For a caller that outlasts an outage at its start: the store may be queried once `migrated` has succeeded. */
export async function connectStore(
  env: Environment,
  migrations = MIGRATIONS,
): Promise<{ store: Store; migrated: () => Promise<void> }> {
  const url = env.BARTIZAN_DATABASE_URL?.trim();
  const backend = url
    ? (await import("./postgres.js")).postgresBackend(url)
    : (await import("./sqlite.js")).sqliteBackend(dataFile("bartizan.db", env));
  const db = new Kysely<Tables>({ dialect: dialectOf(backend) });
  const keys = new Map<string, Buffer>();
  const store: Store = {
    kind: backend.kind,
    place: backend.place,
    db,
    spool: new VerdictSpool(env),
    write: (lock, work) =>
      db.transaction().execute(async (transaction) => {
        if (backend.kind === "postgres") {
          await sql`select pg_advisory_xact_lock(hashtextextended(${`bartizan ${lock}`}, 0))`.execute(
            transaction,
          );
        }
        return work(transaction);
      }),
    secretKey(purpose) {
      if (!keys.has(purpose)) keys.set(purpose, secretKey(purpose, env));
      return keys.get(purpose)!;
    },
    close: () => backend.close(),
  };
  return { store, migrated: () => migrate(store, backend, migrations) };
}
