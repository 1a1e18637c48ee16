import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import { overLimit } from "../../detectors/limits.js";
import { defineMessages, type Message as Reason } from "../../detectors/message.js";
import type { Step } from "../../detectors/step.js";
import { BartizanError } from "../../errors.js";
import { outcomeOf, settlingAdvice, textWarning, withheldText } from "../enforcement.js";
import { plainJson } from "../plain-json.js";
import type { CallTerms, Enforced, Screened } from "../session/enforcer.js";
import { CALL_PATH } from "../session/engine.js";
import { keyAfter, keyOf, type Position, type ThreadCache } from "./cache.js";
import { type Call, type Entry, type Fetched, isResult, type Message, type Result } from "./entry.js";
import { withoutCacheControl } from "./formats/fields.js";
import { readingOf } from "./reading.js";
import type { Link, Terms, Thread } from "./thread.js";

/** A step with the verdict on it, and what became of it. */
export interface Judged extends Enforced {
  readonly kind: Entry["kind"] | "definition" | "answer";
  readonly tool?: string;
  readonly callId?: string;
  /** Of a result: what the model reads in its place, if that differs. */
  readonly replacement?: unknown;
}

/** What the steps of one caller's request are taken with. */
export interface Scope extends Terms {
  readonly cache: ThreadCache;
  /** The key that all of the caller's keys start from. */
  readonly root: string;
}

type Work = (thread: Thread) => Promise<Omit<Link, "steps" | "prefix"> | undefined>;

const KINDS = { system: "system_event", user: "user_message", model: "model_message" } as const;

const say = defineMessages({
  gap: "The provider keeps earlier steps of this conversation, which the guard has not seen or no longer has.",
  notJson: "The call's arguments are not JSON.",
  tooLarge: "The call's arguments are too large or too deeply nested to check.",
});

export function gapFinding(path: string): Finding {
  return overLimit("unseen-history", path, say.gap());
}

/** Whether the person has allowed a result since it was cut, withheld or warned of. It is then screened again. */
export function isAllowedSince({ incident }: Link, { core }: Terms): boolean {
  const allowed = incident && core.inbox?.allowed(incident.id);
  return allowed !== undefined && allowed !== incident?.allowed;
}

/**
 * Moves through a conversation, giving each entry to the session. Where its thread has since gone another way, as for a
 * retry or a parallel request, it goes on in a fork. Each method must have settled before the next is called.
 */
export class Cursor {
  constructor(
    private readonly scope: Scope,
    public position: Position,
  ) {}

  get prefix(): string {
    return this.position.thread.links[this.position.length - 1]?.prefix ?? this.scope.root;
  }

  get hasGap(): boolean {
    const { thread, length } = this.position;
    return thread.hasGap && thread.links.slice(0, length).some(({ isGap }) => isGap);
  }

  /**
   * Takes any entry but a call that is to be judged. An old one gets no verdict, except for a result that this
   * instance has never seen: the model is about to read that again.
   */
  async take(
    entry: Entry,
    isNew: boolean,
    prefix = keyAfter(this.prefix, entry),
  ): Promise<Judged | undefined> {
    let judged: Judged | undefined;
    const report = (given: Judged): void => void (judged = given);
    await this.#extend(prefix, async (thread) => {
      if (isResult(entry)) return this.#read(thread, entry, isNew, report);
      if (entry.kind === "reference") return { isGap: true };
      if (entry.kind !== "call") return this.#hear(thread, entry, isNew, report);
      const { call } = toolCallOf(entry);
      thread.recall([{ event: { kind: "tool_call", ...call } }]);
      return { isModels: true, call: { ...call, id: entry.id } };
    });
    return judged;
  }

  /** Judges a call. It joins the conversation only if it passes. */
  async call(entry: Call, termsOf: (call: ToolCall) => Omit<CallTerms, "canAsk">): Promise<Judged> {
    const { call, gaps } = toolCallOf(entry);
    const terms = termsOf(call);
    const findings = [...(terms.findings ?? []), ...gaps, ...(this.hasGap ? [gapFinding(CALL_PATH)] : [])];
    let enforced!: Enforced;
    await this.#extend(keyAfter(this.prefix, entry), async ({ enforcer }) => {
      enforced = await enforcer.call(call, { ...terms, findings, canAsk: false });
      return enforced.outcome === "pass" ? { isModels: true, call: { ...call, id: entry.id } } : undefined;
    });
    return { ...enforced, kind: "call", tool: call.tool, callId: entry.id };
  }

  async #extend(prefix: string, work: Work): Promise<void> {
    const thread = this.position.thread.at(this.position.length);
    const link = await thread.extend(async () => {
      const made = await work(thread);
      return made && { ...made, prefix };
    });
    this.position = { thread, length: thread.links.length };
    this.scope.cache.set("prefix", this.prefix, thread, this.position);
    if (link?.digest !== undefined && "replacement" in link)
      this.scope.cache.set("result", link.digest, thread, this.position);
  }

  async #hear(
    thread: Thread,
    entry: Message | Fetched,
    isNew: boolean,
    report: (judged: Judged) => void,
  ): ReturnType<Work> {
    const { kind } = entry;
    // With `previous_response_id`, instructions and tools are repeated in every request.
    const digest = kind === "system" || kind === "fetched" ? keyAfter(this.scope.root, entry) : undefined;
    const link = { digest, isModels: kind === "model" };
    if (digest !== undefined && thread.digests.has(digest)) return link;
    const content = entry.text.toWellFormed();
    const event: Step["event"] =
      kind === "fetched"
        ? { id: undefined, kind: "retrieval", source: "tool_result", content }
        : { kind: KINDS[kind], content };
    if (kind === "system" || (!isNew && kind !== "fetched")) {
      thread.recall([{ event }]);
      return link;
    }
    const verdict = await thread.session.record(event);
    if (verdict.decision !== "allow") this.scope.door.onVerdict?.(verdict, undefined);
    // Only a user's message is still on its way.
    const outcome =
      kind === "user" && outcomeOf("text", verdict, { canAsk: false }) === "refuse" ? "refuse" : "pass";
    if (isNew) report({ kind, verdict, outcome });
    return link;
  }

  async #read(
    thread: Thread,
    entry: Result,
    isNew: boolean,
    report: (judged: Judged) => void,
  ): ReturnType<Work> {
    const call = entry.callId ? thread.calls.get(entry.callId) : undefined;
    const digest = keyAfter(keyOf(this.scope.root, JSON.stringify(call ?? null)), entry);
    const seen = this.scope.cache.get("result", digest);
    const known = seen?.thread.links[seen.length - 1];
    // A new result gets its verdict on a retry too, but a release must outlast the retry.
    if (known && (isNew ? known.isReleased : !isAllowedSince(known, this.scope))) {
      thread.recall(known.steps);
      return {
        digest,
        replacement: known.replacement,
        incident: known.incident,
        isReleased: known.isReleased,
      };
    }
    const given = withoutCacheControl(entry.content);
    const read = (content: unknown): ReturnType<typeof readingOf> => readingOf(content, entry, call);
    const screened = await thread.enforcer.screen(given, read, { canAsk: false });
    const { verdict, outcome, incident, isReleased } = screened;
    const replacement = replacementFor(entry, given, screened);
    const { kind, callId, tool = call?.tool } = entry;
    if (isNew) report({ kind, tool, callId, verdict, outcome, incident, isReleased, replacement });
    const noted = incident && { id: incident.id, allowed: this.scope.core.inbox?.allowed(incident.id) };
    return { digest, replacement, incident: noted, isReleased };
  }
}

function replacementFor(
  entry: Result,
  given: unknown,
  { outcome, content, verdict, incident }: Screened<unknown>,
): unknown {
  if (outcome === "refuse") return withheldText(verdict, settlingAdvice(incident));
  if (outcome === "warn") return entry.prefixed(textWarning(verdict), content);
  return content === given ? undefined : content;
}

/** The call as the detectors take it, with a finding if they cannot read its arguments as the tool would. */
function toolCallOf({ tool, arguments: args, isMalformed }: Call): { call: ToolCall; gaps: Finding[] } {
  const gaps = (why: Reason): Finding[] => [overLimit("unread-arguments", `${CALL_PATH}.arguments`, why)];
  try {
    return {
      call: plainJson({ tool, arguments: args }) as ToolCall,
      gaps: isMalformed ? gaps(say.notJson()) : [],
    };
  } catch (error) {
    if (!(error instanceof BartizanError)) throw error;
    const call = { tool: tool.toWellFormed(), arguments: { input: JSON.stringify(args) } };
    return { call, gaps: gaps(say.tooLarge()) };
  }
}
