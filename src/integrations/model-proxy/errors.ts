import { BartizanError } from "../../errors.js";
import type { Format } from "../../guard/conversation/index.js";

/** The proxy's own answer to a request that it does not pass on, or whose reply it cannot. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function badReply(why: string): Refusal {
  return new Refusal(502, "upstream_failed", `The model's reply ${why}, so it was not passed on.`);
}

/** Whatever was not foreseen is a failure of the guard. Its message may quote input, and is left out. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const known = error instanceof BartizanError ? error : undefined;
  if (known?.code === "PAYLOAD_TOO_LARGE")
    return new Refusal(413, "request_too_large", `The request is too large: ${known.message}.`);
  if (known?.code === "INVALID_SCHEMA")
    return new Refusal(400, "invalid_request", `The request cannot be checked: ${known.message}.`);
  const cause =
    known?.message ??
    (error as NodeJS.ErrnoException | undefined)?.code ??
    (error instanceof Error ? error.name : "unknown");
  return new Refusal(500, "guard_failed", `The guard failed, so the turn was refused (${cause}).`);
}

const ANTHROPIC_TYPES: Readonly<Record<number, string>> = {
  403: "permission_error",
  413: "request_too_large",
};

/** As that API writes an error, so that its SDKs show the message. */
export function errorBody(format: Format, { status, code, message: text }: Refusal): Record<string, unknown> {
  const message = `Bartizan: ${text}`;
  if (format === "anthropic-messages") {
    const type = ANTHROPIC_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error");
    return { type: "error", error: { type, message } };
  }
  return {
    error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param: null, code },
  };
}
