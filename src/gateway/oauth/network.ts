import { causeOf } from "../../errors.js";
import { MEBIBYTE } from "../wire/json.js";
import { upstreamFailed } from "../wire/requester.js";

const TIMEOUT_MS = 20_000;

export function isLoopback({ hostname }: URL): boolean {
  return /^(?:(?:.+\.)?localhost\.?|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f:]+\])$/.test(hostname);
}

/**
 * The server chooses every address of a sign-in. Each must be HTTPS, which also keeps a remote server from aiming
 * requests at plain services on the user's network. Only a server on loopback may name addresses on loopback.
 */
export function assertAllowed(url: URL, server: URL): void {
  if (isLoopback(url) && !isLoopback(server))
    throw upstreamFailed("the server directs its sign-in to this machine, which a remote server may not");
  if (url.protocol !== "https:" && !(url.protocol === "http:" && isLoopback(url)))
    throw upstreamFailed(`sign-in needs HTTPS, which ${url.protocol}//${url.host} is not`);
}

/** The `fetch` for one server's sign-in, bounded in time and size. The SDK follows redirects within an origin. */
export function fetchFor(server: URL): (url: string | URL, init?: RequestInit) => Promise<Response> {
  return async (address, init) => {
    const url = new URL(address);
    assertAllowed(url, server);
    try {
      const response = await fetch(url, {
        ...init,
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        if ((size += chunk.length) > MEBIBYTE) throw new Error("its answer is larger than 1 MiB");
        chunks.push(chunk);
      }
      return new Response(size > 0 ? Buffer.concat(chunks) : null, response);
    } catch (error) {
      // The SDK takes any other error in discovery for "no metadata", and goes on to guess the endpoints.
      throw new Unreachable(`${url.origin} cannot be reached: ${causeOf((error as Error).cause ?? error)}`);
    }
  };
}

export class Unreachable extends TypeError {}
