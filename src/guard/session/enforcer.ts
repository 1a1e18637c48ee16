import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import { markerOf } from "../../detectors/methods/cut-marker.js";
import type { Step } from "../../detectors/step.js";
import type { TextSubject } from "../../detectors/subject.js";
import type { Span } from "../../text/index.js";
import type { Core } from "../core.js";
import { type Abilities, type Outcome, outcomeOf } from "../enforcement.js";
import type { Mode } from "../envelope.js";
import { isWaivable } from "../policy/overrides.js";
import type { Incident } from "../inbox/incident.js";
import { callSha256, inRounds, merged, passageOf, passageSha256 } from "../inbox/passage.js";
import { maskedArguments, placeOf, quotationOf } from "../inbox/quoting.js";
import { Reader } from "../reader.js";
import type { EvaluationResponse } from "../response.js";
import { optedKind } from "../responses/kinds.js";
import { redactMatches } from "../responses/redact.js";
import { decide, decisionOf, type ReportedFinding } from "../verdict.js";
import type { Reading, SessionEngine } from "./engine.js";
import { cutsFor, withoutCuts, withTexts } from "./rewriting.js";

export interface Door {
  /** As the log names it. */
  readonly name: string;
  readonly server?: string;
  /** Hears of every verdict, to store it. */
  readonly onVerdict?: (verdict: EvaluationResponse, tool: string | undefined) => void;
}

export interface Enforced {
  readonly verdict: EvaluationResponse;
  readonly outcome: Outcome;
  /** Set when something was stopped, cut or warned of, and the core has an inbox to log it in. */
  readonly incident?: Incident;
  /** Whether it passes because the person allowed it once. */
  readonly isReleased?: boolean;
}

export interface Screened<T> extends Enforced {
  /** What passes, unless the outcome is `refuse`: the very same value, unless passages were cut or matches redacted. */
  readonly content: T;
  /** Whether it passes with markers in place of the passages that blocked it. */
  readonly isCut?: boolean;
}

export interface CallTerms extends Abilities {
  /** What the door itself has against the call. */
  readonly findings?: readonly Finding[];
  /** What else must be the same for the person's one release to apply, such as the tool's definition. */
  readonly scope?: string;
  /** The outcomes with which the call joins the run; `pass` if absent. */
  readonly madeOn?: readonly Outcome[];
  /** Set for a call that is refused whatever the verdict and the person say. */
  readonly isForbidden?: boolean;
}

/** A passage that holds a text, with every rule that has something against it. */
interface Suspect extends Span {
  readonly text: string;
  readonly findings: readonly ReportedFinding[];
}

const MAX_QUOTATIONS = 10;
const NEAR = 200;

/**
 * Carries out a session's verdicts for the doors that stand between an agent and its tools: it cuts injected passages,
 * logs what was stopped, and lets through what the person has released.
 */
export class Enforcer {
  constructor(
    private readonly core: Core,
    private readonly session: SessionEngine,
    private readonly door: Door,
  ) {}

  call(
    call: ToolCall,
    { findings, scope, madeOn = ["pass"], isForbidden = false, ...abilities }: CallTerms,
  ): Promise<Enforced> {
    const rule = (verdict: EvaluationResponse, stepAt: (path: string) => Step | undefined): Enforced => {
      this.door.onVerdict?.(verdict, call.tool);
      const outcome =
        isForbidden && verdict.mode === "enforce" ? "refuse" : outcomeOf("call", verdict, abilities);
      const { inbox } = this.core;
      if (outcome === "pass" || !inbox) return { verdict, outcome };
      const sha256 = callSha256(call, this.door.server);
      const id = inbox.idOf(this.door.server, scope, sha256);
      const isReleasable = !isForbidden && !isRestrained(verdict);
      if (isReleasable && inbox.spend(id)) return { verdict, outcome: "pass", isReleased: true };

      const { policy } = this.session;
      const holding = verdict.deterministicFindings.filter((finding) => this.#holds(finding));
      const sources = holding.flatMap(({ origin }) => {
        const step = origin?.start === undefined ? undefined : stepAt(origin.path);
        const text = step?.event.content;
        if (text === undefined) return [];
        // A step that was recalled from files holds only some of its lines.
        return {
          ...quotationOf(text, passageOf(text, origin!), policy, placeOf(step!.call, policy)),
          line: undefined,
        };
      });
      const incident = this.#record(verdict, {
        id,
        tool: call.tool,
        subject: "call",
        outcome: verdict.decision === "block" || isForbidden ? "blocked" : "held",
        where: placeOf(call, policy),
        arguments: maskedArguments(call, policy),
        passages: [...new Map(sources.map((source) => [source.text, source])).values()],
        waivers: waiversOf(holding, sha256),
        isReleasable,
      });
      return { verdict, outcome, incident };
    };
    return this.session.call(call, { findings, rule, goesAhead: ({ outcome }) => madeOn.includes(outcome) });
  }

  /**
   * Judges any JSON value that the agent is about to read; `read` gives its texts. Where it is blocked for passages that
   * can be located, those are cut, and the rest passes if it is clean. The session remembers all of it either way.
   */
  async screen<T>(
    content: T,
    read: (content: T) => Reading | Promise<Reading>,
    abilities: Abilities & { readonly mode?: Mode },
  ): Promise<Screened<T>> {
    const reading = await read(content);
    const canRewrite = abilities.canWithhold !== false;
    const verdict = await this.session.read({ ...reading, redacts: canRewrite });
    this.door.onVerdict?.(verdict, reading.tool);
    const judge = async (changed: T): Promise<EvaluationResponse> => this.session.reread(await read(changed));
    const outcomeOn = (given: EvaluationResponse): Outcome =>
      outcomeOf("text", { ...given, mode: abilities.mode ?? given.mode }, abilities);
    let screened: Screened<T> = { verdict, content, outcome: outcomeOn(verdict) };

    if (verdict.actions?.some(({ action, status }) => action === "redact_match" && status === "done")) {
      const redacted = withTexts(content, (text) => redactMatches(this.core, text, verdict));
      const second = await judge(redacted);
      // A match that is still there lies where redacting cannot reach, such as across two blocks.
      if (second.actions?.some(({ action }) => action === "redact_match"))
        screened = { ...screened, outcome: "refuse" };
      else {
        const outcome = outcomeOn(second);
        const isHeld = this.#isHeldByRule(verdict) && outcome !== "refuse";
        screened = { ...(isHeld ? screened : { verdict: second, outcome }), content: redacted };
      }
    }
    return screened.outcome === "pass" ? screened : this.#stop(screened, reading, judge);
  }

  async #stop<T>(
    screened: Screened<T>,
    reading: Reading,
    judge: (content: T) => Promise<EvaluationResponse>,
  ): Promise<Screened<T>> {
    const { verdict, outcome, content } = screened;
    const { inbox } = this.core;
    const { policy } = this.session;
    const mayCut = outcome === "refuse" && !this.#isHeldByRule(verdict) && !isRestrained(verdict);
    if (!inbox && !mayCut) return screened;

    const suspects = reading.texts.map((subject) => this.#suspectsIn(subject, reading, verdict));
    const waivers = suspects.flat().flatMap(({ text, findings }) => waiversOf(findings, passageSha256(text)));
    // Tied to the passages, so that a release also covers a page whose other parts change on every visit.
    const isAllLocated = waivers.length > 0 && !verdict.riskCodes.some((code) => !isWaivable({ code }));
    const id = inbox?.idOf(
      isAllLocated ? [...new Set(waivers.map((waiver) => waiver.passageSha256))].sort() : verdict.inputSha256,
    );
    const isReleasable =
      !isRestrained(verdict) &&
      !verdict.actions?.some(({ action, status }) => action === "redact_match" && status === "done");
    if (id !== undefined && isReleasable && inbox?.spend(id))
      return { ...screened, outcome: "pass", isReleased: true };

    const cuts = mayCut ? reading.texts.flatMap(({ text }, at) => cutsFor(text, suspects[at]!)) : [];
    const isAnyLeft = reading.texts.some(({ text }) => /[\p{L}\p{N}]/u.test(withoutCuts(text, cuts, "")));
    // The rest is judged without the markers, whose own words would look suspect.
    const isCut =
      cuts.length > 0 && isAnyLeft && (await judge(withoutCuts(content, cuts, "…"))).decision === "allow";
    const stopped = isCut
      ? ({ verdict, outcome: "pass", content: withoutCuts(content, cuts, markerOf(id)), isCut } as const)
      : screened;
    if (id === undefined) return stopped;
    const passages = reading.texts.flatMap(({ text }, at) =>
      merged(suspects[at]!)
        .slice(0, MAX_QUOTATIONS)
        .map((span) => quotationOf(text, span, policy)),
    );
    const incident = this.#record(verdict, {
      id,
      tool: reading.tool,
      subject: "text",
      outcome: isCut ? "cut" : outcome === "refuse" ? "withheld" : "warned",
      where: placeOf(reading.call, policy),
      passages: passages.slice(0, MAX_QUOTATIONS),
      waivers,
      isReleasable,
    });
    return { ...stopped, incident };
  }

  /** Every passage that would hold the text by itself, and not only the riskiest. */
  #suspectsIn(subject: TextSubject, { texts, tool }: Reading, verdict: EvaluationResponse): Suspect[] {
    const { policy } = this.session;
    const reader = new Reader(this.core, policy);
    const occasion = { tool, source: subject.source, inputSha256: verdict.inputSha256 };
    const inspect = (text: string): ReportedFinding[] =>
      decide(reader.inspectText({ ...subject, text }), policy, occasion).findings;
    // Only the verdict has a provider's findings.
    const isOwnPath = texts.filter(({ path }) => path === subject.path).length === 1;
    const first = isOwnPath
      ? verdict.deterministicFindings.filter(({ path }) => path === subject.path)
      : inspect(subject.text);
    const suspects: Suspect[] = [];
    inRounds(subject.text, first, inspect, (found) => {
      const placed = found
        .filter((finding) => isWaivable(finding) && finding.waived === undefined)
        .map((finding) => ({ finding, ...passageOf(subject.text, finding) }));
      // A sentence may be suspect only for its neighbour, so those beside a riskier one wait for the next round.
      const holding = placed
        .filter(({ finding }) => this.#holds(finding))
        .filter(
          ({ start, end }, at, all) =>
            !all
              .slice(0, at)
              .some(
                (other) =>
                  other.start - NEAR < end &&
                  start < other.end + NEAR &&
                  !(other.start < end && start < other.end),
              ),
        );
      for (const { start, end } of new Map(
        holding.map((each) => [`${each.start} ${each.end}`, each]),
      ).values()) {
        // A faint finding on the same passage may grow as the text around it changes.
        const findings = placed
          .filter((each) => each.start === start && each.end === end)
          .map(({ finding }) => finding);
        suspects.push({ start, end, text: subject.text.slice(start, end), findings });
      }
      return holding;
    });
    return suspects;
  }

  #holds(finding: ReportedFinding): boolean {
    return finding.waived === undefined && decisionOf(finding, this.session.policy) !== "allow";
  }

  /** Whether a rule asked to hold the content itself, which redacting or cutting does not undo. */
  #isHeldByRule({ actions = [] }: EvaluationResponse): boolean {
    return actions.some(({ action }) =>
      /block|review|quarantine/.test(optedKind(action, this.session.policy.responses) ?? ""),
    );
  }

  #record(
    { riskCodes, reasons }: EvaluationResponse,
    details: Omit<Incident, "time" | "door" | "riskCodes" | "reasons">,
  ): Incident {
    const { name: door, server } = this.door;
    const incident = {
      ...details,
      tool: details.tool?.slice(0, 128),
      time: Date.now(),
      door,
      server,
      riskCodes,
      reasons,
    };
    this.core.inbox?.record(incident);
    return incident;
  }
}

function isRestrained({ riskCodes }: EvaluationResponse): boolean {
  return riskCodes.includes("QUARANTINED") || riskCodes.includes("CALL_RATE_LIMITED");
}

function waiversOf(findings: readonly ReportedFinding[], sha256: string): Incident["waivers"] {
  return [...new Set(findings.filter(isWaivable).map(({ ruleId }) => ruleId))].map((ruleId) => ({
    ruleId,
    passageSha256: sha256,
  }));
}
