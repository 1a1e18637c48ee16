import type { RiskCode } from "./codes.js";
import type { Finding } from "./finding.js";

/** What a check looks at. */
export type Subject = "text" | "call" | "output" | "tool" | "pin" | "drift" | "skill" | "settings" | "limit";

/** One thing that Bartizan can find by itself, as opposed to by a rule. */
export interface Check {
  /** The `ruleId` of its findings. Waivers name it, so it never changes. */
  readonly id: string;
  readonly code: RiskCode;
  readonly subject: Subject;
  /** What it finds, in one sentence for the reference. */
  readonly summary: string;
}

/** A function, and the checks that it makes. `src/registry` lists them all. */
export interface Detector<Input extends unknown[], Output = Finding[]> {
  readonly checks: Readonly<Record<string, Check>>;
  readonly run: (...input: Input) => Output;
}

/** Each check's id is `bartizan/`, the prefix and its key. */
export function defineChecks<Key extends string>(
  subject: Subject,
  table: Readonly<Record<Key, readonly [code: RiskCode, summary: string]>>,
  prefix = "",
): Readonly<Record<Key, Check>> {
  const entries = Object.entries<readonly [RiskCode, string]>(table).map(([key, [code, summary]]) => [
    key,
    { id: `bartizan/${prefix}${key}`, code, subject, summary },
  ]);
  return Object.fromEntries(entries) as Record<Key, Check>;
}

export function defineDetector<Input extends unknown[], Output>(
  checks: Detector<Input>["checks"],
  run: (...input: Input) => Output,
): Detector<Input, Output> {
  return { checks, run };
}

/** A finding of this check. */
export function report<const Details extends Partial<Omit<Finding, "code" | "ruleId">>>(
  { id, code }: Check,
  details: Details,
): Pick<Finding, "code" | "ruleId"> & Details {
  return { code, ruleId: id, ...details };
}
