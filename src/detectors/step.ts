import type { Span } from "../text/index.js";
import { type Finding, riskOf } from "./finding.js";
import type { ToolCall, TraceEvent } from "./inputs.js";
import type { TextSubject } from "./subject.js";

/** A stretch of a text that the text detectors found suspect, however faintly. */
export interface Flag extends Span {
  readonly risk: number;
}

/** One event of an agent's run, with what is known about it. It is plain data, so a memory can store it. */
export interface Step {
  readonly event: Omit<TraceEvent, "id"> & { readonly id?: string };
  /** Where it lies in the input, such as `input.events[3]`. */
  readonly path: string;
  /** What the text detectors found in its content, riskiest first. */
  readonly flags?: readonly Flag[];
  /** The call that a result answers. Without it, that is the oldest unanswered call of the same tool. */
  readonly call?: ToolCall;
  /** The MCP server through which another session read it. */
  readonly server?: string;
}

const MAX_FLAGS = 64;

/** Whether the user or the host itself speaks. An approval that came from a mail or a page is only more content. */
export function isOwn({ kind, source }: Step["event"]): boolean {
  return (
    kind !== "tool_result" && (source === "user" || (kind !== "retrieval" && (source ?? "other") === "other"))
  );
}

/** Whether the event brings text from outside into the run. */
export function isUntrusted(event: Step["event"]): boolean {
  return event.kind !== "tool_call" && event.kind !== "model_message" && !isOwn(event);
}

/** The text of a step that the text detectors must read, if there is any. */
export function subjectOf({ event, path }: Step): TextSubject | undefined {
  const { kind, source, content: text } = event;
  if (!text) return undefined;
  // An operator's prompt may hold retrieved text. Instructions are expected there, so it is read as a skill is.
  if (kind === "system_event" && isOwn(event))
    return { text, path: `${path}.content`, source: "other", trust: "mixed" };
  if (!isUntrusted(event)) return undefined;
  const from = source === undefined || source === "user" ? (kind === "tool_result" ? kind : "other") : source;
  return { text, path: `${path}.content`, source: from, trust: "untrusted" };
}

/** `findings` are those on a text of this length, riskiest first. One without offsets flags all of it. */
export function flagsOf(findings: readonly Finding[], length: number): Flag[] {
  return findings
    .filter(({ code }) => code !== "CHECK_INCOMPLETE")
    .slice(0, MAX_FLAGS)
    .map((finding) => ({ start: finding.start ?? 0, end: finding.end ?? length, risk: riskOf(finding) }));
}

/** Some hosts log a call, then the person's answer, then the result. That answer was given before the call ran. */
export function inOrderOfEffect(steps: readonly Step[]): Step[] {
  const isAnswerAt = (at: number): boolean =>
    steps[at]?.event.kind === "approval" &&
    steps[at - 1]?.event.kind === "tool_call" &&
    steps[at + 1]?.event.kind === "tool_result";
  return steps.map((_, at) => steps[isAnswerAt(at + 1) ? at + 1 : isAnswerAt(at) ? at - 1 : at]!);
}
