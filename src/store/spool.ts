import { existsSync } from "node:fs";
import { join } from "node:path";
import { isPlainName } from "../detectors/message.js";
import { EncryptedLog, type Line, type LogFolder } from "../guard/memory/encrypted-log.js";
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
  readonly #stored = new WeakSet<Line>();
  #log: EncryptedLog | undefined;

  constructor(private readonly env: Environment) {
    this.#path = join(dataFolder(env), "verdict-spool");
  }

  add({ tool, ...record }: SpooledVerdict): void {
    const text = JSON.stringify({ ...record, ...(tool !== undefined && isPlainName(tool) && { tool }) });
    this.#open().add([{ text }]);
  }

  /** Those that this process has not stored yet. The files are left alone, since a hook may be adding to them. */
  waiting(): { record: SpooledVerdict; markStored: () => void }[] {
    return (existsSync(this.#path) ? this.#open().lines() : [])
      .filter((line) => !this.#stored.has(line) && line.text.length > 0)
      .map((line) => ({
        record: JSON.parse(line.text.toString()) as SpooledVerdict,
        markStored: () => void this.#stored.add(line),
      }));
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
