import { randomUUID } from "node:crypto";
import type { Step } from "../../detectors/step.js";
import { EncryptedLog, type LogFolder } from "./encrypted-log.js";

// Apart from the memories that use it, so that a prompt's hook can keep the user's words without loading a detector.

/** A stored step, with its place in the order of all steps. */
export interface Entry {
  readonly id: string;
  readonly time: number;
  readonly step: Step;
}

let latest = 0;

/** Of two entries from one process, the later has the later time. */
export function entryOf(step: Step): Entry {
  const now = Date.now();
  latest = Math.floor(latest) === now ? latest + 0.001 : now;
  return { id: randomUUID().slice(0, 13), time: latest, step };
}

/** What the user and the operator said. It is kept apart, so that no amount of work pushes their words out. */
export function saidLog(folder: LogFolder): EncryptedLog {
  return new EncryptedLog(folder, "said", 256 * 1024);
}

export function addSaid(folder: LogFolder, entry: Entry): void {
  saidLog(folder).add([{ text: JSON.stringify(entry) }]);
}
