import { types } from "node:util";
import type { Tool, ToolExecutionOptions, ToolSet } from "ai";
import { WITHHELD } from "../../detectors/message.js";
import { BartizanError } from "../../errors.js";
import type { Guard } from "../../guard/guard.js";
import { isRecord } from "../../json.js";
import { Checkpoint, type GuardToolsOptions, ToolStoppedError } from "./checkpoint.js";
import { contentOfOutput, textOf } from "./content.js";
import { conversationsOf } from "./conversation.js";

export { type GuardToolsOptions, ToolStoppedError, type ToolVerdict } from "./checkpoint.js";

type AnyTool = Tool<unknown, unknown>;
type Open = (input: unknown, execution: ToolExecutionOptions) => Checkpoint;

/**
 * The same tools, with each call judged before it runs and each result before the model reads it. The mode is
 * `enforce` unless you choose another. Each turn of each chat gets a session of its own, built from its messages.
 * @throws {BartizanError} `INVALID_SCHEMA`, for an argument of the wrong kind, or an option that a session does not take.
 */
export function guardTools<TOOLS extends ToolSet>(
  guard: Guard,
  tools: TOOLS,
  options: GuardToolsOptions = {},
): TOOLS {
  const { onReview, onVerdict, mode = "enforce", ...rest } = options;
  checkArguments(guard, tools, rest);
  const sessionOptions = { ...rest, mode };
  // A bad option fails here, where the developer sees it. Inside a tool, only the model would.
  guard.session(sessionOptions);
  const conversationOf = conversationsOf(guard, sessionOptions);
  const entries = Object.entries(tools).map(([name, tool]) => {
    const open: Open = (input, execution) =>
      new Checkpoint(
        conversationOf(execution.messages),
        { onReview, onVerdict, mode },
        name,
        input,
        execution,
      );
    return [name, guarded(tool as AnyTool, open)];
  });
  return Object.fromEntries(entries) as TOOLS;
}

/** For callers without types. */
function checkArguments(guard: unknown, tools: unknown, sessionOptions: object): void {
  const mistake = (path: string, issue: string): Error =>
    new BartizanError("INVALID_SCHEMA", [{ path, issue }]);
  if (!isRecord(guard) || typeof guard.session !== "function")
    throw mistake("guard", "expected the result of await createGuard()");
  if (!isRecord(tools) || !Object.values(tools).every(isRecord))
    throw mistake("tools", "expected an object of tools by name, as generateText takes");
  for (const [name, value] of Object.entries(sessionOptions))
    if (typeof value === "function") throw mistake(name, "is not a callback; there are onReview, onVerdict");
}

function guarded(tool: AnyTool, open: Open): AnyTool {
  const { execute } = tool;
  if (!execute) return tool.type === "provider" ? tool : guardedForTheCaller(tool, open);

  /** Yields what the tool streams, and returns its last output once that has passed. */
  async function* run(input: unknown, execution: ToolExecutionOptions): AsyncGenerator<unknown, unknown> {
    const checkpoint = open(input, execution);
    await checkpoint.admit();
    let output: unknown;
    try {
      const result: unknown = execute!.call(tool, input, execution);
      if (isAsyncIterable(result)) for await (output of result) yield output;
      else output = await result;
    } catch (error) {
      // The model reads an error's message as it would a result.
      const message = await checkpoint.release(textOf(error), (content) => ({ content }));
      throw message === textOf(error) ? error : new Error(message, { cause: error });
    }
    const released = await checkpoint
      .release(output, async (given) => {
        const shown = await tool.toModelOutput?.({ toolCallId: execution.toolCallId, input, output: given });
        return shown ? contentOfOutput(shown) : { content: textOf(given) };
      })
      .catch((error: unknown) => {
        // As an error, it would have the model make the change again.
        if (error instanceof ToolStoppedError && checkpoint.isChange) return error.message;
        throw error;
      });
    // Of a tool that streams, the model reads what was yielded last.
    if (released !== output) yield released;
    return released;
  }

  // The SDK must be told at once whether a tool streams, and the tool cannot be asked before its call has passed.
  const streams = types.isGeneratorFunction(execute);
  const { toModelOutput } = tool;
  return {
    ...tool,
    execute: streams ? run : (input, execution) => lastOf(run(input, execution)),
    ...(toModelOutput && {
      toModelOutput: (result) =>
        typeof result.output === "string" && result.output.startsWith(WITHHELD)
          ? { type: "text", value: result.output }
          : toModelOutput.call(tool, result),
    }),
  };
}

/** The application runs such a tool itself, so the only way to stop it is to fail the step. */
function guardedForTheCaller(tool: AnyTool, open: Open): AnyTool {
  return {
    ...tool,
    async onInputAvailable(execution) {
      await open(execution.input, execution).admit();
      await tool.onInputAvailable?.(execution);
    },
  };
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.asyncIterator in value;
}

async function lastOf(outputs: AsyncGenerator<unknown, unknown>): Promise<unknown> {
  let step = await outputs.next();
  while (!step.done) step = await outputs.next();
  return step.value;
}
