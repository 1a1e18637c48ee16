import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { isIP } from "node:net";
import { BartizanError } from "../../errors.js";
import { MEBIBYTE } from "../../gateway/wire/json.js";
import { type Caller, Conversations, type Format } from "../../guard/conversation/index.js";
import type { Core } from "../../guard/core.js";
import type { Door } from "../../guard/session/enforcer.js";
import { closeWithin, listenOn } from "../../listen.js";
import type { Tap } from "./checks.js";
import { errorBody, Refusal, refusalOf } from "./errors.js";
import { exchange, type Setup } from "./exchange.js";
import { errorEvent } from "./replies/index.js";
import { routeOf } from "./routes.js";
import { relay, Upstream } from "./upstream.js";

export type { ReplyTap, Tap } from "./checks.js";
export { Refusal } from "./errors.js";

export const DOOR = "model-proxy";

export interface ModelProxyOptions {
  /** Each request's path is appended to this URL. */
  readonly upstream: string;
  /** As in a URL, so an IPv6 address is in brackets. Loopback if absent. */
  readonly host?: string;
  /** A free one if absent. */
  readonly port?: number;
  /** The names, beside `localhost` and addresses, that clients may reach it by. */
  readonly allowedHosts?: readonly string[];
  readonly maxBytes?: number;
  /** Without it nothing is judged, and only the tap sees the traffic. */
  readonly guard?: ProxyGuard;
  readonly tap?: Tap;
  /** Told of each failure. What it is told holds no input and no credentials. */
  readonly report?: (text: string) => void;
}

export interface ProxyGuard extends Partial<Omit<Caller, "id">>, Pick<Door, "onVerdict"> {
  readonly core: Core;
  /** Awaited before each turn, which is refused if it rejects. */
  readonly ready?: () => Promise<unknown>;
}

export interface ModelProxy {
  readonly url: string;
  /** Takes no more requests, and ends those that outlast the grace period. */
  close(graceMs?: number): Promise<void>;
}

/** Longer than the minute for which clients and load balancers keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 65_000;
const LINGER_MS = 5000;

/** @throws {BartizanError} `INVALID_SETTING` */
export async function startModelProxy(options: ModelProxyOptions): Promise<ModelProxy> {
  const { host = "127.0.0.1", port = 0, maxBytes = 32 * MEBIBYTE, tap, report } = options;
  const setup: Setup = {
    upstream: new Upstream(options.upstream),
    maxBytes,
    tap,
    held: new Map(),
    guard: options.guard && guardOf(options.guard),
    report,
  };
  // Each request would come back to the proxy, without end.
  if (setup.upstream.isAt(host, port))
    throw new BartizanError(
      "INVALID_SETTING",
      "--upstream and --listen are the same address; give the model API's as --upstream, and listen on another port",
    );
  const names = new Set(
    ["localhost", host, ...(options.allowedHosts ?? [])].map((name) => name.toLowerCase()),
  );

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    let format: Format =
      request.headers["anthropic-version"] === undefined ? "openai-chat" : "anthropic-messages";
    try {
      if (/^\/healthz(?:\?|$)/.test(request.url!) && /^(?:GET|HEAD)$/.test(request.method!)) {
        response.writeHead(200, { "content-type": "application/json" }).end('{"ok":true}');
        return;
      }
      const url = setup.upstream.urlFor(request.url!);
      const route = routeOf(request.method!, url.pathname);
      format = route?.format ?? format;
      admit(request, names);
      if (route) await exchange(setup, route, url, request, response);
      else relay(await setup.upstream.send(url, request, response), response);
    } catch (error) {
      if (response.destroyed) return;
      const refusal = refusalOf(error);
      report?.(refusal.message);
      refuse(format, refusal, request, response);
    }
  }

  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS, noDelay: true },
    (request, response) => void answer(request, response),
  );
  return {
    url: `http://${host}:${await listenOn(server, host, port, "--listen")}`,
    async close(graceMs = 0) {
      await closeWithin(server, graceMs);
      setup.upstream.close();
    },
  };
}

function guardOf({ core, onVerdict, ready, mode = "enforce", ...terms }: ProxyGuard): Setup["guard"] {
  return {
    conversations: new Conversations(core, { name: DOOR, onVerdict }),
    terms: { ...terms, mode },
    ready,
  };
}

/** A name that someone else controls can be pointed at this machine, to let their page use a local model. */
function admit({ headers }: IncomingMessage, names: ReadonlySet<string>): void {
  const name = (headers.host ?? "").replace(/:\d+$/, "").toLowerCase();
  if (!names.has(name) && !isIP(name.replace(/^\[|\]$/g, "")))
    throw new Refusal(
      403,
      "invalid_host",
      "The Host header is not a name of this proxy. Add it with --allow-host.",
    );
  if (/websocket/i.test(headers.upgrade ?? ""))
    throw new Refusal(426, "invalid_request", "A WebSocket cannot be guarded. Use HTTP.");
}

function refuse(format: Format, refusal: Refusal, request: IncomingMessage, response: ServerResponse): void {
  if (response.headersSent) {
    response.end(errorEvent(format, refusal));
    return;
  }
  response
    .writeHead(refusal.status, { "content-type": "application/json" })
    .end(JSON.stringify(errorBody(format, refusal)));
  if (request.complete) return;
  // A client that reads only once it has written would lose the refusal if the connection were closed on it at once.
  request.unpipe().resume();
  setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref();
}
