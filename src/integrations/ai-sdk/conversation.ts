import type { ModelMessage } from "ai";
import type { Guard } from "../../guard/guard.js";
import type { Session, SessionEvent, SessionOptions } from "../../guard/session/index.js";
import { argumentsOf, contentOfOutput, contentOfParts } from "./content.js";

/** An event, or one whose files have yet to be read. */
type Pending = SessionEvent | (() => Promise<SessionEvent>);

/** A session, kept level with the messages that the SDK hands to each tool. */
export class Conversation {
  readonly session: Session;
  /** The ids of the calls and results that a wrapper has dealt with, and that the messages will repeat. */
  readonly calls = new Set<string>();
  readonly results = new Set<string>();
  #heard = 0;
  #latest: Promise<unknown> = Promise.resolve();

  constructor(
    guard: Guard,
    private readonly options: SessionOptions,
  ) {
    this.session = guard.session(options);
  }

  /** Fewer messages than before mean that the turn is being tried again. */
  isContinuedBy(messages: readonly ModelMessage[]): boolean {
    return messages.length >= this.#heard;
  }

  /** Takes in the new messages, then does `work`. Parallel calls take turns, so each is judged knowing the others. */
  inTurn(messages: readonly ModelMessage[], work: () => Promise<void>): Promise<void> {
    const events = messages.slice(this.#heard).flatMap((message) => this.#eventsOf(message));
    this.#heard = messages.length;
    // If a message cannot be recorded, no later call may be judged as if it had never been read.
    const heard = this.#latest.then(async () => {
      for (const event of events)
        await this.session.record(typeof event === "function" ? await event() : event);
    });
    const done = heard.then(work);
    this.#latest = done.catch(() => heard);
    this.#latest.catch(() => undefined);
    return done;
  }

  #eventsOf({ role, content }: ModelMessage): Pending[] {
    if (typeof content === "string") return this.#said(role, content);
    const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    const steps = content.flatMap((part): Pending | [] => {
      if (part.type === "tool-call" && !this.calls.delete(part.toolCallId))
        return { kind: "tool_call", tool: part.toolName, arguments: argumentsOf(part.input) };
      if (part.type === "tool-result" && !this.results.delete(part.toolCallId))
        return async () => ({
          kind: "tool_result",
          tool: part.toolName,
          content: (await contentOfOutput(part.output)).content,
        });
      // The user attached it, and someone else may have written it.
      if (part.type === "file" && role === "user")
        return async () => ({
          kind: "retrieval",
          source: "document",
          content: (await contentOfParts([part])).content,
        });
      return [];
    });
    return [...this.#said(role, text), ...steps];
  }

  #said(role: ModelMessage["role"], content: string): SessionEvent[] {
    const { goal } = this.options;
    if (content === "" || content === goal) return [];
    if (role !== "user") return [{ kind: role === "system" ? "system_event" : "model_message", content }];
    return [
      goal === undefined
        ? { kind: "user_message", content }
        : { kind: "retrieval", source: "document", content },
    ];
  }
}

/**
 * Gives each turn of each chat its own conversation, so that tools can be wrapped once and shared. The SDK passes the
 * same message objects to every step of a turn, so the user's last message stands for it.
 */
export function conversationsOf(
  guard: Guard,
  options: SessionOptions,
): (messages: readonly ModelMessage[]) => Conversation {
  const byTurn = new WeakMap<object, Conversation>();
  return (messages) => {
    const turn = messages.findLast(({ role }) => role === "user") ?? messages.at(-1) ?? messages;
    let conversation = byTurn.get(turn);
    if (!conversation?.isContinuedBy(messages))
      byTurn.set(turn, (conversation = new Conversation(guard, options)));
    return conversation;
  };
}
