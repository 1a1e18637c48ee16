import { randomBytes } from "node:crypto";
import type { SharedTaint, TaintStore } from "../guard/memory/shared-memory.js";
import type { VerdictRecord } from "../store/verdicts.js";
import { type DriftEvent, keyOf, type Pin, type PinChanges } from "./pins/pin.js";

/** What gates remember, and share with every other gate on the same store. */
export interface GateStore extends TaintStore {
  /** A number that changes whenever one of the server's pins does. */
  revision(server: string): Promise<number>;
  pins(server: string): Promise<Pin[]>;
  /** Saves pins and their evidence together, as the next revision. False, with nothing saved, if `revision` is past. */
  save(server: string, revision: number, changes: PinChanges): Promise<boolean>;
  log(verdict: VerdictRecord): void;
}

/** A store for one process, which needs no database. Nothing in it is dropped, so it suits a run of bounded length. */
export class MemoryGateStore implements GateStore {
  readonly key = randomBytes(32);
  readonly events: DriftEvent[] = [];
  readonly verdicts: VerdictRecord[] = [];
  readonly #servers = new Map<string, { revision: number; pins: Map<string, Pin> }>();
  readonly #taints: SharedTaint[] = [];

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

  addTaints(taints: readonly SharedTaint[]): Promise<void> {
    for (const taint of taints) this.#taints.push(taint);
    return Promise.resolve();
  }

  findTaints(hashes: readonly string[]): Promise<SharedTaint[]> {
    const wanted = new Set(hashes);
    return Promise.resolve(
      this.#taints.filter(({ hash, expiresAt }) => wanted.has(hash) && expiresAt > Date.now()),
    );
  }

  log(verdict: VerdictRecord): void {
    this.verdicts.push(verdict);
  }
}
