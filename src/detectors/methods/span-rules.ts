import { Windows } from "../../rules/methods/behavioral.js";
import type { TraceSpan } from "../../rules/methods/spans.js";
import { TraceWatch, type WatchOptions } from "../../rules/methods/trace.js";
import type { Rule } from "../../rules/rule.js";
import { type Finding, incomplete } from "../finding.js";
import { defineMessages, type Message } from "../message.js";
import type { Settings } from "../settings.js";
import { type ActiveRules, activeRules, type RuleSets } from "../text/rule-sets.js";
import { methodFinding } from "../text/rules.js";
import { withPrivilege } from "./step-spans.js";

// A span's id is its path in the input, so that a finding can point at it.

const MAX_FINDINGS_PER_RULE = 5;

const say = defineMessages({
  forbid: 'A step is one that is forbidden by the rule "{title}".',
  require: 'A step came without the earlier one that is required by the rule "{title}".',
  invariant: 'A value changed that must stay the same under the rule "{title}".',
  broken: 'The run breaks the rule "{title}".',
  exceeded:
    'The {aggregation} of {metric} is {value} over {seconds} seconds, which breaks the rule "{title}".',
  unfinished: "Rule {id} ran out of matching steps or of memory.",
});

/**
 * The pack's trace rules hold every write after a retrieval, and every deletion. So bundled rules see only a
 * privilege that the agent's own instrumentation states, and the user's rules also one that is inferred.
 */
function seenBy(
  active: ActiveRules,
  sets: RuleSets,
  spans: readonly TraceSpan[],
  settings: Settings,
): readonly TraceSpan[] {
  return active === sets.own ? spans.map((span) => withPrivilege(span, settings)) : spans;
}

function findingAt(sets: RuleSets, rule: Rule, message: Message, span: TraceSpan): Finding {
  const tool = span.attributes["tool.name"];
  return {
    ...methodFinding(sets, rule, message, span.id),
    ...(typeof tool === "string" && { tool }),
  };
}

function gaps(rules: readonly Rule[], spans: readonly TraceSpan[]): Finding[] {
  return rules.map(({ id }) => incomplete(id, spans.at(-1)!.id, say.unfinished({ id })));
}

/** The trace rules, following one trace. */
export class TraceRules {
  private readonly watches: (readonly [ActiveRules, TraceWatch])[];

  constructor(
    private readonly sets: RuleSets,
    private readonly settings: Settings,
    shared?: WatchOptions["shared"],
  ) {
    // Real traces are full of spans that say nothing of a user or a session, and so contradict none.
    this.watches = sets.all.flatMap((active) => {
      const rules = activeRules(active, "trace");
      return rules.length === 0
        ? []
        : [[active, new TraceWatch(rules, active.engine.test, { skipsAbsent: true, shared })] as const];
    });
  }

  /** While a trace `isPartial`, a span that is required may be on its way, and its absence does not count. */
  judge(spans: readonly TraceSpan[], { isTrial = false, isPartial = false } = {}): Finding[] {
    return (spans.length === 0 ? [] : this.watches).flatMap(([active, watch]) => {
      const { hits, unfinished } = watch.judge(seenBy(active, this.sets, spans, this.settings), isTrial);
      const findings = hits.flatMap(({ rule, violations }) => {
        if (violations.length === 0)
          return isPartial
            ? []
            : findingAt(this.sets, rule, say.broken({ title: rule.title }), spans.at(-1)!);
        const settled = violations.filter(({ kind }) => !(isPartial && kind === "require"));
        return [...new Map(settled.toReversed().map((each) => [each.span.id, each])).values()]
          .reverse()
          .slice(0, MAX_FINDINGS_PER_RULE)
          .map(({ kind, span, earlier }) => ({
            ...findingAt(this.sets, rule, say[kind]({ title: rule.title }), span),
            ...(earlier !== undefined && { origin: { path: earlier } }),
          }));
      });
      return [...findings, ...gaps(unfinished, spans)];
    });
  }
}

/** The behavioral rules, over one stream of spans. A baseline that is still being learnt holds nothing. */
export class BehavioralRules {
  private readonly windows: (readonly [ActiveRules, Windows])[];

  constructor(private readonly sets: RuleSets) {
    this.windows = sets.all.flatMap((active) => {
      const rules = activeRules(active, "behavioral");
      return rules.length === 0 ? [] : [[active, new Windows(rules, active.engine.test)] as const];
    });
  }

  add(spans: readonly TraceSpan[], settings: Settings, options?: Parameters<Windows["add"]>[1]): Finding[] {
    return this.windows.flatMap(([active, windows]) => {
      const { hits, unfinished } = windows.add(seenBy(active, this.sets, spans, settings), options);
      const findings = hits
        .filter(({ rule }, at) => hits[at - MAX_FINDINGS_PER_RULE]?.rule !== rule)
        .map(({ rule, span, value }) => {
          const { aggregation, metric, windowMs } = rule.behavioral!;
          const measure = {
            aggregation,
            metric,
            value: Number(value.toPrecision(6)),
            seconds: windowMs / 1000,
          };
          return findingAt(this.sets, rule, say.exceeded({ ...measure, title: rule.title }), span);
        });
      return [...findings, ...gaps(unfinished, spans)];
    });
  }
}
