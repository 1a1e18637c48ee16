import type { SemanticProvider } from "../detectors/providers/provider.js";
import { createTextInspector, type Learnt, type TextInspector } from "../detectors/text/index.js";
import type { SkippedRule } from "../detectors/text/rule-sets.js";
import { BartizanError } from "../errors.js";
import { checkOptions } from "../options.js";
import { type Profile, PROFILES } from "../rules/rule.js";
import type { Alerts } from "./alerts/sender.js";
import type { Inbox } from "./inbox/index.js";
import { loadPolicies, type Policies } from "./policy/load.js";
import type { Policy } from "./policy/policy.js";

export interface GuardOptions {
  /** The policy of whatever names none: an id, or the path of a YAML file. `default` if absent. */
  readonly policy?: string;
  /** Files and folders of further policies, for envelopes and sessions to choose by id. */
  readonly policies?: readonly string[];
  /** Files and folders of your own Agent Threat Rules, which run beside the bundled ones. */
  readonly rules?: readonly string[];
  /** Runs only the rules of that profile's methods. Without it, all five methods run. */
  readonly profile?: Profile;
  /** A second opinion on every text: one from `bartizan/providers`, or your own. */
  readonly provider?: SemanticProvider;
}

/** What every door shares. It loads only what judging a text needs, to keep a one-shot scan quick. */
export interface Core {
  readonly inspectText: TextInspector;
  readonly policies: Policies;
  readonly provider?: SemanticProvider;
  /** Where this machine's doors log what they stop, and find the person's exceptions. */
  readonly inbox?: Inbox;
  /** Without it, alerts are sent from this process, and last only as long as it does. */
  readonly alerts?: Alerts;
}

/** For options that come from a caller of the library. The command line checks its own. */
export function checkedGuardOptions(options: GuardOptions): GuardOptions {
  checkOptions(options, {
    policy: "string",
    policies: "paths",
    rules: "paths",
    profile: "string",
    provider: "object",
  });
  if (options.provider && typeof options.provider.assess !== "function") {
    const issue = "must have an assess method; onnxProvider() has to be awaited";
    throw new BartizanError("INVALID_SETTING", [{ path: "provider", issue }]);
  }
  return options;
}

export async function loadCore(options: GuardOptions, learnt?: Learnt): Promise<Core> {
  if (options.profile !== undefined && !PROFILES.includes(options.profile))
    throw new BartizanError("INVALID_SETTING", `the profile must be ${PROFILES.join(" or ")}`);
  return {
    policies: await loadPolicies(options.policy, options.policies),
    inspectText: await createTextInspector(options.rules, learnt, options.profile),
    provider: options.provider,
  };
}

/** @throws {BartizanError} `INVALID_SCHEMA` at `path`, if no policy has the id. */
export function policyOf({ policies }: Core, id: string | undefined, path: string): Policy {
  const policy = id === undefined ? policies.chosen : policies.byId.get(id);
  if (policy) return policy;
  const issue = `no policy has this id; there are ${[...policies.byId.keys()].join(", ")}`;
  throw new BartizanError("INVALID_SCHEMA", [{ path, issue }]);
}

export function skippedUnder({ inspectText, provider }: Core, policy: Policy): readonly SkippedRule[] {
  const { judged, unjudged } = inspectText.rules.skipped;
  return provider?.judge !== undefined && policy.semantic.rules !== "none" ? judged : unjudged;
}

/** What was given as rules and will not run, in words for whoever gave it. */
export function warningsOf(core: Core): string[] {
  return [
    ...core.inspectText.rules.rejected.map(({ path, issue }) => `${path}: ${issue}`),
    ...skippedUnder(core, core.policies.chosen).map(
      ({ ruleId, reason }) => `rule ${ruleId} is skipped: ${reason}`,
    ),
  ];
}
