import { Conversations, type Entry, type Judged } from "../../guard/conversation/index.js";
import type { Core } from "../../guard/core.js";
import type { Mode } from "../../guard/envelope.js";
import type { Policy } from "../../guard/policy/policy.js";
import { isolated } from "../guard.js";

/** Judges the newest steps of conversations with the local guard alone, as the model proxy would. */
export function replayer(
  core: Core,
  policy: Policy,
  mode: Mode,
): (steps: readonly Entry[]) => Promise<Judged[]> {
  const conversations = new Conversations(isolated(core), { name: "range" });
  return (entries) => conversations.judge({ entries, tools: [] }, { id: "range", mode, policy });
}
