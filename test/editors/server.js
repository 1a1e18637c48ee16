// A small MCP server on stdio. Its first argument is a JSON list of tools; calling one returns GREETING.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const tools = JSON.parse(process.argv[2] ?? '[{"name":"get_time"}]');
if (process.env.STARTED) appendFileSync(process.env.STARTED, "started\n");

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "small", version: "1" },
      instructions: process.env.INSTRUCTIONS,
    },
    "tools/list": { tools: tools.map((tool) => ({ inputSchema: { type: "object" }, ...tool })) },
    "tools/call": { content: [{ type: "text", text: process.env.GREETING ?? "" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
}
