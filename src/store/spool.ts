import { join } from "node:path";
import { isPlainName } from "../detectors/actions/calls/naming.js";
import { EncryptedLog } from "../guard/memory/encrypted-log.js";
import { dataFolder, type Environment, secretKey } from "./folder.js";
import type { VerdictRecord } from "./verdicts.js";

const FILE_SIZE = 8 * 2 ** 20;

/**
 * Verdicts on their way into the database. Opening that would cost a hook more than judging does, so it leaves its
 * verdict in an encrypted file, and whoever next lists verdicts takes them in.
 */
export function verdictSpool(env: Environment): EncryptedLog {
  const folder = { path: spoolFolder(env), key: secretKey("verdict spool 1", env) };
  return new EncryptedLog(folder, "verdicts", FILE_SIZE);
}

export function spoolFolder(env: Environment): string {
  return join(dataFolder(env), "verdict-spool");
}

export function spoolVerdict({ tool, ...record }: VerdictRecord, env: Environment): void {
  const text = JSON.stringify({ ...record, ...(tool !== undefined && isPlainName(tool) && { tool }) });
  verdictSpool(env).add([{ text }]);
}
