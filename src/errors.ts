export type ErrorCode =
  | "INVALID_JSON"
  | "INVALID_SCHEMA"
  | "PAYLOAD_TOO_LARGE"
  | "INVALID_RULE"
  | "INVALID_POLICY"
  | "UPSTREAM_FAILED"
  | "INVALID_PROVIDER_RESPONSE"
  | "AGENT_SECURITY_NOT_CONFIGURED"
  | "AGENT_SECURITY_TIMEOUT"
  | "DATABASE_UNAVAILABLE"
  | "DATABASE_TOO_NEW"
  | "INVALID_SETTING";

export interface ErrorDetail {
  /** A path into the input, such as `input.content`, or a place in a file, such as `rule.yaml:12:7`. */
  readonly path: string;
  readonly issue: string;
}

const MAX_DETAILS = 20;

/** An error in what Bartizan was given, or from a semantic provider. Its `code` is stable; its wording is not. */
export class BartizanError extends Error {
  override readonly name = "BartizanError";
  readonly code: ErrorCode;
  readonly details: readonly ErrorDetail[];

  constructor(code: ErrorCode, problem: string | readonly ErrorDetail[]) {
    const details = typeof problem === "string" ? [] : problem.slice(0, MAX_DETAILS);
    const lines = details.map(({ path, issue }) => (path ? `${path}: ${issue}` : issue));
    if (problem.length > MAX_DETAILS) lines.push(`and ${problem.length - MAX_DETAILS} more`);
    super(typeof problem === "string" ? problem : lines.join("\n"));
    this.code = code;
    this.details = details;
  }
}

/** The cause of a failed file operation, without the path that Node repeats in it. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  if (message.startsWith("EISDIR: ")) return "it is a folder, not a file";
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
