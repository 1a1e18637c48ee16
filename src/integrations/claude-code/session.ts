import type { ToolCall } from "../../detectors/inputs.js";
import { render } from "../../detectors/message.js";
import type { Machine } from "../../editors/places.js";
import { loadCore } from "../../guard/core.js";
import type { ListedIncident } from "../../guard/inbox/index.js";
import { detailsOf } from "../../guard/inbox/quoting.js";
import type { LogFolder } from "../../guard/memory/encrypted-log.js";
import { addSaid, entryOf } from "../../guard/memory/entries.js";
import { FileMemory } from "../../guard/memory/file-memory.js";
import { plainJson } from "../../guard/plain-json.js";
import { isPolicyFile } from "../../guard/policy/load.js";
import type { Policy } from "../../guard/policy/policy.js";
import { providerOf } from "../../guard/provider-flags.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { Enforcer } from "../../guard/session/enforcer.js";
import { type Reading, SessionEngine } from "../../guard/session/engine.js";
import { durableAlerts } from "../../store/alerts.js";
import { localInbox } from "../../store/inbox.js";
import { VerdictSpool } from "../../store/spool.js";
import type { HookEvent, HookReply, PromptEvent, ToolEvent } from "./events.js";
import { type HookOptions, withinLimit } from "./options.js";
import { alwaysAdvice, callReply, resultReply } from "./replies.js";
import { Notes } from "./session-files.js";
import { answersOf, callOf, contentOf, targetOf } from "./tools.js";

/** Claude Code's events as the steps of a session, whose memory lies in files. */
export class HookSession {
  readonly #notes: Notes;

  constructor(
    private readonly folder: LogFolder,
    private readonly options: HookOptions,
    private readonly machine: Machine,
  ) {
    this.#notes = new Notes(folder);
  }

  answer(event: HookEvent): Promise<HookReply | undefined> {
    if (event.name === "UserPromptSubmit") return this.#onNotice(event);
    return event.name === "PostToolUse" || event.name === "PostToolUseFailure"
      ? this.#onResult(event)
      : this.#onCall(event);
  }

  async #onCall(event: ToolEvent): Promise<HookReply | undefined> {
    const proposed = callOf(event);
    if (!proposed) return undefined;
    const call = plainJson(proposed) as ToolCall;
    withinLimit(JSON.stringify(call));
    const { enforcer, policy } = await this.#open();
    // No hook hears the person's answer, so a call that they are asked about counts as made.
    const enforced = await enforcer.call(call, {
      canAsk: event.name === "PreToolUse",
      madeOn: ["pass", "ask"],
    });
    return callReply(event, enforced, await this.#questionOn(event, call, policy));
  }

  /** Why the person must decide on a call, whatever its verdict. */
  async #questionOn(event: ToolEvent, call: ToolCall, policy: Policy): Promise<string | undefined> {
    const { rules = [], policy: choice } = this.options;
    const { tampering } = await import("./tampering.js");
    const given = [...rules, ...(choice && isPolicyFile(choice) ? [choice] : [])];
    const question = tampering.run(call, event.cwd, this.machine, given, policy);
    if (question) return render(question);
    const target = targetOf(event);
    if (event.id === undefined || !this.#isWithheld(target)) return undefined;
    const incident = this.#incidentAt(target);
    // They may have settled it on the command line since.
    if (incident?.allowed !== undefined) return undefined;
    this.#notes.add("asked", event.id);
    const asking = "This was withheld before, as a likely prompt injection. Let Claude read it?";
    return incident ? `${asking}\n\n${detailsOf(incident)}\n\n${alwaysAdvice(incident)}`.trim() : asking;
  }

  #isWithheld(target: unknown): boolean {
    return this.#notes.placeOf("withheld", target) > this.#notes.placeOf("passed", target);
  }

  /** The newest time that what a call reads was withheld. */
  #incidentAt(target: unknown): ListedIncident | undefined {
    return localInbox(this.machine.env)
      .incidents()
      .find(({ id }) => this.#notes.has("incident", target, id));
  }

  /** A prompt that the user did not write is one more untrusted text. */
  async #onNotice(event: PromptEvent): Promise<HookReply | undefined> {
    const text = withinLimit(event.prompt).toWellFormed();
    const texts = [{ text, path: "input.content", source: "tool_result", trust: "untrusted" } as const];
    const { enforcer } = await this.#open();
    const reading = { texts, input: [text], tool: "notification" };
    return resultReply(
      event,
      await enforcer.screen(text, () => reading, { canAsk: false, canWithhold: false }),
    );
  }

  async #onResult(event: ToolEvent): Promise<HookReply | undefined> {
    const content = answersOf(event);
    if (content !== "") addSaid(this.folder, entryOf({ event: { kind: "user_message", content }, path: "" }));
    const first = await readingOf(event);
    if (first.texts.length + (first.unread?.length ?? 0) === 0) return undefined;
    const target = targetOf(event);
    // The call ran after the person was asked, so they agreed: to the passages that they saw, and to no new ones.
    const agreed =
      event.id !== undefined && this.#notes.has("asked", event.id) ? this.#incidentAt(target) : undefined;
    if (agreed?.isReleasable) localInbox(this.machine.env).allow(agreed, false);

    const { enforcer } = await this.#open();
    const screened = await enforcer.screen(
      event.response,
      (response) => (response === event.response ? first : readingOf({ ...event, response })),
      { canAsk: false, canWithhold: event.name === "PostToolUse" },
    );
    if (screened.outcome === "refuse" && target !== undefined) {
      this.#notes.add("withheld", target);
      this.#notes.add("incident", target, screened.incident?.id);
    } else if (!screened.isReleased && target !== undefined && this.#isWithheld(target))
      this.#notes.add("passed", target);
    return resultReply(event, screened);
  }

  async #open(): Promise<{ enforcer: Enforcer; policy: Policy }> {
    const { mode, policy: choice, rules } = this.options;
    const { env, project } = this.machine;
    const core = {
      ...(await loadCore({ policy: choice, rules, provider: await providerOf(this.options) })),
      inbox: localInbox(env),
      alerts: durableAlerts(env),
    };
    const policy = core.policies.chosen;
    const memory = new FileMemory(this.folder, { coding: { folder: project } }, policy);
    const onVerdict = (response: EvaluationResponse, tool: string | undefined): void => {
      new VerdictSpool(env).add({ door: "hook", tool, response });
    };
    return {
      enforcer: new Enforcer(core, new SessionEngine(core, { policy, mode, memory }), {
        name: "hook",
        onVerdict,
      }),
      policy,
    };
  }
}

async function readingOf(event: ToolEvent): Promise<Reading> {
  const { texts, unread } = await contentOf(event);
  const input = texts.map(({ text }) => text);
  withinLimit(input.join(""));
  const call = callOf(event) ?? { tool: event.tool, arguments: {} };
  return { texts, unread, input, tool: call.tool, call, isProjectRules: texts[0]?.trust === "mixed" };
}
