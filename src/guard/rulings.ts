import { type Finding, incomplete } from "../detectors/finding.js";
import { defineMessages } from "../detectors/message.js";
import { activeRules, type RuleSets } from "../detectors/text/rule-sets.js";
import { methodFinding } from "../detectors/text/rules.js";
import { BartizanError } from "../errors.js";
import type { AgentEvent } from "../rules/events.js";
import { type Answer, type Judge, Panel, type Question, questionsOn } from "../rules/methods/semantic.js";
import type { Rule } from "../rules/rule.js";
import type { Policy } from "./policy/policy.js";

const say = defineMessages({
  matches: 'The judge finds that it matches the rule "{title}".',
  unanswered: "The judge did not answer rule {id} ({code}).",
});

/** One for each judge, so that its cache outlasts a request. */
const panels = new WeakMap<Judge, Panel>();

/** What a judge ruled on the semantic rules' questions about one request. */
export class Rulings {
  private readonly rules: Rule[];
  private readonly answers = new Map<string, Answer>();
  /** The rules that it answered at least once. */
  readonly answered = new Set<string>();

  constructor(
    private readonly judge: Judge,
    private readonly sets: RuleSets,
    private readonly policy: Policy,
  ) {
    const asked = policy.semantic.rules === "all" ? sets.all : sets.own ? [sets.own] : [];
    this.rules = asked.flatMap((active) => activeRules(active, "semantic"));
  }

  /** Each input is given as the events that are its views. */
  async ask(inputs: readonly (readonly AgentEvent[])[]): Promise<void> {
    const all = inputs.flatMap((events) => questionsOn(this.rules, events));
    const questions = [...new Map(all.map((question) => [keyOf(question), question])).values()];
    if (questions.length === 0) return;
    if (!panels.has(this.judge)) panels.set(this.judge, new Panel(this.judge));
    const answers = await panels.get(this.judge)!.answer(questions, this.policy.semantic.timeoutMs);
    for (const [at, question] of questions.entries()) {
      this.answers.set(keyOf(question), answers[at]!);
      if ("isMatch" in answers[at]!) this.answered.add(question.rule.id);
    }
  }

  /** An input's findings, with the judge's in place of those of the fallback wherever it answered. */
  applied(events: readonly AgentEvent[], path: string, findings: readonly Finding[]): Finding[] {
    const ruled = new Map<string, Finding>();
    const [settled, open] = [new Set<string>(), new Set<string>()];
    for (const question of questionsOn(this.rules, events)) {
      const { rule } = question;
      const answer = this.answers.get(keyOf(question));
      (answer && "isMatch" in answer ? settled : open).add(rule.id);
      if (answer && "isMatch" in answer && answer.isMatch) {
        ruled.set(rule.id, methodFinding(this.sets, rule, say.matches({ title: rule.title }), path));
      } else if (answer && "failure" in answer && !rule.semantic!.hasFallback && !ruled.has(rule.id)) {
        const code =
          answer.failure instanceof BartizanError ? answer.failure.code : "INVALID_PROVIDER_RESPONSE";
        ruled.set(rule.id, incomplete(rule.id, path, say.unanswered({ id: rule.id, code })));
      }
    }
    // A fallback that agrees with the judge stays, as it knows where in the text the match lies.
    const stands = ({ ruleId }: Finding): boolean =>
      !settled.has(ruleId) || open.has(ruleId) || ruled.has(ruleId);
    return [...findings.filter(stands), ...ruled.values()];
  }
}

function keyOf({ rule, text }: Question): string {
  return `${rule.id} ${text}`;
}
