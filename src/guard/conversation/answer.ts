import { DATA_CLASSES, REDACTED } from "../../detectors/sensitive/index.js";
import { examine } from "../../detectors/output/examine.js";
import { lagFor, type Redactor, StreamRedactor } from "../../detectors/output/stream.js";
import type { Span } from "../../text/index.js";
import { passageSha256 } from "../inbox/passage.js";
import { masked } from "../inbox/quoting.js";
import { isWaivable } from "../policy/overrides.js";
import { isCurrent } from "../policy/policy.js";
import { decide, type JudgedFinding } from "../verdict.js";
import type { Judged } from "./cursor.js";
import type { Terms } from "./thread.js";
import { announce, holding, incidentOf, verdictOn } from "./verdicts.js";

/** Users ask their agents for their own addresses and accounts. */
export const SHOWN_BY_DEFAULT = DATA_CLASSES.filter((dataClass) => dataClass !== "secret");

type Located = JudgedFinding & Span;

const MAX_INCIDENTS = 10;
const MAX_FINDINGS = 200;

/** One text of the model's on its way to the user. It is redacted as it comes, and gets its verdict once it is whole. */
export class Answer implements Redactor {
  readonly #redactor: Redactor | undefined;
  /** The hashes of values that the person has allowed once. */
  readonly #released = new Set<string>();
  #text = "";
  #isSuspect = false;

  constructor(
    private readonly terms: Terms,
    private readonly allowedDataClasses: readonly string[],
  ) {
    if (terms.mode === "enforce")
      this.#redactor = new StreamRedactor(
        (text) => this.#find(text),
        lagFor(allowedDataClasses, terms.policy),
      );
  }

  get held(): number {
    return this.#redactor?.held ?? 0;
  }

  push(chunk: string): string {
    const released = this.#redactor ? this.#redactor.push(chunk) : chunk;
    this.#text += chunk;
    return released;
  }

  end(): string {
    return this.#redactor?.end() ?? "";
  }

  /** Logs what was redacted, or would have been. An answer that is clean has no verdict. */
  async report(): Promise<Judged | undefined> {
    const { terms } = this;
    const { core, policy, mode } = terms;
    const content = this.#text.toWellFormed();
    const found = this.#isSuspect || mode === "observe" ? this.#find(content).slice(0, MAX_FINDINGS) : [];
    if (found.length === 0) return undefined;
    const incidents = (mode === "enforce" ? found.slice(0, MAX_INCIDENTS) : []).flatMap((finding) => {
      const sha256 = passageSha256(content.slice(finding.start, finding.end));
      const id = core.inbox?.idOf("answer", sha256);
      if (id === undefined) return [];
      const isValue = finding.code !== "DATA_SMUGGLING";
      const lead = masked(content, policy, { start: Math.max(0, finding.start - 80), end: finding.start });
      const text = lead + (isValue ? REDACTED : masked(content, policy, finding));
      const rules = found
        .filter(({ start, end }) => start === finding.start && end === finding.end)
        .filter(isWaivable);
      const waivers = rules.map(({ ruleId }) => ({ ruleId, passageSha256: sha256 }));
      return incidentOf(terms, [finding], {
        id,
        outcome: "cut",
        where: "the model's answer",
        passages: [{ text }],
        waivers,
      });
    });
    for (const incident of incidents) core.inbox?.record(incident);
    const verdict = await announce(terms, verdictOn(terms, { type: "output", input: { content } }, found));
    return { kind: "answer", verdict, outcome: "pass", incident: incidents[0] };
  }

  /** What the policy holds, and the person has not allowed. */
  #find(content: string): Located[] {
    const { core, policy } = this.terms;
    const found = examine(
      { content, destination: { kind: "user" }, allowedDataClasses: this.allowedDataClasses },
      policy,
    );
    const held = holding(this.terms, decide(found, policy, { inputSha256: "" }).findings) as Located[];
    if (held.length === 0) return [];
    this.#isSuspect = true;
    const waivers = [...policy.waivers, ...(core.inbox?.waivers() ?? [])].filter(isCurrent);
    return held.filter(({ start, end, ruleId }) => {
      const sha256 = passageSha256(content.slice(start, end));
      if (core.inbox?.spend(core.inbox.idOf("answer", sha256))) this.#released.add(sha256);
      return (
        !this.#released.has(sha256) &&
        !waivers.some((waiver) => waiver.ruleId === ruleId && waiver.passageSha256 === sha256)
      );
    });
  }
}
