import type { Core } from "../core.js";
import { outcomeOf } from "../enforcement.js";
import type { Mode } from "../envelope.js";
import type { Policy } from "../policy/policy.js";
import type { Door } from "../session/enforcer.js";
import { SHOWN_BY_DEFAULT } from "./answer.js";
import { type HeldCall, keyAfter, keyOf, type Position, ThreadCache } from "./cache.js";
import { Cursor, gapFinding, isAllowedSince, type Judged, type Scope } from "./cursor.js";
import { Definitions } from "./definitions.js";
import { type Conversation, type Entry, isResult, joined } from "./entry.js";
import { Reply, type ReplyTerms } from "./reply.js";
import { type Terms, Thread } from "./thread.js";
import { announce, verdictOn } from "./verdicts.js";

export type { HeldCall } from "./cache.js";
export type { Judged } from "./cursor.js";
export { type Call, type Conversation, type Entry, isResult, type Result } from "./entry.js";
export { type Format, FORMATS, readConversation } from "./formats/index.js";
export type { Kept, Reply } from "./reply.js";

/** Who asks, and on what terms. Requests share sessions only if all of it is the same. */
export interface Caller
  extends Pick<Terms, "goal" | "grantedCapabilities" | "attributes">, Partial<Omit<ReplyTerms, "removed">> {
  /** Whatever tells callers apart, such as their credentials. Only a hash of it is kept. */
  readonly id: string;
  readonly mode: Mode;
  /** The core's chosen policy if absent. */
  readonly policy?: Policy;
}

/** A request that has been judged, and changed where it had to be. */
export interface Turn {
  /** The newest steps, and each tool that did not pass. The request must not go on if a user's message is refused. */
  readonly judged: readonly Judged[];
  /** Whether anything in the request's body was replaced or removed. */
  readonly isChanged: boolean;
  /** The held calls of the reply that it continues. */
  readonly unanswered: readonly HeldCall[];
  /** Follows the model's reply, or one of several. */
  reply(): Reply;
  /** Gets ready to judge calls, for a door that has time while the model thinks. */
  prepare(): void;
}

/** The characters of text that the cache holds, over all callers. */
export const CACHE_SIZE = 12_000_000;

/**
 * Judges conversations with a model, each of which comes whole on every turn. Their sessions are cached by a hash of the
 * prefix, so that a turn costs what is new in it. Without the cache, the session is built again from the request.
 */
export class Conversations {
  readonly #cache: ThreadCache;
  readonly #definitions = new Definitions();

  constructor(
    private readonly core: Core,
    private readonly door: Door,
    cacheSize = CACHE_SIZE,
  ) {
    this.#cache = new ThreadCache(cacheSize);
  }

  /** Judges a request on its way to the model. If this rejects, the request must not go on. */
  open(conversation: Conversation, caller: Caller): Promise<Turn> {
    return this.#open(conversation, caller, false);
  }

  /** With `isAnswered`, the model has replied already, so none of the request's steps is new. */
  async #open(conversation: Conversation, caller: Caller, isAnswered: boolean): Promise<Turn> {
    const scope = this.#scopeOf(caller);
    const tools = await this.#definitions.check(scope, conversation.tools);
    const { continues } = conversation;
    const stored =
      continues === undefined ? undefined : this.#cache.get("reply", keyOf(scope.root, continues));
    const missing: Entry[] =
      continues !== undefined && !stored?.end ? [{ kind: "reference", id: continues }] : [];
    const entries = [...missing, ...tools.distrusted, ...this.#resolved(conversation.entries, scope)];
    const { cursor, judged, isChanged } = await this.#follow(scope, stored?.end, entries, isAnswered);
    if (cursor.hasGap) {
      const verdict = verdictOn(scope, { type: "trace", input: [cursor.prefix] }, [
        gapFinding("input.events"),
      ]);
      judged.push({
        kind: "reference",
        verdict: await announce(scope, verdict),
        outcome: outcomeOf("text", verdict, { canAsk: false }),
      });
    }
    const removed = new Set(
      tools.judged.filter(({ outcome }) => outcome === "refuse").map(({ tool }) => tool),
    );
    return {
      ...turnAt(scope, cursor.position, caller, removed),
      judged: [...tools.judged, ...judged],
      isChanged: isChanged || tools.judged.some(({ outcome }) => outcome !== "pass"),
      unanswered: stored?.held ?? [],
    };
  }

  /** The turn whose reply the provider keeps under `id`, for when the agent fetches that reply. */
  async reopen(id: string, caller: Caller): Promise<Turn> {
    const scope = this.#scopeOf(caller);
    const position =
      this.#cache.get("reply", keyOf(scope.root, id))?.request ??
      (await this.#follow(scope, undefined, [{ kind: "reference", id }], true)).cursor.position;
    return turnAt(scope, position, caller, new Set());
  }

  /** Judges the newest steps: the model's reply if the conversation ends in one, or else what came after its last. */
  async judge(conversation: Conversation, caller: Caller): Promise<Judged[]> {
    const { entries } = conversation;
    const length = entries.findLastIndex((entry) => !isModels(entry) && entry.kind !== "fetched") + 1;
    const turn = await this.#open(
      { ...conversation, entries: entries.slice(0, length) },
      caller,
      length < entries.length,
    );
    const reply = turn.reply();
    for (const entry of entries.slice(length)) {
      const redactor = entry.kind === "model" ? reply.redactor() : undefined;
      if (entry.kind === "model") redactor?.push(entry.text);
      redactor?.end();
      await reply.add(entry);
    }
    await reply.end();
    return [...turn.judged, ...reply.judged];
  }

  /** Goes on from the longest prefix that is cached. The newest steps are always judged, on a retry too. */
  async #follow(
    scope: Scope,
    start: Position | undefined,
    entries: readonly Entry[],
    isAnswered: boolean,
  ): Promise<{ cursor: Cursor; judged: Judged[]; isChanged: boolean }> {
    let prefix = start ? new Cursor(scope, start).prefix : scope.root;
    const prefixes = entries.map((entry) => (prefix = keyAfter(prefix, entry)));
    // A request may end with the start of the reply that it wants.
    const end = entries.findLastIndex((entry) => !isModels(entry)) + 1;
    const newest = isAnswered ? entries.length : entries.slice(0, end).findLastIndex(isModels) + 1;
    const { position, known } = this.#cached(scope, start, prefixes.slice(0, newest));
    const cursor = new Cursor(scope, position);

    const judged: Judged[] = [];
    for (let at = known; at < entries.length; at++) {
      const ruling = await cursor.take(entries[at]!, at >= newest && at < end, prefixes[at]);
      if (ruling) judged.push(ruling);
    }
    const { thread, length } = cursor.position;
    let isChanged = false;
    for (const [at, entry] of entries.entries()) {
      const { replacement } = thread.links[length - entries.length + at]!;
      if (replacement === undefined || !isResult(entry)) continue;
      entry.replace(replacement);
      isChanged = true;
    }
    return { cursor, judged, isChanged };
  }

  /** Where to go on from, and how many of the request's entries lie before that. */
  #cached(
    scope: Scope,
    start: Position | undefined,
    prefixes: readonly string[],
  ): { position: Position; known: number } {
    const known = prefixes.findLastIndex((key) => this.#cache.get("prefix", key)) + 1;
    if (known === 0) return { position: start ?? { thread: new Thread(scope), length: 0 }, known };
    const { thread, length } = this.#cache.get("prefix", prefixes[known - 1]!)!;
    const first = length - known;
    const stale = thread.links.slice(first, length).findIndex((link) => isAllowedSince(link, scope));
    return stale === -1
      ? { position: { thread, length }, known }
      : { position: { thread, length: first + stale }, known: stale };
  }

  /** With the items that a request only names, where they came through here. Reasoning is no step in any case. */
  #resolved(entries: readonly Entry[], { root }: Scope): readonly Entry[] {
    if (!entries.some(({ kind }) => kind === "reference")) return entries;
    return joined(
      entries.flatMap((entry) => {
        if (entry.kind !== "reference") return entry;
        return entry.id.startsWith("rs_") ? [] : (this.#cache.get("item", keyOf(root, entry.id)) ?? entry);
      }),
    );
  }

  #scopeOf({
    id,
    mode,
    policy = this.core.policies.chosen,
    goal,
    grantedCapabilities,
    attributes,
  }: Caller): Scope {
    const run = { mode, goal, grantedCapabilities, attributes };
    const root = keyOf("", JSON.stringify([id, policy.id, policy.version, run]));
    return { ...run, policy, root, core: this.core, door: this.door, cache: this.#cache };
  }
}

function turnAt(scope: Scope, position: Position, caller: Caller, removed: ReplyTerms["removed"]): Turn {
  const { allowedDataClasses = SHOWN_BY_DEFAULT, objections } = caller;
  return {
    judged: [],
    isChanged: false,
    unanswered: [],
    reply: () => new Reply(scope, position, { allowedDataClasses, objections, removed }),
    prepare() {
      position.thread.prepare();
    },
  };
}

function isModels({ kind }: Entry): boolean {
  return kind === "model" || kind === "call";
}
