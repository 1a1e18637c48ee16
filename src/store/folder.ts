import { hkdfSync, randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { BartizanError, causeOf } from "../errors.js";

/** The variables that say where state lives. An empty one counts as unset. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** Where state lives. Asking does not create it. */
export function dataFolder(env: Environment = process.env): string {
  return resolve(env.BARTIZAN_DATA_DIR || envPaths("bartizan", { suffix: "" }).data);
}

/** The path of a file in the data folder, which is made, for its owner alone, if it is missing. */
export function dataFile(name: string, env: Environment = process.env): string {
  const folder = dataFolder(env);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new BartizanError("INVALID_SETTING", `cannot make the data folder ${folder}: ${causeOf(error)}`);
  }
  return join(folder, name);
}

/**
 * 32 bytes for one purpose, derived from the installation's secret: `BARTIZAN_SECRET`, or else a random one that
 * is kept in the data folder. A purpose's name is part of the stored format of whatever its key protects.
 */
export function secretKey(purpose: string, env: Environment = process.env): Buffer {
  return Buffer.from(hkdfSync("sha256", env.BARTIZAN_SECRET?.trim() || keptSecret(env), "", purpose, 32));
}

function keptSecret(env: Environment): string {
  const path = dataFile("secret", env);
  let secret: string;
  try {
    if (!existsSync(path)) createOnce(path, `${randomBytes(32).toString("hex")}\n`);
    secret = readFileSync(path, "utf8").trim();
  } catch (error) {
    throw new BartizanError("INVALID_SETTING", `cannot use the secret in ${path}: ${causeOf(error)}`);
  }
  if (!secret) throw new BartizanError("INVALID_SETTING", `${path} is empty: restore it, or delete it`);
  return secret;
}

/** A link appears whole or not at all, so processes that start together agree on the first one's content. */
export function createOnce(path: string, content: string | Buffer): void {
  const draft = `${path}.${randomBytes(8).toString("hex")}`;
  writeFileSync(draft, content, { mode: 0o600, flush: true });
  try {
    linkSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(draft);
  }
}
