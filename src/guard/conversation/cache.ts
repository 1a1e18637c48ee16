import { hash } from "node:crypto";
import { isRecord } from "../../json.js";
import { type Entry, isResult } from "./entry.js";
import { withoutCacheControl } from "./formats/fields.js";
import type { Thread } from "./thread.js";

/** The first `length` links of a thread. */
export interface Position {
  readonly thread: Thread;
  readonly length: number;
}

/** A reply that the provider keeps under an id. */
export interface StoredReply {
  /** Where its request ended. */
  readonly request: Position;
  /** Absent until it is complete. */
  readonly end?: Position;
  /** Calls in it that the agent never got, and that the provider still expects an answer to. */
  readonly held?: readonly HeldCall[];
}

export interface HeldCall {
  readonly id: string;
  /** As the API names that kind of call. */
  readonly type: string;
  readonly notice: string;
}

interface Values {
  /** By the hash of a prefix. */
  readonly prefix: Position;
  /** By a result's digest. The result is the position's last link. */
  readonly result: Position;
  readonly reply: StoredReply;
  /** An item of a stored reply, which a request may name in place of repeating it. */
  readonly item: readonly Entry[];
}

/** Finds threads by what a request shows of them. It holds a bounded amount of text, and drops whole threads, oldest first. */
export class ThreadCache {
  readonly #values = new Map<string, { readonly owner: Thread; readonly value: unknown }>();
  /** In the order of their last use. */
  readonly #threads = new Map<Thread, { readonly keys: string[]; size: number }>();
  #size = 0;

  constructor(private readonly maxSize: number) {}

  get<Kind extends keyof Values>(kind: Kind, key: string): Values[Kind] | undefined {
    return this.#values.get(kind + key)?.value as Values[Kind] | undefined;
  }

  /** The value lasts as long as its owner. */
  set<Kind extends keyof Values>(kind: Kind, key: string, owner: Thread, value: Values[Kind]): void {
    const kept = this.#threads.get(owner) ?? { keys: [], size: 0 };
    this.#threads.delete(owner);
    this.#threads.set(owner, kept);
    if (this.#values.get(kind + key)?.owner !== owner) kept.keys.push(kind + key);
    this.#values.set(kind + key, { owner, value });
    const size = owner.size + KEY_SIZE * kept.keys.length;
    this.#size += size - kept.size;
    kept.size = size;
    // One that is larger than the whole cache goes alone.
    if (size > this.maxSize) this.#drop(owner);
    for (const thread of this.#threads.keys()) {
      if (this.#size <= this.maxSize) break;
      this.#drop(thread);
    }
  }

  #drop(thread: Thread): void {
    const { keys, size } = this.#threads.get(thread)!;
    for (const key of keys) if (this.#values.get(key)?.owner === thread) this.#values.delete(key);
    this.#threads.delete(thread);
    this.#size -= size;
  }
}

const KEY_SIZE = 32;

/** Every key starts from a caller's, so that no caller finds another's threads. */
export function keyOf(parent: string, text: string): string {
  return hash("sha256", parent + text, "base64");
}

/** The key of a conversation that goes on with `entry`. What a client may write in several ways is hashed in one. */
export function keyAfter(parent: string, entry: Entry): string {
  if (entry.kind === "call")
    return keyOf(parent, JSON.stringify([entry.kind, entry.id, entry.tool, entry.arguments]));
  if (entry.kind === "reference") return keyOf(parent, JSON.stringify([entry.kind, entry.id]));
  if (!isResult(entry)) return keyOf(parent, `${entry.kind} ${entry.text.trim()}`);
  const { kind, callId, tool, content } = entry;
  const [only] = Array.isArray(content) && content.length === 1 ? (content as unknown[]) : [];
  const text = isRecord(only) && typeof only.text === "string" ? only.text : content;
  const head = JSON.stringify([kind, callId, tool, typeof text]);
  return keyOf(
    parent,
    head + (typeof text === "string" ? text : JSON.stringify(withoutCacheControl(text ?? null))),
  );
}
