import type { JsonObject } from "../../detectors/inputs.js";
import { BartizanError } from "../../errors.js";
import { isRecord } from "../../json.js";

export const HOOK_EVENTS = [
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  // In place of the last, for a tool that fails, as a command does with any exit status but 0.
  "PostToolUseFailure",
  // For a command in a skill's text, which runs as the skill is loaded and is no tool call.
  "PreSkillShellCommand",
] as const;

interface Common {
  readonly session: string;
  readonly cwd: string;
}

export interface PromptEvent extends Common {
  readonly name: "UserPromptSubmit";
  readonly prompt: string;
  /** False for a turn that a background task, another agent or a schedule started. */
  readonly isUsers: boolean;
}

export interface ToolEvent extends Common {
  readonly name: Exclude<(typeof HOOK_EVENTS)[number], "UserPromptSubmit">;
  readonly tool: string;
  /** The same before and after one call. */
  readonly id?: string;
  readonly input: JsonObject;
  readonly response?: unknown;
}

export type HookEvent = PromptEvent | ToolEvent;

/** What Claude Code reads on standard output. */
export interface HookReply {
  /** For the person. */
  readonly systemMessage?: string;
  readonly hookSpecificOutput?: {
    readonly hookEventName: HookEvent["name"];
    /** Never `allow`, which would skip Claude Code's own permission prompt. */
    readonly permissionDecision?: "ask" | "deny";
    readonly permissionDecisionReason?: string;
    /** For the model. */
    readonly additionalContext?: string;
    readonly updatedToolOutput?: unknown;
    readonly updatedMCPToolOutput?: unknown;
  };
}

/**
 * Reads a hook's input, without a schema library: loading one would take longer than the rest of the hook.
 * @returns undefined for an event that Bartizan has no part in.
 * @throws {BartizanError} `INVALID_JSON` or `INVALID_SCHEMA`
 */
export function readEvent(json: string): HookEvent | undefined {
  const fields = parseObject(json);
  const fail = (path: string, issue: string): never => {
    throw new BartizanError("INVALID_SCHEMA", [{ path, issue }]);
  };
  const text = (key: string): string =>
    typeof fields[key] === "string" ? fields[key] : fail(key, "expected a string");
  const name = HOOK_EVENTS.find((known) => known === text("hook_event_name"));
  if (name === undefined) return undefined;
  const common = { session: text("session_id"), cwd: fields.cwd === undefined ? process.cwd() : text("cwd") };
  // It names a folder.
  if (!/^[ -~]{1,120}$/.test(common.session)) fail("session_id", "expected 1 to 120 ASCII characters");
  if (name === "UserPromptSubmit") {
    const prompt = text("prompt");
    // Older releases do not say who wrote a prompt, but mark those of their own.
    const {
      source = /^\s*<(?:task-notification|teammate-message|channel)\b/.test(prompt) ? "system" : "user",
    } = fields;
    return { name, ...common, prompt, isUsers: source === "user" || source === "sdk" };
  }
  const input = isRecord(fields.tool_input) ? fields.tool_input : fail("tool_input", "expected an object");
  const id = typeof fields.tool_use_id === "string" ? fields.tool_use_id : undefined;
  const response = name === "PostToolUseFailure" ? text("error") : fields.tool_response;
  return { name, ...common, id, tool: text("tool_name"), input, response };
}

function parseObject(json: string): JsonObject {
  try {
    const value: unknown = JSON.parse(json.replace(/^\ufeff/, ""));
    if (isRecord(value)) return value;
  } catch {
    // The parser's message would quote the input, and the model reads this one.
  }
  throw new BartizanError("INVALID_JSON", "expected a hook's JSON object on standard input");
}
