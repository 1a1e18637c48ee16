import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isPlainName } from "../detectors/message.js";
import { EncryptedLog, type LogFolder } from "../guard/memory/encrypted-log.js";
import type { EvaluationResponse } from "../guard/response.js";
import { dataFolder, type Environment, secretKey } from "./folder.js";

const FILE_SIZE = 8 * 2 ** 20;
const MAX_AGE_MS = 30 * 24 * 3_600_000;

interface SpooledVerdict {
  readonly door: string;
  readonly tool?: string;
  readonly response: EvaluationResponse;
}

/**
 * Verdicts on their way into the database. Opening that would cost a hook more than judging does, so a hook leaves its
 * verdict in an encrypted file, and whoever next lists verdicts takes them in.
 */
export class VerdictSpool {
  readonly #path: string;
  #log: EncryptedLog | undefined;

  constructor(private readonly env: Environment) {
    this.#path = join(dataFolder(env), "verdict-spool");
  }

  add({ tool, ...record }: SpooledVerdict): void {
    const text = JSON.stringify({ ...record, ...(tool !== undefined && isPlainName(tool) && { tool }) });
    this.#open().add([{ tag: record.response.evaluationId, text }]);
  }

  /** Those after the last that was stored. The files are left alone, since a hook may be adding to them. */
  waiting(): SpooledVerdict[] {
    if (!existsSync(this.#path)) return [];
    const cursor = join(this.#path, "stored");
    const last = existsSync(cursor) ? readFileSync(cursor, "utf8") : undefined;
    const lines = this.#open().lines();
    return lines
      .slice(lines.findLastIndex(({ tag }) => tag === last) + 1)
      .filter(({ text }) => text.length > 0)
      .map(({ text }) => JSON.parse(text.toString()) as SpooledVerdict);
  }

  markStored({ response }: SpooledVerdict): void {
    writeFileSync(join(this.#path, "stored"), response.evaluationId, { mode: 0o600 });
  }

  #open(): EncryptedLog {
    const folder = (): LogFolder => ({
      path: this.#path,
      key: secretKey("verdict spool 1", this.env),
      maxAgeMs: MAX_AGE_MS,
    });
    return (this.#log ??= new EncryptedLog(folder(), "verdicts", FILE_SIZE));
  }
}
