import { hash, randomUUID, timingSafeEqual } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { BartizanError, causeOf } from "../../errors.js";
import { listenOn } from "../../listen.js";
import type { RelayOptions } from "../relay/index.js";
import { tooLarge } from "../wire/json.js";
import { ErrorCode, failure, isRequest, statelessVersionOf } from "../wire/messages.js";
import { readBody } from "../wire/streams.js";
import { readClient } from "./client-messages.js";
import { respond } from "./event-stream.js";
import { Session } from "./session.js";
import { Stateless } from "./stateless.js";

export interface Listening {
  /** As in a URL, so an IPv6 address is in brackets. */
  readonly host: string;
  readonly port: number;
  /** Further names that clients may reach it by. */
  readonly allowedHosts?: readonly string[];
  /** The bearer token that clients must send. Only loopback may go without. */
  readonly token?: string;
}

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])$/;
/** Each may be a process. */
const MAX_SESSIONS = 32;
const IDLE_MS = 30 * 60_000;

/** An HTTP error in the form that MCP clients read. */
class Rejection extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Serves Streamable HTTP at `/mcp`. */
export async function serveHttp(
  options: RelayOptions,
  listening: Listening,
): Promise<{ url: string; close(): Promise<void> }> {
  const { host, port, token } = listening;
  if (!LOOPBACK.test(host) && !token)
    throw new BartizanError(
      "INVALID_SETTING",
      `set BARTIZAN_PROXY_TOKEN to listen on ${host}, which other machines can reach`,
    );
  const sessions = new Map<string, Session>();
  let stateless: Stateless | undefined;

  function end(id: string): Promise<unknown> | undefined {
    const session = sessions.get(id);
    sessions.delete(id);
    return session?.relay.close();
  }

  function startSession(response: ServerResponse): Session {
    if (sessions.size >= MAX_SESSIONS) {
      const [oldest] = [...sessions]
        .filter(([, { isIdle }]) => isIdle)
        .sort(([, a], [, b]) => a.usedAt - b.usedAt);
      if (!oldest) throw new Rejection(503, `All ${MAX_SESSIONS} sessions are in use`);
      void end(oldest[0]);
    }
    const [id, session] = [randomUUID(), new Session(options)];
    sessions.set(id, session);
    void session.relay.ended.then((cause) => {
      if (sessions.delete(id)) options.report(cause);
    });
    response.setHeader("mcp-session-id", id);
    return session;
  }

  function sessionOf({ headers }: IncomingMessage): [string, Session] {
    const id = headers["mcp-session-id"];
    if (typeof id !== "string")
      throw new Rejection(400, "The Mcp-Session-Id header is missing: send initialize first");
    const session = sessions.get(id);
    if (!session) throw new Rejection(404, "The session has ended: send initialize again");
    return [id, session];
  }

  async function post(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers } = request;
    if (!/^application\/json\b/i.test(headers["content-type"] ?? ""))
      throw new Rejection(415, "Send application/json");
    const body = await readBody(request, options.maxBytes);
    if (body === undefined) throw new Rejection(413, `The message ${tooLarge(options.maxBytes)}`);
    const { messages, errors, isBatch } = readClient(body);
    const [first] = messages;
    const version = headers["mcp-protocol-version"] as string | undefined;
    if (!first || errors.length > 0) respond(response, 400, errors[0]);
    else if (isBatch || statelessVersionOf(first) === undefined) {
      if (first.method === "initialize" && isRequest(first)) startSession(response).post(messages, response);
      else sessionOf(request)[1].post(messages, response, version);
    } else if (!isRequest(first)) respond(response, 202);
    else {
      if (!stateless)
        void (stateless = new Stateless(options)).relay.ended.then(() => (stateless = undefined));
      stateless.post(first, headers, response);
    }
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    admit(request, listening);
    const { method, url = "", headers } = request;
    if (!/^\/mcp\/?(?:\?|$)/.test(url)) throw new Rejection(404, "The MCP endpoint is /mcp");
    if (method === "POST") return post(request, response);
    if (headers["mcp-session-id"] === undefined || (method !== "GET" && method !== "DELETE")) {
      response.setHeader("allow", "POST");
      throw new Rejection(405, "Use POST, or GET and DELETE with a session");
    }
    const [id, session] = sessionOf(request);
    if (method === "GET") session.get(response, headers["last-event-id"] as string | undefined);
    else {
      await end(id);
      respond(response, 200);
    }
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error: unknown) => {
      const status = error instanceof Rejection ? error.status : 500;
      request.resume();
      if (response.headersSent) response.destroy();
      else respond(response, status, failure(null, ErrorCode.invalidRequest, causeOf(error)));
    });
  });
  const boundPort = await listenOn(server, host, port, "--listen");
  const sweep = setInterval(() => {
    for (const [id, { isIdle, usedAt }] of sessions)
      if (isIdle && Date.now() - usedAt > IDLE_MS) void end(id);
  }, 60_000).unref();

  return {
    url: `http://${host}:${boundPort}/mcp`,
    async close() {
      clearInterval(sweep);
      server.close();
      await Promise.all([stateless?.relay.close(), ...[...sessions.keys()].map(async (id) => end(id))]);
      server.closeAllConnections();
    },
  };
}

/** A web page can make a browser send requests to loopback, under a name or an origin of its own. */
function admit({ headers }: IncomingMessage, { host, allowedHosts = [], token }: Listening): void {
  const isOurs = (url: string): boolean => {
    const name = URL.parse(url)?.hostname ?? "";
    return LOOPBACK.test(name) || [host, ...allowedHosts].some((allowed) => allowed.toLowerCase() === name);
  };
  if (!isOurs(`http://${headers.host ?? ""}`))
    throw new Rejection(403, "This Host is not allowed (--allow-host)");
  if (headers.origin !== undefined && !isOurs(headers.origin))
    throw new Rejection(403, "This Origin is not allowed");
  const digest = (text = ""): Buffer => hash("sha256", text, "buffer");
  if (
    token &&
    !timingSafeEqual(digest(/^Bearer (.*)/i.exec(headers.authorization ?? "")?.[1]), digest(token))
  )
    throw new Rejection(401, "Send the proxy's token as Authorization: Bearer");
}
