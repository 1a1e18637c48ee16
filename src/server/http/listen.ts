import { createServer } from "node:http";
import { isIPv6, type Socket } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { closeWithin, listenOn } from "../../listen.js";
import type { App } from "./context.js";

export interface ListenOptions {
  readonly host: string;
  readonly port: number;
  /** The seconds that a client has to send its whole request. */
  readonly requestTimeout: number;
}

export interface Listener {
  readonly url: string;
  /** Takes no more connections, and answers the requests under way unless they outlast the grace period. */
  close(): Promise<void>;
}

const GRACE_MS = 20_000;
const LINGER_MS = 2000;
/** Longer than the minute for which proxies keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 65_000;

export async function listen(app: App, { host, port, requestTimeout }: ListenOptions): Promise<Listener> {
  // This replaces the global Request and Response with lazy subclasses, which answer without building streams.
  const answer = getRequestListener(app.fetch);
  const timeout = Math.ceil(1000 * requestTimeout);
  const server = createServer(
    {
      requestTimeout: timeout,
      headersTimeout: timeout,
      connectionsCheckingInterval: 500,
      keepAliveTimeout: KEEP_ALIVE_MS,
    },
    (incoming, outgoing) => {
      if (!server.listening) outgoing.setHeader("connection", "close");
      void answer(incoming, outgoing);
    },
  );
  server.on("connection", linger);
  const taken = await listenOn(server, host, port, "--port");
  const shown = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  return {
    url: `http://${isIPv6(shown) ? `[${shown}]` : shown}:${taken}`,
    close: () => closeWithin(server, GRACE_MS),
  };
}

/**
 * Closing on a client that is still sending resets the connection, and one that reads only after it has written
 * would never see its refusal. So the reply is ended, and what still arrives is discarded for a moment.
 */
function linger(socket: Socket): void {
  socket.destroySoon = () => socket.end(() => setTimeout(() => socket.destroy(), LINGER_MS).unref());
}
