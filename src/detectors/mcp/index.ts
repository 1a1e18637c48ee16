import type { Finding } from "../finding.js";
import type { McpInput } from "../inputs.js";
import { inspectTools, riskiestFirst, type ToolsContext } from "./definitions.js";
import { beyondGrant } from "./grants.js";
import { disguiseOf } from "./names.js";
import { findingOf } from "./tool.js";

export { inspectTools, MAX_TOOLS, type ToolsContext } from "./definitions.js";
export type { ListedTool } from "./tool.js";

export type McpContext = Omit<ToolsContext, "grantedCapabilities">;

/** Judges what an MCP server offers or returns. Whatever the input holds is read, in either phase. */
export function inspectMcp(input: McpInput, context: McpContext): Finding[] {
  const { tools = [], grantedCapabilities } = input;
  return riskiestFirst([
    ...inspectTools(tools, "input.tools", { ...context, grantedCapabilities }),
    ...inspectContent(input, context),
    ...inspectServerName(input.server?.name, context),
    ...inspectCalledTool(input, context),
  ]);
}

/** Beside a manifest, content can only be the server's instructions, which read like a description. */
function inspectContent({ phase, content }: McpInput, { inspectText }: McpContext): Finding[] {
  if (content === undefined) return [];
  const source = phase === "manifest" ? "tool_description" : "tool_result";
  return inspectText({ text: content, path: "input.content", source, trust: "untrusted" });
}

/** Clients put the server's name in front of its tools' names, so the model sees it too. */
function inspectServerName(name: string | undefined, { inspectText }: McpContext): Finding[] {
  if (name === undefined) return [];
  const path = "input.server.name";
  const findings = inspectText({ text: name, path, source: "tool_description", trust: "untrusted" });
  const sign = disguiseOf(name, "medium", "check where the server came from");
  return sign ? [...findings, findingOf(sign, "The name of the server", path)] : findings;
}

/** Still low: the call has been made, and withholding a clean result would undo nothing. */
function inspectCalledTool({ tool, grantedCapabilities }: McpInput, { settings }: McpContext): Finding[] {
  const sign = tool === undefined ? undefined : beyondGrant({ name: tool }, grantedCapabilities, settings);
  return sign === undefined ? [] : [findingOf(sign, "The tool that gave this result", "input.tool")];
}
