import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { type Selectable, sql } from "kysely";
import type { Queries, Store } from "./store.js";
import type { Tables } from "./tables.js";

export interface ApiKey {
  /** The 12 digits after `aipwn_sk_`. It is not secret. */
  readonly id: string;
  readonly name: string;
  readonly admin: boolean;
  /** What is left. Null is unlimited. */
  readonly credits: number | null;
  /** Credits charged so far, also without a quota. */
  readonly used: number;
  /** Requests a minute. Null follows the service's setting. */
  readonly rateLimit: number | null;
  /** The id of the one policy that it may use. Null follows the service's. */
  readonly policy: string | null;
  readonly createdAt: string;
  readonly revokedAt: string | null;
}

export type KeyOptions = Partial<Pick<ApiKey, "name" | "admin" | "credits" | "rateLimit" | "policy">>;

const TOKEN = /^aipwn_sk_([0-9a-f]{12})[0-9a-f]{48}$/;
const SIGN_IN_MS = 12 * 3_600_000;
const RATE_WINDOW_MS = 60_000;

/** The token is 192 random bits beyond its id, so a fast hash keeps it as safe as a slow one would. */
export async function createKey(
  db: Queries,
  options: KeyOptions = {},
): Promise<{ key: ApiKey; token: string }> {
  const id = randomBytes(6).toString("hex");
  const token = `aipwn_sk_${id}${randomBytes(24).toString("hex")}`;
  const row = await db
    .insertInto("api_keys")
    .values({
      id,
      hash: hash("sha256", token),
      name: options.name ?? "",
      is_admin: options.admin ? 1 : 0,
      credits: options.credits ?? null,
      used: 0,
      rate_limit: options.rateLimit ?? null,
      policy: options.policy ?? null,
      created_at: Date.now(),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  return { key: keyOf(row), token };
}

export async function listKeys(db: Queries): Promise<ApiKey[]> {
  return (await db.selectFrom("api_keys").selectAll().orderBy("created_at").orderBy("id").execute()).map(
    keyOf,
  );
}

export function idOfToken(token: string): string | undefined {
  return TOKEN.exec(token)?.[1];
}

/** Undefined for a token that is unknown or revoked. */
export async function keyOfToken(db: Queries, token: string): Promise<ApiKey | undefined> {
  const id = idOfToken(token);
  if (id === undefined) return undefined;
  const { rows } = await sql<KeyRow>`select * from api_keys where id = ${id} and revoked_at is null`.execute(
    db,
  );
  const [row] = rows;
  return row && timingSafeEqual(Buffer.from(row.hash, "hex"), hash("sha256", token, "buffer"))
    ? keyOf(row)
    : undefined;
}

/** Revoking again changes nothing. Undefined if no key has the id. */
export async function revokeKey(db: Queries, id: string): Promise<ApiKey | undefined> {
  const row = await db
    .updateTable("api_keys")
    .set({ revoked_at: sql`coalesce(revoked_at, ${Date.now()})` })
    .where("id", "=", id)
    .returningAll()
    .executeTakeFirst();
  return row && keyOf(row);
}

/** Undefined unless a key that has a quota, and is not revoked, has the id. */
export async function topUpKey(db: Queries, id: string, credits: number): Promise<ApiKey | undefined> {
  const row = await db
    .updateTable("api_keys")
    .set({ credits: sql`credits + ${credits}` })
    .where("id", "=", id)
    .where("credits", "is not", null)
    .where("revoked_at", "is", null)
    .returningAll()
    .executeTakeFirst();
  return row && keyOf(row);
}

/** A repeat under the same `slot` adds nothing, and is a conflict if its amount differs. */
export function topUpOnce(
  store: Store,
  id: string,
  credits: number,
  slot: string,
): Promise<ApiKey | "conflict" | undefined> {
  return store.write(`key ${id}`, async (db) => {
    const earlier = await db
      .selectFrom("top_ups")
      .select("credits")
      .where("slot", "=", slot)
      .executeTakeFirst();
    if (earlier) return earlier.credits === credits ? topUpKey(db, id, 0) : "conflict";
    const key = await topUpKey(db, id, credits);
    if (key) await db.insertInto("top_ups").values({ slot, credits, created_at: Date.now() }).execute();
    return key;
  });
}

/** Adds requests to a key's minute, which starts with its first request, and gives the minute's total and end. */
export async function countRequests(
  db: Queries,
  id: string,
  count: number,
): Promise<{ total: number; end: number }> {
  const now = Date.now();
  const { rows } = await sql<Tables["rates"]>`
    insert into rates (key_id, window_end, requests) values (${id}, ${now + RATE_WINDOW_MS}, ${count})
    on conflict (key_id) do update set
      requests = excluded.requests + case when rates.window_end > ${now} then rates.requests else 0 end,
      window_end = case when rates.window_end > ${now} then rates.window_end else excluded.window_end end
    returning window_end, requests`.execute(db);
  return { total: rows[0]!.requests, end: rows[0]!.window_end };
}

/** A token for a browser's cookie, which stands for the key until it expires or the key is revoked. */
export async function signIn(db: Queries, keyId: string): Promise<{ token: string; expires: Date }> {
  const token = randomBytes(32).toString("base64url");
  const expires = Date.now() + SIGN_IN_MS;
  await db.deleteFrom("sign_ins").where("expires_at", "<", Date.now()).execute();
  await db
    .insertInto("sign_ins")
    .values({ hash: hash("sha256", token), key_id: keyId, expires_at: expires })
    .execute();
  return { token, expires: new Date(expires) };
}

export async function keyOfSignIn(db: Queries, token: string): Promise<ApiKey | undefined> {
  const row = await db
    .selectFrom("sign_ins")
    .innerJoin("api_keys", "api_keys.id", "sign_ins.key_id")
    .selectAll("api_keys")
    .where("sign_ins.hash", "=", hash("sha256", token))
    .where("expires_at", ">", Date.now())
    .where("revoked_at", "is", null)
    .executeTakeFirst();
  return row && keyOf(row);
}

export async function signOut(db: Queries, token: string): Promise<void> {
  await db.deleteFrom("sign_ins").where("hash", "=", hash("sha256", token)).execute();
}

type KeyRow = Selectable<Tables["api_keys"]>;

function keyOf(row: KeyRow): ApiKey {
  return {
    id: row.id,
    name: row.name,
    admin: row.is_admin === 1,
    credits: row.credits,
    used: row.used,
    rateLimit: row.rate_limit,
    policy: row.policy,
    createdAt: new Date(row.created_at).toISOString(),
    revokedAt: row.revoked_at === null ? null : new Date(row.revoked_at).toISOString(),
  };
}
