import { retryAfterOf } from "../retry-after.js";
import type { ErrorDetail } from "../errors.js";

/** What any reply's JSON may hold, before it is known to be the one that was asked for. */
export type Body = Readonly<Partial<Record<string, unknown>>>;

export interface Reply {
  readonly body: Body;
  readonly retryAfterMs?: number;
}

export interface Failure {
  readonly code: string;
  readonly message: string;
  readonly status?: number;
  readonly details?: readonly ErrorDetail[];
  readonly retryAfterMs?: number;
  readonly cause?: unknown;
  /** Whether the same request could succeed later. */
  readonly isPassing: boolean;
  /** Whether the service may have carried it out all the same. */
  readonly isInDoubt: boolean;
}

export interface Outgoing {
  readonly url: URL;
  readonly init: RequestInit;
  /** Whether a body is the result, so that no other server's 200 can pass for a verdict. */
  readonly isResult: (body: Body) => boolean;
}

/** Failures of the service's own that come before the charge. A database can fail after it has committed one. */
const UNCHARGED = new Set(["INVALID_PROVIDER_RESPONSE", "AGENT_SECURITY_TIMEOUT"]);
/** These last until the operator acts. */
const LASTING = new Set(["AGENT_SECURITY_NOT_CONFIGURED", "AGENT_SECURITY_DISABLED"]);
const PASSING_STATUSES = new Set([408, 429, 500, 502, 503, 504]);
const CERTIFICATE_FAULT = /CERT|SIGNATURE|^ERR_SSL_WRONG_VERSION_NUMBER$/;

/** Sends a request once, and says what came of it. `timeoutMs` covers the reply's body too. */
export async function attempt(
  send: typeof fetch,
  { url, init, isResult }: Outgoing,
  timeoutMs: number,
): Promise<Reply | Failure> {
  const timeout = AbortSignal.timeout(Math.ceil(timeoutMs));
  const signal = init.signal ? AbortSignal.any([init.signal, timeout]) : timeout;
  let response: Response;
  let text: string;
  try {
    // A redirect would take the text, and perhaps the key, somewhere that nobody configured.
    response = await send(url, { ...init, signal, redirect: "manual" });
    text = await response.text();
  } catch (error) {
    init.signal?.throwIfAborted();
    if (!timeout.aborted) return brokenBy(error, url);
    return {
      code: "TIMED_OUT",
      message: `${url.origin} did not answer in time`,
      isPassing: true,
      isInDoubt: true,
    };
  }
  const reply = { body: bodyOf(text), retryAfterMs: retryAfterOf(response.headers) };
  return response.ok && isResult(reply.body) ? reply : refusalOf(response.status, reply, url);
}

function refusalOf(status: number, { body, retryAfterMs }: Reply, url: URL): Failure {
  const { code, error, details } = body;
  const isPassing = PASSING_STATUSES.has(status);
  const isInDoubt = status < 300 || status >= 500;
  if (status < 400 || typeof code !== "string" || typeof error !== "string") {
    const advice = status >= 300 && status < 400 ? "; redirects are not followed, so give the final URL" : "";
    const message = `${url.origin} answered ${status}, with no reply of the service's${advice}`;
    return { code: "UNEXPECTED_RESPONSE", message, status, retryAfterMs, isPassing, isInDoubt };
  }
  return {
    code,
    message: error,
    status,
    details: Array.isArray(details) ? (details as ErrorDetail[]) : [],
    retryAfterMs,
    isPassing: isPassing && !LASTING.has(code),
    isInDoubt: isInDoubt && !LASTING.has(code) && !UNCHARGED.has(code),
  };
}

function brokenBy(error: unknown, url: URL): Failure {
  const root = rootOf(error);
  const { code = "", syscall = "", message } = root as Partial<NodeJS.ErrnoException>;
  const isUntrusted = CERTIFICATE_FAULT.test(code);
  const isUnconnected =
    syscall === "connect" || syscall === "getaddrinfo" || code === "UND_ERR_CONNECT_TIMEOUT";
  return {
    code: "CONNECTION_FAILED",
    message: `the connection to ${url.origin} failed: ${code || (message ?? "no cause given")}`,
    cause: error,
    isPassing: !isUntrusted,
    isInDoubt: !isUntrusted && !isUnconnected,
  };
}

/** `fetch` wraps the system's error, and a name with several addresses fails with one for each. */
function rootOf(error: unknown): object {
  if (error instanceof AggregateError) return rootOf(error.errors[0]);
  if (!(error instanceof Error)) return {};
  return error.cause instanceof Error ? rootOf(error.cause) : error;
}

function bodyOf(text: string): Body {
  try {
    return Object(JSON.parse(text)) as Body;
  } catch {
    return {};
  }
}
