import { fstatSync, readSync } from "node:fs";
import { homedir } from "node:os";
import { BartizanError, causeOf } from "../../errors.js";
import { readEvent } from "../../integrations/claude-code/events.js";
import { answer } from "../../integrations/claude-code/hook.js";
import type { HookOptions } from "../../integrations/claude-code/options.js";
import { Exit } from "../exit.js";
import { print, printError, toJson } from "../terminal.js";

const MAX_MIB = 128;

/** Exit status 2 is what makes Claude Code stop the call or the prompt. */
export async function hookCommand(options: HookOptions): Promise<number> {
  try {
    const event = readEvent(readInput());
    if (!event) return Exit.clean;
    if (event.name.startsWith("Pre")) await prepareForCall();
    const { env, platform } = process;
    const reply = await answer(event, options, {
      home: homedir(),
      project: env.CLAUDE_PROJECT_DIR || event.cwd,
      platform,
      env,
    });
    if (reply) print(toJson(reply));
    return Exit.clean;
  } catch (error) {
    const message = `Bartizan could not check this step: ${causeOf(error)}`;
    if (options.mode === "enforce") {
      printError(message);
      return Exit.error;
    }
    print(toJson({ systemMessage: message }));
    return Exit.clean;
  }
}

/**
 * A call's checks run many large patterns once or twice, so optimising those takes longer than it saves. The flag is
 * set last, because a code cache is good only under the flags that it was recorded with.
 */
async function prepareForCall(): Promise<void> {
  const [{ setFlagsFromString }] = await Promise.all([
    import("node:v8"),
    import("../../integrations/claude-code/session.js"),
    import("../../integrations/claude-code/tampering.js"),
  ]);
  if (process.env.BARTIZAN_RECORD_CODE_CACHE !== "1") setFlagsFromString("--no-regexp-optimization");
}

/** Without `process.stdin`, whose streams take a tenth of the hook's time to load. */
function readInput(): string {
  // On a terminal it would wait in silence, for someone who meant to install the hooks.
  if (fstatSync(0).isCharacterDevice())
    throw new BartizanError(
      "INVALID_JSON",
      "expected a hook's JSON object on standard input. To add the hooks, run `bartizan hook claude-code install`",
    );
  const chunks: Buffer[] = [];
  for (let size = 0; size <= MAX_MIB * 2 ** 20; size += chunks.at(-1)!.length) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = readSync(0, chunk);
    if (length === 0) return Buffer.concat(chunks).toString();
    chunks.push(chunk.subarray(0, length));
  }
  throw new BartizanError("PAYLOAD_TOO_LARGE", `it is larger than ${MAX_MIB} MiB`);
}
