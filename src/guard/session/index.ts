import { isDeepStrictEqual } from "node:util";
import type { JsonObject, ToolCall, TraceEvent } from "../../detectors/inputs.js";
import { type Core, policyOf } from "../core.js";
import type { Mode } from "../envelope.js";
import type { EvaluationResponse } from "../response.js";
import {
  parse,
  sessionCallSchema,
  sessionEventSchema,
  sessionOptionsSchema,
  sessionTextSchema,
} from "../schemas.js";
import { SessionEngine } from "./engine.js";

export interface SessionOptions {
  /** What the user asked for. Without it, a value from nowhere is presumed to be the user's. */
  readonly goal?: string;
  /** Such as `email.read`. An empty list grants nothing; without a list, capabilities are not checked. */
  readonly grantedCapabilities?: readonly string[];
  /** A policy's id. */
  readonly policy?: string;
  readonly mode?: Mode;
  /** What trace and behavioral rules see on each of its steps, such as `user.id`. */
  readonly attributes?: JsonObject;
}

/** An event of the evaluate contract's `trace`. It is numbered if it has no id. */
export type SessionEvent = Omit<TraceEvent, "id"> & { readonly id?: string };

/** One run of an agent, judged step by step. Steps take effect in the order of the calls, awaited or not. */
export interface Session {
  /** Adds what happened to the run, and judges it as that step of a `trace` would be judged. */
  record(event: SessionEvent): Promise<EvaluationResponse>;
  /** Adds what the agent is about to read to the run, and judges the text itself, so that it can be withheld. */
  read(
    text: Pick<SessionEvent, "tool" | "source"> & {
      readonly content: string;
      /** For each part that could not be turned into text, a sentence that says so. The check is then incomplete. */
      readonly unread?: readonly string[];
    },
  ): Promise<EvaluationResponse>;
  /**
   * Judges a call that the agent wants to make next, without recording it. Checks that overlap are parallel calls: each
   * is judged as if those that were allowed before it had been made.
   */
  check(call: { readonly tool: string; readonly arguments?: JsonObject }): Promise<EvaluationResponse>;
}

const MAX_UNRECORDED = 1024;

/** The library's door: it checks what a caller hands in, and leaves enforcement to them. */
export function createSession(core: Core, options: SessionOptions): Session {
  const { policy, mode = "observe", ...rest } = parse(sessionOptionsSchema, options);
  const engine = new SessionEngine(core, { ...rest, mode, policy: policyOf(core, policy, "policy") });
  let checking = 0;
  /** Calls that joined the run when they were checked, and that the caller has yet to record. */
  const unrecorded: { readonly call: ToolCall; readonly verdict: EvaluationResponse }[] = [];

  return {
    async record(value) {
      const event = parse(sessionEventSchema, value);
      const recorded = { tool: event.tool, arguments: event.arguments ?? {} };
      const at =
        event.kind === "tool_call"
          ? unrecorded.findIndex(({ call }) => isDeepStrictEqual(call, recorded))
          : -1;
      if (at === -1) return engine.record(event);
      engine.nextPlace();
      return { ...unrecorded.splice(at, 1)[0]!.verdict, type: "trace" };
    },
    async read(value) {
      const { source = "tool_result", content, tool, unread } = parse(sessionTextSchema, value);
      const place = engine.nextPlace();
      const input = { kind: "tool_result", source, content, tool };
      const path = `${place.path}.content`;
      const subject = {
        text: content,
        path,
        source: source === "user" ? "tool_result" : source,
        trust: "untrusted",
      } as const;
      return engine.read({ texts: [subject], unread, input, tool }, place);
    },
    async check(value) {
      const call = parse(sessionCallSchema, value);
      const goesAhead = (verdict: EvaluationResponse): boolean => {
        // The caller cannot record this call before the checks that wait behind it are answered.
        const isAhead = checking > 1 && verdict.decision === "allow";
        if (isAhead && unrecorded.push({ call, verdict }) > MAX_UNRECORDED) unrecorded.shift();
        return isAhead;
      };
      checking++;
      return engine.call(call, { rule: (verdict) => verdict, goesAhead }).finally(() => checking--);
    },
  };
}
