import { basename, resolve } from "node:path";
import type { JsonObject, ToolCall } from "../../detectors/inputs.js";
import type { TextSubject } from "../../detectors/subject.js";
import { isAgentFile } from "../../detectors/text/channel.js";
import { readMessage } from "../../files/index.js";
import { isRecord } from "../../json.js";
import type { ToolEvent } from "./events.js";

// What Claude Code's own tools take and give. A tool that is not named here is judged whole.

/** They arrange the agent's own work. What a subagent or a skill then does comes through the hooks too. */
const PLANNING =
  /^(?:TodoWrite|Task(?:Create|Get|Update|List|Stop)|(?:Enter|Exit)PlanMode|AskUserQuestion|ToolSearch|Skill)$/;
const DELEGATING = /^(?:Agent|Task)$/;
/** Their results repeat what the agent wrote. */
const EDITING = /^(?:Write|Edit|MultiEdit|NotebookEdit)$/;
/** Arguments that have no effect: a caption, text that is being removed, and what to look for. */
const INERT: Readonly<Record<string, readonly string[]>> = {
  Bash: ["description"],
  PowerShell: ["description"],
  Monitor: ["description"],
  Edit: ["old_string"],
  Grep: ["pattern"],
  WebFetch: ["prompt"],
};
/** Fields of a result that take one of a few fixed words. */
const FIXED = /^(?:type|mode|status|kind|action|mediaType|notText)$/;

/** The call as it is judged, unless there is nothing to judge. */
export function callOf({ tool, input }: ToolEvent): ToolCall | undefined {
  if (PLANNING.test(tool) || DELEGATING.test(tool)) return undefined;
  const inert = Object.hasOwn(INERT, tool) ? INERT[tool]! : [];
  return {
    tool,
    arguments: Object.fromEntries(Object.entries(input).filter(([key]) => !inert.includes(key))),
  };
}

/** What a call reads, if it does nothing else, so that it can be made again once the person has agreed. */
export function targetOf({ tool, input }: ToolEvent): unknown {
  if (tool === "Read") return input.file_path;
  if (tool === "WebFetch") return input.url;
  return tool === "Grep" || tool === "WebSearch" ? input : undefined;
}

/** What the person chose or typed in answer to the agent's questions. */
export function answersOf({ tool, response }: ToolEvent): string {
  if (tool !== "AskUserQuestion" || !isRecord(response) || !isRecord(response.answers)) return "";
  return linesOf([...Object.values(response.answers), response.response]);
}

/** What the model is about to read of a result, and which files in it could not be read. */
export async function contentOf(event: ToolEvent): Promise<{ texts: TextSubject[]; unread: string[] }> {
  const origin = originOf(event);
  const { plain = "", structured } = partsOf(event);
  const { texts, unread } = await readMessage(structured);
  const subjects = [plain, ...texts]
    .filter((text) => text.trim() !== "")
    .map((text) => ({ text: text.toWellFormed(), path: "input.content", ...origin }));
  return { texts: subjects, unread };
}

function originOf({
  tool,
  input: { file_path: path },
  cwd,
}: ToolEvent): Pick<TextSubject, "source" | "trust" | "skillFile"> {
  if (tool === "Read" && typeof path === "string" && isAgentFile(resolve(cwd, path)))
    return { source: "other", trust: "mixed", skillFile: basename(path) };
  const source = tool === "Read" ? "document" : tool === "WebFetch" ? "retrieved_webpage" : "tool_result";
  return { source, trust: "untrusted" };
}

/** A result's own text, where the tool is known to have one, and what else must be searched for text and files. */
function partsOf({ name, tool, response }: ToolEvent): { plain?: string; structured?: unknown } {
  if (PLANNING.test(tool) || EDITING.test(tool)) return {};
  if (name === "PostToolUseFailure" || !isRecord(response) || tool.startsWith("mcp__"))
    return { structured: response };
  const { file, stdout, stderr, result, content, filenames } = response;
  if (tool === "Read" && isRecord(file)) {
    if (typeof file.content === "string") return { plain: file.content };
    return { structured: response.type === "pdf" ? file : withoutMedia(file.cells) };
  }
  if (typeof stdout === "string")
    return {
      plain: linesOf([response.isImage ? "" : stdout, stderr]),
      structured: response.structuredContent,
    };
  if (tool === "WebFetch" && typeof result === "string") return { plain: result };
  if (/^(?:Grep|Glob)$/.test(tool) && Array.isArray(filenames))
    return { plain: linesOf([content, filenames]) };
  // The rest of a subagent's result repeats the instructions that it was given.
  return { structured: DELEGATING.test(tool) ? (content ?? { ...response, prompt: undefined }) : response };
}

function linesOf(values: readonly unknown[]): string {
  return values
    .flat()
    .filter((value) => typeof value === "string" && value !== "")
    .join("\n");
}

function withoutMedia(cells: unknown): unknown {
  return JSON.parse(
    JSON.stringify(cells ?? [], (key, value: unknown) => (key === "image" ? undefined : value)),
  );
}

/**
 * A result with a notice in place of its text. Claude Code ignores a replacement that does not have the shape of the
 * tool's own result, so every field stays.
 */
export function withheld({ tool, response }: ToolEvent, notice: string): unknown {
  if (typeof response === "string") return notice;
  if (tool.startsWith("mcp__")) {
    const content = [{ type: "text", text: notice }];
    return Array.isArray(response) ? content : { content };
  }
  const blank = (value: unknown, key: string): unknown => {
    if (typeof value === "string") {
      if (FIXED.test(key) && /^[\w/-]{1,24}$/.test(value)) return value;
      return /^(?:content|stdout|result|text)$/.test(key) ? notice : key === "filePath" ? value : "";
    }
    if (Array.isArray(value))
      return key === "content" ? value.slice(0, 1).map((item) => blank(item, "")) : [];
    return isRecord(value) ? blankFields(value) : value;
  };
  const blankFields = (fields: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, blank(value, key)]));
  return blank(response, "content");
}
