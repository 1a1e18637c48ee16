import { BartizanError, causeOf } from "../errors.js";
import { alertWarningsOf } from "../guard/alerts/webhook.js";
import type { Core, GuardOptions } from "../guard/core.js";
import { isPolicyFile, loadPolicies } from "../guard/policy/load.js";
import { watchFiles } from "../server/workers/watch.js";

/**
 * Gives a core that follows the policy files as they change, for a command that runs for long. Its chosen policy
 * stays one object, whose terms are replaced, so sessions that are under way take them up and forget nothing. Key
 * whatever is cached under a policy by its `version`.
 */
export async function followPolicies(
  core: Core,
  { policy: choice, policies: folders = [] }: Pick<GuardOptions, "policy" | "policies">,
  report: (text: string) => void,
): Promise<{ core: Core; stop: () => Promise<void> }> {
  const paths = [...(choice !== undefined && isPolicyFile(choice) ? [choice] : []), ...folders];
  if (paths.length === 0) return { core, stop: () => Promise.resolve() };
  for (const warning of alertWarningsOf(core.policies)) report(warning);
  const trustedDestinations = [...core.policies.chosen.trustedDestinations];
  const chosen = { ...core.policies.chosen, trustedDestinations };
  const policies = { byId: core.policies.byId, chosen };

  async function reload(): Promise<void> {
    try {
      const next = await loadPolicies(choice, folders);
      const { id, version, semantic } = next.chosen;
      if (semantic.required && !core.provider)
        throw new BartizanError("INVALID_POLICY", "it requires a semantic provider, and none is set");
      policies.byId = next.byId;
      if (id === chosen.id && version === chosen.version) return;
      // A run keeps this list itself.
      trustedDestinations.splice(0, Infinity, ...next.chosen.trustedDestinations);
      Object.assign(chosen, { overrides: undefined }, next.chosen, { trustedDestinations });
      report(`reloaded the policy ${id}, now at version ${version}`);
      for (const warning of alertWarningsOf(next)) report(warning);
    } catch (error) {
      const cause = causeOf(error).replaceAll("\n", "; ");
      report(`the policy was not reloaded, and the old one stays in force: ${cause}`);
    }
  }

  const stop = await watchFiles(paths, reload);
  // For an edit between the first reading and the first look.
  await reload();
  return { core: { ...core, policies }, stop };
}
