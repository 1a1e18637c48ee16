import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { createStateless } from "./servers/stateless.js";

/** Listens on loopback until the test ends, and keeps the headers of every request. */
export async function host(listener: RequestListener) {
  const requests: IncomingHttpHeaders[] = [];
  const server = createServer((request, response) => {
    requests.push(request.headers);
    listener(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, requests };
}

/** The official SDK's Streamable HTTP, with sessions and resumption. */
export async function hostSessions(create: () => { connect(transport: Transport): Promise<void> }) {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const hosted = await host(async (request, response) => {
    const id = request.headers["mcp-session-id"] as string | undefined;
    let transport = sessions.get(id ?? "");
    if (id !== undefined && !transport) return void response.writeHead(404).end();
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        eventStore: new InMemoryEventStore(),
        retryInterval: 50,
        onsessioninitialized: (made) => void sessions.set(made, transport!),
        onsessionclosed: (ended) => void sessions.delete(ended),
      });
      await create().connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  return { ...hosted, sessions };
}

export function hostStateless(create = createStateless) {
  return host(
    getRequestListener(createMcpHandler(create, { legacy: "reject" }).fetch, {
      overrideGlobalObjects: false,
    }),
  );
}
