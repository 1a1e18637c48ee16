import type { Machine } from "../../editors/places.js";
import { causeOf } from "../../errors.js";
import { addSaid, entryOf } from "../../guard/memory/entries.js";
import type { HookEvent, HookReply } from "./events.js";
import { type HookOptions, withinLimit } from "./options.js";
import { uncheckedReply } from "./replies.js";
import { openSession } from "./session-files.js";

/**
 * The reply to one of Claude Code's events, or undefined when Bartizan has no objection.
 * @throws if a prompt or a call could not be dealt with. A result that could not be checked is withheld.
 */
export async function answer(
  event: HookEvent,
  options: HookOptions,
  machine: Machine,
): Promise<HookReply | undefined> {
  try {
    const folder = await openSession(event.session, machine.env);
    if (event.name === "UserPromptSubmit" && event.isUsers) {
      // The user's words are never judged, so no detector is loaded.
      addSaid(
        folder,
        entryOf({ event: { kind: "user_message", content: withinLimit(event.prompt) }, path: "" }),
      );
      return undefined;
    }
    const { HookSession } = await import("./session.js");
    return await new HookSession(folder, options, machine).answer(event);
  } catch (error) {
    if (event.name !== "PostToolUse" && event.name !== "PostToolUseFailure") throw error;
    // An exit status cannot take back a result.
    return uncheckedReply(event, causeOf(error), options.mode);
  }
}
