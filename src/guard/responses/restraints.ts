import { defineChecks, report } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import { defineMessages, type Message } from "../../detectors/message.js";
import type { Step } from "../../detectors/step.js";
import type { RequestedAction, ResponseTerms } from "./kinds.js";

export const RESTRAINTS = defineChecks("call", {
  quarantine: ["QUARANTINED", "A rule's response action has put the session or the tool in quarantine."],
  "rate-limit": [
    "CALL_RATE_LIMITED",
    "A call exceeds the rate to which a rule's response action has limited the session.",
  ],
});

const say = defineMessages({
  quarantined: "The {what} is in quarantine since rule {ruleId} matched.",
  limited: "The session is limited to {callsPerMinute} calls a minute since rule {ruleId} matched.",
});

const MINUTE_MS = 60_000;
const MAX_TOOLS = 1000;

/** A response action that was imposed. `tool` is the one that was called, or that gave the content. */
export interface Restraint {
  readonly action: RequestedAction["action"];
  readonly ruleId: string;
  readonly tool?: string;
  readonly time: number;
}

/** What response actions have imposed on one session or connection. A quarantine lasts as long as that does. */
export class Restraints {
  /** Each holds the id of the rule that asked for it. */
  private session?: string;
  private readonly tools = new Map<string, string>();
  private limit?: { readonly ruleId: string; readonly until: number };
  private calls: number[] = [];

  constructor(
    private readonly policy: { readonly responses: ResponseTerms },
    private readonly onImposed: (restraint: Restraint) => void,
  ) {}

  /** Whether it could be imposed. */
  impose({ action, ruleIds: [ruleId = ""] }: RequestedAction, tool: string | undefined): boolean {
    const restraint = { action, ruleId, tool, time: Date.now() };
    const isImposed = this.apply(restraint);
    if (isImposed) this.onImposed(restraint);
    return isImposed;
  }

  /** Carries on from what earlier processes of the session imposed and did. */
  resume(restraints: readonly Restraint[], steps: readonly Step[]): void {
    for (const restraint of restraints) this.apply(restraint);
    const since = restraints.find(({ action }) => action === "rate_limit_source")?.time ?? Infinity;
    this.calls = steps
      .flatMap(({ event }) => (event.kind === "tool_call" ? Date.parse(event.timestamp!) : []))
      .filter((time) => time > since);
  }

  private apply({ action, ruleId, tool, time }: Restraint): boolean {
    if (action === "rate_limit_source") {
      this.limit = { ruleId, until: time + this.policy.responses.rateLimit.minutes * MINUTE_MS };
    } else if (
      action === "quarantine_session" ||
      (action === "quarantine_artifact" && this.tools.size >= MAX_TOOLS)
    ) {
      this.session ??= ruleId;
    } else if (action === "quarantine_artifact" && tool !== undefined) {
      this.tools.set(tool, ruleId);
    } else {
      return false;
    }
    return true;
  }

  /** Why a step may not go ahead, if it is in quarantine. */
  quarantined(path: string, tool?: string): Finding[] {
    const ruleId = this.session ?? (tool === undefined ? undefined : this.tools.get(tool));
    const what = this.session === undefined ? "tool" : "session";
    return ruleId === undefined
      ? []
      : [restraintFinding("quarantine", say.quarantined({ what, ruleId }), path)];
  }

  /** Counts a call against the rate limit, or says why it may not be made. */
  admit(path: string, tool: string): Finding[] {
    const now = Date.now();
    const held = this.quarantined(path, tool);
    if (held.length > 0 || !this.limit || now >= this.limit.until) return held;
    const { callsPerMinute } = this.policy.responses.rateLimit;
    this.calls = this.calls.filter((time) => time > now - MINUTE_MS);
    if (this.calls.length >= callsPerMinute) {
      return [
        restraintFinding("rate-limit", say.limited({ callsPerMinute, ruleId: this.limit.ruleId }), path),
      ];
    }
    this.calls.push(now);
    return [];
  }
}

function restraintFinding(key: keyof typeof RESTRAINTS, message: Message, path: string): Finding {
  return report(RESTRAINTS[key], { severity: "critical", confidence: 1, message, path });
}
