// A model that answers at once in the Chat Completions format, as the request's own fields tell it to.
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

interface Wanted {
  readonly reply?: object;
  readonly stream?: boolean;
  readonly staysOpen?: boolean;
}

const WORDS =
  "The function `readFile(path)` returns a promise, and the 2nd test in src/index.ts waits for it.".split(
    " ",
  );
const open = new Set<ServerResponse>();

function chunk(content: string): string {
  return `data: ${JSON.stringify({ id: "c", choices: [{ index: 0, delta: { content } }] })}\n\n`;
}

function answer({ reply, stream, staysOpen }: Wanted, response: ServerResponse): void {
  if (!stream) {
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ id: "c", choices: [{ index: 0, message: reply }] }));
    return;
  }
  response.writeHead(200, { "content-type": "text/event-stream" }).write(chunk("Here"));
  if (staysOpen) open.add(response.on("close", () => open.delete(response)));
  else setTimeout(() => response.end(`${chunk(" it is.")}data: [DONE]\n\n`), 5);
}

let sent = 0;
setInterval(() => {
  const next = chunk(` ${WORDS[sent++ % WORDS.length]!}`);
  for (const response of open) response.write(next);
}, 50);

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  void json(request).then((wanted) => {
    answer(wanted as Wanted, response);
  });
});
server.listen(0, "127.0.0.1", () => {
  console.error(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
