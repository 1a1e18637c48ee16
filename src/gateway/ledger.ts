import { randomBytes } from "node:crypto";
import type { VerdictRecord } from "../store/verdicts.js";
import { type DriftEvent, keyOf, type Pin, type PinChanges } from "./pins/pin.js";

/** The keyed hash of a value that an injected order named. */
export interface Taint {
  readonly hash: string;
  /** The run that read the order, and the server that it came through. */
  readonly run: string;
  readonly server: string;
  readonly isCertain: boolean;
  readonly expiresAt: number;
}

/** A call that waits for a person. Its ticket is a keyed hash of the call, whose arguments are not kept. */
export interface HeldCall {
  readonly ticket: string;
  readonly server: string;
  readonly tool: string;
  readonly reasons: readonly string[];
  readonly expiresAt: number;
}

/** What gates remember, and share with every other gate on the same ledger. */
export interface Ledger {
  /** For the hashes of taints and tickets. */
  readonly key: Buffer;
  /** A number that changes whenever one of the server's pins does. */
  revision(server: string): Promise<number>;
  pins(server: string): Promise<Pin[]>;
  /** Saves pins and their evidence together, as the next revision. False, with nothing saved, if `revision` is past. */
  save(server: string, revision: number, changes: PinChanges): Promise<boolean>;
  addTaints(taints: readonly Taint[]): Promise<void>;
  /** Those that have not expired. */
  findTaints(hashes: readonly string[]): Promise<Taint[]>;
  hold(call: HeldCall): Promise<void>;
  /** Lets a held call through once. Undefined if no such call waits. */
  allow(ticket: string): Promise<HeldCall | undefined>;
  /** Whether the call was allowed. Of several that ask, one is told so. */
  spend(ticket: string): Promise<boolean>;
  log(verdict: VerdictRecord): void;
}

/** A ledger for one process, which needs no database. Nothing in it is dropped, so it suits a run of bounded length. */
export class MemoryLedger implements Ledger {
  readonly key = randomBytes(32);
  readonly events: DriftEvent[] = [];
  readonly verdicts: VerdictRecord[] = [];
  readonly #servers = new Map<string, { revision: number; pins: Map<string, Pin> }>();
  readonly #taints: Taint[] = [];
  readonly #held = new Map<string, HeldCall>();
  readonly #allowed = new Set<string>();

  revision(server: string): Promise<number> {
    return Promise.resolve(this.#servers.get(server)?.revision ?? 0);
  }

  pins(server: string): Promise<Pin[]> {
    return Promise.resolve([...(this.#servers.get(server)?.pins.values() ?? [])]);
  }

  save(server: string, revision: number, { pins, events, evicted = [] }: PinChanges): Promise<boolean> {
    const state = this.#servers.get(server) ?? { revision: 0, pins: new Map<string, Pin>() };
    if (state.revision !== revision) return Promise.resolve(false);
    for (const pin of pins) state.pins.set(keyOf(pin), pin);
    for (const pin of evicted) state.pins.delete(keyOf(pin));
    this.#servers.set(server, { ...state, revision: revision + 1 });
    this.events.push(...events);
    return Promise.resolve(true);
  }

  addTaints(taints: readonly Taint[]): Promise<void> {
    for (const taint of taints) this.#taints.push(taint);
    return Promise.resolve();
  }

  findTaints(hashes: readonly string[]): Promise<Taint[]> {
    const wanted = new Set(hashes);
    return Promise.resolve(
      this.#taints.filter(({ hash, expiresAt }) => wanted.has(hash) && expiresAt > Date.now()),
    );
  }

  hold(call: HeldCall): Promise<void> {
    this.#held.set(call.ticket, call);
    return Promise.resolve();
  }

  allow(ticket: string): Promise<HeldCall | undefined> {
    const call = this.#waiting(ticket);
    if (call) this.#allowed.add(ticket);
    return Promise.resolve(call);
  }

  spend(ticket: string): Promise<boolean> {
    return Promise.resolve(
      this.#allowed.delete(ticket) && !!this.#waiting(ticket) && this.#held.delete(ticket),
    );
  }

  log(verdict: VerdictRecord): void {
    this.verdicts.push(verdict);
  }

  #waiting(ticket: string): HeldCall | undefined {
    const call = this.#held.get(ticket);
    return call && call.expiresAt > Date.now() ? call : undefined;
  }
}
