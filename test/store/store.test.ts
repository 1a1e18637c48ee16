import { execFile } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../src/package.js";
import { secretKey } from "../../src/store/folder.js";
import { openStore } from "../../src/store/index.js";
import { MIGRATIONS } from "../../src/store/migrations/index.js";
import { folderWith } from "../support/files.js";
import { describeStores } from "../support/stores.js";

const later = {
  name: "later",
  statements: () => ["create table later (n bigint)", "insert into later values (0)"],
};

describeStores("the store", (database) => {
  it("is opened by several new processes at once, which agree on the secret", async () => {
    const env = { ...process.env, ...(await database.environment()), BARTIZAN_SECRET: "" };
    const script = `const { openStore } = await import("./src/store/index.ts");
      const store = await openStore();
      console.log(store.secretKey("test").toString("hex"));
      await store.close();`;
    const run = () =>
      promisify(execFile)(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], {
        env,
        cwd: packagePath(""),
      });
    const keys = (await Promise.all([run(), run(), run()])).map(({ stdout }) => stdout.trim());
    expect(keys).toEqual(Array(3).fill(secretKey("test", env).toString("hex")));
  });

  it("runs each migration once, however many connections race", async () => {
    const env = await database.environment();
    const stores = await Promise.all(Array.from({ length: 6 }, () => openStore(env, [...MIGRATIONS, later])));
    expect((await sql`select n from later`.execute(stores[0]!.db)).rows).toEqual([{ n: 0 }]);
    await Promise.all(stores.map((store) => store.close()));
  });

  it("keeps nothing of a migration that fails", async () => {
    const env = await database.environment();
    const broken = { name: "later", statements: () => [...later.statements(), "nonsense"] };
    await expect(openStore(env, [...MIGRATIONS, broken])).rejects.toThrow(/syntax/);
    await (await openStore(env, [...MIGRATIONS, later])).close();
  });

  it("refuses a database from a newer version", async () => {
    const env = await database.environment();
    await (await openStore(env, [...MIGRATIONS, later])).close();
    await expect(openStore(env)).rejects.toMatchObject({ code: "DATABASE_TOO_NEW" });
  });

  it("runs writes that share a lock one at a time, and undoes one that throws", async () => {
    const env = await database.environment();
    const stores = [
      await openStore(env, [...MIGRATIONS, later]),
      await openStore(env, [...MIGRATIONS, later]),
    ];
    const results = await Promise.allSettled(
      Array.from({ length: 20 }, (_, index) =>
        stores[index % 2]!.write("counter", async (db) => {
          const { n } = (await sql<{ n: number }>`select n from later`.execute(db)).rows[0]!;
          await sleep(1);
          await sql`update later set n = ${n + 1}`.execute(db);
          if (index % 5 === 0) throw new Error("undone");
        }),
      ),
    );
    expect(results.filter(({ status }) => status === "rejected")).toHaveLength(4);
    expect((await sql`select n from later`.execute(stores[0]!.db)).rows).toEqual([{ n: 16 }]);
    await Promise.all(stores.map((store) => store.close()));
  });
});

describe("the data folder", () => {
  it.skipIf(process.platform === "win32")("is private, as are the files in it", async () => {
    const folder = join(folderWith({}), "new", "data");
    const store = await openStore({ BARTIZAN_DATA_DIR: folder });
    store.secretKey("test");
    const modes = ["", "bartizan.db", "bartizan.db-wal", "secret"].map(
      (name) => statSync(join(folder, name)).mode & 0o777,
    );
    await store.close();
    expect(modes).toEqual([0o700, 0o600, 0o600, 0o600]);
  });

  it("keeps every byte of a newer SQLite file", async () => {
    const folder = folderWith({});
    const path = join(folder, "bartizan.db");
    new Database(path)
      .exec("create table migrations (name text); insert into migrations values ('later')")
      .close();
    const before = readFileSync(path);
    await expect(openStore({ BARTIZAN_DATA_DIR: folder })).rejects.toThrow(/newer version/);
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  it.for([0, 1, 100])(
    "refuses a database that was cut to %i bytes, and leaves its log alone",
    async (size) => {
      const env = { BARTIZAN_DATA_DIR: folderWith({}) };
      const path = join(env.BARTIZAN_DATA_DIR, "bartizan.db");
      await (await openStore(env)).close();
      writeFileSync(path, readFileSync(path).subarray(0, size));
      writeFileSync(`${path}-wal`, "pages");
      await expect(openStore(env)).rejects.toThrow(/bartizan\.db.*empty or cut short.*backup/);
      expect([statSync(path).size, readFileSync(`${path}-wal`, "utf8")]).toEqual([size, "pages"]);
    },
  );

  it("names a file that is not a database, and a URL that is not PostgreSQL's, without its password", async () => {
    const folder = folderWith({ "bartizan.db": "some notes ".repeat(100) });
    await expect(openStore({ BARTIZAN_DATA_DIR: folder })).rejects.toThrow(/bartizan\.db.*not a database/);
    const error = await openStore({ BARTIZAN_DATABASE_URL: "mysql://me:swordfish@localhost/db" }).catch(
      String,
    );
    expect(error).toMatch(/BARTIZAN_DATABASE_URL/);
    expect(error).not.toContain("swordfish");
  });

  it("derives a key for each purpose from the secret, however an editor saved it", () => {
    const env = { BARTIZAN_DATA_DIR: folderWith({ secret: "\uFEFFcorrect horse\r\n" }) };
    expect(secretKey("a", env)).toEqual(secretKey("a", { BARTIZAN_SECRET: "correct horse" }));
    expect(secretKey("a", env)).not.toEqual(secretKey("b", env));
    writeFileSync(join(env.BARTIZAN_DATA_DIR, "secret"), "\n");
    expect(() => secretKey("a", env)).toThrow(/is empty/);
  });
});
