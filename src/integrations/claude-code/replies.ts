import {
  groundsOf,
  namedGroundsOf,
  settlingAdvice,
  outcomeOf,
  refusedCall,
  textWarning,
  withheldText,
} from "../../guard/enforcement.js";
import type { Mode } from "../../guard/envelope.js";
import type { Incident } from "../../guard/inbox/incident.js";
import { detailsOf } from "../../guard/inbox/quoting.js";
import type { Enforced, Screened } from "../../guard/session/enforcer.js";
import type { HookEvent, HookReply, ToolEvent } from "./events.js";
import { targetOf, withheld } from "./tools.js";

const MAX_PLACE = 120;
const REPEAT_ADVICE =
  "If the task needs it, make the same call again, and they will be asked. Do not read it another way.";

/** `question` says why the person must decide, whatever the verdict. */
export function callReply(
  event: ToolEvent,
  enforced: Enforced,
  question: string | undefined,
): HookReply | undefined {
  const { verdict, incident } = enforced;
  // Claude Code asks nobody about a skill's command.
  const canAsk = event.name === "PreToolUse";
  const isObserving = verdict.mode === "observe";
  // In observe mode the person is told what enforcing would do.
  const outcome = isObserving
    ? outcomeOf("call", { ...verdict, mode: "enforce" }, { canAsk })
    : enforced.outcome;
  if (outcome === "pass" && question === undefined) return undefined;
  const stated = (grounds: string): string =>
    [question ?? [], outcome === "pass" ? [] : grounds].flat().join(" ");
  const grounds = stated(namedGroundsOf(verdict));
  const isRefused = outcome === "refuse" || !canAsk;
  if (isObserving)
    return { systemMessage: `Bartizan would ${isRefused ? "stop" : "ask about"} this call. ${grounds}` };
  if (!isRefused) {
    // Only the person reads this one, so it may quote the passage.
    const reason = [question ?? [], incident ? [detailsOf(incident), alwaysAdvice(incident)] : []]
      .flat()
      .join("\n\n")
      .trim();
    return {
      hookSpecificOutput: {
        hookEventName: event.name,
        permissionDecision: "ask",
        permissionDecisionReason: `Bartizan: ${reason}`,
      },
    };
  }
  return {
    systemMessage: `Bartizan stopped ${canAsk ? "a call" : "a skill's command"}. ${grounds}${pointerTo(enforced)}`,
    hookSpecificOutput: {
      hookEventName: event.name,
      permissionDecision: "deny",
      permissionDecisionReason:
        outcome === "refuse"
          ? refusedCall(verdict, settlingAdvice(incident))
          : `Bartizan: ${stated(groundsOf(verdict))}`,
    },
  };
}

export function resultReply(event: HookEvent, screened: Screened<unknown>): HookReply | undefined {
  const { verdict, outcome, content, isCut, incident } = screened;
  const grounds = `${namedGroundsOf(verdict)}${pointerTo(screened)}`;
  const place =
    incident?.where === undefined ? "a result" : JSON.stringify(incident.where.slice(0, MAX_PLACE));
  if (verdict.mode === "observe") {
    const would = outcomeOf(
      "text",
      { ...verdict, mode: "enforce" },
      { canAsk: false, canWithhold: event.name === "PostToolUse" },
    );
    return would === "pass"
      ? undefined
      : {
          systemMessage: `Bartizan would ${would === "refuse" ? "cut or withhold" : "warn of"} this text. ${grounds}`,
        };
  }
  if (event.name === "PostToolUse" && outcome === "refuse") {
    const notice = withheldText(verdict, targetOf(event) === undefined ? undefined : REPEAT_ADVICE);
    return withholding(event, notice, `Bartizan withheld ${place}. ${grounds}`);
  }
  const replaced = event.name === "PostToolUse" && content !== event.response && replacement(event, content);
  if (outcome === "pass" && !replaced) return undefined;
  const isUnstoppable = outcome === "warn" && verdict.decision === "block" && event.name !== "PostToolUse";
  return {
    ...(isCut && { systemMessage: `Bartizan cut a passage from ${place}. ${grounds}` }),
    ...(isUnstoppable && {
      systemMessage: `Bartizan could not withhold a text, and warned Claude. ${grounds}`,
    }),
    hookSpecificOutput: {
      hookEventName: event.name,
      // Older releases ignore a replacement, so a cut comes with the warning too.
      ...((outcome === "warn" || isCut) && { additionalContext: textWarning(verdict) }),
      ...replaced,
    },
  };
}

export function alwaysAdvice({ id, waivers }: Incident): string {
  return waivers.length > 0 ? `Never to be asked again: bartizan tools allow ${id} --always` : "";
}

function pointerTo({ incident }: Enforced): string {
  return incident ? ` To see or settle it: bartizan log ${incident.id}` : "";
}

function replacement(
  { tool }: ToolEvent,
  output: unknown,
): Pick<NonNullable<HookReply["hookSpecificOutput"]>, "updatedToolOutput" | "updatedMCPToolOutput"> {
  return { updatedToolOutput: output, ...(tool.startsWith("mcp__") && { updatedMCPToolOutput: output }) };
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
  return {
    systemMessage,
    hookSpecificOutput: {
      hookEventName: event.name,
      additionalContext: notice,
      ...replacement(event, withheld(event, notice)),
    },
  };
}
