import { type Insertable, type Selectable, type SelectQueryBuilder, sql } from "kysely";
import { decrypt, encrypt } from "../encryption.js";
import { BartizanError } from "../errors.js";
import type { EvaluationResponse } from "../guard/response.js";
import type { Queries, Store } from "./store.js";
import type { Tables } from "./tables.js";

export const DOORS = [
  "evaluate",
  "conversation",
  "litellm",
  "scan",
  "traces",
  "gateway",
  "model-proxy",
  "hook",
  "playground",
] as const;

/** A verdict and where it was given. None of it is raw input. */
export interface VerdictRecord {
  /** One of `DOORS`. */
  readonly door: string;
  /** The MCP server's name. */
  readonly server?: string;
  readonly tool?: string;
  /** The API key that asked. */
  readonly keyId?: string;
  readonly requestRef?: string;
  readonly response: EvaluationResponse;
}

/** What lets a repeated request be answered with its first verdict. */
export interface Replay {
  /** A hash of the API key's id and the idempotency key. */
  readonly slot: string;
  /** A hash of the envelope. */
  readonly fingerprint: string;
  /** The reply, encrypted, if it says more than the stored verdict. */
  readonly sealed?: string;
}

export type ReplayableRecord = VerdictRecord & { readonly replay?: Replay };

export interface VerdictFilter extends Partial<Omit<VerdictRecord, "response">> {
  readonly id?: string;
  readonly type?: EvaluationResponse["type"];
  readonly decision?: EvaluationResponse["decision"];
  readonly riskCode?: string;
  /** From this time on, in milliseconds. */
  readonly since?: number;
  /** Before this time. */
  readonly until?: number;
}

export interface VerdictQuery extends VerdictFilter {
  /** The `next` of the page before. */
  readonly cursor?: number;
  readonly limit?: number;
}

export interface VerdictPage {
  /** Newest first. */
  readonly verdicts: VerdictRecord[];
  /** Absent on the last page. */
  readonly next?: number;
}

/** What is derived from the input alone. With any of it, whoever stole the database could confirm a guessed input. */
interface Digests extends Partial<Omit<Replay, "slot">> {
  readonly inputSha256: string;
}

type StoredBody = Pick<
  Selectable<Tables["verdicts"]>,
  "format" | "response" | "digests" | "fingerprint" | "sealed"
>;

const FORMAT = 2;
const DIGESTS_KEY = "verdict digests 2";
const PRUNED_AT_ONCE = 2000;
/** Rows in one statement or transaction, few enough not to hold up other writers. */
const BATCH = 500;

/** A verdict that is stored already is left as it is. `db` is for a caller inside a transaction. */
export async function recordVerdicts(
  store: Store,
  records: readonly ReplayableRecord[],
  db = store.db,
): Promise<void> {
  if (records.length === 0) return;
  await db
    .insertInto("verdicts")
    .values(records.map((record) => rowOf(store, record)))
    .onConflict((conflict) => conflict.column("id").doNothing())
    .execute();
}

function rowOf(
  store: Store,
  { door, server, tool, keyId, requestRef, response, replay }: ReplayableRecord,
): Insertable<Tables["verdicts"]> {
  return {
    id: response.evaluationId,
    created_at: Date.parse(response.createdAt),
    door,
    server: server ?? null,
    tool: tool ?? null,
    key_id: keyId ?? null,
    request_ref: requestRef ?? null,
    type: response.type,
    decision: response.decision,
    risk_codes: ` ${response.riskCodes.join(" ")} `,
    latency_ms: response.usage.latencyMs,
    replay_slot: replay?.slot ?? null,
    ...bodyOf(store, response, replay),
  };
}

function bodyOf(
  store: Store,
  response: EvaluationResponse,
  replay?: Omit<Digests, "inputSha256">,
): StoredBody {
  const digests: Digests = {
    inputSha256: response.inputSha256,
    fingerprint: replay?.fingerprint,
    sealed: replay?.sealed,
  };
  return {
    format: FORMAT,
    response: JSON.stringify({ ...response, inputSha256: "" }),
    digests: encrypt(JSON.stringify(digests), store.secretKey(DIGESTS_KEY)),
    fingerprint: null,
    sealed: null,
  };
}

/**
 * A stored verdict of any format. Under another secret than it was stored with, its `inputSha256` is empty and it has no
 * fingerprint.
 */
export function openVerdict(
  store: Store,
  row: StoredBody,
): Omit<Digests, "inputSha256"> & { response: EvaluationResponse } {
  if (row.format > FORMAT)
    throw new BartizanError(
      "DATABASE_TOO_NEW",
      "a verdict was written by a newer version of Bartizan: upgrade it",
    );
  const response = JSON.parse(row.response) as EvaluationResponse;
  if (row.digests === null)
    return { response, fingerprint: row.fingerprint ?? undefined, sealed: row.sealed ?? undefined };
  const json = decrypt(row.digests, store.secretKey(DIGESTS_KEY))?.toString() ?? "{}";
  const { inputSha256 = "", ...replay } = JSON.parse(json) as Partial<Digests>;
  return { ...replay, response: { ...response, inputSha256 } };
}

/** Encrypts the digests of some verdicts of the first format. True if more may remain. */
export function upgradeVerdicts(store: Store): Promise<boolean> {
  return store.write("verdict formats", async (db) => {
    const rows = await db
      .selectFrom("verdicts")
      .selectAll()
      .where("format", "=", sql.lit(1))
      .limit(BATCH)
      .execute();
    // Otherwise the old text would stay in the file's free space.
    if (store.kind === "sqlite" && rows.length > 0) await sql`pragma secure_delete = on`.execute(db);
    for (const row of rows) {
      const { response, ...replay } = openVerdict(store, row);
      await db
        .updateTable("verdicts")
        .set(bodyOf(store, response, replay))
        .where("seq", "=", row.seq)
        .execute();
    }
    return rows.length === BATCH;
  });
}

/** Takes in the verdicts that hooks have left since this was last done. */
export async function importSpooledVerdicts(store: Store): Promise<void> {
  const waiting = store.spool.waiting();
  for (let at = 0; at < waiting.length; at += BATCH) {
    const batch = waiting.slice(at, at + BATCH);
    await recordVerdicts(store, batch);
    store.spool.markStored(batch.at(-1)!);
  }
}

export function verdictsMatching(
  db: Queries,
  { id, door, server, tool, keyId, requestRef, type, decision, riskCode, since, until }: VerdictFilter,
): SelectQueryBuilder<Tables, "verdicts", object> {
  let select = db
    .selectFrom("verdicts")
    .where((eb) =>
      eb.and({ id, door, server, tool, key_id: keyId, request_ref: requestRef, type, decision }),
    );
  if (riskCode !== undefined) {
    select = select.where(sql`replace(risk_codes, ${` ${riskCode} `}, '')`, "<>", sql.ref("risk_codes"));
  }
  if (since !== undefined) select = select.where("created_at", ">=", since);
  return until === undefined ? select : select.where("created_at", "<", until);
}

/** Pages by position, so verdicts that arrive meanwhile neither repeat nor displace any. */
export async function findVerdicts(store: Store, query: VerdictQuery = {}): Promise<VerdictPage> {
  const { cursor, limit = 50 } = query;
  if (query.keyId === undefined) await importSpooledVerdicts(store);
  let select = verdictsMatching(store.db, query).selectAll();
  if (cursor !== undefined) select = select.where("seq", "<", cursor);
  const rows = await select
    .orderBy("seq", "desc")
    .limit(limit + 1)
    .execute();
  return {
    verdicts: rows.slice(0, limit).map((row) => ({
      door: row.door,
      server: row.server ?? undefined,
      tool: row.tool ?? undefined,
      keyId: row.key_id ?? undefined,
      requestRef: row.request_ref ?? undefined,
      response: openVerdict(store, row).response,
    })),
    next: rows.length > limit ? rows[limit - 1]?.seq : undefined,
  };
}

/** Deletes some verdicts from before a time, few enough not to hold up other writers. True if more may remain. */
export async function pruneVerdicts(db: Queries, before: number, door?: string): Promise<boolean> {
  const oldest = db
    .selectFrom("verdicts")
    .select("seq")
    .where("created_at", "<", before)
    .where((eb) => eb.and({ door }))
    .limit(PRUNED_AT_ONCE);
  const { numDeletedRows } = await db
    .deleteFrom("verdicts")
    .where("seq", "in", oldest)
    .executeTakeFirstOrThrow();
  return numDeletedRows >= PRUNED_AT_ONCE;
}
