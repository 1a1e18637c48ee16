import type { ResponseAction } from "../../rules/actions.js";
import type { Mode } from "../envelope.js";

/** What Bartizan can do itself, and a policy can opt in to. */
export const RESPONSE_KINDS = ["block", "redact", "review", "quarantine", "rate_limit", "alert"] as const;
export type ResponseKind = (typeof RESPONSE_KINDS)[number];

export interface Webhook {
  readonly url: string;
  readonly secretEnv: string;
  readonly format: "standard" | "slack";
  /** Which verdicts alert. With neither of these, every block does, and whatever a rule asks an alert for. */
  readonly decisions?: readonly ("allow" | "review" | "block")[];
  readonly codes?: readonly string[];
}

export interface ResponseTerms {
  readonly carryOut: readonly ResponseKind[];
  readonly webhook?: Webhook;
  /** What `rate_limit_source` allows, and for how long after the match. */
  readonly rateLimit: { readonly callsPerMinute: number; readonly minutes: number };
}

/** The other actions need the agent's own process, memory or credentials, and so are always the host's. */
const KINDS: Partial<Record<ResponseAction, ResponseKind>> = {
  block_input: "block",
  block_output: "block",
  block_tool: "block",
  block_request: "block",
  redact_match: "redact",
  require_human_review: "review",
  escalate: "review",
  quarantine_session: "quarantine",
  quarantine_artifact: "quarantine",
  rate_limit_source: "rate_limit",
  alert: "alert",
  notify_operator: "alert",
};

/** An action's kind, if the policy has opted in to it. */
export function optedKind(action: ResponseAction, { carryOut }: ResponseTerms): ResponseKind | undefined {
  const kind = KINDS[action];
  return kind && carryOut.includes(kind) ? kind : undefined;
}

/** Something that the rules which matched ask for. */
export interface RequestedAction {
  readonly action: ResponseAction;
  readonly ruleIds: readonly string[];
  /** `host`: left to the caller. `advised`: in observe mode, where none runs. `failed`: tried, with a `reason`. */
  readonly status: "done" | "host" | "advised" | "failed";
  readonly reason?: string;
}

/** Blocking and reviewing are done by the decision itself. What else is opted in to is the host's until it is done. */
export function requestedActions(
  findings: readonly { readonly ruleId: string; readonly actions?: readonly ResponseAction[] }[],
  terms: ResponseTerms,
  mode: Mode,
): RequestedAction[] {
  return [...new Set(findings.flatMap(({ actions = [] }) => actions))].map((action) => {
    const kind = optedKind(action, terms);
    const ruleIds = new Set(
      findings.flatMap(({ ruleId, actions }) => (actions?.includes(action) ? ruleId : [])),
    );
    const status = mode === "observe" ? "advised" : kind === "block" || kind === "review" ? "done" : "host";
    return { action, ruleIds: [...ruleIds], status };
  });
}
