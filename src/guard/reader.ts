import { type Finding, riskOf } from "../detectors/finding.js";
import type { InspectText, TextSubject } from "../detectors/subject.js";
import { channelOf } from "../detectors/text/channel.js";
import { MODEL_RULE_ID } from "../detectors/text/passages.js";
import { eventsOf } from "../detectors/text/rule-events.js";
import { weighted } from "../detectors/text/weight.js";
import { BartizanError } from "../errors.js";
import type { AgentEvent } from "../rules/events.js";
import { type Core, skippedUnder } from "./core.js";
import { exceptedInText } from "./inbox/exceptions.js";
import type { Policy } from "./policy/policy.js";
import type { Signals } from "./response.js";
import type { Rulings } from "./rulings.js";
import type { Opinion } from "./second-opinion.js";

/** Reads the texts of one request for the detectors, adds the provider's opinion, and keeps the signals. */
export class Reader {
  private readonly subjects: TextSubject[] = [];
  private riskiest?: Finding;
  private opinion?: Opinion;
  private rulings?: Rulings;
  private skills?: typeof import("../detectors/skills/index.js");
  private readonly seen: (readonly AgentEvent[])[] = [];

  constructor(
    private readonly core: Core,
    private readonly policy: Policy,
  ) {
    if (policy.semantic.required && !core.provider) {
      throw new BartizanError(
        "AGENT_SECURITY_NOT_CONFIGURED",
        `the policy "${policy.id}" requires a semantic provider, and none is set`,
      );
    }
  }

  readonly inspectText: InspectText = (subject, onProgress) => {
    this.subjects.push(subject);
    const findings = this.withOpinion(subject, this.core.inspectText(subject, onProgress));
    const { text, skillFile, path } = subject;
    const commands =
      skillFile === undefined ? [] : (this.skills?.skillCommands.run(text, skillFile, path) ?? []);
    return exceptedInText(
      commands.length === 0 ? findings : [...findings, ...commands].sort((a, b) => riskOf(b) - riskOf(a)),
      subject,
      this.core,
      this.policy,
    );
  };

  private withOpinion(subject: TextSubject, findings: Finding[]): Finding[] {
    const passage = findings.find(({ ruleId }) => ruleId === MODEL_RULE_ID);
    if (passage && (!this.riskiest || riskOf(passage) > riskOf(this.riskiest))) this.riskiest = passage;
    if (!this.opinion) return findings;
    const ruled = this.rulings?.applied(viewsOf(subject), subject.path, findings) ?? findings;
    const weighed = ruled.map((finding) =>
      findings.includes(finding) ? finding : weighted(finding, subject),
    );
    return [...weighed, ...this.opinion.findingsOn(subject)].sort((a, b) => riskOf(b) - riskOf(a));
  }

  /** The findings of patterns on something that is not read as a text, with what a judge made of it. */
  ruled(events: readonly AgentEvent[], path: string, findings: Finding[]): Finding[] {
    this.seen.push(events);
    return this.rulings?.applied(events, path, findings) ?? findings;
  }

  /** Does the waiting for texts that are about to be read: for the checks that load late, and for a provider's opinion. */
  async consult(
    subjects: readonly TextSubject[],
    others: readonly (readonly AgentEvent[])[] = [],
  ): Promise<void> {
    const { provider, inspectText } = this.core;
    if (subjects.some(({ skillFile }) => skillFile !== undefined))
      this.skills ??= await import("../detectors/skills/index.js");
    if (!provider || subjects.length + others.length === 0) return;
    const [{ secondOpinion }, { Rulings }] = await Promise.all([
      import("./second-opinion.js"),
      import("./rulings.js"),
    ]);
    if (
      provider.judge &&
      this.policy.semantic.rules !== "none" &&
      inspectText.rules.profile !== "deterministic"
    )
      this.rulings ??= new Rulings(provider.judge, inspectText.rules, this.policy);
    [this.opinion] = await Promise.all([
      subjects.length > 0 ? secondOpinion.run(provider, subjects, this.policy) : this.opinion,
      this.rulings?.ask([...subjects.map(viewsOf), ...others]),
    ]);
  }

  /**
   * Runs detectors, which are synchronous. With a provider they run twice: the first run shows which texts they
   * read, and the second has its opinion on those. All of the first run's findings stand, but for the fallbacks
   * of semantic rules that a judge then answered.
   */
  async run(detect: (inspectText: InspectText) => Finding[]): Promise<Finding[]> {
    const first = detect(this.inspectText);
    await this.consult(this.subjects, this.seen);
    if (!this.opinion && !this.rulings) return first;
    const all = [
      ...first.filter(({ ruleId }) => !this.rulings?.answered.has(ruleId)),
      ...detect(this.inspectText),
    ];
    return [...new Map(all.map((finding) => [JSON.stringify(finding), finding])).values()];
  }

  signals(): Signals {
    const { riskiest, opinion } = this;
    const { profile } = this.core.inspectText.rules;
    const skipped = skippedUnder(this.core, this.policy);
    const round = (score: number): number => Math.round(1000 * score) / 1000;
    return {
      model: riskiest
        ? { score: round(riskOf(riskiest)), path: riskiest.path, start: riskiest.start, end: riskiest.end }
        : { score: 0 },
      ...(opinion && { provider: { score: round(opinion.score) } }),
      ...((profile ?? skipped.length > 0) && { rules: { profile, skipped } }),
    };
  }
}

function viewsOf(subject: TextSubject): AgentEvent[] {
  return eventsOf(subject.text, channelOf(subject), subject.source);
}
