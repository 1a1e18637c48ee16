import http, { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import https from "node:https";
import { pipeline, type Readable } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { BartizanError } from "../../errors.js";
import { Refusal } from "./errors.js";

/** These are about one connection, and not about the message. */
const HOP_BY_HOP =
  "connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer transfer-encoding upgrade host expect".split(
    " ",
  );
const IDLE_MS = 30_000;
/** A server on any of these is reached under the others. */
const LOCAL_HOSTS = ["localhost", "127.0.0.1", "0.0.0.0", "[::]"];

/** The one server that requests, and with them the client's credentials, go to. */
export class Upstream {
  readonly #base: URL;
  readonly #client: typeof http | typeof https;
  readonly #agent: http.Agent;

  /** @throws {BartizanError} `INVALID_SETTING` */
  constructor(address: string) {
    const base = URL.parse(address);
    if (!base || !/^https?:$/.test(base.protocol))
      throw new BartizanError(
        "INVALID_SETTING",
        "--upstream must be an http or https URL, such as https://api.openai.com",
      );
    if (base.username !== "" || base.password !== "")
      throw new BartizanError(
        "INVALID_SETTING",
        "--upstream must hold no credentials: the client sends its own",
      );
    this.#base = base;
    this.#client = base.protocol === "https:" ? https : http;
    this.#agent = new this.#client.Agent({ keepAlive: true, timeout: IDLE_MS });
  }

  isAt(host: string, port: number): boolean {
    const { hostname, port: own, protocol } = this.#base;
    const isSameHost = hostname === host || [hostname, host].every((name) => LOCAL_HOSTS.includes(name));
    return isSameHost && Number(own || (protocol === "https:" ? 443 : 80)) === port;
  }

  /** A request's path, appended. Its dot segments are resolved first, so that it stays below the upstream's own path. */
  urlFor(target: string): URL {
    if (!target.startsWith("/"))
      throw new Refusal(400, "invalid_request", "Use this as the base URL, not as an HTTP proxy.");
    const { pathname, search } = new URL(`http://localhost${target}`);
    const url = new URL(this.#base);
    url.pathname = url.pathname.replace(/\/+$/, "") + pathname;
    url.search = [url.search.slice(1), search.slice(1)].filter(Boolean).join("&");
    return url;
  }

  /** Sends a request on, with `body` in place of its own if given. It is cancelled if the client leaves. */
  send(
    url: URL,
    request: IncomingMessage,
    response: ServerResponse,
    body?: Buffer,
  ): Promise<IncomingMessage> {
    const headers = headersOf(request, body !== undefined);
    if (body) headers["accept-encoding"] = "identity";
    if (body && request.method !== "GET") headers["content-length"] = body.length;
    if (!body && request.headers["transfer-encoding"] !== undefined) headers["transfer-encoding"] = "chunked";
    const sent = this.#client.request(url, { method: request.method, headers, agent: this.#agent });
    response.once("close", () => sent.destroy());
    if (body) sent.end(body);
    else request.pipe(sent);
    return new Promise((resolve, reject) => {
      sent.on("response", resolve).on("error", (error: NodeJS.ErrnoException) => {
        reject(
          new Refusal(502, "upstream_failed", `${url.origin} gave no answer (${error.code ?? error.name}).`),
        );
      });
    });
  }

  close(): void {
    this.#agent.destroy();
  }
}

/** The headers to pass on. With `isRewritten`, without those that describe the body's bytes. */
export function headersOf(
  { headersDistinct, headers }: IncomingMessage,
  isRewritten: boolean,
): OutgoingHttpHeaders {
  const own = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  const dropped = [...HOP_BY_HOP, ...own, ...(isRewritten ? ["content-length", "content-encoding"] : [])];
  return Object.fromEntries(Object.entries(headersDistinct).filter(([name]) => !dropped.includes(name)));
}

/** Passes a reply on as it is. If either side breaks off, so does the other. */
export function relay(reply: IncomingMessage, response: ServerResponse): void {
  response.writeHead(reply.statusCode!, headersOf(reply, false));
  pipeline(reply, response, () => undefined);
}

/** A message's body without its compression; undefined for a kind that Node cannot undo. */
export function decompressed(message: IncomingMessage): Readable | undefined {
  const encoding = message.headers["content-encoding"]?.trim().toLowerCase() ?? "identity";
  if (encoding === "identity") return message;
  const decoder =
    encoding === "br"
      ? createBrotliDecompress()
      : /^(?:gzip|deflate)$/.test(encoding)
        ? createUnzip()
        : undefined;
  message.on("error", (error) => decoder?.destroy(error));
  return decoder && message.pipe(decoder);
}

/** A whole body, or undefined as soon as it passes the limit. */
export function bytesOf(stream: Readable, maxBytes: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const parts: Buffer[] = [];
    let size = 0;
    const take = (chunk: Buffer): void => {
      parts.push(chunk);
      if ((size += chunk.length) <= maxBytes) return;
      stream.off("data", take).pause();
      parts.length = 0;
      resolve(undefined);
    };
    stream.on("data", take).on("error", reject);
    stream.on("end", () => {
      resolve(Buffer.concat(parts.splice(0)));
    });
  });
}
