import { randomUUID } from "node:crypto";
import type { Finding } from "../../detectors/finding.js";
import { type Activity, activityFindings, callActivity } from "../../detectors/methods/activity.js";
import { BehavioralRules, TraceRules } from "../../detectors/methods/span-rules.js";
import { spanOf } from "../../detectors/methods/step-spans.js";
import { isOwn, type Step } from "../../detectors/step.js";
import { activeRules, type RuleSets } from "../../detectors/text/rule-sets.js";
import type { Attributes } from "../../rules/json.js";
import { timeOf } from "../../rules/methods/spans.js";
import type { Core } from "../core.js";
import type { Policy } from "../policy/policy.js";
import type { Reader } from "../reader.js";

const MAX_CHAIN = 15;

/** Runs that go on share their windows, so that a rule can count across them. */
const lastingWindows = new WeakMap<RuleSets, BehavioralRules>();

interface RunRulesOptions {
  /** Set for a run that is going on, as opposed to one that is given whole. */
  readonly isLive: boolean;
  /** For each of its spans, such as `user.id`. */
  readonly attributes?: Attributes;
}

/** The rules that look at what a run does, where the others look at one text that it reads. */
export class RunRules {
  readonly #sets: RuleSets;
  readonly #attributes: Attributes;
  readonly #trace: TraceRules;
  readonly #behavioral: BehavioralRules;
  #earlierTools: string[] = [];
  #calls = 0;

  constructor(
    core: Core,
    private readonly policy: Policy,
    private readonly options: RunRulesOptions,
  ) {
    const sets = (this.#sets = core.inspectText.rules);
    this.#attributes = { "session.id": randomUUID(), ...options.attributes };
    this.#trace = new TraceRules(sets, policy);
    this.#behavioral = (options.isLive ? lastingWindows.get(sets) : undefined) ?? new BehavioralRules(sets);
    if (options.isLive) lastingWindows.set(sets, this.#behavioral);
  }

  /** Whether the user has trace or behavioral rules, which may look any distance back. */
  get hasOwnSpanRules(): boolean {
    const { own } = this.#sets;
    return own !== undefined && activeRules(own, "trace").length + activeRules(own, "behavioral").length > 0;
  }

  /** What an LLM judge is to be asked about the next steps. */
  eventsOf(steps: readonly Step[]): Activity["events"][] {
    return this.#activitiesOf(steps).map(({ events }) => events);
  }

  /** Checks the next steps against every rule. A trial is not remembered. */
  inspect(steps: readonly Step[], reader: Reader, { isTrial = false } = {}): Finding[] {
    return [...this.match(steps, reader), ...this.add(steps, { isTrial })];
  }

  /** Checks the next steps against the user's pattern and semantic rules alone. */
  match(steps: readonly Step[], reader: Reader): Finding[] {
    return this.#activitiesOf(steps).flatMap((activity) => ownRuleFindings(this.#sets, activity, reader));
  }

  /** Checks the next steps against the trace and behavioral rules alone. Past steps count towards no rate, since they do not happen now. */
  add(steps: readonly Step[], { isTrial = false, isPast = false } = {}): Finding[] {
    // In a run that is given whole, a step without a time is taken to follow the one before it at once.
    const times = this.options.isLive ? [] : steps.map(({ event }) => timeOf(event.timestamp));
    let now = times.find(Boolean) ?? Date.now();
    const spans = steps.map((step, at) => spanOf(step, this.#attributes, (now = (times[at] ?? 0) || now)));
    if (!isTrial) {
      const tools = steps.flatMap(({ event }) => (event.kind === "tool_call" ? (event.tool ?? "") : []));
      this.#earlierTools = [...this.#earlierTools, ...tools].slice(-MAX_CHAIN);
      this.#calls += tools.length;
    }
    return [
      ...this.#trace.judge(spans, { isTrial }),
      ...(isPast ? [] : this.#behavioral.add(spans, this.policy, { isTrial })),
    ];
  }

  #activitiesOf(steps: readonly Step[]): Activity[] {
    if (!this.#sets.own) return [];
    let [earlier, count] = [this.#earlierTools, this.#calls];
    return steps.flatMap(({ event, path }): Activity | [] => {
      const { kind, tool = "", content } = event;
      if (kind === "tool_call") {
        const run = { earlier, count: count++, settings: this.policy };
        earlier = [...earlier, tool].slice(-MAX_CHAIN);
        return callActivity({ tool, arguments: event.arguments ?? {} }, path, run);
      }
      const type =
        kind === "model_message" ? "llm_output" : kind === "user_message" && isOwn(event) ? "llm_input" : "";
      return content && type ? { events: [{ type, content }], path: `${path}.content` } : [];
    });
  }
}

/** What the user's own rules find in something that an agent does or says, with an LLM judge's answers. */
export function ownRuleFindings(sets: RuleSets, activity: Activity, reader: Reader): Finding[] {
  const { events, path, tool } = activity;
  const findings = reader.ruled(events, path, activityFindings(sets, activity));
  return tool === undefined ? findings : findings.map((finding) => ({ ...finding, tool }));
}
