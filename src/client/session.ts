import { isDeepStrictEqual } from "node:util";
import { ServiceError } from "./error.js";
import type { CallOptions, Evaluation, RemoteSession } from "./types.js";

export interface Step {
  readonly method: "record" | "read" | "check";
  readonly kind?: string;
  readonly tool?: string;
  readonly arguments?: object;
}

const MAX_UNRECORDED = 1024;

/**
 * The service stores nothing of a run, so its steps are kept here, and `send` takes them all to judge the last.
 * `copy` gives a step as it is now, whatever the caller does with it later.
 */
export function remoteSession(
  copy: (step: Step, how: CallOptions) => Step,
  send: (steps: readonly Step[], how: CallOptions) => Promise<Evaluation>,
): RemoteSession {
  const steps: Step[] = [];
  /** Calls that joined the run when they were checked, and that the caller has yet to record. */
  const unrecorded: { readonly call: Step; readonly verdict: Evaluation }[] = [];
  let checking = 0;
  let latest: Promise<unknown> = Promise.resolve();

  function inTurn(work: () => Promise<Evaluation>): Promise<Evaluation> {
    const done = latest.then(work);
    latest = done.catch(() => undefined);
    return done;
  }

  /** A step that got no verdict stays, so that later calls are judged against it. Only an invalid one is dropped. */
  async function take(step: Step, how: CallOptions): Promise<Evaluation> {
    steps.push(step);
    try {
      return await send(steps, how);
    } catch (error) {
      const isInvalid = error instanceof ServiceError && error.code === "INVALID_SCHEMA";
      if (isInvalid || step.method === "check") steps.pop();
      throw error;
    }
  }

  return {
    async record(event, how = {}) {
      const step = copy({ ...event, method: "record" }, how);
      return inTurn(async () => {
        const at =
          step.kind === "tool_call"
            ? unrecorded.findIndex(({ call }) => isDeepStrictEqual(call, recordOf(step)))
            : -1;
        return at === -1 ? take(step, how) : { ...unrecorded.splice(at, 1)[0]!.verdict, type: "trace" };
      });
    },
    async read(text, how = {}) {
      const step = copy({ ...text, method: "read" }, how);
      return inTurn(() => take(step, how));
    },
    async check(call, how = {}) {
      const step = copy({ ...call, method: "check" }, how);
      checking++;
      return inTurn(async () => {
        const verdict = await take(step, how).finally(() => checking--);
        // The caller cannot record this call before the checks that wait behind it are answered.
        if (checking > 0 && verdict.decision === "allow") {
          steps.push(recordOf(step));
          if (unrecorded.push({ call: recordOf(step), verdict }) > MAX_UNRECORDED) unrecorded.shift();
        }
        return verdict;
      });
    },
  };
}

function recordOf({ tool, arguments: args = {} }: Step): Step {
  return { method: "record", kind: "tool_call", tool, arguments: args };
}
