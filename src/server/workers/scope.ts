import { BartizanError } from "../../errors.js";
import type { Core } from "../../guard/core.js";
import type { Policies } from "../../guard/policy/load.js";
import type { Policy } from "../../guard/policy/policy.js";
import type { ApiKey } from "../../store/keys.js";

/** The ids of the policies that one key may use. It is plain data, so it can go to another thread. */
export interface Scope {
  /** For whatever names none. */
  readonly chosen: string;
  readonly allowed: readonly string[];
}

/**
 * The built-in policies by which an ordinary key would escape what the operator has set. Beside a policy of the
 * operator's own that is all of them, since even `strict` lacks its webhook, data classes and provider.
 */
export function escapesFrom({ byId, chosen }: Policies, builtIn: Policies): string[] {
  const isBuiltIn = ({ id, version }: Policy): boolean => builtIn.byId.get(id)?.version === version;
  const isLooser = ({ thresholds: { review, block } }: Policy): boolean =>
    review > chosen.thresholds.review || block > chosen.thresholds.block;
  return [...byId.values()]
    .filter((policy) => isBuiltIn(policy) && (!isBuiltIn(chosen) || isLooser(policy)))
    .map(({ id }) => id);
}

/** @throws {BartizanError} `AGENT_SECURITY_NOT_CONFIGURED` if the key is bound to a policy that is not loaded. */
export function scopeOf(
  policies: Policies,
  escapes: readonly string[],
  key: Pick<ApiKey, "admin" | "policy">,
): Scope {
  if (key.policy !== null) return { chosen: loaded(policies, key.policy).id, allowed: [key.policy] };
  const allowed = [...policies.byId.keys()].filter((id) => key.admin || !escapes.includes(id));
  return { chosen: policies.chosen.id, allowed };
}

/** The core with the policy that a request names as its chosen one, or else the scope's. */
export function coreWithin(core: Core, { chosen, allowed }: Scope, named = chosen): Core {
  if (!allowed.includes(named)) {
    const cause = core.policies.byId.has(named)
      ? "this key may not use this policy"
      : "no policy has this id";
    throw new BartizanError("INVALID_SCHEMA", [
      { path: "policy.id", issue: `${cause}; it may use ${allowed.join(", ")}` },
    ]);
  }
  return coreUnder(core, named);
}

export function coreUnder(core: Core, id: string): Core {
  const { policies } = core;
  return id === policies.chosen.id
    ? core
    : { ...core, policies: { ...policies, chosen: loaded(policies, id) } };
}

function loaded({ byId }: Policies, id: string): Policy {
  const policy = byId.get(id);
  if (policy) return policy;
  throw new BartizanError(
    "AGENT_SECURITY_NOT_CONFIGURED",
    `the policy "${id}" is not loaded; start the service with --policies and the file that holds it`,
  );
}
