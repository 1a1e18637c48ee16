import type { Judged } from "../guard/conversation/cursor.js";
import type { Format } from "../guard/conversation/formats/index.js";
import type { Envelope } from "../guard/envelope.js";
import type { EvaluationResponse } from "../guard/response.js";
import type { ScanResult } from "../guard/scan.js";
import type { Session, SessionOptions } from "../guard/session/index.js";

export interface ClientOptions {
  /** Where the service is, such as `http://127.0.0.1:8642`. A path, as behind a proxy, is kept. */
  readonly url: string;
  readonly apiKey: string;
  /** For a whole call, with its retries and pauses. One minute, if absent. */
  readonly timeoutMs?: number;
  /** For one attempt at an evaluation or a poll. 15 seconds, if absent. */
  readonly attemptTimeoutMs?: number;
  /** Attempts after the first. Four, if absent. */
  readonly retries?: number;
  /** In place of the global one, to add a proxy or tracing. */
  readonly fetch?: typeof fetch;
}

export interface CallOptions {
  /** In place of the client's. */
  readonly timeoutMs?: number;
  /** Ends the call, which then throws the signal's reason. */
  readonly signal?: AbortSignal;
}

export interface Evaluation extends EvaluationResponse {
  /** Whether this is the stored reply to an earlier attempt with the same key, which cost nothing more. */
  readonly idempotentReplay: boolean;
}

export interface ConversationRequest
  extends Omit<SessionOptions, "policy">, Pick<Envelope, "policy" | "metadata"> {
  readonly format: Format;
  /** A request to that API, with the model's reply added to it if that is to be judged. */
  readonly conversation: object;
  /** What the model's text may show to the user. All but secrets, if absent. */
  readonly allowedDataClasses?: readonly string[];
}

/** The verdict on the riskiest of the newest steps. */
export interface ConversationVerdict extends Evaluation {
  readonly steps: Pick<Judged, "kind" | "tool" | "callId" | "outcome" | "replacement" | "verdict">[];
}

/** The library's session, judged by the service. Steps take effect in the order of the calls, awaited or not. */
export type RemoteSession = {
  readonly [Method in "record" | "read" | "check"]: (
    step: Parameters<Session[Method]>[0],
    options?: CallOptions,
  ) => Promise<Evaluation>;
};

export interface Scan extends ScanResult {
  readonly meta: ScanResult["meta"] & { readonly inputHash: string; readonly evaluationId: string };
  /** Present if it was asked for. */
  readonly deepAnalysis?: {
    readonly queueId: string;
    readonly status: "pending";
    readonly pollEndpoint: string;
  };
}

export interface DeepAnalysis {
  /** From 0 to 100. */
  readonly deepScore: number;
  readonly confidence: number;
  readonly reasoning: string;
  readonly recommendations: string[];
}

/** Each method resolves to a result, whatever its decision, or throws a `ServiceError`. */
export interface Client {
  /** All attempts share one idempotency key, made here unless it is given, so it is charged at most once. */
  evaluate(
    envelope: Envelope,
    options?: CallOptions & { readonly idempotencyKey?: string },
  ): Promise<Evaluation>;
  /** Judges the newest steps of a conversation with a model. It is charged at most once, as `evaluate` is. */
  conversation(
    request: ConversationRequest,
    options?: CallOptions & { readonly idempotencyKey?: string },
  ): Promise<ConversationVerdict>;
  /** Follows one run of an agent. Nothing is sent until its first step, and each step costs a credit. */
  session(options?: SessionOptions): RemoteSession;
  /** A scan has no idempotency key, so it is retried only where it certainly was not charged. */
  scan(text: string, options?: CallOptions & { readonly deepAnalysis?: boolean }): Promise<Scan>;
  /** Polls until the deep analysis that a scan has queued is done. */
  deepAnalysis(queueId: string, options?: CallOptions): Promise<DeepAnalysis>;
}
