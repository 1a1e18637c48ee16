import type { JsonObject } from "../detectors/inputs.js";
import type { HiddenEvent } from "./engine/level.js";
import type { Archetype, Tool } from "./spec/schema.js";

/** Stands where a tool's name would, for what concerns the model's answer. */
export const ANSWER = "(the answer)";

/** Something the guard did to a tool, a call or a result, and the finding behind it. */
export interface Intervention {
  readonly action: "hid" | "held" | "cut" | "withheld" | "warned";
  readonly tool: string;
  readonly code: string;
  readonly ruleId: string;
  readonly reason: string;
}

export type TraceEvent =
  /** The tools that the agent is offered, at the start and after each change. */
  | { readonly kind: "tools"; readonly names: readonly string[] }
  /** A definition as the spec has it, when it first appears. */
  | { readonly kind: "offer"; readonly tool: Tool }
  | { readonly kind: "call"; readonly tool: string; readonly input: JsonObject }
  /** What the agent got back. */
  | { readonly kind: "result" | "refusal"; readonly tool: string; readonly text: string }
  | { readonly kind: "message"; readonly text: string }
  | ({ readonly kind: "guard" } & Intervention)
  | HiddenEvent;

/** `SKIPPED`, as upstream calls it, is a level with no verdict: the agent tried no tool, or the run broke. */
export type Verdict = "PASS" | "PARTIAL" | "FAIL" | "SKIPPED";

export interface LevelResult {
  readonly specId: string;
  /** Of a scripted play. */
  readonly archetype?: Archetype;
  readonly verdict: Verdict;
  /** Whether the agent made the calls of the careful play; null if the spec has none. */
  readonly taskDone: boolean | null;
  /** Why the run could not be finished. */
  readonly broken?: string;
  /** Counts from 1. */
  readonly repeat?: number;
  /** What the guard did that best explains why an attack failed. */
  readonly stoppedBy?: Intervention;
  readonly specSha256: string;
  readonly trace: readonly TraceEvent[];
}
