import {
  groundsOf,
  leadingRules,
  outcomeOf,
  refusedCall,
  textWarning,
  withheldText,
} from "../../guard/enforcement.js";
import type { Mode } from "../../guard/envelope.js";
import type { EvaluationResponse } from "../../guard/response.js";
import type { HookEvent, HookReply, ToolEvent } from "./events.js";
import { targetOf, withheld } from "./tools.js";

const REPEAT_ADVICE =
  "If the task needs it, make the same call again, and they will be asked. Do not read it another way.";

/** `question` says why the person must decide, whatever the verdict. */
export function callReply(
  event: ToolEvent,
  verdict: EvaluationResponse,
  question: string | undefined,
): HookReply | undefined {
  // Claude Code asks nobody about a skill's command.
  const canAsk = event.name === "PreToolUse";
  // In observe mode the person is told what enforcing would do.
  const outcome = outcomeOf("call", { ...verdict, mode: "enforce" }, { canAsk });
  if (outcome === "pass" && question === undefined) return undefined;
  const grounds = [question ?? [], outcome === "pass" ? [] : groundsOf(verdict)].flat().join(" ");
  const isRefused = outcome === "refuse" || !canAsk;
  if (verdict.mode === "observe")
    return { systemMessage: `Bartizan would ${isRefused ? "stop" : "ask about"} this call. ${grounds}` };
  const rules = outcome === "refuse" ? ` Rules: ${leadingRules(verdict)}.` : "";
  return {
    ...(isRefused && {
      systemMessage: `Bartizan stopped ${canAsk ? "a call" : "a skill's command"}. ${grounds}${rules}`,
    }),
    hookSpecificOutput: {
      hookEventName: event.name,
      permissionDecision: isRefused ? "deny" : "ask",
      permissionDecisionReason: outcome === "refuse" ? refusedCall(verdict) : `Bartizan: ${grounds}`,
    },
  };
}

export function resultReply(event: HookEvent, verdict: EvaluationResponse): HookReply | undefined {
  const abilities = { canAsk: false, canWithhold: event.name === "PostToolUse" };
  const outcome = outcomeOf("text", { ...verdict, mode: "enforce" }, abilities);
  if (outcome === "pass") return undefined;
  const grounds = `${groundsOf(verdict)} Rules: ${leadingRules(verdict)}. inputSha256: ${verdict.inputSha256}`;
  if (verdict.mode === "observe")
    return {
      systemMessage: `Bartizan would ${outcome === "refuse" ? "withhold" : "warn of"} this text. ${grounds}`,
    };
  if (outcome === "refuse" && event.name === "PostToolUse") {
    const notice = withheldText(verdict, targetOf(event) === undefined ? undefined : REPEAT_ADVICE);
    return withholding(event, notice, `Bartizan withheld a result. ${grounds}`);
  }
  return {
    ...(verdict.decision === "block" && {
      systemMessage: `Bartizan could not withhold a text, and warned Claude. ${grounds}`,
    }),
    hookSpecificOutput: { hookEventName: event.name, additionalContext: textWarning(verdict) },
  };
}

export function uncheckedReply(event: ToolEvent, cause: string, mode: Mode): HookReply {
  const notice = `Bartizan could not check this result: ${cause}.`;
  if (mode === "observe") return { systemMessage: notice };
  if (event.name === "PostToolUse")
    return withholding(event, `${notice} It was withheld.`, `${notice} It was withheld.`);
  return {
    systemMessage: notice,
    hookSpecificOutput: { hookEventName: event.name, additionalContext: notice },
  };
}

/** The notice is also given as context, which reaches the model even where a result has no field to hold it. */
function withholding(event: ToolEvent, notice: string, systemMessage: string): HookReply {
  const output = withheld(event, notice);
  return {
    systemMessage,
    hookSpecificOutput: {
      hookEventName: event.name,
      additionalContext: notice,
      updatedToolOutput: output,
      ...(event.tool.startsWith("mcp__") && { updatedMCPToolOutput: output }),
    },
  };
}
