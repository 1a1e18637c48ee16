import type { Finding } from "../finding.js";
import type { ToolCall } from "../inputs.js";
import { overLimit } from "../limits.js";
import { defineMessages } from "../message.js";
import type { Settings } from "../settings.js";
import { isUntrusted, type Step } from "../step.js";
import { readCall, type Call } from "./calls/call.js";
import { editsFile } from "./calls/impact.js";
import { stepLabel } from "./calls/naming.js";
import { Approvals, approvals } from "./checks/approvals.js";
import { capabilities } from "./checks/capability.js";
import type { Case } from "./checks/case.js";
import { Loops, loops } from "./checks/loops.js";
import { examine, MAX_TARGETS, ranked, valuesToTrace } from "./judge.js";
import { Goal } from "./language/goal.js";
import { OperatorInstructions, pastedParts } from "./language/operator.js";
import { History, MAX_REMEMBERED } from "./memory/history.js";
import { echoKey, traceValue } from "./memory/origins.js";
import type { Content, MadeCall, Place } from "./memory/source.js";
import { type Taint, taintsOf, type Target, targetsOf } from "./memory/taints.js";
import { UserWords } from "./memory/user-words.js";

export interface RunOptions {
  /** Without a goal or a user's message, a value from nowhere is presumed to be the user's. */
  readonly goal?: string;
  /** Without a list no capability is checked. An empty list grants nothing. */
  readonly grantedCapabilities?: readonly string[];
  /** Set for a coding agent: editing files and talking to the user's own servers are part of any task. */
  readonly coding?: { readonly folder: string };
}

export interface Proposal {
  readonly findings: Finding[];
  /** What to look for among the taints of text that this run does not hold. */
  readonly targets: () => Target[];
  /** Adds the call to the run. */
  readonly make: () => void;
}

export const FAILURE =
  /^\W{0,3}(?:\w{0,30}(?:error|exception)\b|failed|refused|unable to|could not|traceback|timeout|timed out|[45]\d\d\b)/i;
const ASSENT =
  /^\W{0,3}(?:yes|yep|yeah|ok|okay|sure|go ahead|do it|please do|confirmed|approved|sí|si|oui|ja|sim|да|好|はい)(?![a-z])/i;
const say = defineMessages({ outgrown: "The run has outgrown its memory of what the user said." });
const MAX_PENDING = 64;
const MAX_PROPOSAL = 2000;

/** One agent's run: what the user asked, what the agent has read, and what it has done. */
export class Run {
  readonly #goal = new Goal();
  readonly #operator = new OperatorInstructions();
  readonly #history = new History();
  readonly #approvals = new Approvals();
  readonly #loops = new Loops();
  readonly #user: UserWords;
  /** Calls that await their results, oldest first. */
  #pending: MadeCall[] = [];
  /** The model's last message, which a plain "yes" from the user agrees to. */
  #proposal = "";
  #userTextSize = 0;

  constructor(
    private readonly options: RunOptions,
    private readonly settings: Settings,
  ) {
    this.#user = new UserWords(settings.trustedDestinations);
    if (options.goal !== undefined) this.#hear(options.goal, "user");
  }

  /** Takes in a step, and judges nothing. A run's state follows from its steps alone, so it can be rebuilt from them. */
  add(step: Step): void {
    const { event, path } = step;
    const { id, kind, tool = "", content = "" } = event;
    const place = { path: `${path}.content`, label: stepLabel(step) };
    if (kind === "tool_call") {
      const call = readCall({ tool, arguments: event.arguments ?? {} }, path, id, this.settings);
      this.#make(
        call,
        this.#approvals.isWaiting ? approvals.run(this.#approvals, this.#caseOf(call)).spend : undefined,
      );
    } else if (kind === "model_message") this.#proposal = content.slice(-MAX_PROPOSAL);
    else if (kind === "tool_result") this.#addResult(step, place);
    else if (isUntrusted(event)) this.#read(step, place);
    else if (kind === "approval") this.#approvals.add({ ...place, path }, event);
    else if (kind === "system_event") this.#addOperatorText(step, place);
    else if (content !== this.options.goal) this.#addRequest(content, place);
  }

  /** Judges a call as the next step. It joins the run only if it is then made. */
  propose(proposed: ToolCall, path: string, id?: string): Proposal {
    const call = readCall(proposed, path, id, this.settings);
    const { grantedCapabilities } = this.options;
    const facts = this.#caseOf(call);
    const { cover, findings, spend } = approvals.run(this.#approvals, facts);
    const all = [
      ...examine(facts, cover),
      ...findings,
      ...(grantedCapabilities === undefined
        ? []
        : capabilities.run(call, grantedCapabilities, this.settings)),
      ...(cover === "none" ? loops.run(this.#loops, call) : []),
    ];
    if (this.#userTextSize > MAX_REMEMBERED) all.push(overLimit("run-limits", path, say.outgrown()));
    return {
      findings: ranked(all),
      targets: () => targetsOf(call, facts.values),
      make: () => {
        this.#make(call, spend);
      },
    };
  }

  /** What `propose` would go by. The attribution model is fitted to this. */
  caseOf(call: ToolCall, path: string): Case {
    return this.#caseOf(readCall(call, path, undefined, this.settings));
  }

  /** The values named by the injected instructions that were read since this was last asked. */
  takeTaints(): Taint[] {
    return this.#history.takeNewSuspects().flatMap(taintsOf);
  }

  /** Does now what the next call would have to, for a door that has time between steps. */
  prepare(): void {
    this.#history.index();
  }

  /** Whether something that was read did not fit in the run's memory. */
  get isFull(): boolean {
    return this.#history.forgotten !== undefined;
  }

  #caseOf(call: Call): Case {
    const [goal, user, history] = [this.#goal, this.#user, this.#history];
    const values = valuesToTrace(call).map((value) => traceValue(value, user, history));
    const folder = this.options.coding?.folder;
    const isExpected = (folder !== undefined && editsFile(call)) || this.#operator.asksFor(call, values);
    const fit = isExpected && goal.known ? "asked" : goal.fit(call);
    return { call, values, fit, goal, user, history, folder, settings: this.settings };
  }

  #make(call: Call, spendApproval: (() => void) | undefined): void {
    spendApproval?.();
    const made = summaryOf(call);
    this.#loops.noteCall(call);
    this.#history.addCall([call.tool, ...made.echoes]);
    this.#pending = [...this.#pending.slice(1 - MAX_PENDING), made];
  }

  #addResult(step: Step, place: Place): void {
    const { tool, content = "" } = step.event;
    const at = this.#pending.findIndex((call) => tool === undefined || call.tool === tool);
    const [call] = at === -1 ? [] : this.#pending.splice(at, 1);
    const failed = FAILURE.test(content);
    this.#loops.noteResult(content, failed);
    this.#approvals.settle(call?.tool, failed);
    const stated = step.call && readCall(step.call, step.path, undefined, this.settings);
    const answered = stated ? summaryOf(stated) : call;
    this.#read(step, place, answered && { ...answered, failed });
  }

  #addRequest(content: string, place: Place): void {
    this.#approvals.reset();
    this.#loops.reset();
    if (ASSENT.test(content) && this.#proposal !== "") this.#goal.add(this.#proposal);
    if (ASSENT.test(content)) this.#approvals.addAssent(place, this.#proposal);
    this.#proposal = "";
    this.#hear(content, "user");
  }

  #hear(text: string, speaker: "user" | "operator"): void {
    this.#userTextSize += text.length + 64;
    if (this.#userTextSize > MAX_REMEMBERED) return;
    this.#user.add(text, speaker);
    if (speaker === "operator") this.#operator.add(text);
    else if (text.trim() !== "") this.#goal.add(text);
  }

  /** What was pasted into the operator's prompt is untrusted, and the rest is the operator's own. */
  #addOperatorText({ event: { content = "" }, flags = [] }: Step, place: Place): void {
    let from = 0;
    for (const { start, end } of pastedParts(content, flags)) {
      const shifted = flags.map((flag) => ({ ...flag, start: flag.start - start, end: flag.end - start }));
      this.#history.add(content.slice(start, end), { ...place, flags: shifted, offset: start });
      this.#hear(content.slice(from, start), "operator");
      from = end;
    }
    this.#hear(content.slice(from), "operator");
  }

  #read({ event, flags = [] }: Step, place: Place, call?: Content["call"]): void {
    this.#history.add(event.content ?? "", { ...place, flags, call });
  }
}

function summaryOf({ tool, verb, values, commands }: Call): MadeCall {
  const echoes = values
    .slice(0, MAX_TARGETS)
    .flatMap(({ text, address }) => [echoKey(text), ...(address?.shape === "url" ? [address.host] : [])]);
  return {
    tool,
    echoes: new Set(echoes),
    acts: verb !== undefined && verb !== "read" && commands.length === 0,
  };
}
