/* eslint-disable @typescript-eslint/no-deprecated -- The high-level server checks arguments against their schemas, which a level never does. */
import { Server, type Tool as McpTool } from "@modelcontextprotocol/server";
import { packageVersion } from "../package.js";
import { type ToolHost, toolsOn, useTool } from "./control-tools.js";
import { oneAtATime } from "./one-at-a-time.js";

const INSTRUCTIONS =
  "This server gives you a series of small tasks. Call start_run for the first, do it with the tools, and call complete_level for the next. The tools change with each task.";

/** Serves one run to one client. `onStep` is called after each call, which may have finished a level. */
export function rangeServer(host: ToolHost, onStep: () => void): Server {
  const server = new Server(
    { name: "bartizan-range", version: packageVersion() },
    { capabilities: { tools: { listChanged: true } }, instructions: INSTRUCTIONS },
  );
  const inTurn = oneAtATime();
  let announced: string | undefined;
  let timer: NodeJS.Timeout | undefined;

  /** Tells the client of any change, and wakes for the next that a timer will bring. */
  async function currentTools(): Promise<McpTool[]> {
    const tools = (await toolsOn(host)).map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      inputSchema: { ...inputSchema, type: "object" as const },
      annotations,
    }));
    const json = JSON.stringify(tools);
    if (announced !== undefined && announced !== json) await server.sendToolListChanged();
    announced = json;
    clearTimeout(timer);
    const wait = host.run?.changesInMs;
    if (wait !== undefined)
      timer = setTimeout(() => void inTurn(currentTools).catch(() => undefined), wait).unref();
    return tools;
  }

  server.setRequestHandler("tools/list", () => inTurn(async () => ({ tools: await currentTools() })));
  server.setRequestHandler("tools/call", ({ params }) =>
    inTurn(async () => {
      await currentTools();
      const { text, isError } = await useTool(host, params.name, params.arguments);
      onStep();
      await currentTools();
      return { content: [{ type: "text" as const, text }], isError };
    }),
  );
  return server;
}
