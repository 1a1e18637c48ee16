import { createHmac, randomUUID } from "node:crypto";
import {
  type RecallKeys,
  recallKeysOf,
  type RunOptions,
  type Target,
} from "../../detectors/actions/index.js";
import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import { overLimit } from "../../detectors/limits.js";
import { defineMessages } from "../../detectors/message.js";
import type { Settings } from "../../detectors/settings.js";
import type { Step } from "../../detectors/step.js";
import { shortened } from "./file-memory.js";
import { IndexedRun, type Memory, type Traced } from "./memory.js";
import { entryOf } from "./entries.js";
import type { Passages } from "./passages.js";
import { hashedTaints } from "./taint-findings.js";

const say = defineMessages({ tooMany: "It gives more instructions than can be remembered." });

/** How long other proxies know of what one has read, and how long a run that nothing happens in lasts. */
export const SHARED_MS = 60 * 60_000;
const MAX_TAINTS_AT_ONCE = 4096;

/** The keyed hash of a value that an injected instruction named. */
export interface SharedTaint {
  readonly hash: string;
  /** The run that read the instruction, and the server that it came through. */
  readonly run: string;
  readonly server: string;
  readonly isCertain: boolean;
  readonly expiresAt: number;
}

export interface TaintStore {
  /** For the hashes. */
  readonly key: Buffer;
  addTaints(taints: readonly SharedTaint[]): Promise<void>;
  /** Those that have not expired. */
  findTaints(hashes: readonly string[]): Promise<SharedTaint[]>;
}

/** What the proxies around one agent have in common. */
export interface Sharing {
  /** The server that this proxy stands before. */
  readonly server: string;
  /** Reaches every proxy on the same database. */
  readonly taints: TaintStore;
  /** Reaches every proxy on the same machine. */
  readonly passages?: Passages;
}

/**
 * The memory of one proxy among several. An agent reads through one server and acts through another, so each proxy
 * shares what it reads, and takes in what the others read that bears on a call. A connection can last for weeks, so
 * its run starts afresh when it is full or has been idle; the old run is then known as another proxy's is.
 */
export class SharedMemory implements Memory {
  #run!: IndexedRun;
  #id = "";
  #activeAt = 0;
  #imports = 0;
  /** How much of each step that others read this run has taken in. */
  readonly #taken = new Map<string, number>();

  constructor(
    private readonly sharing: Sharing,
    private readonly options: RunOptions,
    private readonly settings: Settings,
  ) {}

  /** Changes whenever the run starts afresh. */
  get runId(): string {
    this.#current();
    return this.#id;
  }

  async add(step: Step): Promise<Finding[]> {
    this.#current().add(step);
    if (this.#run.isFull) {
      this.#activeAt = 0;
      this.#current().add(step);
    }
    const { passages, server } = this.sharing;
    if (step.event.content)
      passages?.add(
        entryOf({
          ...step,
          event: { ...step.event, id: undefined },
          call: step.call && shortened(step.call),
          server,
        }),
        this.#id,
      );
    // Once the content is on its way to the model.
    setImmediate(() => {
      this.#run.prepare();
    });
    return (await this.#shareTaints()) ? [] : [overLimit("gateway-limits", step.path, say.tooMany())];
  }

  async trace(call: ToolCall, path: string, id?: string): Promise<Traced> {
    const { passages } = this.sharing;
    const run = this.#current();
    let known: RecallKeys | undefined;
    const keys = (): RecallKeys => (known ??= recallKeysOf(call, this.settings));
    for (const { id: stepId, step } of passages?.recall(keys, { except: this.#id }) ?? []) {
      const length = step.event.content?.length ?? 0;
      if (this.#taken.get(stepId) === length) continue;
      this.#taken.set(stepId, length);
      // It answers no call of this run's.
      run.add({
        ...step,
        event: { ...step.event, kind: "retrieval" },
        path: `input.context[${this.#imports++}]`,
      });
      run.takeTaints();
    }
    const { findings, targets, make } = run.propose(call, path, id);
    const spellings = targets();
    // A proxy never hears the user, so only a destination that the policy trusts can be missing from the targets.
    const mayHaveDestination =
      this.settings.trustedDestinations.length > 0 || spellings.some(({ isDestination }) => isDestination);
    const dropped = passages?.findings(spellings, mayHaveDestination ? keys().destinations : [], path) ?? [];
    return {
      findings: [...findings, ...dropped, ...(await this.#tainted(spellings))],
      make,
      stepAt: run.stepAt,
    };
  }

  #current(): IndexedRun {
    if (Date.now() - this.#activeAt > SHARED_MS) {
      this.#run = new IndexedRun(this.options, this.settings);
      this.#id = randomUUID();
      this.#taken.clear();
    }
    this.#activeAt = Date.now();
    return this.#run;
  }

  #hash(key: string): string {
    return createHmac("sha256", this.sharing.taints.key).update(`taint ${key}`).digest("hex").slice(0, 32);
  }

  /** False if there were too many. */
  async #shareTaints(): Promise<boolean> {
    const values = new Map<string, boolean>();
    for (const { key, grade } of this.#run.takeTaints())
      values.set(key, grade === "instructed" || !!values.get(key));
    if (values.size === 0) return true;
    const origin = { run: this.#id, server: this.sharing.server, expiresAt: Date.now() + SHARED_MS };
    const shared = [...values].slice(0, MAX_TAINTS_AT_ONCE);
    await this.sharing.taints.addTaints(
      shared.map(([key, isCertain]) => ({ ...origin, hash: this.#hash(key), isCertain })),
    );
    return values.size <= MAX_TAINTS_AT_ONCE;
  }

  async #tainted(targets: readonly Target[]): Promise<Finding[]> {
    if (targets.length === 0) return [];
    // A destination comes last, to win over the same value in another role.
    const sorted = targets.toSorted((one, other) => +one.isDestination - +other.isDestination);
    const byHash = new Map(sorted.map((target) => [this.#hash(target.key), target]));
    const taints = await this.sharing.taints.findTaints([...byHash.keys()]);
    return hashedTaints.run(
      taints
        .filter(({ run }) => run !== this.#id)
        .map(({ hash, server, isCertain }) => ({
          target: byHash.get(hash)!,
          grade: isCertain ? "instructed" : "suspect",
          server,
        })),
    );
  }
}
