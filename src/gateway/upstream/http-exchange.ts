import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { createParser } from "eventsource-parser";
import type { Headers } from "../wire/headers.js";
import { tooLarge } from "../wire/json.js";
import { upstreamFailed } from "../wire/requester.js";
import type { Authorizer } from "./upstream.js";

export interface Exchange {
  readonly method: "GET" | "POST" | "DELETE";
  readonly headers: Headers;
  readonly body?: string;
  readonly signal: AbortSignal;
}

/** Where an event stream stopped, and how long its server asked us to wait before going on. */
export interface Position {
  lastEventId?: string;
  retryMs: number;
}

const MAX_REDIRECTS = 3;

/** A redirect is followed only within the origin, so that the configured headers go nowhere else. */
export async function exchange(
  url: URL,
  { body, ...options }: Exchange,
  redirects = 0,
): Promise<IncomingMessage> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.protocol === "https:" ? secureRequest : plainRequest)(url, options, resolve)
      .on("error", reject)
      .end(body);
  });
  const { statusCode, headers } = response;
  const next = statusCode === 307 || statusCode === 308 ? URL.parse(headers.location ?? "", url.href) : null;
  if (next?.origin !== url.origin || redirects >= MAX_REDIRECTS) return response;
  response.destroy();
  return exchange(next, { body, ...options }, redirects + 1);
}

/**
 * An exchange with the user's access token, tried once more if a 401 can be mended by renewing that.
 * @throws {BartizanError} `UPSTREAM_FAILED` if the user has to sign in, after calling `onRefusal`.
 */
export async function authorizedExchange(
  url: URL,
  request: Exchange,
  authorizer: Authorizer,
  onRefusal: () => void,
): Promise<IncomingMessage> {
  const send = (token: string | undefined): Promise<IncomingMessage> =>
    exchange(
      url,
      token === undefined
        ? request
        : { ...request, headers: { ...request.headers, authorization: `Bearer ${token}` } },
    );
  const token = await authorizer.token();
  let response = await send(token);
  if (response.statusCode === 401) {
    response.destroy();
    const replacement = await authorizer.replacementFor(token);
    if (replacement !== undefined) response = await send(replacement);
  }
  const { statusCode, headers } = response;
  if (statusCode !== 401 && statusCode !== 403) return response;
  response.destroy();
  const cause = await authorizer.explain(statusCode, headers["www-authenticate"]);
  if (cause === undefined) return response;
  onRefusal();
  throw upstreamFailed(cause);
}

export function isEventStream({ statusCode, headers }: IncomingMessage): boolean {
  return statusCode === 200 && /^text\/event-stream\b/i.test(headers["content-type"] ?? "");
}

/**
 * Gives each message of a body until it ends or breaks, and says how many there were. Servers mislabel their
 * replies, so the first character tells JSON from an event stream. It throws only for a message past the limit.
 */
export async function readMessages(
  response: IncomingMessage,
  maxBytes: number,
  position: Position,
  /** False if the text is not JSON. */
  onData: (data: string) => boolean,
): Promise<number> {
  let count = 0;
  let unfinished = 0;
  let hasEnded = false;
  let format: "json" | "events" | undefined;
  let json = "";
  const parser = createParser({
    onEvent({ id, event = "message", data }) {
      unfinished = Buffer.byteLength(data) > maxBytes ? Infinity : 0;
      const isRead = unfinished === 0 && event === "message" && data !== "" && onData(data);
      if (isRead) count++;
      // An event that was cut off has to be sent again.
      if (isRead || !hasEnded) position.lastEventId = id ?? position.lastEventId;
    },
    onRetry: (milliseconds) => (position.retryMs = milliseconds),
    onComment: (comment) => (unfinished -= Buffer.byteLength(comment) + 4),
  });
  response.setEncoding("utf8").on("data", (chunk: string) => {
    unfinished += Buffer.byteLength(chunk);
    // Trimming also drops a byte order mark.
    const text = format ? chunk : chunk.trimStart();
    if (text !== "") format ??= /^[{[]/.test(text) ? "json" : "events";
    if (format === "json") json += text;
    else parser.feed(text);
    if (unfinished > maxBytes) response.destroy();
  });
  await new Promise((resolve) => response.on("error", resolve).on("close", resolve));
  if (unfinished > maxBytes) throw upstreamFailed(`the server sent a message that ${tooLarge(maxBytes)}`);
  hasEnded = true;
  // The last event may lack its blank line.
  parser.feed("\n\n");
  return json.includes('"jsonrpc"') && onData(json) ? 1 : count;
}

export function statusCause({ statusCode = 0 }: IncomingMessage): string {
  const status = `the server answered HTTP ${statusCode}`;
  if (statusCode === 401)
    return `${status}: give it a credential that it accepts, with --header or --header-env, or the --name of a sign-in`;
  if (statusCode === 403) return `${status}: it forbids this request, or wants another credential`;
  if (statusCode === 404 || statusCode === 405) return `${status}: is this a Streamable HTTP endpoint?`;
  if (statusCode >= 300 && statusCode < 400)
    return `${status}, a redirect that is not followed: give the final URL`;
  return `${status} without a response to the request`;
}
