import type { Redactor } from "../../detectors/output/stream.js";
import { isPlainName } from "../../detectors/message.js";
import type {
  Call,
  Conversation,
  Entry,
  Format,
  Judged,
  Kept,
  Reply,
  Turn,
} from "../../guard/conversation/index.js";
import { groundsOf } from "../../guard/enforcement.js";

/** Sees each request before the guard does. It may change it through `conversation`, or throw a `Refusal`. */
export type Tap = (request: {
  readonly format: Format;
  readonly conversation: Conversation;
  readonly body: Record<string, unknown>;
}) => ReplyTap | undefined;

/** Sees the reply to one request after the guard has. */
export interface ReplyTap {
  /** A text that it gives goes to the agent in place of the call. A call that the guard holds stays held. */
  readonly call?: (call: Call, ruling: Judged | undefined) => string | undefined;
  /** With the reply's text as the agent got it, all of its calls, and the turn's verdicts. Once for each choice. */
  readonly end?: (entries: readonly Entry[], judged: readonly Judged[]) => void;
  /** The reply had a good status, and reports an error. Told after `end`. */
  readonly failed?: () => void;
}

const UNREDACTED: Redactor = { push: (chunk) => chunk, end: () => "", held: 0 };

/** What one reply of the model's goes through, in any format: the guard, if there is one, and then the tap. */
export class Checks {
  /** Whether the reply has had any text so far. */
  hasSaid = false;
  readonly #reply: Reply | undefined;
  readonly #entries: Entry[] = [];
  #isEnded = false;

  constructor(
    private readonly turn: Turn | undefined,
    private readonly tap: ReplyTap | undefined,
    /** Where no guard keeps what a later request may refer to. */
    private readonly keep?: (kept: Kept) => void,
  ) {
    this.#reply = turn?.reply();
  }

  redactor(): Redactor {
    return this.#reply?.redactor() ?? UNREDACTED;
  }

  redact(text: string): string {
    if (text === "") return text;
    const redactor = this.redactor();
    return redactor.push(text) + redactor.end();
  }

  /** For a call that is held, gives what the agent is told in its place. */
  async add(entry: Entry): Promise<string | undefined> {
    const ruling = await this.#reply?.add(entry);
    if (this.tap) this.#entries.push(entry);
    this.hasSaid ||= entry.kind === "model" && entry.text !== "";
    if (entry.kind !== "call") return undefined;
    const own = this.tap?.call?.(entry, ruling);
    return ruling && ruling.outcome !== "pass" ? noticeOf(ruling) : own;
  }

  async end(kept: readonly Kept[] = []): Promise<void> {
    if (this.#isEnded) return;
    this.#isEnded = true;
    await this.#reply?.end();
    for (const each of kept) {
      if (this.#reply) this.#reply.keep(each);
      else this.keep?.(each);
    }
    this.tap?.end?.(this.#entries, [...(this.turn?.judged ?? []), ...(this.#reply?.judged ?? [])]);
  }
}

/** The agent shows this to its user as the model's answer, and the model reads it on the next turn. It quotes no input. */
function noticeOf({ tool = "", verdict, incident }: Judged): string {
  const call = isPlainName(tool) ? `a call to ${tool}` : "a tool call";
  const what = verdict.decision === "block" ? `blocked ${call}` : `held ${call} for review`;
  const log = incident ? ` The user can see why with \`bartizan log ${incident.id}\`.` : "";
  const release = incident?.isReleasable
    ? ` To release it, they run \`bartizan tools allow ${incident.id}\` themselves, and ask for the same call again.`
    : "";
  return `Bartizan ${what}, and it was not made. ${groundsOf(verdict)}${log}${release}`;
}
