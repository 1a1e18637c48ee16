import type { OutputInput } from "../detectors/inputs.js";
import { outputRedactor, redactOutput } from "../detectors/output/index.js";
import { type Redactor, sensitiveRedactor } from "../detectors/output/stream.js";
import { redact } from "../detectors/sensitive/index.js";
import { BartizanError } from "../errors.js";
import { settled } from "../settled.js";
import { checkedGuardOptions, type Core, type GuardOptions, loadCore, warningsOf } from "./core.js";
import type { Envelope } from "./envelope.js";
import { evaluate } from "./evaluate.js";
import type { EvaluationResponse } from "./response.js";
import { redactMatches } from "./responses/redact.js";
import { judgeText, type ScanResult, scanResultOf } from "./scan.js";
import { outputSchema, outputTermsSchema, parse } from "./schemas.js";
import { createSession, type Session, type SessionOptions } from "./session/index.js";
import type { TraceResponse } from "./traces/index.js";

export interface Guard {
  /** @throws {BartizanError} `INVALID_SCHEMA`, with the path of each problem. */
  evaluate(envelope: Envelope): Promise<EvaluationResponse>;
  /** Judges each trace of an export in OTLP JSON. */
  evaluateTraces(otlp: object): Promise<TraceResponse[]>;
  /** Judges a text of any length as an untrusted message from a user. */
  scan(text: string): Promise<ScanResult>;
  session(options?: SessionOptions): Session;
  /** An output's content without what may not go to its destination; or a text without any sensitive data. */
  redact(output: OutputInput | string): Promise<string>;
  /** As `redact`, for a text that arrives in chunks. Without an output's terms, it removes all sensitive data. */
  redactor(output?: Omit<OutputInput, "content">): Redactor;
  /** A text without what the rules that asked for `redact_match` in its verdict match. */
  redactMatches(text: string, verdict: EvaluationResponse): Promise<string>;
  /** Objects of a STIX bundle that were left out, and rules that cannot run as things are set up. */
  readonly warnings: readonly string[];
}

/** @throws {BartizanError} `INVALID_SETTING`; or `INVALID_RULE` or `INVALID_POLICY`, with the file, position and cause. */
export async function createGuard(options: GuardOptions = {}): Promise<Guard> {
  return guardOf(await loadCore(checkedGuardOptions(options)));
}

export function guardOf(core: Core): Guard {
  const policy = core.policies.chosen;
  return {
    evaluate: (envelope) => evaluate(core, envelope),
    evaluateTraces: async (otlp) => (await import("./traces/index.js")).evaluateTraces(core, otlp),
    async scan(text) {
      if (typeof text !== "string" || text === "") {
        throw new BartizanError("INVALID_SCHEMA", [
          { path: "input", issue: "expected a string that is not empty" },
        ]);
      }
      return scanResultOf(
        core,
        await judgeText(core, text, { source: "user", trustLevel: "untrusted" }),
        text.length,
      );
    },
    session: (options = {}) => createSession(core, options),
    warnings: warningsOf(core),
    redactMatches: (text, verdict) => settled(() => redactMatches(core, text, verdict)),
    redactor: (output) =>
      output === undefined
        ? sensitiveRedactor(policy)
        : outputRedactor(parse(outputTermsSchema, output), policy),
    redact: (output) =>
      settled(() =>
        typeof output === "string"
          ? redact(output, policy)
          : redactOutput(parse(outputSchema, output), policy),
      ),
  };
}
