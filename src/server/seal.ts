import { decrypt, encrypt } from "../encryption.js";
import type { Envelope } from "../guard/envelope.js";
import type { EvaluationResponse } from "../guard/response.js";
import { canonicalSha256 } from "../hash.js";

/** What tells a repeated envelope, and opens its first reply. */
export interface Identity {
  readonly fingerprint: string;
  readonly sealKey: string;
}

/**
 * A replay must give the first reply, names included, and the database must not hold them. So that reply is kept
 * under a key that only the whole input gives: whoever can open it already has all that it names.
 * Replays cross releases, so the recipe must not change.
 */
export function sealKeyOf({ input }: Envelope): string {
  return canonicalSha256(["seal 1", input]);
}

export function seal(response: EvaluationResponse, key: string): string {
  return encrypt(JSON.stringify(response), Buffer.from(key, "hex"));
}

export function unseal(sealed: string, key: string): EvaluationResponse {
  const json = decrypt(sealed, Buffer.from(key, "hex"));
  if (!json) throw new Error("a stored reply is damaged");
  return JSON.parse(json.toString()) as EvaluationResponse;
}
