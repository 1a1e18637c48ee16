import { createHmac, hash, randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { decrypt, encrypt } from "../../encryption.js";
import { BartizanError } from "../../errors.js";
import { EncryptedLog } from "../memory/encrypted-log.js";
import { isWaivable } from "../policy/overrides.js";
import type { Waiver } from "../policy/policy.js";
import type { Exception, Incident } from "./incident.js";

export const INCIDENT_DAYS = 7;
const KEPT_MS = INCIDENT_DAYS * 24 * 3_600_000;
const ONCE_MS = 3_600_000;
const EXCEPTION_FORMAT = 1;
export const INCIDENT_ID = /^[0-9a-f]{16}$/;

export type ListedIncident = Incident & {
  /** How often it happened. */
  readonly count: number;
  readonly allowed?: "once" | "always";
};

/**
 * What the doors on this machine stopped, and what the person has said of it. It is kept in encrypted files, so that a
 * hook can use it without a database, and every door sees a decision at once. Reading it creates nothing.
 */
export class Inbox {
  #key: Buffer | undefined;

  constructor(
    private readonly folder: string,
    private readonly makeKey: () => Buffer,
  ) {}

  /** An id that says nothing of what it stands for. */
  idOf(...parts: readonly unknown[]): string {
    return createHmac("sha256", this.#secret()).update(JSON.stringify(parts)).digest("hex").slice(0, 16);
  }

  record(incident: Incident): void {
    this.#log().add([{ tag: incident.id, text: JSON.stringify(incident) }]);
  }

  /** Newest first, each once. */
  incidents(only?: string): ListedIncident[] {
    if (!existsSync(join(this.folder, "log"))) return [];
    const newest = new Map<string, Incident & { count: number }>();
    for (const line of this.#log().lines().reverse()) {
      if ((only !== undefined && line.tag !== only) || line.text.length === 0) continue;
      const incident = JSON.parse(line.text.toString()) as Incident;
      if (Date.now() - incident.time > KEPT_MS) continue;
      if (newest.has(incident.id)) newest.get(incident.id)!.count++;
      else newest.set(incident.id, { ...incident, count: 1 });
    }
    return [...newest.values()].map((incident) => ({ ...incident, allowed: this.allowed(incident.id) }));
  }

  /**
   * Lets the same call or text through once within the hour or, with `always`, for good.
   * @throws {BartizanError} `INVALID_SETTING`, if it cannot be allowed in that way.
   */
  allow(incident: Incident, always: boolean): void {
    const { id, waivers, isReleasable, riskCodes } = incident;
    const refuse = (why: string): BartizanError =>
      new BartizanError("INVALID_SETTING", `${id} ${why} (${riskCodes.join(", ")})`);
    if (!isReleasable)
      throw new BartizanError("INVALID_SETTING", `${id} cannot be allowed. ${whyUnreleasable(incident)}`);
    if (always && waivers.length === 0)
      throw refuse("can be allowed only once, since no passage is at fault");
    if (always) {
      const reason = `Allowed on ${new Date().toISOString().slice(0, 10)} as ${id}.`;
      this.#save({
        id,
        time: Date.now(),
        incident,
        waivers: waivers.map((waiver) => ({ ...waiver, reason })),
      });
    }
    // What no exception covers, such as a check that could not finish, still needs the one release.
    if (!always || !riskCodes.every((code) => isWaivable({ code }))) this.#write(join("once", id), "");
  }

  /** Whether it was allowed once. Of several that ask, one is told so. */
  spend(id: string): boolean {
    if (this.allowed(id, true) === undefined) return false;
    try {
      rmSync(join(this.folder, "once", id));
      return true;
    } catch {
      return false;
    }
  }

  /** Makes a project's exceptions count, for as long as its file has these bytes. */
  trust(path: string, bytes: Buffer, waivers: readonly Waiver[]): Exception {
    const exception = {
      id: this.idOf("file", path),
      time: Date.now(),
      waivers,
      file: { path, sha256: hash("sha256", bytes) },
    };
    this.#save(exception);
    return exception;
  }

  /** False if there was nothing to take back. */
  revoke(id: string): boolean {
    const paths = INCIDENT_ID.test(id)
      ? ["once", "exceptions"].map((kind) => join(this.folder, kind, id)).filter((path) => existsSync(path))
      : [];
    for (const path of paths) rmSync(path, { force: true });
    return paths.length > 0;
  }

  /** Oldest first. Those of a file that has changed or gone are not active. */
  exceptions(): (Exception & { readonly isActive: boolean })[] {
    const folder = join(this.folder, "exceptions");
    return (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => INCIDENT_ID.test(name))
      .flatMap((name) => {
        const json = decrypt(contentOf(join(folder, name))?.toString() ?? "", this.#secret());
        if (!json) return [];
        const { format, ...exception } = JSON.parse(json.toString()) as Exception & { format: number };
        if (format > EXCEPTION_FORMAT)
          throw new BartizanError(
            "DATABASE_TOO_NEW",
            "an exception was written by a newer version of Bartizan: upgrade it",
          );
        const { file } = exception;
        return {
          ...exception,
          isActive: !file || hash("sha256", contentOf(file.path) ?? "") === file.sha256,
        };
      })
      .sort((one, other) => one.time - other.time);
  }

  waivers(): Waiver[] {
    return this.exceptions().flatMap(({ waivers, isActive }) => (isActive ? waivers : []));
  }

  /** How the person has allowed it, if they have. Asking spends nothing. */
  allowed(id: string, onlyOnce = false): ListedIncident["allowed"] {
    if (!onlyOnce && existsSync(join(this.folder, "exceptions", id))) return "always";
    const given = statSync(join(this.folder, "once", id), { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
    return Date.now() - given < ONCE_MS ? "once" : undefined;
  }

  #save(exception: Exception): void {
    const json = JSON.stringify({ format: EXCEPTION_FORMAT, ...exception });
    this.#write(join("exceptions", exception.id), encrypt(json, this.#secret()));
  }

  /** A door that reads meanwhile sees all of the file or none. */
  #write(name: string, content: string): void {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const draft = `${path}.${randomUUID()}`;
    writeFileSync(draft, content, { mode: 0o600, flush: true });
    renameSync(draft, path);
  }

  #log(): EncryptedLog {
    return new EncryptedLog(
      { path: join(this.folder, "log"), key: this.#secret(), maxAgeMs: KEPT_MS },
      "incidents",
      2 ** 21,
    );
  }

  #secret(): Buffer {
    return (this.#key ??= this.makeKey());
  }
}

/** What keeps `allow` from releasing it, and what the person can do instead. */
export function whyUnreleasable({ riskCodes, door }: Incident): string {
  if (riskCodes.includes("QUARANTINED") || riskCodes.includes("CALL_RATE_LIMITED"))
    return "A rule's response action restrains the session, and the policy decides which actions run.";
  if (!riskCodes.includes("TOOL_NOT_APPROVED"))
    return "A rule's response action redacted it, and the policy decides which actions run.";
  return door === "gateway"
    ? "The tool is not approved: `bartizan tools list` shows why, and the command that approves it."
    : "The tool's definition was blocked: change it, or add a waiver for it to the policy.";
}

function contentOf(path: string): Buffer | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
}
