import { existsSync } from "node:fs";
import { BartizanError } from "../../errors.js";
import { isPolicyFile } from "../../guard/policy/load.js";
import { policyId } from "../../guard/policy/schema.js";
import { MAX_KEY_NAME } from "../../server/defaults.js";
import { dataFolder } from "../../store/folder.js";
import { openStore, type Queries } from "../../store/index.js";
import {
  type ApiKey,
  createKey,
  idOfToken,
  type KeyOptions,
  listKeys,
  revokeKey,
  topUpKey,
} from "../../store/keys.js";
import { createLink, LINK_MINUTES, ownerOf } from "../../store/links.js";
import { counted, print, printable, toJson } from "../terminal.js";

export async function createCommand(options: KeyOptions): Promise<void> {
  if (Array.from(options.name ?? "").length > MAX_KEY_NAME)
    throw mistake(`a name has at most ${MAX_KEY_NAME} characters`);
  const { policy } = options;
  if (typeof policy === "string" && (isPolicyFile(policy) || !policyId.safeParse(policy).success))
    throw mistake("--policy takes a policy's id, such as strict; give its file to bartizan serve --policies");
  const { key, token } = await withStore((db) => createKey(db, options));
  print(token);
  console.error(`Created key ${key.id}. Only its hash is kept, so it cannot be shown again.`);
  if (policy) console.error(`It works on a service that has loaded the policy "${policy}".`);
}

export async function listCommand(format: string): Promise<void> {
  const hasState = Boolean(process.env.BARTIZAN_DATABASE_URL) || existsSync(dataFolder());
  const keys = hasState ? await withStore(listKeys) : [];
  if (format === "json") print(toJson({ keys }, 2));
  else if (keys.length > 0) print(tableOf(keys));
  else console.error("There are no keys yet. Make one with: bartizan keys create");
}

export async function revokeCommand(which: string): Promise<void> {
  const key = await withStore(async (db) => revokeKey(db, (await find(db, which)).id));
  print(`Revoked key ${key!.id}.`);
}

export async function topUpCommand(which: string, credits: number | undefined): Promise<void> {
  if (credits === undefined) throw mistake("say how many credits to add: bartizan keys topup KEY 1000");
  await withStore(async (db) => {
    const { id, credits: before } = await find(db, which);
    const key = await topUpKey(db, id, credits);
    if (!key)
      throw mistake(`key ${id} ${before === null ? "is unlimited, so it needs no credits" : "is revoked"}`);
    print(`Key ${id} has ${counted(key.credits!, "credit")}.`);
  });
}

export async function linkCommand(which: string | undefined, url: string): Promise<void> {
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ""))
    throw mistake("--url takes the service's address, such as https://bartizan.example.com");
  await withStore(async (db) => {
    const key = ownerOf(which === undefined ? await listKeys(db) : [await find(db, which)]);
    if (!key && which !== undefined)
      throw mistake("the console needs an active admin key, and this is not one; see bartizan keys list");
    if (!key)
      throw mistake("the console needs an active admin key; make one with: bartizan keys create --admin");
    print(await createLink(db, key.id, url));
    console.error(`It signs one browser in as key ${key.id}, within ${LINK_MINUTES} minutes.`);
  });
}

/** What was typed is never repeated, as it may be a key. */
async function find(db: Queries, which: string): Promise<ApiKey> {
  const keys = await listKeys(db);
  const id = idOfToken(which.trim()) ?? which.trim().toLowerCase();
  const named = keys.filter((key) => key.name === which && which !== "");
  const active = named.filter((key) => key.revokedAt === null);
  const byId = keys.find((key) => key.id === id);
  if (!byId && active.length > 1) {
    throw mistake(
      `several keys have this name; give one of the ids ${active.map((key) => key.id).join(", ")}`,
    );
  }
  const found = byId ?? active[0] ?? named[0];
  if (!found) throw mistake("no key has this id or name; see bartizan keys list");
  return found;
}

function tableOf(keys: readonly ApiKey[]): string {
  const rows = keys.map((key) => [
    key.id,
    key.revokedAt ? "revoked" : "active",
    key.admin ? "admin" : "client",
    String(key.credits ?? "unlimited"),
    String(key.used),
    key.rateLimit === null ? "default" : `${key.rateLimit}/min`,
    key.policy ?? "-",
    key.createdAt.slice(0, 10),
    printable(key.name),
  ]);
  const table = [["ID", "STATE", "ROLE", "CREDITS", "USED", "RATE", "POLICY", "CREATED", "NAME"], ...rows];
  const widths = table[0]!.map((_, column) =>
    table.reduce((most, row) => Math.max(most, row[column]!.length), 0),
  );
  return table
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

async function withStore<T>(work: (db: Queries) => Promise<T>): Promise<T> {
  const store = await openStore();
  return work(store.db).finally(() => store.close());
}

function mistake(problem: string): BartizanError {
  return new BartizanError("INVALID_SETTING", problem);
}
