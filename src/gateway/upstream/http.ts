import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { BartizanError, causeOf } from "../../errors.js";
import { type Headers, mirroredHeaders } from "../wire/headers.js";
import { encode } from "../wire/json.js";
import {
  type Id,
  isRequest,
  type Message,
  notification,
  type Request,
  statelessVersionOf,
} from "../wire/messages.js";
import { upstreamFailed } from "../wire/requester.js";
import {
  authorizedExchange,
  exchange,
  isEventStream,
  type Position,
  readMessages,
  statusCause,
} from "./http-exchange.js";
import { type Authorizer, receive, type Upstream, type UpstreamEvents, type UrlTarget } from "./upstream.js";

const RETRY_MS = 1000;
const MAX_RETRY_MS = 30_000;
const FAREWELL_MS = 1000;
const INITIALIZED = "notifications/initialized";
const TOOLS_CHANGED = "notifications/tools/list_changed";
const SIGN_IN = Symbol();

/** A Streamable HTTP server, in the revisions with sessions and in the stateless one. */
export class HttpUpstream implements Upstream {
  readonly #url: URL;
  /** What to abort when a request is cancelled, and at the end. */
  readonly #open = new Map<Id | symbol, { abort: AbortController; isStateless: boolean }>();
  #session: Headers = {};
  #initialize: Request | undefined;
  /** Messages wait for the handshake, which gives the session that they need. */
  #handshake: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(
    private readonly target: UrlTarget,
    private readonly maxBytes: number,
    private readonly events: UpstreamEvents,
  ) {
    this.#url = new URL(target.url);
  }

  send(message: Message, headers: Headers = {}): void {
    if (message.method === "notifications/cancelled") {
      const request = this.#open.get(message.params?.requestId as Id);
      request?.abort.abort();
      // Without a session, closing the stream is the cancellation.
      if (request?.isStateless || !this.#initialize) return;
    }
    const id = isRequest(message) ? message.id : undefined;
    const sent = this.#tracked(id ?? Symbol(), statelessVersionOf(message) !== undefined, async (signal) => {
      await this.#handshake;
      try {
        await this.#post(message, headers, signal, this.events);
      } catch (error) {
        if (signal.aborted) return;
        const cause = error instanceof BartizanError ? error.message : this.#unreachable(error);
        if (id === undefined) this.events.warning(cause);
        else this.events.lost(id, cause);
      }
    });
    if (message.method === "initialize" || message.method === INITIALIZED) this.#handshake = sent;
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    for (const { abort } of this.#open.values()) abort.abort();
    if (this.#session["mcp-session-id"] !== undefined) {
      const farewell = this.#exchange("DELETE", this.#session, AbortSignal.timeout(FAREWELL_MS));
      (await farewell.catch(() => undefined))?.destroy();
    }
    this.events.closed("the connection to the server was closed");
  }

  async #tracked(
    key: Id | symbol,
    isStateless: boolean,
    work: (signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    if (this.#isClosed) return;
    const entry = { abort: new AbortController(), isStateless };
    this.#open.set(key, entry);
    await work(entry.abort.signal);
    if (this.#open.get(key) === entry) this.#open.delete(key);
    // A stream that the server leaves open after its answer would hold a socket, and the process, for ever.
    setTimeout(() => {
      entry.abort.abort();
    }, FAREWELL_MS).unref();
  }

  #unreachable(error: unknown): string {
    const cause = causeOf(error instanceof AggregateError ? error.errors[0] : error);
    return `the server at ${this.#url.origin} cannot be reached: ${cause}`;
  }

  async #exchange(
    method: "GET" | "POST" | "DELETE",
    own: Headers,
    signal: AbortSignal,
    body?: string,
  ): Promise<IncomingMessage> {
    const accept = method === "GET" ? "text/event-stream" : "application/json, text/event-stream";
    const content: Headers = body === undefined ? {} : { "content-type": "application/json" };
    const headers = { "user-agent": "bartizan", ...this.target.headers, accept, ...content, ...own };
    const { authorizer } = this.target;
    if (!authorizer) return exchange(this.#url, { method, headers, body, signal });
    return authorizedExchange(this.#url, { method, headers, body, signal }, authorizer, () => {
      if (method === "POST") this.#announceSignIn(authorizer);
    });
  }

  /** A client that is connected, and was refused its tools, lists them again once the user has signed in. */
  #announceSignIn(authorizer: Authorizer): void {
    if (this.#open.has(SIGN_IN) || this.#session["mcp-protocol-version"] === undefined) return;
    void this.#tracked(SIGN_IN, false, (signal) =>
      authorizer.signedIn(signal).then(
        () => {
          this.events.message(notification(TOOLS_CHANGED));
        },
        () => undefined,
      ),
    );
  }

  /** Resolves when the message is accepted or, if it is a request, answered. */
  async #post(
    message: Message,
    extra: Headers,
    signal: AbortSignal,
    events: UpstreamEvents,
    isRepeat = false,
  ): Promise<void> {
    const request = isRequest(message) ? message : undefined;
    if (request?.method === "initialize") [this.#initialize, this.#session] = [request, {}];
    const session = statelessVersionOf(message) === undefined ? this.#session : {};
    const headers = { ...extra, ...session, ...mirroredHeaders(message) };
    const response = await this.#exchange("POST", headers, signal, encode(message));
    if (response.statusCode === 404 && "mcp-session-id" in session && request && !isRepeat) {
      response.destroy();
      if (session === this.#session)
        this.#handshake = this.#renew(signal).catch(() => (this.#session = session));
      await this.#handshake;
      return this.#post(message, extra, signal, events, true);
    }
    if (request) return this.#readAnswer(request, response, signal, events);
    response.on("error", () => undefined).resume();
    if (response.statusCode! >= 300) throw upstreamFailed(statusCause(response));
    if (message.method === INITIALIZED) void this.#tracked(Symbol(), false, (ended) => this.#listen(ended));
  }

  /** A client on stdio cannot know that the session expired, so its handshake is repeated for it. */
  async #renew(signal: AbortSignal): Promise<void> {
    const unheard = { ...this.events, message: () => undefined };
    await this.#post({ ...this.#initialize, id: `bartizan-${randomUUID()}` }, {}, signal, unheard);
    await this.#post(notification(INITIALIZED), {}, signal, unheard);
    this.events.message(notification(TOOLS_CHANGED));
  }

  #readAnswer(
    request: Request,
    first: IncomingMessage,
    signal: AbortSignal,
    events: UpstreamEvents,
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      let isAnswered = false;
      const message = (received: Message): void => {
        // An error from the transport has no id.
        const isAnswer = received.method === undefined && (received.id ?? request.id) === request.id;
        if (isAnswer && request.method === "initialize") this.#startSession(first, received);
        events.message(
          isAnswer && received.id !== request.id ? { ...received, id: request.id } : received,
          request.id,
        );
        if ((isAnswered ||= isAnswer)) resolve();
      };
      const onData = (data: string): boolean => receive(data, { ...events, message }, request.id);
      this.#readStreams(first, signal, onData, () => !isAnswered).then(reject, reject);
    });
  }

  /** Reads a reply, resuming it while the server cuts it off. It gives the error to use if no answer came. */
  async #readStreams(
    first: IncomingMessage,
    signal: AbortSignal,
    onData: (data: string) => boolean,
    isWaiting: () => boolean,
  ): Promise<Error> {
    if (first.statusCode === 401 || first.statusCode === 403) {
      first.destroy();
      return upstreamFailed(statusCause(first));
    }
    const position: Position = { retryMs: RETRY_MS };
    for (let response = first; ;) {
      const count = await readMessages(response, this.maxBytes, position, onData);
      const isStream = isEventStream(response) || (response.statusCode === 200 && count > 0);
      if (!isStream && (response !== first || position.lastEventId === undefined))
        return upstreamFailed(statusCause(response));
      if (!isWaiting() || position.lastEventId === undefined) break;
      response = await this.#resume(position, signal);
      if (response.statusCode !== 200) break;
    }
    return upstreamFailed("the server closed its stream before it answered");
  }

  #startSession({ headers }: IncomingMessage, { result }: Message): void {
    const [id, version] = [headers["mcp-session-id"], result?.protocolVersion];
    this.#session = {
      ...(typeof id === "string" && { "mcp-session-id": id }),
      ...(typeof version === "string" && { "mcp-protocol-version": version }),
    };
  }

  async #resume({ lastEventId, retryMs }: Position, signal: AbortSignal): Promise<IncomingMessage> {
    await sleep(Math.min(retryMs, MAX_RETRY_MS), undefined, { signal });
    const from: Headers = lastEventId === undefined ? {} : { "last-event-id": lastEventId };
    const response = await this.#exchange("GET", { ...this.#session, ...from }, signal);
    if (response.statusCode !== 200) response.destroy();
    return response;
  }

  /** The stream for what belongs to no request. It is reopened for as long as the session lasts and has one. */
  async #listen(signal: AbortSignal): Promise<void> {
    const position: Position = { retryMs: 0 };
    for (const session = this.#session; !signal.aborted && session === this.#session;) {
      try {
        const response = await this.#resume(position, signal);
        position.retryMs = RETRY_MS;
        if (response.statusCode! >= 500) continue;
        if (response.statusCode !== 200) return;
        await readMessages(response, this.maxBytes, position, (data) => receive(data, this.events));
        if (!isEventStream(response)) return;
      } catch (error) {
        if (error instanceof BartizanError) this.events.warning(error.message);
        position.retryMs = 2 * position.retryMs + RETRY_MS;
      }
    }
  }
}
