import { setImmediate as breathe } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Finding } from "../../detectors/finding.js";
import { overLimit } from "../../detectors/limits.js";
import { defineMessages } from "../../detectors/message.js";
import { BehavioralRules } from "../../detectors/methods/span-rules.js";
import { BartizanError } from "../../errors.js";
import { firstValues } from "../../rules/methods/trace.js";
import type { Core } from "../core.js";
import type { Mode } from "../envelope.js";
import type { EvaluationResponse } from "../response.js";
import { carryOut } from "../responses/carry-out.js";
import { missingOpinion } from "../second-opinion.js";
import { decisionOf } from "../verdict.js";
import { judgeTrace } from "./judge-trace.js";
import type { SentSpan } from "./otlp.js";
import { inOrder } from "./steps.js";

const say = defineMessages({
  dropped:
    "Earlier spans of this trace were let go, for their number or age, so these are judged without them.",
  policyGone: "The sender's policy is no longer loaded.",
});

export const TRACE_LIMITS = {
  /** A trace is judged once its root has come and no span has for this long. */
  settleMs: 500,
  /** One that is still going on is judged this long after its first unjudged span. */
  patienceMs: 5000,
  /** It is held this long after its last span, for any that come late. */
  lateMs: 300_000,
  maxSpans: 10_000,
  maxTraceBytes: 8 * 2 ** 20,
  /** For all traces together. Those idle longest are judged for the last time to make room. */
  maxBytes: 64 * 2 ** 20,
  /** How many spans that were let go are still recognised if they come again. */
  remembered: 100_000,
};
export type TraceLimits = typeof TRACE_LIMITS;

export interface TraceVerdict {
  readonly traceId: string;
  readonly owner: string;
  readonly response: EvaluationResponse;
}

/** Who sent some spans. Traces and windows of different owners never mix. */
export interface Sender {
  readonly owner?: string;
  readonly mode?: Mode;
  /** By default the core's chosen policy. */
  readonly policyId?: string;
}

type KnownSender = Sender & Required<Pick<Sender, "owner" | "mode">>;

interface Held extends KnownSender {
  readonly key: string;
  readonly spans: Map<string, SentSpan>;
  readonly unjudged: Set<SentSpan>;
  readonly noted: Finding[];
  bytes: number;
  hasRoot: boolean;
  lastAt: number;
  waitingSince: number;
  /** A long trace is judged again less often, so that judging it takes a bounded share of the time. */
  restsUntil: number;
  /** What its last verdict said, and whether that was of a whole trace. */
  told?: string;
  isSettled: boolean;
}

const REST_FACTOR = 20;
const MAX_NOTED = 100;

/**
 * Gathers spans that come late, twice or out of order into traces, in bounded memory. A trace gets one verdict, and
 * another only if later spans change what holds it. It has no timer: call `sweep` now and then, and `flush` at the end.
 */
export class TraceCollector {
  private readonly limits: TraceLimits;
  /** Idle longest first. */
  private readonly held = new Map<string, Held>();
  private readonly waiting = new Set<Held>();
  private readonly gone: LRUCache<string, true>;
  private readonly invariants = firstValues();
  private behavioral?: { readonly core: Core; readonly rules: BehavioralRules };
  private bytes = 0;
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly coreNow: () => Core,
    private readonly onVerdict: (verdict: TraceVerdict) => void | Promise<void>,
    limits: Partial<TraceLimits> = {},
  ) {
    this.limits = { ...TRACE_LIMITS, ...limits };
    this.gone = new LRUCache({ max: this.limits.remembered });
  }

  get heldBytes(): number {
    return this.bytes;
  }

  /** Settles once there is room for the spans, which slows a sender to the pace of judging. */
  add(spans: readonly SentSpan[], { owner = "", mode = "observe", policyId }: Sender = {}): Promise<void> {
    return this.inTurn(async () => {
      const { maxSpans, maxTraceBytes, maxBytes } = this.limits;
      for (const span of spans) {
        const key = `${owner} ${span.traceId}`;
        let trace = this.held.get(key);
        if (trace?.spans.has(span.spanId) || this.gone.has(`${key} ${span.spanId}`)) continue;
        if (trace && (trace.spans.size >= maxSpans || trace.bytes + span.size > maxTraceBytes)) {
          await this.release(trace);
          trace = undefined;
        }
        this.hold(trace ?? this.begin(key, span, { owner, mode, policyId }), span);
        if (this.bytes <= maxBytes) continue;
        // Well below the limit, so that the next span does not start the search again.
        for (const idlest of this.held.values()) {
          if (this.bytes <= 0.9 * maxBytes) break;
          await this.release(idlest);
        }
      }
    });
  }

  /** Judges the traces that are due, and lets go of those too old to get another span. */
  sweep(now = Date.now()): Promise<void> {
    return this.inTurn(async () => {
      const { settleMs, patienceMs, lateMs } = this.limits;
      for (const trace of this.waiting) {
        const isQuiet = trace.hasRoot && now - trace.lastAt >= settleMs;
        if (now >= trace.restsUntil && (isQuiet || now - trace.waitingSince >= patienceMs))
          await this.judge(trace, !isQuiet);
      }
      for (const trace of this.held.values()) {
        if (now - trace.lastAt < lateMs) break;
        await this.release(trace);
      }
    });
  }

  /** Judges every trace as it stands, and lets go of it. */
  flush(): Promise<void> {
    return this.inTurn(async () => {
      for (const trace of this.held.values()) await this.release(trace);
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.latest.then(work);
    this.latest = done.catch(() => undefined);
    return done;
  }

  private begin(key: string, first: SentSpan, sender: KnownSender): Held {
    const noted = this.gone.has(key) ? [overLimit("trace-limits", first.id, say.dropped())] : [];
    const counts = { bytes: 0, lastAt: 0, waitingSince: 0, restsUntil: 0, hasRoot: false, isSettled: false };
    return { key, ...sender, spans: new Map(), unjudged: new Set(), noted, ...counts };
  }

  private hold(trace: Held, span: SentSpan): void {
    trace.lastAt = Date.now();
    if (trace.unjudged.size === 0) trace.waitingSince = trace.lastAt;
    trace.spans.set(span.spanId, span);
    trace.unjudged.add(span);
    trace.hasRoot ||= span.parentId === undefined;
    trace.isSettled = false;
    trace.bytes += span.size;
    this.bytes += span.size;
    this.waiting.add(trace);
    this.held.delete(trace.key);
    this.held.set(trace.key, trace);
  }

  private async release(trace: Held): Promise<void> {
    this.held.delete(trace.key);
    this.bytes -= trace.bytes;
    for (const id of trace.spans.keys()) this.gone.set(`${trace.key} ${id}`, true);
    this.gone.set(trace.key, true);
    if (!trace.isSettled) await this.judge(trace, false);
  }

  private async judge(trace: Held, isPartial: boolean): Promise<void> {
    const { owner, mode, noted, policyId } = trace;
    const shared = this.coreNow();
    const policy = shared.policies.byId.get(policyId ?? "") ?? shared.policies.chosen;
    const core = { ...shared, policies: { ...shared.policies, chosen: policy } };
    const startedAt = Date.now();
    const spans = inOrder(trace.spans);
    const { traceId } = spans[0]!;
    if (policyId !== undefined && policyId !== policy.id && noted.length < MAX_NOTED)
      noted.push(overLimit("trace-limits", spans[0]!.id, say.policyGone()));
    if (this.behavioral?.core !== shared)
      this.behavioral = { core: shared, rules: new BehavioralRules(core.inspectText.rules) };
    const fresh = withSession(spans, traceId, trace.unjudged);
    noted.push(
      ...this.behavioral.rules.add(fresh, policy, { owner }).slice(0, Math.max(0, MAX_NOTED - noted.length)),
    );
    trace.unjudged.clear();
    this.waiting.delete(trace);
    // A trace that has its root and keeps getting spans is judged once more when it falls quiet.
    if (isPartial && trace.hasRoot) this.waiting.add(trace);
    trace.waitingSince = startedAt;

    const occasion = { mode, isPartial, noted, shared: { values: this.invariants, owner } };
    const response = await judgeTrace(core, spans, occasion).catch((error: unknown) => {
      if (!(error instanceof BartizanError)) throw error;
      // Nobody is waiting for this verdict who could be given the provider's error instead.
      const gap = missingOpinion(spans[0]!.id, error.code);
      const chosen = { ...policy, semantic: { ...policy.semantic, required: false } };
      const alone = { ...core, provider: undefined, policies: { ...core.policies, chosen } };
      return judgeTrace(alone, spans, { ...occasion, noted: [...noted, gap] });
    });
    trace.isSettled = !isPartial;
    trace.restsUntil = Date.now() + Math.min(REST_FACTOR * (Date.now() - startedAt), this.limits.lateMs);

    const holding = response.deterministicFindings.filter(
      (finding) => decisionOf(finding, policy) !== "allow" || finding.actions,
    );
    const told = holding
      .map(({ ruleId, path }) => `${ruleId} ${path}`)
      .sort()
      .join();
    if (told !== (trace.told ?? (isPartial ? "" : undefined))) {
      trace.told = told;
      await this.onVerdict({
        traceId,
        owner,
        response: await carryOut(response, policy, { alerts: core.alerts }),
      });
    }
    await breathe();
  }
}

/** Often only the root names the session and the user. A trace that names no session is one of its own. */
function withSession(spans: readonly SentSpan[], traceId: string, wanted: ReadonlySet<SentSpan>): SentSpan[] {
  const stated = (name: string): unknown =>
    spans.find(({ attributes }) => attributes[name] !== undefined)?.attributes[name];
  const context = {
    "session.id": stated("session.id") ?? stated("conversation.id") ?? traceId,
    "user.id": stated("user.id"),
  };
  return spans
    .filter((span) => wanted.has(span))
    .map((span) => ({ ...span, attributes: { ...context, ...span.attributes } }));
}
