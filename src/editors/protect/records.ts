import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { isRecord } from "../../json.js";
import { dataFile, dataFolder, type Environment } from "../../store/folder.js";
import { CLIENT_IDS, CLIENTS } from "../clients.js";
import { ConfigProblem } from "../config-file.js";
import type { Entry } from "../entry.js";
import type { ConfigPlace } from "../places.js";
import type { Server } from "../servers.js";
import { isSame } from "../syntax/layout.js";

const FOLDER = "protect";
const RECORD = "record.json";
const VERSION = 1;

const entry = z.custom<Entry>(isRecord);
const recordSchema = z.object({
  version: z.literal(VERSION),
  path: z.string(),
  client: z.enum([...CLIENT_IDS, "other"]),
  scope: z.enum(["user", "project", "managed"]),
  project: z.string().optional(),
  /** A backup from before the edits, good for as long as the file still has the hash of the last one. */
  undo: z.object({ backup: z.string(), sha256: z.string() }).optional(),
  servers: z.array(
    z.object({
      keys: z.array(z.union([z.string(), z.number()])),
      /** The `--name` of its proxy. It outlasts `unprotect`, as the pins under that name do. */
      name: z.string(),
      edit: z.object({ before: entry, after: entry }).optional(),
    }),
  ),
});

/** What `protect` did to one file. */
export type FileRecord = z.infer<typeof recordSchema>;
type ServerRecord = FileRecord["servers"][number];

/** Records and backups hold what the settings hold, secrets included, so they stay in the private data folder. */
export class Records {
  readonly problems: ConfigProblem[] = [];
  private readonly byPath = new Map<string, FileRecord>();

  constructor(private readonly env: Environment) {
    const root = join(dataFolder(env), FOLDER);
    for (const name of existsSync(root) ? readdirSync(root) : []) {
      const path = join(root, name, RECORD);
      if (!existsSync(path)) continue;
      try {
        const record = recordSchema.parse(JSON.parse(readFileSync(path, "utf8")));
        this.byPath.set(record.path, record);
      } catch {
        this.problems.push(
          new ConfigProblem(path, "damaged, or written by a later release; it was not used"),
        );
      }
    }
  }

  get names(): string[] {
    return [...this.byPath.values()].flatMap(({ servers }) => servers.map(({ name }) => name));
  }

  /** Every file that is still protected, in whichever project. */
  get places(): ConfigPlace[] {
    return [...this.byPath.values()]
      .filter(({ servers }) => servers.some(({ edit }) => edit))
      .map(({ path, client, scope, project, servers }) => {
        const tables = new Map(servers.map(({ keys }) => [String(keys.slice(0, -1)), keys.slice(0, -1)]));
        return { path, client: CLIENTS[client], scope, project, tables: [...tables.values()] };
      });
  }

  ofFile({ path, client, scope, project }: Server): FileRecord {
    return (
      this.byPath.get(path) ?? { version: VERSION, path, client: client.id, scope, project, servers: [] }
    );
  }

  ofServer(server: Server): ServerRecord | undefined {
    return this.ofFile(server).servers.find(({ keys }) => isSame(keys, server.keys));
  }

  save(record: FileRecord): void {
    writeFileAtomic.sync(join(this.folderOf(record.path), RECORD), JSON.stringify(record, null, 2), {
      mode: 0o600,
    });
    this.byPath.set(record.path, record);
  }

  /** Returns the path of the backup, which never replaces an earlier one. */
  backUp(path: string, content: string): string {
    const time = new Date().toISOString().replace(/[:.]/g, "-");
    const backup = join(this.folderOf(path), `${time}-${basename(path)}`);
    writeFileSync(backup, content, { mode: 0o600, flag: "wx", flush: true });
    return backup;
  }

  private folderOf(path: string): string {
    const folder = join(dataFile(FOLDER, this.env), hash("sha256", path).slice(0, 12));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }
}
