import { randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { decrypt, encrypt } from "../../encryption.js";
import { EncryptedLog, type LogFolder } from "../memory/encrypted-log.js";
import type { Webhook } from "../responses/kinds.js";
import type { Alert, Batch } from "./webhook.js";

const MAX_IN_MEMORY = 10_000;
/** A sender renews its claim more often than this. */
const CLAIM_MS = 45_000;

/** How delivery has gone. */
export interface Progress {
  /** When the newest messages went out. */
  readonly sentAt: readonly number[];
  /** Why the last attempt failed, if it did. */
  readonly failure?: string;
}

/** The alerts that wait for one webhook. */
export interface Queue {
  readonly webhook: Webhook;
  add(alert: Alert): void;
  /** Oldest first. */
  waiting(): Batch & Progress;
  /** Notes an attempt, after which `delivered` and all before it wait no longer. */
  note(progress: Progress, delivered?: Alert): void;
  /** Makes this process the one sender, or renews that. False while another is. */
  claim(): boolean;
  release(): void;
}

/** For the library, which keeps no state on disk. */
export class MemoryQueue implements Queue {
  #alerts: Alert[] = [];
  #isOverflowing = false;
  #progress: Progress = { sentAt: [] };

  constructor(readonly webhook: Webhook) {}

  add(alert: Alert): void {
    if (this.#alerts.length < MAX_IN_MEMORY) this.#alerts.push(alert);
    else this.#isOverflowing = true;
  }

  waiting(): Batch & Progress {
    return { ...this.#progress, alerts: [...this.#alerts], isOverflowing: this.#isOverflowing };
  }

  note(progress: Progress, delivered?: Alert): void {
    this.#progress = progress;
    if (!delivered) return;
    this.#alerts = this.#alerts.slice(this.#alerts.indexOf(delivered) + 1);
    this.#isOverflowing = false;
  }

  claim(): boolean {
    return true;
  }

  release(): void {
    // No other process can see it.
  }
}

/** Outlasts its process, and is shared by all that use one data folder, so a storm across hooks is folded too. */
export class FileQueue implements Queue {
  readonly #log: EncryptedLog;
  #isClaimed = false;

  constructor(
    private readonly folder: LogFolder,
    readonly webhook: Webhook,
  ) {
    this.#log = new EncryptedLog(folder, "alerts", 8 * 2 ** 20);
  }

  /** The queue that another process left in a folder. */
  static open(folder: LogFolder): FileQueue | undefined {
    const webhook = readJson(folder, "webhook") as Webhook | undefined;
    return webhook && new FileQueue(folder, webhook);
  }

  get isBeingSent(): boolean {
    const renewedAt = statSync(this.#claimPath, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
    if (Date.now() - renewedAt > CLAIM_MS) return false;
    try {
      // Signal 0 only asks whether the sender is alive.
      for (const pid of readdirSync(this.#claimPath)) process.kill(Number(pid), 0);
      return true;
    } catch {
      return false;
    }
  }

  add(alert: Alert): void {
    this.#log.add([{ tag: alert.verdict.evaluationId, text: JSON.stringify(alert) }]);
    if (readJson(this.folder, "webhook") === undefined) this.#write("webhook", this.webhook);
  }

  waiting(): Batch & Progress {
    const { last, ...progress } = this.#state();
    const lines = this.#log.lines();
    const at = lines.findLastIndex(({ tag }) => tag === last);
    const alerts = lines
      .slice(at + 1)
      .filter(({ text }) => text.length > 0)
      .map(({ text }) => JSON.parse(text.toString()) as Alert);
    return { ...progress, alerts, isOverflowing: at === -1 && this.#log.hasDropped };
  }

  note(progress: Progress, delivered?: Alert): void {
    this.#write("progress", { ...progress, last: delivered?.verdict.evaluationId ?? this.#state().last });
  }

  /** Two that take over a stale claim at once may both send. A receiver can tell repeats by their id. */
  claim(): boolean {
    if (!this.#isClaimed) {
      const wasClaimed = existsSync(this.#claimPath);
      if (this.isBeingSent) return false;
      // Only a claim that was left behind is cleared, so that of two new senders one finds the other's.
      if (wasClaimed) rmSync(this.#claimPath, { recursive: true, force: true });
      if (mkdirSync(this.#claimPath, { recursive: true }) === undefined) return false;
      writeFileSync(join(this.#claimPath, String(process.pid)), "");
    }
    utimesSync(this.#claimPath, new Date(), new Date());
    return (this.#isClaimed = true);
  }

  release(): void {
    if (this.#isClaimed) rmSync(this.#claimPath, { recursive: true, force: true });
    this.#isClaimed = false;
  }

  get #claimPath(): string {
    return join(this.folder.path, "sender");
  }

  #state(): Progress & { last?: string } {
    return (readJson(this.folder, "progress") as Progress | undefined) ?? { sentAt: [] };
  }

  #write(name: string, value: object): void {
    const path = join(this.folder.path, name);
    const draft = `${path}.${randomUUID()}`;
    writeFileSync(draft, encrypt(JSON.stringify(value), this.folder.key), { mode: 0o600 });
    renameSync(draft, path);
  }
}

function readJson({ path, key }: LogFolder, name: string): unknown {
  const json = existsSync(join(path, name))
    ? decrypt(readFileSync(join(path, name), "utf8"), key)
    : undefined;
  return json && JSON.parse(json.toString());
}
