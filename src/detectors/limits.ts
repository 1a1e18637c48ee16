import { defineChecks } from "./check.js";
import { type Finding, incomplete } from "./finding.js";
import { defineMessages, type Message } from "./message.js";

const limit = (summary: string) => ["CHECK_INCOMPLETE", summary] as const;

/** Where a detector gives up. These have no function of their own: whatever meets a limit reports it. */
export const LIMITS = defineChecks("limit", {
  "padding-limit": limit("Millions of blank or invisible characters pad a text, and that part was not read."),
  "decoding-limit": limit("Part of a text is encoded too deeply or too densely to be read."),
  "rule-budget": limit("A rule ran out of matching steps."),
  "exception-limit": limit("A text holds too many excepted passages for the rest to be checked."),
  "unread-file": limit("A file, or a part of one, could not be turned into text."),
  "run-limits": limit("A call's arguments are too many or too deep, or the run has outgrown its memory."),
  "gateway-limits": limit("A result gives more instructions than the gateway can remember."),
  "trace-content": limit("A trace does not record the arguments, results or messages of its steps."),
  "trace-limits": limit("Earlier spans of a trace were dropped, or its sender's policy is no longer loaded."),
  "unseen-history": limit("A model's provider keeps earlier steps of a conversation that were not seen."),
  "unread-arguments": limit("A model's call has arguments that are not JSON, or are too large or too deep."),
  "output-unread": limit("Part of an output is encoded too deeply to be checked."),
  "mcp-too-many-tools": limit("A server lists more tools than are read."),
  "mcp-definition-limit": limit("A tool's definition is too large or too deep to read in full."),
  "audit-unread": limit("`audit` could not read a server's tools."),
});

export function overLimit(name: keyof typeof LIMITS, path: string, message: Message): Finding {
  return incomplete(LIMITS[name].id, path, message);
}

const say = defineMessages({ unreadFile: "{what}" });

/** `what` is a file reader's sentence on what it could not read, and why. */
export function unreadFile(path: string, what: string): Finding {
  const label = { named: what, redacted: "A file was not read." };
  return overLimit("unread-file", path, say.unreadFile({ what: label }));
}
