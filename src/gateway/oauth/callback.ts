import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { BartizanError, causeOf } from "../../errors.js";

/** The listener on loopback to which the browser brings the authorization code (RFC 8252). */
export interface Callback {
  readonly redirectUri: string;
  /** The query of the first request with this `state`. Any other is turned away, and does not end the wait. */
  wait(state: string): Promise<URLSearchParams>;
  /** Shows the outcome in the browser, and stops listening. */
  close(outcome: string): void;
}

/** Listens at a client's registered address or, without one, on any free port. */
export async function listenForCallback(registered?: string): Promise<Callback> {
  const address = new URL(registered ?? "http://127.0.0.1:0/callback");
  let expected: { state: string; resolve: (query: URLSearchParams) => void } | undefined;
  let browser: ServerResponse | undefined;
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? "", address.href);
    const isExpected =
      request.method === "GET" &&
      request.headers.host === address.host &&
      url?.pathname === address.pathname &&
      url.searchParams.get("state") === expected?.state;
    if (!isExpected) {
      show(
        response,
        400,
        "Bartizan is not waiting for this sign-in. Use the link that `bartizan login` printed last.",
      );
      return;
    }
    browser = response;
    expected!.resolve(url.searchParams);
    expected = undefined;
  });
  try {
    await once(
      server.listen(Number(address.port || 80), address.hostname === "[::1]" ? "::1" : "127.0.0.1"),
      "listening",
    );
  } catch (error) {
    throw new BartizanError(
      "INVALID_SETTING",
      `cannot listen at ${address.host} for the browser: ${causeOf(error)}`,
    );
  }
  address.port = String((server.address() as AddressInfo).port);
  return {
    redirectUri: registered ?? address.href,
    wait: (state) => new Promise((resolve) => (expected = { state, resolve })),
    close(outcome) {
      const stop = (): void => {
        server.closeAllConnections();
      };
      server.close();
      if (browser && !browser.destroyed) show(browser.on("close", stop), 200, outcome);
      else stop();
    },
  };
}

function show(response: ServerResponse, status: number, text: string): void {
  const headers = {
    "content-type": "text/plain; charset=utf-8",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
    connection: "close",
  };
  response.writeHead(status, headers).end(`${text}\n`);
}
