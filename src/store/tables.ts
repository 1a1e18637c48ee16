import type { Generated } from "kysely";
import type { Envelope } from "../guard/envelope.js";
import type { Decision } from "../guard/verdict.js";

/** Times are milliseconds since 1970, flags are 0 or 1, and JSON is text, so that both databases agree. */
export interface Tables {
  migrations: { name: string; applied_at: number };
  verdicts: {
    seq: Generated<number>;
    id: string;
    created_at: number;
    door: string;
    server: string | null;
    tool: string | null;
    key_id: string | null;
    request_ref: string | null;
    type: Envelope["type"];
    decision: Decision;
    /** Each code has a space on either side. */
    risk_codes: string;
    latency_ms: number;
    format: number;
    /** An `EvaluationResponse`. From format 2 on, without its `inputSha256`. */
    response: string;
    /** From format 2 on: whatever would confirm a guess at the input, encrypted. */
    digests: string | null;
    replay_slot: string | null;
    /** These two are null from format 2 on, which has them among its `digests`. */
    fingerprint: string | null;
    sealed: string | null;
  };
  api_keys: {
    id: string;
    /** The key's SHA-256. */
    hash: string;
    name: string;
    is_admin: number;
    /** Null is unlimited. */
    credits: number | null;
    used: number;
    /** Null follows the service's setting. */
    rate_limit: number | null;
    /** The id of the one policy that the key may use. */
    policy: string | null;
    created_at: number;
    revoked_at: number | null;
  };
  /** `slot` is a hash of the topped-up key and the idempotency key. */
  top_ups: { slot: string; credits: number; created_at: number };
  write_probe: { id: number; filler: string };
  rates: { key_id: string; window_end: number; requests: number };
  sign_ins: { hash: string; key_id: string; expires_at: number };
  sign_in_links: { hash: string; key_id: string; expires_at: number };
  range_runs: {
    token_hash: string;
    id: string;
    key_id: string;
    created_at: number;
    /** The version of the three JSON columns. */
    format: number;
    revision: number;
    /** The run's AttackSpecs, in its order. */
    specs: string;
    /** A `RunState` without the level in progress, which changes far more often. */
    state: string;
    current_level: string | null;
  };
  deep_jobs: {
    id: string;
    key_id: string;
    created_at: number;
    /** Its instance moves this on while it holds the job. */
    alive_until: number;
    format: number;
    /** A `DeepOutcome`, once there is one. */
    outcome: string | null;
  };
  pin_revisions: { server: string; revision: number };
  /** `id` is a hash of the item's kind and name, and `pin` the gateway's `Pin`. */
  pins: { server: string; id: string; pin: string };
  /** `entry` is what `drift log` exports. */
  oauth_accounts: { id: string; sealed: string; leased_until: number };
  drift_evidence: { seq: number; server: string; entry: string };
  taints: { hash: string; run: string; is_certain: number; server: string; expires_at: number };
}
