// A server on stdio that does what a test says. It reads its tools from a file at every listing, and appends every
// line that it receives to a log. `replies` gives, for a tool or a method, the messages or raw lines to answer with.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const folder = process.argv[2];
const script = () => JSON.parse(readFileSync(join(folder, "script.json"), "utf8"));
const write = (message) =>
  process.stdout.write(
    `${typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message })}\n`,
  );

if (script().isStubborn) {
  const stay = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 60000)";
  process.on("SIGTERM", () => {});
  setTimeout(() => {}, 60_000);
  writeFileSync(
    join(folder, "pids.json"),
    JSON.stringify([process.pid, spawn(process.execPath, ["-e", stay]).pid]),
  );
}

createInterface({ input: process.stdin }).on("line", (line) => {
  appendFileSync(join(folder, "received.jsonl"), `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  const { tools, instructions, pageSize = Infinity, cursors, replies = {} } = script();
  if (id === undefined || method === undefined) return;
  const reply = replies[params?.name] ?? replies[method];
  if (reply === "crash") process.exit(7);
  else if (reply) for (const message of reply) write(message.id === "$id" ? { ...message, id } : message);
  else if (method === "initialize") {
    const capabilities = { tools: { listChanged: true } };
    write({
      id,
      result: {
        ...params,
        clientInfo: undefined,
        capabilities,
        serverInfo: { name: "scripted", version: "1" },
        instructions,
      },
    });
  } else if (method === "tools/list" && cursors) {
    // Every page is the first, and its cursor is the one after the cursor that was sent.
    write({
      id,
      result: { tools, nextCursor: cursors[(cursors.indexOf(params?.cursor) + 1) % cursors.length] },
    });
  } else if (method === "tools/list") {
    // The second page's cursor is the empty string, which is as valid as any.
    const start = params?.cursor === undefined ? 0 : Number(params.cursor || pageSize);
    const end = start + pageSize;
    const nextCursor = end >= tools.length ? undefined : start === 0 ? "" : String(end);
    write({ id, result: { tools: tools.slice(start, end), nextCursor } });
  } else if (method === "tools/call")
    write({ id, result: { content: [{ type: "text", text: params.arguments?.text ?? "done" }] } });
  else write({ id, error: { code: -32601, message: "Method not found" } });
});
