import { causeOf } from "../../errors.js";
import type { Machine } from "../../editors/places.js";
import { dataFolder } from "../../store/folder.js";
import type { HookEvent, HookReply } from "./events.js";
import { Memory } from "./memory.js";
import { type HookOptions, withinLimit } from "./options.js";
import { uncheckedReply } from "./replies.js";

/**
 * The reply to one of Claude Code's events, or undefined when Bartizan has no objection. Each kind of event loads
 * only its own detectors.
 * @throws if a prompt or a call could not be dealt with. A result that could not be checked is withheld.
 */
export async function answer(
  event: HookEvent,
  options: HookOptions,
  machine: Machine,
): Promise<HookReply | undefined> {
  const memory = (): Memory => new Memory(dataFolder(machine.env), event.session);
  if (event.name === "UserPromptSubmit") {
    if (!event.isUsers) return (await import("./on-text.js")).onNotice(event, memory(), options);
    memory().hear(withinLimit(event.prompt));
    return undefined;
  }
  if (event.name === "PreToolUse")
    return (await import("./on-call.js")).onCall(event, memory(), options, machine);
  try {
    return await (await import("./on-text.js")).onResult(event, memory(), options);
  } catch (error) {
    // An exit status cannot take back a result.
    return uncheckedReply(event, causeOf(error), options.mode);
  }
}
