import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { type QueryResult, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from "kysely";
import { type Backend, type Link, unavailable } from "./backend.js";
import { createOnce } from "./folder.js";

const BUSY_TIMEOUT_MS = 5000;
const MAX_STATEMENTS = 500;
const MIN_PAGE_BYTES = 512;
const CUT_SHORT =
  "the file is empty or cut short, so its pins, keys and evidence are missing. Restore it from a backup, " +
  "or delete it to start again, which trusts every server's tools afresh";
/** Faults of the file or the disk, as opposed to faults of a query. */
const OUTAGE = /^SQLITE_(?:BUSY|LOCKED|IOERR|FULL|CANTOPEN|READONLY|CORRUPT|NOTADB|PROTOCOL|NOMEM|PERM)/;

export function sqliteBackend(path: string): Backend {
  const database = open(path);
  const statements = new Map<string, Database.Statement>();
  let lastInLine = Promise.resolve();

  function run(sql: string, parameters: readonly unknown[]): QueryResult<unknown> {
    let statement = statements.get(sql);
    if (!statement) {
      if (statements.size >= MAX_STATEMENTS) statements.clear();
      statements.set(sql, (statement = database.prepare(sql)));
    }
    if (statement.reader) return { rows: statement.all(parameters) };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  }

  /** Waits for other processes here, since SQLite's own wait would stop the event loop. */
  async function query(
    sql: string,
    parameters: readonly unknown[],
    deadline: number,
  ): ReturnType<Link["query"]> {
    for (;;) {
      try {
        return run(sql, parameters);
      } catch (error) {
        if (!database.open) throw unavailable(path, error);
        if (!(error instanceof Database.SqliteError && OUTAGE.test(error.code))) throw error;
        if (!error.code.startsWith("SQLITE_BUSY") || Date.now() > deadline) throw unavailable(path, error);
        await sleep(1 + 4 * Math.random());
      }
    }
  }

  async function acquire(): Promise<Link> {
    // The time spent in line counts, so that a locked file fails a queue of callers together.
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    const ahead = lastInLine;
    let release!: () => void;
    lastInLine = new Promise((resolve) => (release = resolve));
    await ahead;
    return {
      query: (sql, parameters = []) => query(sql, parameters, deadline),
      async rollback() {
        // SQLite has rolled back by itself after some failures, and then refuses to again.
        await query("rollback", [], deadline).catch(() => undefined);
      },
      release,
    };
  }

  return {
    kind: "sqlite",
    place: path,
    // A deferred transaction that reads first cannot wait for the write lock later.
    begin: "begin immediate",
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    acquire,
    async prepare() {
      for (const pragma of ["journal_mode = wal", "synchronous = normal", "foreign_keys = on"]) {
        await query(`pragma ${pragma}`, [], Date.now() + BUSY_TIMEOUT_MS);
      }
    },
    async close() {
      const link = await acquire();
      database.close();
      link.release();
    },
  };
}

function open(path: string): Database.Database {
  try {
    if (!existsSync(path)) createOnce(path, emptyDatabase());
    // SQLite would take such a file for a new database, and delete its write-ahead log.
    if (statSync(path).size < MIN_PAGE_BYTES) throw new Error(CUT_SHORT);
    return new Database(path, { timeout: 0 });
  } catch (error) {
    throw unavailable(path, isUnbuilt(error) ? howToBuild() : error);
  }
}

/** Its loader lists the places that it tried if there is no addon. Node refuses one made for another version. */
function isUnbuilt(error: unknown): boolean {
  return (
    error instanceof Error && ("tries" in error || ("code" in error && error.code === "ERR_DLOPEN_FAILED"))
  );
}

function howToBuild(): string {
  const manifest = createRequire(import.meta.url).resolve("better-sqlite3/package.json");
  return (
    `SQLite is not built for Node ${process.version}, as install scripts were skipped or Node has changed. ` +
    `Run "npm rebuild better-sqlite3 --ignore-scripts=false" in ${join(manifest, "../../..")}, ` +
    "or set BARTIZAN_DATABASE_URL to use PostgreSQL"
  );
}

/** A new file has its header from the start, so that an empty one can only be damage. */
function emptyDatabase(): Buffer {
  const database = new Database(":memory:").exec("vacuum");
  const bytes = database.serialize();
  database.close();
  return bytes;
}
