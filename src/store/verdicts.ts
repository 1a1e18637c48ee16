import { type Insertable, type SelectQueryBuilder, sql } from "kysely";
import type { EvaluationResponse } from "../guard/response.js";
import type { Queries } from "./store.js";
import type { Tables } from "./tables.js";

export const DOORS = ["evaluate", "scan", "traces", "gateway", "hook", "playground"] as const;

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

const PRUNED_AT_ONCE = 2000;

export async function recordVerdicts(db: Queries, records: readonly ReplayableRecord[]): Promise<void> {
  if (records.length > 0) await db.insertInto("verdicts").values(records.map(rowOf)).execute();
}

function rowOf({
  door,
  server,
  tool,
  keyId,
  requestRef,
  response,
  replay,
}: ReplayableRecord): Insertable<Tables["verdicts"]> {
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
    response: JSON.stringify(response),
    replay_slot: replay?.slot ?? null,
    fingerprint: replay?.fingerprint ?? null,
    sealed: replay?.sealed ?? null,
  };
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
export async function findVerdicts(db: Queries, query: VerdictQuery = {}): Promise<VerdictPage> {
  const { cursor, limit = 50 } = query;
  let select = verdictsMatching(db, query).selectAll();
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
      response: JSON.parse(row.response) as EvaluationResponse,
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
