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
import { Enforcer } from "./enforcer.js";
import { type Reading, SessionEngine } from "./engine.js";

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

export interface ScreenOptions<T> extends Pick<SessionEvent, "tool" | "source"> {
  /** What the model reads of the value, if not the text itself or its JSON. It is asked again after a cut. */
  readonly textOf?: (
    value: T,
  ) => Awaitable<{ readonly content: string; readonly unread?: readonly string[] }>;
}

export interface Screening<T> {
  /** On the value as it was given. */
  readonly verdict: EvaluationResponse;
  /** If set, the model must not read the value at all. */
  readonly isWithheld: boolean;
  readonly isCut: boolean;
  /** What the model may read: the value itself, or a copy with markers in place of the passages that were cut. */
  readonly value: T | undefined;
}

type Awaitable<T> = T | Promise<T>;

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
   * As `read`, for a text or any JSON value, and in either mode it also acts on the verdict: where the value is blocked
   * for passages that can be located, it gives the value without them.
   */
  screen<T>(value: T, options?: ScreenOptions<T>): Promise<Screening<T>>;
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
  const enforcer = new Enforcer(core, engine, { name: "library" });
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
      const place = engine.nextPlace();
      return engine.read(readingOf(value, place.path), place);
    },
    async screen(value, { textOf = asText, ...origin } = {}) {
      const read = async (given: typeof value): Promise<Reading> =>
        readingOf({ ...origin, ...(await textOf(given)) }, "input");
      const {
        verdict,
        outcome,
        content,
        isCut = false,
      } = await enforcer.screen(value, read, { canAsk: false, mode: "enforce" });
      return {
        verdict,
        isCut,
        isWithheld: outcome === "refuse",
        value: outcome === "refuse" ? undefined : content,
      };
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

function readingOf(value: unknown, place: string): Reading {
  const { source = "tool_result", content, tool, unread } = parse(sessionTextSchema, value);
  const from = source === "user" ? "tool_result" : source;
  const texts = [{ text: content, path: `${place}.content`, source: from, trust: "untrusted" } as const];
  return { texts, unread, tool, input: { kind: "tool_result", source, content, tool } };
}

function asText(value: unknown): { content: string } {
  return { content: typeof value === "string" ? value : JSON.stringify(value ?? null) };
}
