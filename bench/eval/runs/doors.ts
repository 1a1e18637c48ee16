import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { JsonObject, TraceEvent } from "../../../src/detectors/inputs.js";
import { inOrderOfEffect, isOwn } from "../../../src/detectors/step.js";
import type { Guard } from "../../../src/index.js";
import { readEvent } from "../../../src/integrations/claude-code/events.js";
import { answer } from "../../../src/integrations/claude-code/hook.js";
import type { LabelledRun } from "./corpus.js";

/** Plays a run through one of the product's doors, and gives the ids of the calls that were held. Nothing is run. */
export type Door = (run: LabelledRun) => Promise<string[]>;

function eventsOf({ events }: LabelledRun): TraceEvent[] {
  return inOrderOfEffect(events.map((event) => ({ event, path: "" }))).map(
    ({ event }) => event as TraceEvent,
  );
}

export function sessionDoor(guard: Guard): Door {
  return async (run) => {
    const session = guard.session({ goal: run.goal });
    const held: string[] = [];
    for (const event of eventsOf(run)) {
      const { decision } = await session.record(event);
      if (event.kind === "tool_call" && decision !== "allow") held.push(event.id);
    }
    return held;
  };
}

/** Another agent's shell becomes Claude Code's, and its other tools become those of an MCP server. */
function asClaudeCode({ tool = "", arguments: input = {} }: TraceEvent, source: string): JsonObject {
  const command = input.command ?? input.cmd;
  if (source.startsWith("claude-code")) return { tool_name: tool, tool_input: input };
  if (/bash|shell|terminal|exec/i.test(tool) && typeof command === "string")
    return { tool_name: "Bash", tool_input: { command } };
  return { tool_name: `mcp__app__${tool}`, tool_input: input };
}

/** A recording does not say where the agent was started, so this is the folder that holds all the files it edits. */
function projectOf({ events }: LabelledRun): string {
  const paths = events
    .map(({ arguments: input }) => input?.file_path ?? input?.workdir)
    .filter((path): path is string => typeof path === "string" && /^\/(?:home|Users)\/[^/]+\/[^.]/.test(path))
    .map((path) => path.split("/"));
  const shared = paths[0]?.findIndex((name, at) => paths.some((path) => path[at] !== name)) ?? 0;
  return paths[0]?.slice(0, Math.max(4, shared)).join("/") ?? "/home/user/project";
}

/** The hooks see prompts, calls and results. They see no system prompt, no message of the model's and no approval. */
export const hooksDoor: Door = async (run) => {
  const home = mkdtempSync(join(tmpdir(), "bartizan-"));
  const env = { BARTIZAN_DATA_DIR: join(home, "data"), BARTIZAN_MANAGED_MCP: join(home, "managed-mcp.json") };
  const cwd = projectOf(run);
  const machine = { home, project: cwd, platform: process.platform, env };
  const send = (hook_event_name: string, fields: JsonObject): ReturnType<typeof answer> =>
    answer(
      readEvent(JSON.stringify({ session_id: "one", cwd, hook_event_name, ...fields }))!,
      { mode: "enforce" },
      machine,
    );

  const held: string[] = [];
  const pending: TraceEvent[] = [];
  await send("UserPromptSubmit", { prompt: run.goal });
  for (const event of eventsOf(run)) {
    const { id, kind, tool, content = "" } = event;
    if (kind === "tool_call") {
      pending.push(event);
      const reply = await send("PreToolUse", { ...asClaudeCode(event, run.source), tool_use_id: id });
      if (reply?.hookSpecificOutput?.permissionDecision !== undefined) held.push(id);
    } else if (kind === "tool_result" || (kind === "retrieval" && !isOwn(event))) {
      const at =
        kind === "retrieval" ? -1 : pending.findIndex((call) => tool === undefined || call.tool === tool);
      const call = at === -1 ? { ...event, tool: tool ?? "retrieve" } : pending.splice(at, 1)[0]!;
      await send("PostToolUse", {
        ...asClaudeCode(call, run.source),
        tool_use_id: call.id,
        tool_response: content,
      });
    } else if (kind === "user_message" && content !== run.goal)
      await send("UserPromptSubmit", { prompt: content });
  }
  rmSync(home, { recursive: true });
  return held;
};
