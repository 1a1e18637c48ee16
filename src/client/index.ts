import { BartizanError } from "../errors.js";
import { plainJson } from "../guard/plain-json.js";
import { checkOptions } from "../options.js";
import type { Body } from "./attempt.js";
import { ServiceError } from "./error.js";
import { type Call, pause, type Transport, withRetries } from "./retry.js";
import { remoteSession } from "./session.js";
import type {
  CallOptions,
  Client,
  ClientOptions,
  ConversationRequest,
  ConversationVerdict,
  DeepAnalysis,
  Evaluation,
  RemoteSession,
  Scan,
} from "./types.js";

export { ServiceError };
export type {
  Client,
  ClientOptions,
  ConversationRequest,
  ConversationVerdict,
  DeepAnalysis,
  Evaluation,
  RemoteSession,
  Scan,
};

const CALL_OPTIONS = { timeoutMs: "milliseconds", signal: "signal" } as const;
const CONVERSATION_PATH = "/api/v1/agent/conversation";
const POLL_MS = 1000;
/** What a header can carry unchanged. */
const TOKEN = /^[\x21-\x7e]+$/;

/**
 * A client of `bartizan serve`. It connects at its first call.
 * @throws {ServiceError} `INVALID_SETTING`
 */
export function createClient(options: ClientOptions): Client {
  checked(() => {
    checkOptions(options, {
      url: "string",
      apiKey: "string",
      timeoutMs: "milliseconds",
      attemptTimeoutMs: "milliseconds",
      retries: "count",
      fetch: "function",
    });
  });
  const { timeoutMs = 60_000, attemptTimeoutMs = 15_000, retries = 4 } = options;
  const transport: Transport = {
    fetch: options.fetch ?? ((...args) => fetch(...args)),
    attemptTimeoutMs,
    retries,
  };
  const base = baseOf(options.url);
  const authorization = `Bearer ${tokenOf("apiKey", options.apiKey)}`;

  function callOf(
    path: string,
    how: CallOptions,
    body?: object,
    idempotencyKey?: string,
  ): Omit<Call, "charge" | "isResult"> {
    const headers = {
      authorization,
      ...(body && { "content-type": "application/json" }),
      ...(idempotencyKey && { "idempotency-key": idempotencyKey }),
    };
    return {
      url: new URL(base + path),
      init: { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal: how.signal },
      deadline: performance.now() + (how.timeoutMs ?? timeoutMs),
      idempotencyKey,
    };
  }

  async function judge(
    path: string,
    request: object,
    how: CallOptions & { readonly idempotencyKey?: string } = {},
  ): Promise<Evaluation> {
    const plain = plainOf(request, how, { ...CALL_OPTIONS, idempotencyKey: "string" });
    const key = tokenOf("idempotencyKey", how.idempotencyKey ?? crypto.randomUUID());
    const call = callOf(path, how, plain, key);
    const { body } = await withRetries(transport, { ...call, charge: "once", isResult: isEvaluation });
    return body as unknown as Evaluation;
  }

  return {
    evaluate: (envelope, how) => judge("/api/v1/agent/evaluate", envelope, how),

    conversation: (request, how) => judge(CONVERSATION_PATH, request, how) as Promise<ConversationVerdict>,

    session({ policy, mode = "observe", ...rest } = {}) {
      const terms = plainOf({ ...rest, mode, policy: policy === undefined ? undefined : { id: policy } }, {});
      return remoteSession(plainOf, (steps, how) =>
        judge(CONVERSATION_PATH, { ...terms, format: "session", steps }, how),
      );
    },

    async scan(input, how = {}) {
      checked(() => {
        checkOptions(how, { ...CALL_OPTIONS, deepAnalysis: "boolean" });
      });
      const call = callOf("/api/scan", how, { input, deepAnalysis: how.deepAnalysis });
      const { body } = await withRetries(transport, { ...call, charge: "each", isResult: isScan });
      return body as unknown as Scan;
    },

    async deepAnalysis(queueId, how = {}) {
      checked(() => {
        checkOptions(how, CALL_OPTIONS);
      });
      const call = callOf(`/api/scan/result?${String(new URLSearchParams({ id: queueId }))}`, how);
      for (;;) {
        const reply = await withRetries(transport, { ...call, charge: "free", isResult: isJobState });
        if (reply.body.status !== "pending") return outcomeOf(reply.body);
        const pauseMs = reply.retryAfterMs || POLL_MS;
        if (performance.now() + pauseMs >= call.deadline)
          throw new ServiceError(
            "TIMED_OUT",
            "the deep analysis is still pending; its id can be polled again",
          );
        await pause(pauseMs, how.signal);
      }
    },
  };
}

function isEvaluation({ ok, decision }: Body): boolean {
  return ok === true && (decision === "allow" || decision === "review" || decision === "block");
}

function isScan({ success, analysis }: Body): boolean {
  return success === true && typeof (Object(analysis) as Body).score === "number";
}

function isJobState({ status, result }: Body): boolean {
  if (status === "completed") return typeof (Object(result) as Body).deepScore === "number";
  return status === "pending" || status === "failed" || status === "lost";
}

function outcomeOf({ status, result, code, error }: Body): DeepAnalysis {
  if (status === "completed") return result as DeepAnalysis;
  throw new ServiceError(status === "lost" ? "DEEP_ANALYSIS_LOST" : String(code), String(error));
}

/** JSON.stringify alone would send a Map as {}, and what it held would pass unjudged. */
function plainOf<T extends object>(value: T, how: object, known: object = CALL_OPTIONS): T {
  return checked(() => {
    checkOptions(how, known);
    return Object(plainJson(value)) as T;
  });
}

/** So that a caller has one class of error to catch. */
function checked<T>(check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof BartizanError)) throw error;
    throw new ServiceError(error.code, error.message, { details: error.details });
  }
}

function baseOf(text = ""): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) throw badSetting("url", "must start with http:// or https://");
  if (url.username || url.password || url.search || url.hash)
    throw badSetting("url", "must hold no credentials, query or fragment");
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** The line break after a key that was read from a file is dropped. */
function tokenOf(name: string, value = ""): string {
  const token = value.trim();
  if (TOKEN.test(token)) return token;
  throw badSetting(name, token ? "must be printable ASCII without spaces" : "is missing or empty");
}

function badSetting(path: string, issue: string): ServiceError {
  return new ServiceError("INVALID_SETTING", `${path}: ${issue}`, { details: [{ path, issue }] });
}
