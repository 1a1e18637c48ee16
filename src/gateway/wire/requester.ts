import { randomUUID } from "node:crypto";
import { BartizanError } from "../../errors.js";
import type { Json } from "../../surface/index.js";
import { type Id, type Message, notification } from "./messages.js";

/** Requests of our own to one side. Their ids cannot be guessed, so the other side's cannot collide with them. */
export class Requester {
  readonly #waiting = new Map<Id, (response: Message) => void>();

  constructor(private readonly send: (message: Message, related?: Id) => void) {}

  /** The response, or undefined if `signal` ends the wait first. */
  request(method: string, params: Json, signal: AbortSignal, related?: Id): Promise<Message | undefined> {
    const id = `bartizan-${randomUUID()}`;
    return new Promise((resolve) => {
      const end = (response?: Message): void => {
        this.#waiting.delete(id);
        signal.removeEventListener("abort", cancel);
        resolve(response);
      };
      const cancel = (): void => {
        end();
        this.send(notification("notifications/cancelled", { requestId: id }), related);
      };
      this.#waiting.set(id, end);
      signal.addEventListener("abort", cancel);
      if (signal.aborted) end();
      else this.send({ jsonrpc: "2.0", id, method, params }, related);
    });
  }

  /** Whether the message was a response to one of ours. */
  settle(message: Message): boolean {
    const resolve = message.method === undefined ? this.#waiting.get(message.id ?? "") : undefined;
    resolve?.(message);
    return resolve !== undefined;
  }

  /** Answers everything that waits. */
  failAll(response: Message): void {
    for (const resolve of this.#waiting.values()) resolve(response);
  }
}

export function upstreamFailed(message: string): BartizanError {
  return new BartizanError("UPSTREAM_FAILED", message);
}
