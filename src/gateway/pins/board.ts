import type { Core } from "../../guard/core.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { type Definition, definitionHash, driftRecord, structuralChanges } from "../../surface/index.js";
import type { GateStore } from "../gate-store.js";
import { type Judged, toolDrift } from "./drift.js";
import { isEvictable, overLimit } from "./eviction.js";
import {
  approve,
  approvedOf,
  type DriftEvent,
  eventOf,
  keyOf,
  type Kind,
  type Pin,
  type PinChanges,
  type Status,
  type Version,
} from "./pin.js";
import { rejectionFindings } from "./rejections.js";

interface Sighting {
  readonly kind: Kind;
  readonly name: string;
  readonly definition: Definition;
  readonly hash: string;
  /** Whether it first appeared after this connection's first complete listing. */
  readonly isLate: boolean;
}

/** What a server has just listed: one page, or with `isComplete` the whole listing. */
interface Listing {
  readonly kind: Kind;
  readonly names: ReadonlySet<string>;
  readonly isComplete: boolean;
}

/** Versions kept beside the approved and rejected ones. A server may put the time in a description. */
const MAX_VERSIONS = 8;

/** One connection's view of a server's pins: what it was last shown, and how that stands in the store. */
export class PinBoard {
  readonly #seen = new Map<string, Sighting>();
  #pins = new Map<string, Pin>();
  #revision = -1;
  /** The names in the last complete listing of tools. */
  #listed: ReadonlySet<string> | undefined;
  #lastInLine: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly core: Core,
    private readonly server: string,
    private readonly gateStore: GateStore,
    private readonly onVerdict: (response: EvaluationResponse, name: string, status: Status) => Promise<void>,
  ) {}

  /** The version that this connection last saw, as of the last `see` or `refresh`. */
  versionOf(kind: Kind, name: string): Version | undefined {
    const key = keyOf({ kind, name });
    return this.#pins.get(key)?.versions.find(({ hash }) => hash === this.#seen.get(key)?.hash);
  }

  /** The versions of the tools that this connection has seen. */
  tools(): Version[] {
    return [...this.#seen.values()].flatMap(
      ({ kind, name }) => (kind === "tool" && this.versionOf(kind, name)) || [],
    );
  }

  isListed(tool: string): boolean {
    return this.#listed?.has(tool) ?? this.#seen.has(keyOf({ kind: "tool", name: tool }));
  }

  /** Takes in definitions of distinct names, and gives their versions. `all` names a listing that ends with them. */
  see(kind: Kind, definitions: readonly Definition[], all?: ReadonlySet<string>): Promise<Version[]> {
    return this.#inTurn(async () => {
      for (const definition of definitions) {
        const { name } = definition;
        const key = keyOf({ kind, name });
        const isLate = this.#seen.get(key)?.isLate ?? (kind === "tool" && this.#listed !== undefined);
        this.#seen.set(key, { kind, name, definition, hash: definitionHash(definition), isLate });
      }
      const names = all ?? new Set(definitions.map(({ name }) => name));
      await this.#settle({ kind, names, isComplete: all !== undefined });
      if (kind === "tool" && all) this.#listed = all;
      return definitions.map(({ name }) => this.versionOf(kind, name)!);
    });
  }

  /** Catches up with approvals, and with other proxies. It costs one look at the store if nothing has changed. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      if ((await this.gateStore.revision(this.server)) !== this.#revision) await this.#settle();
    });
  }

  /** Pins a new tool whose first call the person allowed. */
  confirm(name: string, hash: string): Promise<void> {
    return this.#inTurn(() =>
      this.#update(() => {
        const pin = this.#pins.get(keyOf({ kind: "tool", name }));
        const version = pin?.versions.find((one) => one.hash === hash && one.status === "new");
        return Promise.resolve(
          pin && version ? approve(this.server, pin, version) : { pins: [], events: [] },
        );
      }),
    );
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#lastInLine.then(work);
    // After a failure, what was seen may not have been judged.
    this.#lastInLine = done.catch(() => (this.#revision = -1));
    return done;
  }

  /** Starts again whenever another proxy or a person got there first. */
  async #update(change: () => Promise<PinChanges>): Promise<void> {
    for (;;) {
      const revision = await this.gateStore.revision(this.server);
      if (revision !== this.#revision)
        this.#pins = new Map((await this.gateStore.pins(this.server)).map((pin) => [keyOf(pin), pin]));
      this.#revision = revision;
      const changes = await change();
      const { evicted = [] } = changes;
      if (changes.pins.length + evicted.length === 0) return;
      if (!(await this.gateStore.save(this.server, revision, changes))) continue;
      for (const pin of changes.pins) this.#pins.set(keyOf(pin), pin);
      for (const pin of evicted) this.#pins.delete(keyOf(pin));
      for (const pin of evicted) this.#seen.delete(keyOf(pin));
      this.#revision++;
      return;
    }
  }

  async #settle(listing?: Listing): Promise<void> {
    const listed = listing?.kind === "tool" && listing.isComplete ? listing.names : undefined;
    let verdicts: [EvaluationResponse, string, Status][] = [];
    await this.#update(async () => {
      this.#forgetEvicted(listing);
      const unjudged = [...this.#seen.values()].filter(({ kind, name }) => !this.versionOf(kind, name));
      const judged = await this.#judge(unjudged);
      const isKnownServer = [...this.#pins.values()].some(({ kind }) => kind === "tool");
      const pins = new Map<string, Pin>();
      const events: DriftEvent[] = [];
      verdicts = [];
      for (const [sighting, { findings, response }] of judged) {
        const { kind, name, hash, definition } = sighting;
        const pin = this.#pins.get(keyOf(sighting)) ?? { kind, name, versions: [], isGone: false };
        findings.push(...rejectionFindings(pin, definition));
        const version = {
          hash,
          definition,
          findings,
          status: statusOf(pin, sighting, findings),
          seenAt: Date.now(),
        };
        const isPinned = version.status === "approved";
        if (!isPinned || (kind === "tool" && isKnownServer))
          events.push(eventOf("drift", this.server, pin, version));
        pins.set(keyOf(pin), withVersion(pin, isPinned ? { ...version, findings: [] } : version));
        if (kind !== "resource" || !isPinned) verdicts.push([response, name, version.status]);
      }
      for (const [key, pin] of listed ? this.#pins : []) {
        if (pin.kind !== "tool" || pin.isGone !== listed?.has(pin.name)) continue;
        pins.set(key, { ...(pins.get(key) ?? pin), isGone: !pin.isGone });
        const sides = { approved: approvedOf(pin)?.definition };
        if (!pin.isGone && sides.approved)
          events.push({ event: "drift", record: driftRecord(this.server, sides, structuralChanges(sides)) });
      }
      const evicted =
        listing && overLimit(this.#pins.values(), listing.kind, listing.names, listing.isComplete);
      return { pins: [...pins.values()], events, evicted };
    });
    for (const verdict of verdicts) await this.onVerdict(...verdict);
  }

  /** Pinning again what another proxy evicted would have the two take turns for ever. */
  #forgetEvicted(listing: Listing | undefined): void {
    for (const [key, { kind, name }] of this.#seen) {
      const isListed = kind === listing?.kind && listing.names.has(name);
      if (isEvictable(kind) && !isListed && !this.#pins.has(key)) this.#seen.delete(key);
    }
  }

  /** Tools are judged in each other's company, for their names. Other items may well have similar names. */
  async #judge(sightings: readonly Sighting[]): Promise<[Sighting, Judged][]> {
    const tools = sightings.filter(({ kind }) => kind === "tool");
    const listed = [...this.#seen.values()]
      .filter(({ kind, name }) => kind === "tool" && this.versionOf(kind, name))
      .map(({ name }) => name);
    const pinned = [...this.#pins.values()].filter(({ kind }) => kind === "tool").map(({ name }) => name);
    const judged: [Sighting, Judged][] = [];
    for (const group of [tools, ...sightings.filter(({ kind }) => kind !== "tool").map((one) => [one])]) {
      if (group.length === 0) continue;
      const changes = group.map((one) => ({
        approved: approvedOf(this.#pins.get(keyOf(one)))?.definition,
        current: one.definition,
      }));
      const results = await toolDrift.run(
        this.core,
        changes,
        group === tools ? { listed, pinned } : undefined,
      );
      for (const [at, result] of results.entries()) judged.push([group[at]!, result]);
    }
    return judged;
  }
}

function statusOf(pin: Pin, { kind, isLate }: Sighting, findings: Version["findings"]): Status {
  if (findings.some(({ severity }) => severity === "critical")) return "quarantined";
  if (findings.some(({ severity }) => severity === "high")) return "denied";
  if (approvedOf(pin)) return "monitored";
  if (findings.some(({ type }) => type !== "tool_added")) return "suspect";
  // A tool that was held does not get a second first sight by changing.
  return isLate || (kind === "tool" && pin.versions.length > 0) ? "new" : "approved";
}

function withVersion(pin: Pin, version: Version): Pin {
  if (version.status === "approved") return { ...pin, versions: [version] };
  const all = [...pin.versions, version];
  const isKept = ({ status }: Version, at: number): boolean =>
    status === "approved" || status === "rejected" || at >= all.length - MAX_VERSIONS;
  return { ...pin, versions: all.filter(isKept) };
}
