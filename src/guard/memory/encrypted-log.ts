import { createHmac } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { decrypt, encrypt } from "../../encryption.js";
import { BartizanError } from "../../errors.js";

/** It is part of every file's name. Version 1 was the hooks' unencrypted memory, whose names hold no version. */
export const LOG_FORMAT = 2;
const FILE_NAME = /^([a-z]+)\.v(\d+)\.(\d+)$/;
const NEWLINE = 10;

/** Where logs lie, and the key that encrypts them. */
export interface LogFolder {
  readonly path: string;
  readonly key: Buffer;
  /** A file that nothing was added to for this long is deleted. */
  readonly maxAgeMs?: number;
}

/** One record. It is decrypted only when its text is asked for. */
export class Line {
  #text: Buffer | undefined;

  constructor(
    /** It is stored in the clear, so that lines can be chosen without decrypting them. */
    readonly tag: string,
    private readonly encrypted: Buffer,
    private readonly key: Buffer,
  ) {}

  /** Empty if the line is damaged, or was written under another key. */
  get text(): Buffer {
    return (this.#text ??= decrypt(this.encrypted.toString("latin1"), this.key) ?? Buffer.alloc(0));
  }
}

export function keyedHash(key: Buffer, text: string, length: number): string {
  return createHmac("sha256", key).update(text).digest("base64url").slice(0, length);
}

/**
 * The newest records of a list that several processes add to at once. It is kept in two numbered files: when the newer
 * is full a third is begun and the oldest deleted, so neither adding nor reading costs more as time goes on.
 */
export class EncryptedLog {
  /** What has been read of each file, so that a long-lived process reads only what is new. */
  #files = new Map<number, { born: number; size: number; lines: Line[] }>();

  constructor(
    private readonly folder: LogFolder,
    private readonly name: string,
    private readonly fileSize: number,
    /** Hears of the lines that are about to be deleted to make room. */
    private readonly onDrop?: (lines: readonly Line[]) => void,
  ) {}

  /** Whether lines were ever deleted to make room. */
  get hasDropped(): boolean {
    return (this.#list()[0]?.number ?? 0) > 0;
  }

  /** One write in append mode, so that the lines of parallel processes do not mix. */
  add(records: readonly { readonly tag?: string; readonly text: string }[]): void {
    if (records.length === 0) return;
    const files = this.#list();
    const newest = files.at(-1);
    const number =
      newest === undefined ? 0 : newest.number + Number(newest.size >= this.fileSize || this.#isAged(newest));
    const lines = records.map(({ tag = "", text }) => `${tag} ${encrypt(text, this.folder.key)}`);
    // The first line break ends whatever a process that was killed left unfinished.
    appendFileSync(this.#path(number), `\n${lines.join("\n")}\n`, { mode: 0o600 });
    for (const file of files) {
      if (file.number >= number - 1) continue;
      this.onDrop?.(this.#read(file));
      rmSync(this.#path(file.number), { force: true });
    }
  }

  /** Oldest first. */
  lines(): Line[] {
    const files = this.#list();
    this.#files = new Map([...this.#files].filter(([known]) => files.some(({ number }) => number === known)));
    return ([] as Line[]).concat(...files.map((file) => this.#read(file)));
  }

  /** A file that is added to for ever would never expire. Some file systems do not say when one was made. */
  #isAged({ born }: LogFile): boolean {
    return born > 0 && Date.now() - born > (this.folder.maxAgeMs ?? Infinity);
  }

  #read({ number, born, size }: LogFile): Line[] {
    let known = this.#files.get(number);
    if (known?.born !== born || known.size > size)
      this.#files.set(number, (known = { born, size: 0, lines: [] }));
    const added = readRange(this.#path(number), known.size, size);
    let start = 0;
    for (let end; (end = added.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      const line = added.subarray(start, end);
      const space = line.indexOf(" ");
      if (space !== -1)
        known.lines.push(
          new Line(line.toString("latin1", 0, space), line.subarray(space + 1), this.folder.key),
        );
    }
    known.size += start;
    return known.lines;
  }

  #list(): LogFile[] {
    const { path: folder, maxAgeMs = Infinity } = this.folder;
    const files = namesIn(folder).flatMap((file): LogFile | [] => {
      const [, name, format, number] = FILE_NAME.exec(file) ?? [];
      if (name !== this.name) return [];
      if (Number(format) > LOG_FORMAT)
        throw new BartizanError(
          "DATABASE_TOO_NEW",
          `${folder} was written by a newer version of Bartizan: upgrade it`,
        );
      const stats = statSync(join(folder, file), { throwIfNoEntry: false });
      if (!stats) return [];
      if (Date.now() - stats.mtimeMs < maxAgeMs)
        return { number: Number(number), born: stats.birthtimeMs, size: stats.size };
      rmSync(join(folder, file), { force: true });
      return [];
    });
    return files.sort((one, other) => one.number - other.number);
  }

  #path(number: number): string {
    return join(this.folder.path, `${this.name}.v${LOG_FORMAT}.${number}`);
  }
}

interface LogFile {
  readonly number: number;
  /** Tells a file from an earlier one of the same name. */
  readonly born: number;
  readonly size: number;
}

/** Makes the folder if it is missing. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return [];
  }
}

function readRange(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  if (bytes.length === 0) return bytes;
  let file: number;
  try {
    file = openSync(path, "r");
  } catch (error) {
    // Another process has just begun a new file, and deleted this one.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return Buffer.alloc(0);
    throw error;
  }
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}
