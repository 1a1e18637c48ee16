import { operationOf } from "../../detectors/capabilities/index.js";
import { outcomeOf, refusedCall, withheldText } from "../../guard/enforcement.js";
import type { EvaluationResponse } from "../../guard/response.js";
import type { SessionOptions } from "../../guard/session/index.js";
import { argumentsOf, type Content, type Execution } from "./content.js";
import type { Conversation } from "./conversation.js";

/** A call that is about to run, or a result that the model is about to read, with the verdict on it. */
export interface ToolVerdict {
  readonly kind: "call" | "result";
  readonly tool: string;
  readonly toolCallId: string;
  readonly input: unknown;
  /** Of a result: the text that the model would read. */
  readonly content?: string;
  readonly verdict: EvaluationResponse;
}

export interface GuardToolsOptions extends SessionOptions {
  /** Decides what is up for review: only `true` lets it through. Without it, calls are stopped and results pass. */
  readonly onReview?: (review: ToolVerdict) => boolean | PromiseLike<boolean>;
  /** Hears of every verdict, in either mode. */
  readonly onVerdict?: (judged: ToolVerdict) => void | PromiseLike<void>;
}

/** What a guarded tool throws in place of running or answering. The model reads its message. */
export class ToolStoppedError extends Error {
  override readonly name = "ToolStoppedError";
  readonly kind: ToolVerdict["kind"];
  readonly verdict: EvaluationResponse;

  constructor({ kind, verdict }: Pick<ToolVerdict, "kind" | "verdict">) {
    super(kind === "call" ? refusedCall(verdict) : withheldText(verdict));
    this.kind = kind;
    this.verdict = verdict;
  }
}

/** One call's way past the guard: in, and out again with its result. */
export class Checkpoint {
  constructor(
    private readonly conversation: Conversation,
    private readonly options: GuardToolsOptions,
    private readonly tool: string,
    private readonly input: unknown,
    private readonly execution: Execution,
  ) {}

  /** Whether the tool's name says that it sends, pays, shares, or changes something. */
  get isChange(): boolean {
    const { verb = "read" } = operationOf({ name: this.tool });
    return verb !== "read" && verb !== "execute";
  }

  /** @throws {ToolStoppedError} if the call may not be made. */
  admit(): Promise<void> {
    const { conversation, execution } = this;
    const { session } = conversation;
    return conversation.inTurn(execution.messages, async () => {
      conversation.calls.add(execution.toolCallId);
      const call = { tool: this.tool, arguments: argumentsOf(this.input) };
      const judged = this.#judged("call", await session.check(call));
      if (!(await this.#passes(judged))) {
        // The person is not asked again if the model repeats the call.
        if (judged.verdict.decision === "review" && this.options.onReview)
          await session.record({ kind: "approval", ...call, content: "Refused." });
        throw new ToolStoppedError(judged);
      }
      execution.abortSignal?.throwIfAborted();
      await session.record({ kind: "tool_call", ...call });
    });
  }

  /**
   * Gives the value that the model may read: the same, or one with its injected passages cut.
   * @throws {ToolStoppedError} if it may read none of it.
   */
  async release<T>(value: T, textOf: (value: T) => Content | Promise<Content>): Promise<T> {
    const { session } = this.conversation;
    const { tool } = this;
    const text = await textOf(value);
    const screening =
      this.options.mode === "observe"
        ? { verdict: await session.read({ tool, ...text }), value, isCut: false, isWithheld: false }
        : await session.screen(value, { tool, textOf: (given) => (given === value ? text : textOf(given)) });
    this.conversation.results.add(this.execution.toolCallId);
    const judged = { ...this.#judged("result", screening.verdict), content: text.content };
    const passes = await this.#passes(judged);
    if (screening.isWithheld || !(passes || screening.isCut)) throw new ToolStoppedError(judged);
    return screening.value as T;
  }

  #judged(kind: ToolVerdict["kind"], verdict: EvaluationResponse): ToolVerdict {
    return { kind, tool: this.tool, toolCallId: this.execution.toolCallId, input: this.input, verdict };
  }

  async #passes(judged: ToolVerdict): Promise<boolean> {
    const { onReview, onVerdict } = this.options;
    await onVerdict?.(judged);
    const abilities = { canAsk: onReview !== undefined, withholdsUnchecked: true };
    const outcome = outcomeOf(judged.kind === "call" ? "call" : "text", judged.verdict, abilities);
    if (outcome !== "ask") return outcome !== "refuse";
    const answer: unknown = await onReview!(judged);
    return answer === true;
  }
}
