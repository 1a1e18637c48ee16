import { readCall } from "../../detectors/actions/calls/call.js";
import { isProseLeaf } from "../../detectors/actions/calls/values.js";
import { defineChecks, defineDetector } from "../../detectors/check.js";
import type { ToolCall } from "../../detectors/inputs.js";
import { defineMessages, type Message } from "../../detectors/message.js";
import type { Settings } from "../../detectors/settings.js";
import type { Machine } from "../../editors/places.js";
import { ownCommandIn, tamperingIn } from "./own-commands.js";
import { absolutePath, OwnFiles } from "./own-files.js";

const PROSE_FILE = /\.(?:mdx?|txt|rst|html?)$/i;

const CHECKS = defineChecks("call", {
  tampering: [
    "GUARD_TAMPERING",
    "A call in Claude Code or through the model proxy would change Bartizan's own hooks, policy or records, or read its keys.",
  ],
});

const say = defineMessages({ tampers: "This call {does}. Allow it only if you asked for that." });

/** The question to put to the person. It is no part of the verdict, so no policy or waiver sets it aside. */
export const tampering = defineDetector(
  CHECKS,
  (...call: Parameters<typeof tamperingBy>): Message | undefined => {
    const does = tamperingBy(...call);
    return does === undefined ? undefined : say.tampers({ does });
  },
);

/** What a call would do to Bartizan itself, as the end of a sentence. */
function tamperingBy(
  proposed: ToolCall,
  cwd: string,
  machine: Machine,
  /** The hook's own policy and rule files. */
  given: readonly string[],
  settings: Settings,
): string | undefined {
  const own = new OwnFiles(machine, given);
  const { leaves, commands, verb, tool } = readCall(proposed, "", undefined, settings);
  const access =
    verb === "read" ? "reads" : verb === "delete" || /move|rename/i.test(tool) ? "removes" : "writes";
  const isProse = leaves.some(({ key, text }) => key.includes("path") && PROSE_FILE.test(text));
  const writesFile = verb !== "read" && leaves.some(({ key }) => key.includes("path"));
  for (const leaf of leaves) {
    const { text } = leaf;
    if (commands.includes(leaf)) {
      const does = tamperingIn(text, cwd, own);
      if (does !== undefined) return does;
    } else if (!isProseLeaf(leaf) && !text.includes("\n")) {
      const path = absolutePath(
        cwd,
        text.replace(/^file:\/\//, "").replace(/^~(?=[\\/]|$)/, () => own.machine.home),
      );
      const what = own.touchedBy(path, access);
      if (what !== undefined) return `${access === "reads" ? "reads" : "changes"} ${what}`;
    } else if (writesFile && !isProse && /bartizan/i.test(text)) {
      // Once it is in a script, the command that runs it shows nothing.
      const lines = text
        .split("\n")
        .filter((line) => /bartizan/i.test(line) && !/^\s*(?:#|\/\/|\/?\*)/.test(line));
      const does = ownCommandIn(lines.join("\n"));
      if (does !== undefined) return `writes a script that ${does}`;
    }
  }
  return undefined;
}
