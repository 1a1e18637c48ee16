import type { ContentfulStatusCode } from "hono/utils/http-status";
import { BartizanError, type ErrorDetail } from "../../errors.js";

/** The evaluate contract's codes. */
export const CONTRACT_STATUSES = {
  INVALID_JSON: 400,
  IDEMPOTENCY_KEY_REQUIRED: 400,
  IDEMPOTENCY_KEY_INVALID: 400,
  AUTH_REQUIRED: 401,
  INSUFFICIENT_CREDITS: 402,
  INVALID_ORIGIN: 403,
  IDEMPOTENCY_CONFLICT: 409,
  PAYLOAD_TOO_LARGE: 413,
  UNSUPPORTED_CONTENT_TYPE: 415,
  INVALID_SCHEMA: 422,
  RATE_LIMITED: 429,
  INVALID_PROVIDER_RESPONSE: 502,
  DATABASE_UNAVAILABLE: 503,
  AGENT_SECURITY_NOT_CONFIGURED: 503,
  AGENT_SECURITY_DISABLED: 503,
  AGENT_SECURITY_TIMEOUT: 504,
} as const;

export const CONTRACT_CODES = Object.keys(CONTRACT_STATUSES) as ApiCode[];

export const STATUSES = {
  ...CONTRACT_STATUSES,
  ADMIN_REQUIRED: 403,
  NOT_FOUND: 404,
  METHOD_NOT_ALLOWED: 405,
  INVALID_RULE: 422,
  INVALID_POLICY: 422,
  INTERNAL_ERROR: 500,
} as const satisfies Record<string, ContentfulStatusCode>;

export type ApiCode = keyof typeof STATUSES;

/** A refusal. Its message goes to the client, so it never quotes the request. */
export class ApiError extends Error {
  readonly status: ContentfulStatusCode;
  readonly details?: readonly ErrorDetail[];
  /** In seconds. */
  readonly retryAfter?: number;

  constructor(
    readonly code: ApiCode,
    message: string,
    more: Pick<ApiError, "details" | "retryAfter"> = {},
  ) {
    super(message);
    this.status = STATUSES[code];
    this.details = more.details;
    this.retryAfter = more.retryAfter;
  }
}

export function busy(what: string): ApiError {
  return new ApiError("RATE_LIMITED", `too many ${what} are waiting; try again shortly`, { retryAfter: 1 });
}

/** The cause names the database's address, so it goes to the log alone. */
export function databaseAway(): ApiError {
  return new ApiError("DATABASE_UNAVAILABLE", "the database is unavailable; try again shortly", {
    retryAfter: 1,
  });
}

/** What a client may know about any error. */
export function apiErrorOf(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (!(error instanceof BartizanError && error.code in STATUSES)) {
    return new ApiError("INTERNAL_ERROR", "the service failed; its log says where");
  }
  if (error.code === "DATABASE_UNAVAILABLE") return databaseAway();
  return new ApiError(
    error.code as ApiCode,
    error.message,
    error.details.length > 0 ? { details: error.details } : {},
  );
}

/** Where an unforeseen error arose. Its message is left out, as it could quote the input. */
export function traceOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [typeof error];
  const stack = error.stack ?? "";
  const frames = stack.slice(stack.indexOf(error.message) + error.message.length).match(/(?<=^ +)at .*/gm);
  return [error.name, ...(frames ?? [])];
}
