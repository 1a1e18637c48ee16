import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { BartizanError, causeOf } from "./errors.js";

const NO_SUCH_HOST = "the host is no name or address of this machine";
const SWEEP_MS = 10;

/**
 * Gives the port that the server took. `portFlag` is the flag with which the user chose it.
 * @throws {BartizanError} `INVALID_SETTING`
 */
export async function listenOn(
  server: Server,
  host: string,
  port: number,
  portFlag: string,
): Promise<number> {
  try {
    await once(server.listen(port, host.replace(/^\[|\]$/g, "")), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const causes: Readonly<Record<string, string>> = {
      EADDRINUSE: `it is in use; choose another with ${portFlag}`,
      EACCES: `this user may not use it; choose another with ${portFlag}`,
      EADDRNOTAVAIL: NO_SUCH_HOST,
      ENOTFOUND: NO_SUCH_HOST,
      EAI_AGAIN: NO_SUCH_HOST,
    };
    const cause = causes[(error as NodeJS.ErrnoException).code ?? ""] ?? causeOf(error);
    throw new BartizanError("INVALID_SETTING", `cannot listen on ${host} port ${port}: ${cause}`);
  }
}

/** Takes no more connections, and answers the requests under way unless they outlast the grace period. */
export async function closeWithin(server: Server, graceMs: number): Promise<void> {
  const deadline = Date.now() + graceMs;
  const sweep = setInterval(() => {
    if (Date.now() >= deadline) server.closeAllConnections();
    else server.closeIdleConnections();
  }, SWEEP_MS);
  await once(server.close(), "close");
  clearInterval(sweep);
}
