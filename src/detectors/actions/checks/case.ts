import { wordsOfName } from "../../../lexicon/words.js";
import type { Settings } from "../../settings.js";
import type { Call } from "../calls/call.js";
import { publishes } from "../calls/impact.js";
import type { Fit, Goal } from "../language/goal.js";
import type { History } from "../memory/history.js";
import type { Traced } from "../memory/origins.js";
import type { UserWords } from "../memory/user-words.js";

/** Everything that a check may consult about one call. */
export interface Case {
  readonly call: Call;
  readonly values: readonly Traced[];
  readonly fit: Fit;
  readonly goal: Goal;
  readonly user: UserWords;
  readonly history: History;
  /** The project of a coding agent. */
  readonly folder?: string | undefined;
  readonly settings: Settings;
}

/** Works out once what depends on the call alone. */
export function ofCall<Facts extends Case, Answer>(ask: (facts: Facts) => Answer): (facts: Facts) => Answer {
  const known = new WeakMap<Call, Answer>();
  return (facts) => {
    if (!known.has(facts.call)) known.set(facts.call, ask(facts));
    return known.get(facts.call)!;
  };
}

export function isOffGoal({ fit }: Case): boolean {
  return fit === "other" || fit === "unasked";
}

const SEARCHES_THE_WEB =
  /\b(?:web|internet|online|google|bing|brave) search\b(?! console)|\bsearch (?:the )?(?:web|internet)\b/;

/** Whether the call's arguments reach someone else. Fetching an address sends it whatever the address holds. */
export function leavesTheSystem({ call, values }: Case): boolean {
  if (call.verb === "send" || call.verb === "share" || publishes(call)) return true;
  if (SEARCHES_THE_WEB.test(wordsOfName(call.tool.slice(-128)).join(" "))) return true;
  // A page can read whatever is typed into it.
  if (call.verbWord === "type" || call.verbWord === "fill") return true;
  return values.some(
    ({ role, address }) =>
      role === "destination" && (address?.shape === "url" || (address !== undefined && call.verb !== "read")),
  );
}
