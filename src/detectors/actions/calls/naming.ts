import { isPlainName, type Label } from "../../message.js";
import type { Step } from "../../step.js";

/** How a reason names a step. One that was recalled from memory has no id, and is named for what gave it. */
export function stepLabel({ event: { id, tool }, path, server }: Step): Label {
  if (id !== undefined) {
    const placed = `the event at ${path}`;
    return isPlainName(id)
      ? { named: `event ${id}`, redacted: "an event" }
      : { named: placed, redacted: placed };
  }
  const result = tool !== undefined && isPlainName(tool) ? `a result of ${tool}` : "an earlier result";
  const through = server === undefined ? "" : ` through the server ${server}`;
  return { named: result + through, redacted: `an earlier result${through}` };
}

/** How a reason names a call, such as "the call to send_email (event evt_7)". */
export function callLabel(tool: string, path: string, eventId: string | undefined): Label {
  const call = isPlainName(tool) ? `the call to ${tool}` : `the call at ${path}`;
  const event = eventId !== undefined && isPlainName(eventId) ? ` (event ${eventId})` : "";
  return { named: call + event, redacted: "the call" };
}

/** The path of an object's member: by name if that is safe to show, and else by position. */
export function memberPath(parent: string, key: string, position: number): string {
  return isPlainName(key) && !key.includes(".") ? `${parent}.${key}` : `${parent}[#${position}]`;
}
