import type { ToolCall } from "../../detectors/inputs.js";
import type { TextSubject } from "../../detectors/subject.js";
import type { Machine } from "../../editors/places.js";
import { loadCore } from "../../guard/core.js";
import { outcomeOf } from "../../guard/enforcement.js";
import type { LogFolder } from "../../guard/memory/encrypted-log.js";
import { addSaid, entryOf } from "../../guard/memory/entries.js";
import { FileMemory } from "../../guard/memory/file-memory.js";
import { plainJson } from "../../guard/plain-json.js";
import { isPolicyFile } from "../../guard/policy/load.js";
import type { Policy } from "../../guard/policy/policy.js";
import { providerOf } from "../../guard/provider-flags.js";
import type { EvaluationResponse } from "../../guard/response.js";
import { SessionEngine } from "../../guard/session/engine.js";
import { VerdictSpool } from "../../store/spool.js";
import type { HookEvent, HookReply, PromptEvent, ToolEvent } from "./events.js";
import { type HookOptions, withinLimit } from "./options.js";
import { callReply, resultReply } from "./replies.js";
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
    const { engine, policy } = await this.#open();
    // No hook hears the person's answer, so a call that they are asked about counts as made.
    const abilities = { canAsk: event.name === "PreToolUse" };
    const verdict = await engine.call(call, {
      rule: (given) => given,
      goesAhead: (given) => outcomeOf("call", given, abilities) !== "refuse",
    });
    this.#store(verdict, call.tool);
    return callReply(event, verdict, await this.#questionOn(event, call, policy));
  }

  /** Why the person must decide on a call, whatever its verdict. */
  async #questionOn(event: ToolEvent, call: ToolCall, policy: Policy): Promise<string | undefined> {
    const { rules = [], policy: choice } = this.options;
    const { tamperingBy } = await import("./tampering.js");
    const given = [...rules, ...(choice && isPolicyFile(choice) ? [choice] : [])];
    const tampering = tamperingBy(call, event.cwd, this.machine, given, policy);
    if (tampering !== undefined) return `This call ${tampering}. Allow it only if you asked for that.`;
    const target = targetOf(event);
    if (event.id === undefined || !this.#notes.has("withheld", target) || this.#notes.has("shown", target))
      return undefined;
    this.#notes.add("asked", event.id);
    return "This was withheld before, as a likely prompt injection. Let Claude read it?";
  }

  /** A prompt that the user did not write is one more untrusted text. */
  async #onNotice(event: PromptEvent): Promise<HookReply | undefined> {
    const text = event.prompt.toWellFormed();
    const subject = { text, path: "input.content", source: "tool_result", trust: "untrusted" } as const;
    return resultReply(event, await this.#read([subject], { tool: "notification", arguments: {} }));
  }

  async #onResult(event: ToolEvent): Promise<HookReply | undefined> {
    const content = answersOf(event);
    if (content !== "") addSaid(this.folder, entryOf({ event: { kind: "user_message", content }, path: "" }));
    const { texts, unread } = await contentOf(event);
    if (texts.length + unread.length === 0) return undefined;
    const verdict = await this.#read(texts, callOf(event) ?? { tool: event.tool, arguments: {} }, unread);
    const target = targetOf(event);
    if (verdict.decision !== "block" || target === undefined || verdict.mode === "observe")
      return resultReply(event, verdict);

    // The call ran after the person was asked, so they agreed.
    if (event.id !== undefined && this.#notes.has("asked", event.id)) this.#notes.add("shown", target);
    if (this.#notes.has("shown", target)) return resultReply(event, { ...verdict, decision: "review" });
    this.#notes.add("withheld", target);
    return resultReply(event, verdict);
  }

  async #read(texts: readonly TextSubject[], call: ToolCall, unread?: string[]): Promise<EvaluationResponse> {
    const input = texts.map(({ text }) => text);
    withinLimit(input.join(""));
    const { engine } = await this.#open();
    const verdict = await engine.read({
      texts,
      unread,
      input,
      tool: call.tool,
      call,
      isProjectRules: texts[0]?.trust === "mixed",
    });
    this.#store(verdict, call.tool);
    return verdict;
  }

  async #open(): Promise<{ engine: SessionEngine; policy: Policy }> {
    const { mode, policy: choice, rules } = this.options;
    const core = await loadCore({ policy: choice, rules, provider: await providerOf(this.options) });
    const policy = core.policies.chosen;
    const memory = new FileMemory(this.folder, { coding: { folder: this.machine.project } }, policy);
    return { engine: new SessionEngine(core, { policy, mode, memory }), policy };
  }

  #store(response: EvaluationResponse, tool: string): void {
    new VerdictSpool(this.machine.env).add({ door: "hook", tool, response });
  }
}
