import type { SemanticProvider } from "../../detectors/providers/provider.js";
import { createTextInspector } from "../../detectors/text/index.js";
import type { Core, GuardOptions } from "../../guard/core.js";
import { loadPolicies, type Policies } from "../../guard/policy/load.js";
import type { ProviderFlags } from "../../guard/provider-flags.js";
import { RuleEngine } from "../../rules/engine.js";
import { type UserRules, userRules } from "../../rules/load.js";
import { packToBytes, readPack } from "../../rules/pack.js";
import { escapesFrom } from "./scope.js";
import { durableAlerts } from "../../store/alerts.js";
import type { Environment } from "../../store/folder.js";

export type PipelineSettings = Omit<GuardOptions, "provider"> &
  ProviderFlags & { readonly env?: Environment };

/** Policies and rules as they were read once, so that a worker that starts later never sees a newer, bad file. */
export interface Setup extends Pick<GuardOptions, "profile">, Pick<UserRules, "rejected"> {
  readonly provider: ProviderFlags;
  readonly policies: Policies;
  /** The ids of those that an ordinary key may not name. */
  readonly escapes: readonly string[];
  /** Says where alerts wait. */
  readonly env: Environment;
  readonly rulePack?: Uint8Array;
  /** The rules of that pack as they were written, in its order. */
  readonly documents: readonly unknown[];
}

export async function readSetup(settings: PipelineSettings): Promise<Setup> {
  const { policy, policies, rules = [], profile } = settings;
  const own = rules.length > 0 ? await userRules(rules) : undefined;
  const loaded = await loadPolicies(policy, policies);
  const isOperatorsChoice = policy !== undefined || (policies ?? []).length > 0;
  return {
    policies: loaded,
    escapes: isOperatorsChoice ? escapesFrom(loaded, await loadPolicies()) : [],
    rulePack: own && packToBytes(own.engine.rules),
    documents: own?.documents ?? [],
    rejected: own?.rejected ?? [],
    profile,
    provider: settings,
    env: { ...settings.env },
  };
}

export async function coreFrom(
  { policies, rulePack, rejected, profile, env }: Setup,
  provider?: SemanticProvider,
): Promise<Core> {
  // Copied into a buffer of its own, as the tables are read in place and must be aligned.
  const engine = rulePack && new RuleEngine(readPack(Buffer.from(new Uint8Array(rulePack).buffer)));
  return {
    policies,
    inspectText: await createTextInspector(engine && { engine, rejected }, undefined, profile),
    provider,
    alerts: durableAlerts(env),
  };
}
