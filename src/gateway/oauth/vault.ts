import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../../store/folder.js";
import { openStore, type Queries, type Store } from "../../store/index.js";
import type { Account, AccountKey } from "./account.js";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** Longer than a request to an authorization server may take. It is waited out only if its holder died. */
const LEASE_MS = 30_000;
const LEASE_POLL_MS = 40;

/** For a command that needs the store for nothing else. */
export async function withVault<T>(env: Environment, work: (vault: Vault) => Promise<T>): Promise<T> {
  const store = await openStore(env);
  try {
    return await work(new Vault(store));
  } finally {
    await store.close();
  }
}

/**
 * Accounts in the store, each encrypted whole under a key from the installation's secret. The row's id is
 * authenticated with it, so tokens cannot be moved to another server's row.
 */
export class Vault {
  constructor(private readonly store: Store) {}

  async read(key: AccountKey, db: Queries = this.store.db): Promise<Account | undefined> {
    const row = await db
      .selectFrom("oauth_accounts")
      .selectAll()
      .where("id", "=", this.#idOf(key))
      .executeTakeFirst();
    return row && this.#unseal(row.id, row.sealed);
  }

  /** Those that this installation's secret opens. */
  async all(): Promise<Account[]> {
    const rows = await this.store.db.selectFrom("oauth_accounts").selectAll().execute();
    return rows.flatMap(({ id, sealed }) => this.#unseal(id, sealed) ?? []);
  }

  /** Replaces an account in one transaction, and gives the result. If `change` gives nothing, it is deleted. */
  update(
    key: AccountKey,
    change: (account: Account | undefined) => Account | undefined,
  ): Promise<Account | undefined> {
    const id = this.#idOf(key);
    return this.store.write("oauth", async (db) => {
      const account = change(await this.read(key, db));
      if (!account) {
        await db.deleteFrom("oauth_accounts").where("id", "=", id).execute();
        return undefined;
      }
      const sealed = this.#seal(id, account);
      await db
        .insertInto("oauth_accounts")
        .values({ id, sealed, leased_until: 0 })
        .onConflict((conflict) => conflict.column("id").doUpdateSet({ sealed }))
        .execute();
      return account;
    });
  }

  /**
   * Runs `work` on the account as it then is, while no other process does. A refresh token that is used twice may
   * revoke the whole grant. It is a lease, because a transaction would stop every other writer for a network call.
   */
  async exclusively<T>(key: AccountKey, work: (account: Account | undefined) => Promise<T>): Promise<T> {
    const id = this.#idOf(key);
    const row = this.store.db.updateTable("oauth_accounts").where("id", "=", id);
    for (;;) {
      const now = Date.now();
      const until = now + LEASE_MS;
      const leased = await row
        .set({ leased_until: until })
        // A lease from the far future was taken before the clock was set back.
        .where((eb) => eb.or([eb("leased_until", "<=", now), eb("leased_until", ">", until + LEASE_MS)]))
        .returning("sealed")
        .executeTakeFirst();
      if (leased) {
        try {
          return await work(this.#unseal(id, leased.sealed));
        } finally {
          await row.set({ leased_until: 0 }).where("leased_until", "=", until).execute();
        }
      }
      if (!(await this.read(key))) return work(undefined);
      await sleep(LEASE_POLL_MS);
    }
  }

  /** Keyed, since a URL may hold a credential. */
  #idOf({ name, url }: AccountKey): string {
    return createHmac("sha256", this.store.secretKey("oauth ids 1"))
      .update(JSON.stringify([name, url]))
      .digest("hex");
  }

  #seal(id: string, account: Account): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.store.secretKey("oauth accounts 1"), nonce).setAAD(
      Buffer.from(id),
    );
    const text = Buffer.concat([cipher.update(JSON.stringify(account)), cipher.final()]);
    return Buffer.concat([nonce, text, cipher.getAuthTag()]).toString("base64");
  }

  /** Undefined for a row that is damaged, or was written under another secret. Signing in again mends either. */
  #unseal(id: string, sealed: string): Account | undefined {
    const key = this.store.secretKey("oauth accounts 1");
    const bytes = Buffer.from(sealed, "base64");
    try {
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(Buffer.from(id)).setAuthTag(bytes.subarray(-TAG_BYTES));
      const text = Buffer.concat([
        decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]);
      return JSON.parse(text.toString()) as Account;
    } catch {
      return undefined;
    }
  }
}
