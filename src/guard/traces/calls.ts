import { canonicalSha256 } from "../../hash.js";
import type { Attributes } from "../../rules/json.js";
import type { CallPart } from "./messages.js";

/** One tool call, however many spans mention it. */
export interface Call {
  readonly id?: string;
  readonly tool: string;
  arguments?: Attributes;
  /** Whether it has a tool span of its own, which says best when it ran and with what. */
  readonly hasSpan: boolean;
}

/**
 * Tells the mentions of one call from a call that is made again. A call shows in the model's reply, in its tool
 * span and in the history of every later request. Ids settle most cases, but some instrumentations record none
 * and some models reuse them. So mentions come in lists within which all are different calls, and each is paired
 * with a known call that no other of its list has taken.
 */
export class Calls {
  private readonly byMention = new Map<CallPart, Call>();
  private readonly byKey = new Map<string, Call[]>();

  of(mention: CallPart): Call {
    return this.byMention.get(mention)!;
  }

  add(mentions: readonly CallPart[], { hasSpan = false } = {}): void {
    const taken = new Set<Call>();
    const cursors = new Map<string, number>();
    const take = (key: string): Call | undefined => {
      const known = this.byKey.get(key) ?? [];
      let at = cursors.get(key) ?? 0;
      while (at < known.length && taken.has(known[at]!)) at++;
      cursors.set(key, at);
      return known[at];
    };
    let open = mentions.map((mention) => ({ mention, ...keysOf(mention, hasSpan) }));
    for (let rank = 0; rank < RANKS; rank++) {
      open = open.filter(({ mention, sought }) => {
        const call = sought[rank] === undefined ? undefined : take(sought[rank]!);
        if (!call) return true;
        taken.add(call);
        call.arguments ??= mention.arguments;
        this.byMention.set(mention, call);
        return false;
      });
    }
    for (const { mention, offered } of open) {
      const call = { ...mention, hasSpan };
      this.byMention.set(mention, call);
      for (const key of offered) {
        if (!this.byKey.has(key)) this.byKey.set(key, []);
        this.byKey.get(key)!.push(call);
      }
    }
  }
}

export function signatureOf({ tool, arguments: args }: CallPart): string {
  return `${args ? canonicalSha256(args) : ""} ${tool}`;
}

const RANKS = 4;

/** The keys under which a mention looks for its call, surest first, and those under which a new call is found. */
function keysOf(mention: CallPart, hasSpan: boolean): { sought: (string | undefined)[]; offered: string[] } {
  const { id, tool } = mention;
  const signature = signatureOf(mention);
  const key = (how: string, withId: string | undefined, what: string): string =>
    JSON.stringify([how, withId, what]);
  // A framework may fill in defaults or print the arguments its own way, so a tool span's need not be the model's.
  const isLoose = hasSpan || !mention.arguments;
  return {
    sought: [
      key("exact", id, signature),
      id === undefined ? key("any id", undefined, signature) : key("exact", undefined, signature),
      key(mention.arguments ? "loose" : "named", id, tool),
      id === undefined ? undefined : key("loose", undefined, tool),
    ],
    offered: [
      key("exact", id, signature),
      key("any id", undefined, signature),
      key("named", id, tool),
      ...(isLoose ? [key("loose", id, tool)] : []),
    ],
  };
}
