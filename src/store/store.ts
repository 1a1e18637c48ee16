import type { Kysely } from "kysely";
import type { VerdictSpool } from "./spool.js";
import type { Tables } from "./tables.js";

/** The database, or a transaction on it. */
export type Queries = Kysely<Tables>;

/** Every query throws a `BartizanError` coded `DATABASE_UNAVAILABLE` while the database is away. */
export interface Store {
  readonly kind: "sqlite" | "postgres";
  /** The file's path, or the server's address without any password. */
  readonly place: string;
  readonly db: Queries;
  readonly spool: VerdictSpool;
  /**
   * Runs a transaction while no other with the same `lock` runs, in any process; on SQLite, no other at all.
   * Inside it, query only through its argument: SQLite has one connection, so `db` would wait for ever.
   */
  write<T>(lock: string, work: (db: Queries) => Promise<T>): Promise<T>;
  /** 32 bytes derived from the installation's secret for this purpose. */
  secretKey(purpose: string): Buffer;
  close(): Promise<void>;
}
