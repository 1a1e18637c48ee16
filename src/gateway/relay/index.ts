import { BartizanError, causeOf } from "../../errors.js";
import { objectOf } from "../../surface/index.js";
import { Gate, type GateOptions } from "../gate/index.js";
import type { Target } from "../upstream/index.js";
import { type Headers, mismatchOf, parameterHeaders } from "../wire/headers.js";
import {
  ErrorCode,
  failure,
  type Id,
  isRequest,
  type Message,
  META,
  notification,
  type Request,
  statelessVersionOf,
} from "../wire/messages.js";
import { Asker } from "./asker.js";
import { Exchange, type SendToClient } from "./exchange.js";
import { ListingRefused, Listings } from "./listings.js";
import { withoutFloods } from "./log.js";
import { refusal } from "./replies.js";
import { Screen } from "./screen.js";
import { type Limits, ServerLink } from "./server-link.js";

export interface RelayOptions extends GateOptions, Limits {
  readonly target: Target;
  /** How old the last check of the pins may be when a call is made. */
  readonly recheckMs: number;
  /** Takes a line for the person's log. */
  readonly report: (text: string) => void;
}

const TOOLS_CHANGED = "notifications/tools/list_changed";
const POLL_MS = 1000;
const MAX_EXCHANGES = 4096;

/** One client's connection to one server, with a gate between them. */
export class Relay {
  /** Resolves, with the cause, when the server has gone and every request has had its answer. */
  readonly ended: Promise<string>;
  readonly #gate: Gate;
  readonly #link: ServerLink;
  readonly #listings: Listings;
  readonly #asker: Asker;
  readonly #screen: Screen;
  readonly #exchanges = new Map<Id, Exchange>();
  readonly #report: (text: string) => void;
  readonly #poll: NodeJS.Timeout;
  /** What the server sends is judged in turn, so that it arrives in its order. */
  #lastInLine: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly options: RelayOptions,
    private readonly send: SendToClient,
  ) {
    const { core, server, gateStore, passages, mode, target, recheckMs } = options;
    const report = (this.#report = withoutFloods(options.report));
    let closed!: (cause: string) => void;
    this.ended = new Promise<string>((resolve) => (closed = resolve)).then(async (cause) => {
      clearInterval(this.#poll);
      await this.#lastInLine;
      await new Promise(setImmediate);
      return cause;
    });
    const launch = "url" in target ? [target.url] : [target.command, ...(target.args ?? [])];
    this.#gate = new Gate({ core, server, gateStore, passages, mode, launch });
    this.#link = new ServerLink(target, options, {
      message: this.#fromServer.bind(this),
      closed,
      warning: report,
    });
    this.#listings = new Listings(
      this.#gate,
      recheckMs,
      (method, params) => this.#link.ask(method, params),
      report,
    );
    this.#asker = new Asker(send, ({ request }) => this.#exchanges.delete(request.id));
    this.#screen = new Screen(this.#gate, this.#listings, this.#asker, report);
    // A failure here shows at the next call.
    this.#poll = setInterval(() => void this.#announceChange().catch(() => undefined), POLL_MS).unref();
  }

  get isIdle(): boolean {
    return this.#exchanges.size === 0;
  }

  /** `headers` are the request's `Mcp-Param` headers, if it came by HTTP. */
  fromClient(message: Message, headers?: Headers): void {
    if (isRequest(message)) this.#open(message, headers);
    // Without an id, a call would reach the server unjudged.
    else if (Screen.holds(message)) this.#report(`dropped a ${message.method!} that has no id`);
    else if (!this.#asker.settle(message)) {
      const id = message.method === "notifications/cancelled" ? (message.params?.requestId as Id) : undefined;
      if (id !== undefined) this.#exchanges.get(id)?.abort.abort();
      if (id !== undefined) this.#exchanges.delete(id);
      this.#link.send(message);
    }
  }

  /** Gives the cause if the server failed by itself. */
  async close(): Promise<string | undefined> {
    await this.#link.close();
    const cause = await this.ended;
    return this.#link.hasFailed ? cause : undefined;
  }

  #open(request: Request, headers?: Headers): void {
    const reject = (code: number, text: string): void => {
      this.send(failure(request.id, code, text));
    };
    if (this.#exchanges.has(request.id)) {
      reject(ErrorCode.invalidRequest, "This id is in use");
      return;
    }
    if (this.#exchanges.size >= MAX_EXCHANGES) {
      reject(ErrorCode.refused, `Bartizan holds ${MAX_EXCHANGES} open requests, which is its limit`);
      return;
    }
    const resumed = this.#asker.resume(request);
    if (resumed === "expired") {
      reject(ErrorCode.invalidParams, "Bartizan's question has expired, or was about another request");
      return;
    }
    const exchange = resumed ?? new Exchange(request, headers);
    this.#exchanges.set(request.id, exchange);
    if (resumed) return;
    if (request.method === "initialize") this.#asker.capabilities = request.params?.capabilities;
    void this.#serve(exchange)
      .catch((error: unknown) => this.#failure(exchange.request, error))
      .then((reply) => {
        const { id } = exchange.request;
        if (this.#exchanges.get(id) === exchange && this.#exchanges.delete(id))
          this.send(reply.id === id ? reply : { ...reply, id });
        exchange.release();
      });
  }

  async #serve(exchange: Exchange): Promise<Message> {
    let response: Message;
    try {
      const reply = Screen.holds(exchange.request)
        ? await this.#checked(this.#screen.request(exchange), undefined)
        : undefined;
      if (reply) return reply;
      exchange.abort.signal.throwIfAborted();
      response = await this.#forward(exchange);
    } catch (error) {
      if (!(error instanceof ListingRefused)) throw error;
      response = error.response;
    }
    exchange.release = await (exchange.turn ?? this.#turn());
    return this.#checked(this.#screen.response(exchange, response), response);
  }

  async #forward(exchange: Exchange): Promise<Message> {
    const { request, headers } = exchange;
    const onArrival = (): void => void (exchange.turn = this.#turn());
    const { id, method, params = {} } = request;
    this.#listings.noteRequest(request);
    if (method !== "tools/call" || statelessVersionOf(request) === undefined)
      return this.#link.request(request, headers, onArrival);
    const own = parameterHeaders(
      this.#gate.definitionOf(String(params.name))?.inputSchema,
      objectOf(params.arguments),
    );
    if (headers && mismatchOf(own, headers) !== undefined)
      return failure(id, ErrorCode.headerMismatch, "An Mcp-Param header does not match its argument");
    return this.#link.request(request, { ...headers, ...own }, onArrival);
  }

  /** Waits for the server's earlier messages, and gives the function that lets the later ones follow. */
  #turn(): Promise<() => void> {
    const ahead = this.#lastInLine;
    let release!: () => void;
    this.#lastInLine = new Promise<void>((resolve) => (release = resolve));
    return ahead.then(() => release);
  }

  /** In `observe` mode, a check that fails withholds nothing. */
  #checked<T>(check: Promise<T>, unchecked: T): Promise<T> {
    if (this.#gate.mode === "enforce") return check;
    return check.catch((error: unknown) => {
      this.#report(`passed a message unchecked: ${causeOf(error)}`);
      return unchecked;
    });
  }

  #failure(request: Request, error: unknown): Message {
    const isUpstream = error instanceof BartizanError && error.code === "UPSTREAM_FAILED";
    const text = isUpstream
      ? `Bartizan got no usable answer from ${this.options.server}: ${error.message}.`
      : `Bartizan could not check this, so it is refused: ${causeOf(error)}. Tell the user.`;
    if (this.#exchanges.has(request.id)) this.#report(text);
    return isUpstream ? failure(request.id, ErrorCode.upstream, text) : refusal(request, text);
  }

  #fromServer(message: Message, related: Id | undefined): void {
    if (message.method === TOOLS_CHANGED) this.#listings.noteChange();
    void this.#turn().then((release) => this.#pass(message, related, release).finally(release));
  }

  async #pass(message: Message, related: Id | undefined, release: () => void): Promise<void> {
    try {
      if (isRequest(message)) {
        const outcome = await this.#checked(this.#screen.serverRequest(message, release), { pass: message });
        if ("reply" in outcome) this.#link.send(outcome.reply);
        else this.send(outcome.pass, related);
      } else {
        const shown = await this.#checked(this.#screen.notification(message), message);
        if (shown) this.send(shown, related);
      }
    } catch (error) {
      this.#report(`withheld a message that could not be checked: ${causeOf(error)}`);
      if (isRequest(message))
        this.#link.send(failure(message.id, ErrorCode.internal, "Bartizan could not check this request"));
    }
  }

  /** Has the client list the tools again when an approval, or a check of ours, changes which it may see. */
  async #announceChange(): Promise<void> {
    await this.#gate.refresh();
    if (!this.#listings.takeChange()) return;
    if (this.#asker.capabilities !== undefined) this.send(notification(TOOLS_CHANGED));
    for (const { request } of this.#exchanges.values()) {
      if (
        request.method === "subscriptions/listen" &&
        objectOf(request.params?.notifications).toolsListChanged === true
      )
        this.send(notification(TOOLS_CHANGED, { _meta: { [META.subscription]: request.id } }), request.id);
    }
  }
}
