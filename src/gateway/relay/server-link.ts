import { randomUUID } from "node:crypto";
import type { Json } from "../../surface/index.js";
import { connect, type Target, type Upstream } from "../upstream/index.js";
import type { Headers } from "../wire/headers.js";
import {
  type Id,
  isRequest,
  type Message,
  META,
  metaOf,
  notification,
  type Request,
} from "../wire/messages.js";
import { upstreamFailed } from "../wire/requester.js";

export interface Limits {
  /** How long a request may go without an answer or progress. */
  readonly timeoutMs: number;
  readonly maxBytes: number;
}

export interface LinkEvents {
  /** A request or a notification. */
  message(message: Message, related: Id | undefined): void;
  closed(cause: string): void;
  warning(cause: string): void;
}

interface Waiting {
  readonly request: Request;
  readonly timer: NodeJS.Timeout | undefined;
  readonly resolve: (response: Message) => void;
  readonly reject: (error: Error) => void;
  readonly onArrival: (() => void) | undefined;
}

/** These stay open for as long as there is nothing to say. */
const OPEN_ENDED = new Set(["subscriptions/listen", "tasks/result", "events/stream"]);
/** A handshake or a listing does no work, though a launcher may first have to download the server. */
const BRIEF = /^(?:initialize|server\/discover|ping)$|\/list$/;
const BRIEF_MS = 60_000;

/** Pairs the server's responses with the requests that it was sent, and makes sure that each request ends. */
export class ServerLink {
  hasFailed = false;
  readonly #upstream: Upstream;
  readonly #waiting = new Map<Id, Waiting>();
  /** When the server sent each request of its own. Silence is no hang if it has since asked the client something. */
  readonly #asked = new Map<Id, number>();
  #ending: string | undefined;

  constructor(
    target: Target,
    private readonly limits: Limits,
    private readonly events: LinkEvents,
  ) {
    const lost = (id: Id | undefined, cause: string): void => {
      const ids =
        id === undefined
          ? [...this.#waiting.keys()].filter((one) => this.#ending ?? this.#waiting.get(one)!.timer)
          : [id];
      for (const one of ids) this.#take(one)?.reject(upstreamFailed(cause));
    };
    const closed = (cause: string, hasFailed = false): void => {
      this.hasFailed = hasFailed;
      lost(undefined, (this.#ending = cause));
      events.closed(cause);
    };
    this.#upstream = connect(
      target,
      { ...events, message: this.#receive.bind(this), lost, closed },
      limits.maxBytes,
    );
  }

  /**
   * Rejects with `UPSTREAM_FAILED` if no response comes, also when the request is cancelled. `onArrival` is called
   * before any later message is passed on.
   */
  request(request: Request, headers?: Headers, onArrival?: () => void): Promise<Message> {
    const { id, method } = request;
    if (this.#ending !== undefined) return Promise.reject(upstreamFailed(this.#ending));
    const limit = Math.min(this.limits.timeoutMs, BRIEF.test(method) ? BRIEF_MS : Infinity);
    const sentAt = performance.now();
    const expire = (): void => {
      if (!BRIEF.test(method) && [...this.#asked.values()].some((at) => at > sentAt))
        return void timer?.refresh();
      this.#take(id)?.reject(upstreamFailed(`the server was silent for ${limit / 1000} s (--timeout)`));
      if (method !== "initialize")
        this.#upstream.send(notification("notifications/cancelled", { requestId: id }));
    };
    const timer = OPEN_ENDED.has(method) ? undefined : setTimeout(expire, limit);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { request, timer, resolve, reject, onArrival });
      this.#upstream.send(request, headers);
    });
  }

  /** A request of our own, under an id that the client's cannot collide with. */
  ask(method: string, params: Json): Promise<Message> {
    return this.request({ jsonrpc: "2.0", id: `bartizan-${randomUUID()}`, method, params });
  }

  /** A notification, or a response. One to nothing that the server asked is dropped. */
  send(message: Message): void {
    if (message.method === undefined && !this.#asked.delete(message.id ?? "")) return;
    if (message.method === undefined) for (const { timer } of this.#waiting.values()) timer?.refresh();
    if (message.method === "notifications/cancelled") {
      const waiting = this.#take(message.params?.requestId as Id);
      if (!waiting) return;
      waiting.reject(upstreamFailed("the request was cancelled"));
    }
    this.#upstream.send(message);
  }

  close(): Promise<void> {
    return this.#upstream.close();
  }

  #take(id: Id): Waiting | undefined {
    const waiting = this.#waiting.get(id);
    clearTimeout(waiting?.timer);
    this.#waiting.delete(id);
    return waiting;
  }

  /** A response whose id is not exactly that of a waiting request goes nowhere: a client might match it loosely. */
  #receive(message: Message, stream?: Id): void {
    if (message.method === undefined) {
      const waiting = this.#take(message.id ?? "");
      waiting?.onArrival?.();
      waiting?.resolve(message);
      return;
    }
    if (isRequest(message)) this.#asked.set(message.id, performance.now());
    if (message.method === "notifications/cancelled") this.#asked.delete(message.params?.requestId as Id);
    const token = message.params?.progressToken;
    const owner =
      token === undefined
        ? undefined
        : [...this.#waiting.values()].find(({ request }) => metaOf(request).progressToken === token);
    owner?.timer?.refresh();
    this.events.message(
      message,
      stream ?? owner?.request.id ?? (metaOf(message)[META.subscription] as Id | undefined),
    );
  }
}
