import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ToolCall } from "../../detectors/inputs.js";
import { EncryptedLog, keyedHash, type LogFolder } from "../../guard/memory/encrypted-log.js";
import { addSaid } from "../../guard/memory/entries.js";
import { dataFolder, type Environment, secretKey } from "../../store/folder.js";
import type { Span } from "../../text/index.js";

export const SESSIONS_FOLDER = "hook-sessions";
const KEPT_MS = 7 * 24 * 3600_000;
/** The files of format 1, which were not encrypted. */
const FIRST_FORMAT = /^(said|suspect|read|notes)\.(\d+)$/;

/**
 * The folder of one session's memory. The first hook of a session also tidies the others: it deletes those that have
 * been idle for a week, and encrypts those of the first format.
 */
export async function openSession(session: string, env: Environment): Promise<LogFolder> {
  const path = join(dataFolder(env), SESSIONS_FOLDER, Buffer.from(session).toString("hex"));
  const isNew = mkdirSync(path, { recursive: true, mode: 0o700 }) !== undefined;
  const key = secretKey("hook memory 2", env);
  utimesSync(path, new Date(), new Date());
  if (isNew || readdirSync(path).some((file) => FIRST_FORMAT.test(file))) {
    for (const name of readdirSync(dirname(path))) {
      const other = join(dirname(path), name);
      const stats = statSync(other, { throwIfNoEntry: false });
      if (!stats?.isDirectory()) continue;
      if (Date.now() - stats.mtimeMs > KEPT_MS) rmSync(other, { recursive: true, force: true });
      else if (await migrate({ path: other, key })) utimesSync(other, stats.atime, stats.mtime);
    }
  }
  return { path, key };
}

/** Facts that only the hooks need, such as that a call's result was withheld. Each is kept as a keyed hash. */
export class Notes {
  readonly #log: EncryptedLog;

  constructor(private readonly folder: LogFolder) {
    this.#log = new EncryptedLog(folder, "notes", 65_536);
  }

  add(...fact: readonly unknown[]): void {
    this.#log.add([{ tag: this.#tagOf(fact), text: "" }]);
  }

  has(...fact: readonly unknown[]): boolean {
    return this.placeOf(...fact) !== -1;
  }

  /** Higher for a fact that was noted later, and -1 for one that never was. */
  placeOf(...fact: readonly unknown[]): number {
    const wanted = this.#tagOf(fact);
    return this.#log.lines().findLastIndex(({ tag }) => tag === wanted);
  }

  #tagOf(fact: readonly unknown[]): string {
    return keyedHash(this.folder.key, JSON.stringify(fact), 22);
  }
}

interface FirstPassage extends Partial<ToolCall> {
  readonly time: number;
  readonly tool: string;
  readonly text: string;
  readonly flagged: readonly Span[];
}

/**
 * Encrypts a session of format 1. A file is deleted only once its lines are kept anew, and each line's id follows from
 * its place, so parallel hooks and a crash lose nothing. False if there was nothing to do.
 */
async function migrate(folder: LogFolder): Promise<boolean> {
  const files = readdirSync(folder.path)
    .map((file) => FIRST_FORMAT.exec(file))
    .filter((name) => name !== null)
    .sort((one, other) => Number(one[2]) - Number(other[2]));
  if (files.length === 0) return false;
  const passages = new (await import("../../guard/memory/passages.js")).Passages(folder);
  for (const [file, list, number] of files) {
    const values = valuesIn(join(folder.path, file));
    const idOf = (at: number): string => `${file}.${at}`;
    if (list === "notes") for (const fact of values) new Notes(folder).add(...(fact as unknown[]));
    else if (list === "said") {
      // Prompts had no times, and keep their order.
      for (const [at, value] of values.entries()) {
        const event = { kind: "user_message", content: (value as [string])[0] } as const;
        addSaid(folder, { id: idOf(at), time: Number(number) * 1e6 + at, step: { event, path: "" } });
      }
    } else {
      // That format deleted its oldest text without keeping anything of it.
      if (Number(number) > 1) passages.noteLoss();
      passages.addPassages(
        (values as FirstPassage[]).map(({ time, tool, arguments: args, text, flagged }, at) => ({
          id: idOf(at),
          time,
          start: 0,
          step: {
            event: { kind: "tool_result", tool, content: text },
            path: "",
            call: args && { tool, arguments: args },
            flags: flagged.map((span) => ({ ...span, risk: 0.79 })),
          },
        })),
      );
    }
    rmSync(join(folder.path, file), { force: true });
  }
  return true;
}

/** Each line held JSON, behind its bare letters and a tab. */
function valuesIn(path: string): unknown[] {
  let text = "";
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    // Another hook has just finished with it.
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
  return text.split("\n").flatMap((line): unknown[] => {
    try {
      return [JSON.parse(line.slice(line.indexOf("\t") + 1))];
    } catch {
      // A blank line, or one that a killed hook left unfinished.
      return [];
    }
  });
}
