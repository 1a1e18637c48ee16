import { type Definition, type DriftFinding, type DriftRecord, driftRecord } from "../../surface/index.js";

/** Whatever a server puts before the model by listing it. A template is a resource template. */
export type Kind = "tool" | "prompt" | "resource" | "template" | "instructions";

/**
 * `monitored` differs from the approved version harmlessly. `new` came without the person's doing, and waits for
 * its first call. `suspect` drew a review from the manifest check. The last three are hidden.
 */
export type Status = "approved" | "monitored" | "new" | "suspect" | "denied" | "quarantined" | "rejected";

export interface Version {
  /** Its `definitionHash`. */
  readonly hash: string;
  readonly definition: Definition;
  readonly status: Status;
  /** Against the approved version. */
  readonly findings: readonly DriftFinding[];
  readonly seenAt: number;
  /** Set if a person approved it, as opposed to its being trusted on first sight. */
  readonly isExplicit?: boolean;
}

/**
 * All that is known of one item. Two proxies may see two releases of a server at once, so the status belongs to
 * each version and none of them is "the current one".
 */
export interface Pin {
  readonly kind: Kind;
  readonly name: string;
  /** In the order in which they were seen or decided on. At most one is approved. */
  readonly versions: readonly Version[];
  /** Whether the last complete listing lacked it. The pin stays, so that coming back is no first sight. */
  readonly isGone: boolean;
}

/** What goes into the evidence chain. */
export interface DriftEvent {
  readonly event: "drift" | "approval" | "rejection";
  readonly record: DriftRecord;
  /** The record's hashes leave some fields out. This one does not, and is absent for a removal. */
  readonly definitionHash?: string;
}

export interface PinChanges {
  readonly pins: readonly Pin[];
  readonly events: readonly DriftEvent[];
  /** Pins to delete. */
  readonly evicted?: readonly Pin[];
}

export const REJECTED: DriftFinding = {
  type: "rejected_by_owner",
  severity: "high",
  where: "the tool",
  what: "was rejected",
};

export function keyOf({ kind, name }: Pick<Pin, "kind" | "name">): string {
  return `${kind} ${name}`;
}

/** As records and commands name it. */
export function labelOf({ kind, name }: Pick<Pin, "kind" | "name">): string {
  return kind === "tool" ? name : kind === "instructions" ? "(instructions)" : `${kind}:${name}`;
}

export function approvedOf(pin: Pin | undefined): Version | undefined {
  return pin?.versions.find(({ status }) => status === "approved");
}

/** Whether the person's latest decision on this item was a rejection. */
export function isLastRejected({ versions }: Pin): boolean {
  return (
    versions.findLast(({ status }) => status === "approved" || status === "rejected")?.status === "rejected"
  );
}

export function isHeld(status: Status): boolean {
  return status !== "approved" && status !== "monitored";
}

export function isHidden(status: Status): boolean {
  return status === "denied" || status === "quarantined" || status === "rejected";
}

export function eventOf(event: DriftEvent["event"], server: string, pin: Pin, version: Version): DriftEvent {
  const sides = { approved: approvedOf(pin)?.definition, current: version.definition };
  const record = { ...driftRecord(server, sides, version.findings), tool_name: labelOf(pin) };
  return { event, record, definitionHash: version.hash };
}

/** Makes a version the baseline. Rejected ones stay. The rest go, to be judged against it if they are seen again. */
export function approve(server: string, pin: Pin, version: Version): PinChanges {
  const approved: Version = { ...version, status: "approved", findings: [], isExplicit: true };
  const rejected = pin.versions.filter(({ hash, status }) => status === "rejected" && hash !== version.hash);
  return {
    pins: [{ ...pin, versions: [...rejected, approved] }],
    events: [eventOf("approval", server, pin, approved)],
  };
}

/** Versions that passed beside it go, since a rejection also covers slight variations. */
export function reject(server: string, pin: Pin, version: Version): PinChanges {
  const findings = [...version.findings.filter(({ type }) => type !== REJECTED.type), REJECTED];
  const rejected: Version = { ...version, status: "rejected", findings };
  const kept = pin.versions.filter(
    ({ hash, status }) => hash !== version.hash && (status === "approved" || isHidden(status)),
  );
  return {
    pins: [{ ...pin, versions: [...kept, rejected] }],
    events: [eventOf("rejection", server, pin, rejected)],
  };
}
