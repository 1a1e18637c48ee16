import { defineChecks, report } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import { defineMessages } from "../../detectors/message.js";
import type { Redactor } from "../../detectors/output/stream.js";
import { CALL_PATH } from "../session/engine.js";
import { Answer } from "./answer.js";
import { type HeldCall, keyOf, type Position } from "./cache.js";
import { Cursor, type Judged, type Scope } from "./cursor.js";
import type { Entry } from "./entry.js";

export interface ReplyTerms {
  /** The data classes that the model's text may show to the user. */
  readonly allowedDataClasses: readonly string[];
  /** What the door itself has against a call. */
  readonly objections?: (call: ToolCall) => readonly Finding[];
  /** The names of the tools that were taken out of the request. */
  readonly removed: ReadonlySet<string | undefined>;
}

/** What a later request may refer to, where the provider keeps replies. */
export interface Kept {
  readonly id: string;
  /** False for a reply that is still being made in the background. */
  readonly isComplete: boolean;
  readonly items?: ReadonlyMap<string, readonly Entry[]>;
  readonly held?: readonly HeldCall[];
}

export const REPLY_CHECKS = defineChecks("call", {
  "removed-tool": ["TOOL_NOT_APPROVED", "A model calls a tool whose definition the model proxy has blocked."],
});

const say = defineMessages({
  removed: "The tool's definition was blocked, so the model was not offered it.",
});

const REMOVED: Finding = report(REPLY_CHECKS["removed-tool"], {
  severity: "critical",
  confidence: 1,
  message: say.removed(),
  path: `${CALL_PATH}.tool`,
});

/** One reply of the model's, entry by entry. Each method must have settled before the next is called. */
export class Reply {
  readonly judged: Judged[] = [];
  readonly #cursor: Cursor;
  readonly #answers: Answer[] = [];
  #said = "";

  constructor(
    private readonly scope: Scope,
    private readonly request: Position,
    private readonly terms: ReplyTerms,
  ) {
    this.#cursor = new Cursor(scope, request);
  }

  /** For one text of the reply. */
  redactor(): Redactor {
    const answer = new Answer(this.scope, this.terms.allowedDataClasses);
    this.#answers.push(answer);
    return answer;
  }

  /** Takes the next entry, with text as the agent gets it. For a call, gives the ruling on it. */
  async add(entry: Entry): Promise<Judged | undefined> {
    if (entry.kind === "model") {
      this.#said += entry.text;
      return undefined;
    }
    await this.#flush();
    if (entry.kind !== "call") {
      this.#note(await this.#cursor.take(entry, true));
      return undefined;
    }
    const { objections, removed } = this.terms;
    const judged = await this.#cursor.call(entry, (call) => ({
      findings: [...(objections?.(call) ?? []), ...(removed.has(call.tool) ? [REMOVED] : [])],
      isForbidden: removed.has(call.tool),
    }));
    this.#note(judged);
    return judged;
  }

  /** To be called also when a reply breaks off, so that what was redacted is logged. */
  async end(): Promise<void> {
    await this.#flush();
    for (const answer of this.#answers.splice(0)) this.#note(await answer.report());
  }

  keep({ id, isComplete, items = new Map(), held }: Kept): void {
    const { cache, root } = this.scope;
    const { position } = this.#cursor;
    cache.set("reply", keyOf(root, id), position.thread, {
      request: this.request,
      ...(isComplete && { end: position, held }),
    });
    for (const [name, entries] of items) cache.set("item", keyOf(root, name), position.thread, entries);
  }

  async #flush(): Promise<void> {
    const text = this.#said;
    this.#said = "";
    if (text.trim() !== "") this.#note(await this.#cursor.take({ kind: "model", text }, true));
  }

  #note(judged: Judged | undefined): void {
    if (judged) this.judged.push(judged);
  }
}
