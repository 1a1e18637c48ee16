import { hash } from "node:crypto";
import type { Finding } from "../../detectors/finding.js";
import { TraceRules } from "../../detectors/methods/span-rules.js";
import type { WatchOptions } from "../../rules/methods/trace.js";
import type { Core } from "../core.js";
import type { Mode } from "../envelope.js";
import { Reader } from "../reader.js";
import { type EvaluationResponse, responseOf } from "../response.js";
import { SessionEngine } from "../session/engine.js";
import { decide } from "../verdict.js";
import type { SentSpan } from "./otlp.js";
import { runOf } from "./steps.js";

export interface Occasion {
  readonly mode: Mode;
  /** Whether more of the trace is still expected. */
  readonly isPartial: boolean;
  readonly shared: WatchOptions["shared"];
  /** What the behavioral rules found as the spans came, and what went unjudged. */
  readonly noted: readonly Finding[];
}

/** Judges the spans of one trace, given in order, by provenance and by the rules. */
export async function judgeTrace(
  core: Core,
  spans: readonly SentSpan[],
  { mode, isPartial, shared, noted }: Occasion,
): Promise<EvaluationResponse> {
  const startedAt = performance.now();
  const policy = core.policies.chosen;
  const { steps, gaps } = runOf(spans);
  const reader = new Reader(core, policy);
  const session = new SessionEngine(core, { policy, mode, isRecorded: true });
  const byProvenance = await session.play(steps, reader, { hasSpans: true });
  const byRules = new TraceRules(core.inspectText.rules, policy, shared).judge(spans, { isPartial });
  const inputSha256 = hash("sha256", [spans[0]!.traceId, ...spans.map(({ spanId }) => spanId).sort()].join());
  const verdict = decide([...byProvenance, ...byRules, ...noted, ...(isPartial ? [] : gaps)], policy, {
    inputSha256,
  });
  return responseOf(core, { type: "trace", mode, policy, inputSha256, startedAt }, verdict, reader.signals());
}
