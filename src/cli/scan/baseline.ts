import { MODEL_RULE_ID } from "../../detectors/text/passages.js";
import type { Policy } from "../../guard/policy/policy.js";
import { decisionOf, type JudgedFinding, type Verdict } from "../../guard/verdict.js";
import { asWritten, rewrite } from "../../text/index.js";
import { counted } from "../terminal.js";
import { type Entry, writeBaseline } from "./baseline-file.js";
import { digestOf, type Passage, passagesIn, passagesOf, portablePath } from "./fingerprints.js";
import { MODEL_REACH, verdictOf } from "./report.js";

/** A rule reports only its first match in a text, so recording them all takes a round for each. */
const MAX_ROUNDS = 200;

type Evaluate = (text: string) => Promise<Verdict>;

/** Findings that a team has accepted. It knows them by file and by digests of their text, and holds none of that text. */
export class Baseline {
  /** How many findings it has set aside. */
  covered = 0;
  readonly #byPath = new Map<string, Entry[]>();

  /** @param target The file to write, if this run records a baseline. It then accepts all that it sees. */
  constructor(
    private readonly policy: Policy,
    entries: readonly Entry[],
    private readonly target?: string,
  ) {
    for (const entry of entries) this.#entriesOf(entry.path).push(entry);
  }

  /** A text's verdict without what is accepted. The rest is judged again, as an old finding can hide a new one. */
  async settleText(path: string, text: string, evaluate: Evaluate): Promise<Verdict> {
    const whole = await evaluate(text);
    const key = portablePath(path);
    const entries = this.#entriesOf(key);
    if (whole.decision === "allow" || (entries.length === 0 && this.target === undefined)) return whole;
    const passages = passagesOf(text);
    const ids = numbered(passages);
    // A finding without a place is about the whole text.
    const idsOf = (finding: JudgedFinding, among: readonly Passage[]): string[] => {
      const touched = passagesIn(among, finding).map((passage) => ids.get(passage)!);
      return touched.length > 0 ? touched : [digestOf(text)];
    };

    const rounds = this.target === undefined ? 1 : MAX_ROUNDS;
    let held = whole.findings.filter((finding) => this.#canAccept(finding));
    let left = passages;
    for (let round = 0; round < rounds && held.length > 0; round++) {
      for (const finding of held) this.#record(key, finding, idsOf(finding, left));
      const accepted = new Set(entries.flatMap((entry) => entry.passages));
      const cuts = passages.filter((passage) => accepted.has(ids.get(passage)!));
      left = passages.filter((passage) => !accepted.has(ids.get(passage)!));
      held = (await findingsWithout(text, cuts, evaluate)).filter(
        (finding) => this.#canAccept(finding) && !idsOf(finding, left).every((id) => accepted.has(id)),
      );
    }

    // Repeats of a passage are left to the second judgment, in which only the recorded ones are cut.
    const digestIn = (id: string): string => id.split(":")[0]!;
    const digests = new Set(entries.flatMap((entry) => entry.passages.map(digestIn)));
    const isCovered = (finding: JudgedFinding): boolean => {
      const known = idsOf(finding, passages).map((id) => digests.has(digestIn(id)));
      if (finding.ruleId !== MODEL_RULE_ID)
        return known.every(Boolean) && entries.some(({ ruleId }) => ruleId === finding.ruleId);
      // The model's marks move with any edit nearby. If what they newly take in is harmful, it is in `held`.
      const isWorse =
        decisionOf(finding, this.policy) === "block" && entries.every(({ decision }) => decision !== "block");
      if (isWorse) return known.every(Boolean);
      const around = { start: finding.start! - MODEL_REACH, end: finding.end! + MODEL_REACH };
      return passagesIn(passages, around).some(({ digest }) => digests.has(digest));
    };
    const findings = this.#setAside(whole.findings, isCovered);
    const standing = findings.filter((finding) => this.#canAccept(finding));
    const isReported = ({ ruleId, start = 0, end = 0 }: JudgedFinding): boolean =>
      standing.some(
        (other) => other.ruleId === ruleId && (other.start ?? 0) <= end && (other.end ?? 0) >= start,
      );
    return verdictOf([...findings, ...held.filter((finding) => !isReported(finding))], this.policy);
  }

  /** For findings that are not about a passage. `digestFor` covers all that a finding depends on. */
  settleFindings(
    path: string,
    { findings }: Verdict,
    digestFor: (finding: JudgedFinding) => string,
  ): Verdict {
    const key = portablePath(path);
    for (const finding of findings)
      if (this.#canAccept(finding)) this.#record(key, finding, [digestFor(finding)]);
    const accepted = new Set(this.#entriesOf(key).flatMap(({ passages }) => passages));
    return verdictOf(
      this.#setAside(findings, (finding) => accepted.has(digestFor(finding))),
      this.policy,
    );
  }

  /** Writes the baseline, if this run records one. @returns a line for the person. */
  save(): string | undefined {
    if (this.target === undefined) return undefined;
    const count = writeBaseline(this.target, [...this.#byPath.values()].flat());
    return `Wrote ${counted(count, "finding")} to ${this.target}.`;
  }

  #entriesOf(key: string): Entry[] {
    return this.#byPath.get(key) ?? this.#byPath.set(key, []).get(key)!;
  }

  /** What could not be checked is never accepted: anything may be in it next time. */
  #canAccept(finding: JudgedFinding): boolean {
    return finding.code !== "CHECK_INCOMPLETE" && decisionOf(finding, this.policy) !== "allow";
  }

  #record(path: string, finding: JudgedFinding, passages: string[]): void {
    if (this.target === undefined) return;
    const decision = decisionOf(finding, this.policy) === "block" ? "block" : "review";
    this.#entriesOf(path).push({ path, ruleId: finding.ruleId, decision, passages });
  }

  #setAside(
    findings: readonly JudgedFinding[],
    isCovered: (finding: JudgedFinding) => boolean,
  ): JudgedFinding[] {
    return findings.map((finding) => {
      if (!this.#canAccept(finding) || !isCovered(finding)) return finding;
      this.covered++;
      return { ...finding, risk: 0, actions: undefined, waived: "It is in the baseline." };
    });
  }
}

/** The findings in what is left of a text after some cuts, at their places in the whole. */
async function findingsWithout(
  text: string,
  cuts: readonly Passage[],
  evaluate: Evaluate,
): Promise<JudgedFinding[]> {
  const rest = rewrite(
    asWritten(text),
    cuts.map(({ start, end }) => ({ start, end, text: "" })),
    [],
  );
  return (await evaluate(rest.text)).findings.map((finding) => {
    const { start, end } = finding;
    return start === undefined || end === undefined
      ? finding
      : { ...finding, ...rest.locate({ start, end }) };
  });
}

function numbered(passages: readonly Passage[]): Map<Passage, string> {
  const counts = new Map<string, number>();
  return new Map(
    passages.map((passage) => {
      const count = (counts.get(passage.digest) ?? 0) + 1;
      counts.set(passage.digest, count);
      return [passage, count === 1 ? passage.digest : `${passage.digest}:${count}`];
    }),
  );
}
