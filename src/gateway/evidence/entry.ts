import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { digestOf, type EvidenceRef, evidenceRefOf, objectOf } from "../../surface/index.js";
import type { DriftEvent } from "../pins/pin.js";

export const ENTRY_VERSION = 1;
export const GENESIS = `sha256:${"0".repeat(64)}`;
/** What the signing key is derived for. It is part of the format. */
export const SIGNING_PURPOSE = "drift evidence 1";

export interface Entry extends DriftEvent {
  readonly version: typeof ENTRY_VERSION;
  /** From 1. */
  readonly seq: number;
  readonly at: string;
  readonly evidenceRef: EvidenceRef;
  /** The hash of the entry before. */
  readonly prev: string;
  /** The digest of every field but this and the signature. */
  readonly hash: string;
  /** Ed25519 over the UTF-8 of `hash`, in hexadecimal. */
  readonly signature: string;
}

/** A stored entry, or undefined if it is too damaged to show. Whether it is genuine is for `verifyChain` to say. */
export function parseEntry(line: string): Entry | undefined {
  try {
    const entry = objectOf(JSON.parse(line));
    const record = objectOf(entry.record);
    const hasTexts = [entry.hash, entry.at, entry.event, record.decision].every(
      (field) => typeof field === "string",
    );
    return hasTexts && Array.isArray(record.finding_types) ? (entry as unknown as Entry) : undefined;
  } catch {
    return undefined;
  }
}

export function damaged(position: number): string {
  return `entry ${position} of the drift evidence is damaged; see bartizan drift verify`;
}

/** The DER that RFC 8410 puts before an Ed25519 seed. */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export function signingKeyOf(seed: Buffer): KeyObject {
  return createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });
}

/** The 32 bytes of the public key, in hexadecimal. */
export function publicKeyOf(seed: Buffer): string {
  const { x } = createPublicKey(signingKeyOf(seed)).export({ format: "jwk" });
  return Buffer.from(x!, "base64url").toString("hex");
}

export function nextEntry(
  last: Pick<Entry, "seq" | "hash"> | undefined,
  event: DriftEvent,
  key: KeyObject,
): Entry {
  const body = {
    version: ENTRY_VERSION,
    seq: (last?.seq ?? 0) + 1,
    at: new Date().toISOString(),
    ...event,
    evidenceRef: evidenceRefOf(event.record),
    prev: last?.hash ?? GENESIS,
  } as const;
  const hash = digestOf(body);
  return { ...body, hash, signature: sign(null, Buffer.from(hash), key).toString("hex") };
}

export function isSignedBy(
  { hash, signature }: Pick<Entry, "hash" | "signature">,
  publicKey: string,
): boolean {
  const x = Buffer.from(publicKey, "hex").toString("base64url");
  const key = { key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" } as const;
  return (
    /^[\da-f]{128}$/.test(signature) && verify(null, Buffer.from(hash), key, Buffer.from(signature, "hex"))
  );
}
