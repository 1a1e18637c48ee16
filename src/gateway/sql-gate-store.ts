import { hash } from "node:crypto";
import type { CompiledQuery } from "kysely";
import { BartizanError } from "../errors.js";
import type { SharedTaint } from "../guard/memory/shared-memory.js";
import type { Store } from "../store/index.js";
import { recordVerdicts, type VerdictRecord } from "../store/verdicts.js";
import { appendEvidence } from "./evidence/chain.js";
import type { GateStore } from "./gate-store.js";
import { keyOf, type Pin, type PinChanges } from "./pins/pin.js";

const PIN_FORMAT = 1;
/** Rows or values in one statement, well below either database's limit on parameters. */
const BATCH = 500;
const FLUSH_MS = 200;
const MAX_UNSAVED = 10_000;

function batchesOf<T>(items: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, at) =>
    items.slice(at * BATCH, (at + 1) * BATCH),
  );
}

/** A name is the server's to choose, and may be too long for an index. */
function idOf(pin: Pin): string {
  return hash("sha256", keyOf(pin));
}

/** The store that every proxy and command on one database shares. */
export class SqlGateStore implements GateStore {
  readonly key: Buffer;
  /** Every call asks it, and building a query costs more than SQLite takes to answer. */
  readonly #revisionQuery: CompiledQuery<{ revision: number }>;
  #unsaved: VerdictRecord[] = [];
  #timer: NodeJS.Timeout | undefined;
  #isFailing = false;

  constructor(
    private readonly store: Store,
    /** Told of damage that saving meets and works around. */
    private readonly warn?: (text: string) => void,
  ) {
    this.key = store.secretKey("gateway hashes 1");
    this.#revisionQuery = store.db
      .selectFrom("pin_revisions")
      .select("revision")
      .where("server", "=", "")
      .compile();
  }

  /** It also fails for as long as verdicts cannot be saved, so that no call goes unrecorded for long. */
  async revision(server: string): Promise<number> {
    if (this.#isFailing) await this.flush();
    const { rows } = await this.store.db.executeQuery({ ...this.#revisionQuery, parameters: [server] });
    return (rows as { revision: number }[])[0]?.revision ?? 0;
  }

  async servers(): Promise<string[]> {
    const rows = await this.store.db.selectFrom("pin_revisions").select("server").execute();
    return rows.map(({ server }) => server).sort();
  }

  async pins(server: string): Promise<Pin[]> {
    const rows = await this.store.db.selectFrom("pins").select("pin").where("server", "=", server).execute();
    return rows.map((row) => {
      const { format, ...pin } = JSON.parse(row.pin) as Pin & { format: number };
      if (format === PIN_FORMAT) return pin;
      throw new BartizanError(
        "DATABASE_TOO_NEW",
        "a pin was written by a newer version of Bartizan: upgrade it",
      );
    });
  }

  save(server: string, revision: number, { pins, events, evicted = [] }: PinChanges): Promise<boolean> {
    const rows = pins.map((pin) => ({
      server,
      id: idOf(pin),
      pin: JSON.stringify({ format: PIN_FORMAT, ...pin }),
    }));
    return this.store.write("pins", async (db) => {
      const saved = await db
        .insertInto("pin_revisions")
        .values({ server, revision: revision + 1 })
        .onConflict((conflict) =>
          conflict
            .column("server")
            .doUpdateSet({ revision: revision + 1 })
            .where("pin_revisions.revision", "=", revision),
        )
        .returning("revision")
        .executeTakeFirst();
      if (!saved) return false;
      for (const batch of batchesOf(rows)) {
        await db
          .insertInto("pins")
          .values(batch)
          .onConflict((conflict) =>
            conflict.columns(["server", "id"]).doUpdateSet((eb) => ({ pin: eb.ref("excluded.pin") })),
          )
          .execute();
      }
      for (const batch of batchesOf(evicted.map(idOf)))
        await db.deleteFrom("pins").where("server", "=", server).where("id", "in", batch).execute();
      await appendEvidence(this.store, db, events, this.warn);
      return true;
    });
  }

  addTaints(taints: readonly SharedTaint[]): Promise<void> {
    const rows = taints.map(({ isCertain, expiresAt, ...rest }) => ({
      ...rest,
      is_certain: +isCertain,
      expires_at: expiresAt,
    }));
    return this.store.write("taints", async (db) => {
      await db.deleteFrom("taints").where("expires_at", "<=", Date.now()).execute();
      for (const batch of batchesOf(rows)) {
        await db
          .insertInto("taints")
          .values(batch)
          .onConflict((conflict) =>
            conflict
              .columns(["hash", "run", "is_certain"])
              .doUpdateSet((eb) => ({ expires_at: eb.ref("excluded.expires_at") })),
          )
          .execute();
      }
    });
  }

  async findTaints(hashes: readonly string[]): Promise<SharedTaint[]> {
    const taints: SharedTaint[] = [];
    for (const batch of batchesOf(hashes)) {
      const query = this.store.db
        .selectFrom("taints")
        .selectAll()
        .where("hash", "in", batch)
        .where("expires_at", ">", Date.now());
      for (const { is_certain, expires_at, ...rest } of await query.execute())
        taints.push({ ...rest, isCertain: is_certain === 1, expiresAt: expires_at });
    }
    return taints;
  }

  /** Verdicts are saved in batches, which keeps the write out of a call's way. */
  log(verdict: VerdictRecord): void {
    if (this.#unsaved.length < MAX_UNSAVED) this.#unsaved.push(verdict);
    this.#timer ??= setTimeout(() => void this.flush().catch(() => undefined), FLUSH_MS).unref();
  }

  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    while (this.#unsaved.length > 0) {
      const batch = this.#unsaved.splice(0, BATCH);
      try {
        await recordVerdicts(this.store, batch);
      } catch (error) {
        this.#unsaved = [...batch, ...this.#unsaved];
        this.#isFailing = true;
        throw error;
      }
    }
    this.#isFailing = false;
  }
}
