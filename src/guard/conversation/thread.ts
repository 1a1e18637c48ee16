import type { RunOptions } from "../../detectors/actions/index.js";
import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import type { Step } from "../../detectors/step.js";
import type { Core } from "../core.js";
import { IndexedRun, type Memory, type Past, type Traced } from "../memory/memory.js";
import type { Restraint } from "../responses/restraints.js";
import { type Door, Enforcer } from "../session/enforcer.js";
import { type EngineOptions, SessionEngine } from "../session/engine.js";

export interface Terms extends RunOptions, Pick<EngineOptions, "policy" | "mode" | "attributes"> {
  readonly core: Core;
  readonly door: Door;
}

/** One entry of a conversation, as its session took it in. It never changes, so forks share it. */
export interface Link {
  /** The hash of the conversation up to and including this entry. */
  readonly prefix: string;
  readonly steps: readonly Step[];
  readonly isModels?: boolean;
  readonly call?: ToolCall & { readonly id: string };
  /** The hash of a text by itself, by which it is known when what came before it has changed. */
  readonly digest?: string;
  /** What the model reads in place of a result, on this turn and on every later one. */
  readonly replacement?: unknown;
  /** The incident behind that, and how the person had allowed it at the time. */
  readonly incident?: { readonly id: string; readonly allowed?: string };
  readonly isReleased?: boolean;
  /** Set where steps are missing. */
  readonly isGap?: boolean;
}

/** What a thread and a link weigh beside their text, in characters. */
const THREAD_SIZE = 2048;
const LINK_SIZE = 256;
const SHORT = 8;

/**
 * One line of a conversation's history, and the session that has followed it. It only grows: a history that goes
 * another way from some link on is a fork, which takes over the steps before that without judging them again.
 */
export class Thread implements Memory {
  readonly links: Link[] = [];
  readonly calls = new Map<string, ToolCall>();
  readonly digests = new Set<string>();
  readonly session: SessionEngine;
  readonly enforcer: Enforcer;
  size = THREAD_SIZE;
  hasGap = false;
  /** Set while a step is being taken, and for good if that failed. */
  #isBusy = false;
  #run: IndexedRun | undefined;
  /** Steps that the run has yet to take in. Only a call needs it, and many turns end without one. */
  #backlog: Step[] = [];
  #taken: Step[] = [];

  constructor(
    private readonly terms: Terms,
    /** Each with the number of links that a fork must share to be bound by it. */
    private readonly restraints: (Restraint & { readonly from: number })[] = [],
  ) {
    const { core, door, policy, mode, attributes } = terms;
    this.session = new SessionEngine(core, { policy, mode, attributes, memory: this });
    this.enforcer = new Enforcer(core, this.session, door);
  }

  /** This thread if it ends at `length` and is free, or else a fork from there. */
  at(length: number): Thread {
    if (this.links.length === length && !this.#isBusy) return this;
    const fork = new Thread(
      this.terms,
      this.restraints.filter(({ from }) => from <= length),
    );
    for (const link of this.links.slice(0, length)) {
      fork.recall(link.steps);
      fork.#append(link);
    }
    return fork;
  }

  /** Runs `work`, and makes a link of the steps that it takes, unless it gives none. */
  async extend(work: () => Promise<Omit<Link, "steps"> | undefined>): Promise<Link | undefined> {
    this.#isBusy = true;
    const link = await work();
    this.#isBusy = false;
    return link && this.#append(link);
  }

  /** Takes in the steps of one entry without a verdict. */
  recall(steps: readonly Omit<Step, "path">[]): void {
    const { path } = this.session.nextPlace();
    const placed = steps.map((step, at) => ({ ...step, path: at === 0 ? path : `${path}.parts[${at}]` }));
    for (const step of placed) this.add(step);
    this.session.recall(placed);
  }

  /** Does now what the next call would have to, unless that is to rebuild a long history which no call may need. */
  prepare(): void {
    if (this.#isBusy || (!this.#run && this.links.length > SHORT)) return;
    this.#isBusy = true;
    this.#caughtUp().prepare();
    this.#isBusy = false;
  }

  add(step: Step): Finding[] {
    this.#backlog.push(step);
    this.#taken.push(step);
    return [];
  }

  trace(call: ToolCall, path: string, id?: string): Traced {
    const run = this.#caughtUp();
    const proposal = run.propose(call, path, id);
    const make = (): void => {
      proposal.make();
      this.#taken.push({ event: { kind: "tool_call", ...call }, path });
    };
    return { findings: proposal.findings, make, stepAt: run.stepAt };
  }

  past(): Past {
    return { steps: [], restraints: this.restraints };
  }

  /** One that a reply brought on binds every continuation of the request, however the client writes that reply down. */
  keepRestraint(restraint: Restraint): void {
    const isForResult = this.#taken.some(({ event }) => event.kind !== "model_message");
    const from = isForResult ? this.links.length + 1 : this.links.findLastIndex((link) => !link.isModels) + 1;
    this.restraints.push({ ...restraint, from });
  }

  #caughtUp(): IndexedRun {
    const run = (this.#run ??= new IndexedRun(this.terms, this.terms.policy));
    for (const step of this.#backlog.splice(0)) run.add(step);
    return run;
  }

  #append(given: Omit<Link, "steps">): Link {
    const link = { ...given, steps: this.#taken.splice(0) };
    const { call, digest, replacement, steps } = link;
    this.links.push(link);
    if (call) this.calls.set(call.id, { tool: call.tool, arguments: call.arguments });
    if (digest !== undefined) this.digests.add(digest);
    this.hasGap ||= link.isGap === true;
    const rest = call ?? replacement;
    this.size += LINK_SIZE + (rest === undefined ? 0 : JSON.stringify(rest).length);
    for (const { event } of steps) this.size += event.content?.length ?? 0;
    return link;
  }
}
