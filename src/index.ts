export type { Redactor } from "./detectors/output/stream.js";
export { BartizanError } from "./errors.js";
export type { GuardOptions } from "./guard/core.js";
export type { Envelope } from "./guard/envelope.js";
export { createGuard, type Guard } from "./guard/guard.js";
export type { EvaluationResponse } from "./guard/response.js";
export type { ScanResult } from "./guard/scan.js";
export type { Session, SessionEvent, SessionOptions } from "./guard/session/index.js";
export type { Decision, JudgedFinding as Finding } from "./guard/verdict.js";
