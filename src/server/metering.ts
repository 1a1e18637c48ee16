import type { EvaluationResponse } from "../guard/response.js";
import type { Store } from "../store/index.js";
import type { ApiKey } from "../store/keys.js";
import { type Earlier, type Entry, findEarlier, settle } from "../store/ledger.js";
import { batched } from "./batch.js";
import { ApiError } from "./http/errors.js";
import type { Metrics } from "./metrics.js";

/** Charges keys for verdicts, in the credits ledger. */
export interface Metering {
  earlier(slot: string): Promise<Earlier | undefined>;
  /**
   * Charges the key a credit and stores the verdict, unless its slot already holds the one that is returned.
   * @throws {ApiError} `INSUFFICIENT_CREDITS`
   */
  charge(key: ApiKey, entry: Entry): Promise<Earlier | undefined>;
}

export function createMetering(store: Store, metrics: Metrics): Metering {
  const find = batched(async (_, slots: string[]) => {
    const found = await findEarlier(store, slots);
    return slots.map((slot) => found.get(slot));
  });
  const pay = batched((keyId, entries: Entry[]) => settle(store, keyId, entries));
  return {
    earlier: (slot) => find("", slot),
    async charge(key, entry) {
      const settlement = await pay(key.id, entry);
      if (settlement === "no-credit") throw noCredit();
      if (settlement !== "charged") return settlement;
      const { door, response } = entry.record;
      metrics.verdicts.inc({ door, type: response.type, decision: response.decision });
      return undefined;
    },
  };
}

export function noCredit(): ApiError {
  return new ApiError("INSUFFICIENT_CREDITS", "this key has no credits left");
}

export function assertEnabled({ settings }: { settings: { disabled: boolean } }): void {
  if (settings.disabled)
    throw new ApiError("AGENT_SECURITY_DISABLED", "the operator has switched evaluation off");
}

/** A verdict as it is stored and sent: it costs one credit. */
export function priced(response: EvaluationResponse): EvaluationResponse {
  return { ...response, usage: { ...response.usage, credits: 1 } };
}
