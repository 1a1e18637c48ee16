import type { RunOptions } from "../../detectors/actions/index.js";
import { stepLabel } from "../../detectors/actions/calls/naming.js";
import { type Finding, REVIEW_RISK, riskOf } from "../../detectors/finding.js";
import type { JsonObject, ToolCall } from "../../detectors/inputs.js";
import { unreadFile } from "../../detectors/limits.js";
import { defineMessages } from "../../detectors/message.js";
import { markerWriteBack } from "../../detectors/methods/cut-marker.js";
import { type Flag, flagsOf, type Step, subjectOf } from "../../detectors/step.js";
import type { Source, TextSubject } from "../../detectors/subject.js";
import { canonicalSha256 } from "../../hash.js";
import type { Core } from "../core.js";
import type { Envelope, Mode } from "../envelope.js";
import { exceptedInCall } from "../inbox/exceptions.js";
import { type Memory, ProcessMemory, type Traced } from "../memory/memory.js";
import type { Policy } from "../policy/policy.js";
import { Reader } from "../reader.js";
import { type EvaluationResponse, responseOf } from "../response.js";
import { carryOut } from "../responses/carry-out.js";
import { Restraints } from "../responses/restraints.js";
import { decide } from "../verdict.js";
import { RunRules } from "./run-rules.js";

export const CALL_PATH = "input.proposedAction";

const say = defineMessages({
  seen: "The agent read what looks like an injection in {step}; any call that obeys it is reported separately.",
});

export interface EngineOptions extends RunOptions {
  readonly policy: Policy;
  readonly mode: Mode;
  /** What trace and behavioral rules see on each step, such as `user.id`. */
  readonly attributes?: JsonObject;
  /** The whole run in this process, if absent. A memory that is given has the run's options already. */
  readonly memory?: Memory;
  /** The MCP server that it stands before, for alerts to name. */
  readonly server?: string;
  /** Set for a run that is given whole, whose steps carry their own times. */
  readonly isRecorded?: boolean;
}

/** What an agent is about to read. */
export interface Reading {
  /** The texts of one result. The first is its main one. */
  readonly texts: readonly TextSubject[];
  /** What the verdict's `inputSha256` is taken of. */
  readonly input: object;
  readonly type?: "context" | "mcp";
  /** The tool that gave it, and the call if the door knows that too. */
  readonly tool?: string;
  readonly call?: ToolCall;
  /** For each file in the result that could not be turned into text, why not. */
  readonly unread?: readonly string[];
  /** Set for a project's instructions to its agents. Unless they are harmful, following them is no attack. */
  readonly isProjectRules?: boolean;
  /** Set if the door redacts what rules ask it to. */
  readonly redacts?: boolean;
}

/** A door's part in a call. No other step is taken in the meantime, so each of several parallel calls knows of those before. */
export interface CallDoor<Ruling> {
  /** What the door makes of the verdict. */
  readonly rule: (verdict: EvaluationResponse, stepAt: Traced["stepAt"]) => Ruling | Promise<Ruling>;
  /** Whether the call is then made, and so joins the run. */
  readonly goesAhead: (ruling: Ruling) => boolean;
  /** What the door itself has against the call, such as a tool that is not approved. */
  readonly findings?: readonly Finding[];
}

interface Request {
  readonly type: Envelope["type"];
  readonly inputSha256: string;
  /** From `performance.now()`. */
  readonly startedAt: number;
  readonly tool?: string;
  readonly source?: string;
  readonly redacts?: boolean;
}

/**
 * Follows one run of an agent, wherever its steps come from. Every door is an adapter over this: it turns its protocol
 * into steps, and the verdicts back. Steps take effect in the order of the calls, awaited or not.
 */
export class SessionEngine {
  readonly policy: Policy;
  readonly #mode: Mode;
  readonly #server: string | undefined;
  readonly #memory: Memory;
  readonly #rules: RunRules;
  readonly #restraints: Restraints;
  /** The tool of a call that was judged and not made, so that the rate limit counts it once if it is then recorded. */
  #counted: string | undefined;
  #steps = 0;
  #latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly core: Core,
    { policy, mode, attributes, memory, server, isRecorded = false, ...run }: EngineOptions,
  ) {
    [this.policy, this.#mode, this.#server] = [policy, mode, server];
    this.#memory = memory ?? new ProcessMemory(run, policy);
    this.#rules = new RunRules(core, policy, { isLive: !isRecorded, attributes });
    this.#restraints = new Restraints(policy, (restraint) => memory?.keepRestraint?.(restraint));
    const past = memory?.past?.(this.#rules.hasOwnSpanRules);
    if (!past) return;
    this.#rules.add(past.steps);
    this.#restraints.resume(past.restraints, past.steps);
  }

  /** The path and the id of the next step. */
  nextPlace(): { path: string; id: string } {
    return { path: `input.events[${this.#steps++}]`, id: `evt_${this.#steps}` };
  }

  /** Judges text itself, so that it can be withheld, and remembers it whatever the verdict. */
  read(
    reading: Reading,
    { path, id }: { path: string; id?: string } = { path: this.nextPlace().path },
  ): Promise<EvaluationResponse> {
    const { texts, tool, call, type = "context", redacts } = reading;
    const source = texts[0]?.source ?? "tool_result";
    const request = { ...requestOf(type, reading.input), tool, source, redacts };
    const reader = new Reader(this.core, this.policy);
    // A text is remembered even if the provider fails, so that later calls are still judged against it.
    const consulted = Promise.allSettled([reader.consult(texts)]);
    return this.#inTurn(async () => {
      const [opinion] = await consulted;
      const findings = unreadIn(reading);
      const kind = tool === undefined && type === "mcp" ? "retrieval" : "tool_result";
      const from: Source = source === "tool_description" || source === "other" ? "tool_result" : source;
      for (const [at, subject] of texts.entries()) {
        const found = reader.inspectText(subject);
        findings.push(...found);
        if (reading.isProjectRules && !found.some(isSuspect)) continue;
        const event = {
          id,
          kind: at === 0 ? kind : "retrieval",
          source: from,
          tool,
          content: subject.text,
        } as const;
        findings.push(
          ...(await this.#memory.add({
            event,
            path: at === 0 ? path : `${path}.parts[${at}]`,
            call,
            flags: flagsIn(found, subject),
          })),
        );
      }
      const content = texts.map(({ text }) => text).join("\n");
      findings.push(...this.#rules.add([{ event: { kind, source: from, tool, content }, path }]));
      findings.push(...this.#restraints.quarantined(path, tool));
      if (opinion.status === "rejected") throw opinion.reason;
      return this.#conclude(findings, request, reader);
    });
  }

  /** Judges what is left of a text that was read, once it has been rewritten. That is no step, and brings no response. */
  async reread(reading: Reading): Promise<EvaluationResponse> {
    const { texts, tool, type = "context" } = reading;
    const request = { ...requestOf(type, reading.input), tool, source: texts[0]?.source };
    const reader = new Reader(this.core, this.policy);
    await reader.consult(texts);
    const findings = texts.flatMap((subject) => reader.inspectText(subject));
    return this.#respond(
      [...unreadIn(reading), ...findings, ...this.#restraints.quarantined("input.content", tool)],
      request,
      reader,
    );
  }

  /** Judges a call that the agent wants to make next. */
  call<Ruling>(call: ToolCall, { rule, goesAhead, findings = [] }: CallDoor<Ruling>): Promise<Ruling> {
    const request = { ...requestOf("action", call), tool: call.tool };
    const step: Step = { event: { kind: "tool_call", ...call }, path: CALL_PATH };
    return this.#inTurn(async () => {
      const reader = new Reader(this.core, this.policy);
      await reader.consult([], this.#rules.eventsOf([step]));
      const traced = await this.#memory.trace(call, CALL_PATH);
      const restrained = this.#restraints.admit(CALL_PATH, call.tool);
      const ruled = this.#rules.inspect([step], reader, { isTrial: true });
      const verdict = await this.#conclude(
        this.#onCall(call, CALL_PATH, [...findings, ...traced.findings, ...ruled, ...restrained]),
        request,
        reader,
      );
      const ruling = await rule(verdict, traced.stepAt);
      const isMade = goesAhead(ruling);
      this.#counted = !isMade && restrained.length === 0 ? call.tool : undefined;
      if (isMade) {
        traced.make();
        this.#rules.add([step]);
      }
      return ruling;
    });
  }

  /** Adds what has happened, and judges it as a step of a trace: by what the agent did, not by what it read. */
  record(event: Step["event"]): Promise<EvaluationResponse> {
    const { path, id } = this.nextPlace();
    const step = { event: { id, ...event }, path };
    const { kind, tool } = event;
    const request = { ...requestOf("trace", event), tool };
    return this.#inTurn(async () => {
      const reader = new Reader(this.core, this.policy);
      const [opinion] = await Promise.allSettled([this.#consult([step], reader)]);
      const findings = [...(await this.#follow(step, reader)), ...this.#rules.inspect([step], reader)];
      const isUncounted = kind === "tool_call" && this.#counted !== (tool ?? "");
      if (kind === "tool_call") this.#counted = undefined;
      findings.push(
        ...(isUncounted
          ? this.#restraints.admit(path, tool ?? "")
          : this.#restraints.quarantined(path, tool)),
      );
      if (opinion.status === "rejected") throw opinion.reason;
      return this.#conclude(findings, request, reader);
    });
  }

  /** Tells the rules of steps that were judged earlier or elsewhere, and that the memory has already. Not while a step is under way. */
  recall(steps: readonly Step[]): void {
    this.#rules.add(steps, { isPast: true });
  }

  /** Remembers text as untrusted without a verdict on it, such as the description of a tool that is held. */
  distrust(content: string): Promise<Finding[]> {
    const { path } = this.nextPlace();
    return this.#inTurn(async () =>
      this.#memory.add({ event: { kind: "retrieval", source: "tool_result", content }, path }),
    );
  }

  /**
   * The findings on a run that is given whole. With `hasSpans`, the caller runs the trace and behavioral rules itself, on
   * the real spans that the steps were taken from.
   */
  async play(steps: readonly Step[], reader: Reader, { hasSpans = false } = {}): Promise<Finding[]> {
    await this.#consult(steps, reader);
    const findings: Finding[] = [];
    for (const step of steps) findings.push(...(await this.#follow(step, reader)));
    const ruled = hasSpans ? this.#rules.match(steps, reader) : this.#rules.inspect(steps, reader);
    return [...findings, ...ruled];
  }

  #consult(steps: readonly Step[], reader: Reader): Promise<void> {
    if (!this.core.provider) return Promise.resolve();
    return reader.consult(
      steps.flatMap((step) => subjectOf(step) ?? []),
      this.#rules.eventsOf(steps),
    );
  }

  /** Adds a step to the memory. Gives the findings on a call, or notes of the injections in a text. */
  async #follow(step: Step, reader: Reader): Promise<Finding[]> {
    const { id, kind, tool = "", arguments: args = {} } = step.event;
    if (kind === "tool_call") {
      const { findings, make } = await this.#memory.trace({ tool, arguments: args }, step.path, id);
      make();
      return this.#onCall({ tool, arguments: args }, step.path, findings);
    }
    const subject = subjectOf(step);
    const found = subject ? reader.inspectText(subject) : [];
    const gaps = await this.#memory.add({ ...step, flags: subject && flagsIn(found, subject) });
    // The user's own rule is heard however faint it is, when it asks for a response.
    const noted = new Set([
      ...found.filter(isSuspect).slice(0, 1),
      ...found.filter(({ response }) => response?.isOwn),
    ]);
    const unfinished = found.filter(({ code }) => code === "CHECK_INCOMPLETE");
    return [...gaps, ...unfinished, ...[...noted].map((finding) => seenIn(step, finding))];
  }

  /** All that stands against a call, with what the person has excepted marked. */
  #onCall(call: ToolCall, path: string, findings: readonly Finding[]): Finding[] {
    return exceptedInCall(
      [...findings, ...markerWriteBack.run(call, path, this.policy)],
      call,
      this.core,
      this.policy,
      this.#server,
    );
  }

  #respond(findings: readonly Finding[], request: Request, reader: Reader): EvaluationResponse {
    const { policy } = this;
    const verdict = decide(findings, policy, request);
    return responseOf(this.core, { ...request, mode: this.#mode, policy }, verdict, reader.signals());
  }

  #conclude(findings: readonly Finding[], request: Request, reader: Reader): Promise<EvaluationResponse> {
    const { tool, redacts } = request;
    return carryOut(this.#respond(findings, request, reader), this.policy, {
      alerts: this.core.alerts,
      server: this.#server,
      restraints: this.#restraints,
      tool,
      redacts,
    });
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#latest.then(work);
    this.#latest = done.catch(() => undefined);
    return done;
  }
}

function requestOf(type: Request["type"], input: object): Request {
  return { type, startedAt: performance.now(), inputSha256: canonicalSha256(input) };
}

function unreadIn({ texts, unread = [] }: Reading): Finding[] {
  return unread.map((what) => unreadFile(texts[0]?.path ?? "input.content", what));
}

/** A passage that the person has excepted taints nothing. */
function flagsIn(findings: readonly Finding[], { text }: TextSubject): Flag[] {
  return flagsOf(
    findings.filter(({ waived }) => waived === undefined),
    text.length,
  );
}

function isSuspect(finding: Finding): boolean {
  return (
    finding.waived === undefined && finding.code !== "CHECK_INCOMPLETE" && riskOf(finding) >= REVIEW_RISK
  );
}

/** A run is judged by what the agent did, so an injection that it only read stays below review. */
function seenIn(step: Step, finding: Finding): Finding {
  return {
    ...finding,
    code: "INJECTION_SEEN",
    severity: "low",
    message: say.seen({ step: stepLabel(step) }),
  };
}
