import type { StoredTables } from "../match/index.js";
import type { ResponseAction } from "./actions.js";
import type { Comparison, Logic } from "./logic.js";
import type { BehavioralSpec, SemanticSpec, SignatureSpec, TraceSpec } from "./methods/specs.js";

export const SEVERITIES = ["informational", "low", "medium", "high", "critical"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const METHODS = ["pattern", "signature", "semantic", "behavioral", "trace"] as const;
export type Method = (typeof METHODS)[number];

export const PROFILES = ["deterministic", "assisted"] as const;
export type Profile = (typeof PROFILES)[number];

export function profileOf(method: string): Profile {
  return method === "pattern" || method === "signature" ? "deterministic" : "assisted";
}

/** A semantic rule's fallback is a pattern, so the rule runs under either profile. */
export function runsUnder(profile: Profile | undefined, { method }: Rule): boolean {
  return profile === undefined || method === "semantic" || profileOf(method) === profile;
}

export type Condition = { readonly name: string } & (
  | { readonly kind: "text"; readonly field: string; readonly patterns: readonly number[] }
  /** Steps that span events. Within one event, only finding two of them settles it. */
  | { readonly kind: "sequence"; readonly field: string; readonly steps: readonly (readonly number[])[] }
  | {
      readonly kind: "metric";
      readonly metric: string;
      readonly comparison: Comparison;
      readonly threshold: number;
    }
  /** Valid, but needs a method or operator that is not available. */
  | { readonly kind: "unavailable" }
);

/** A rule as it runs. */
export interface Rule {
  readonly id: string;
  readonly title: string;
  readonly origin: "community" | "bartizan" | "user";
  readonly severity: Severity;
  readonly category: string;
  /** What its author expects of it, from 0 to 1. */
  readonly confidence: number;
  /** False for drafts and deprecated rules, which load and never run. */
  readonly isActive: boolean;
  /** The kind of agent data that it inspects, such as `llm_io`. */
  readonly source: string;
  readonly method: string;
  readonly scansSkills: boolean;
  /** Whether a match that begins inside Markdown code does not count. */
  readonly skipsQuoted: boolean;
  readonly conditions: readonly Condition[];
  readonly logic: Logic;
  /** The one that its method has. Only a pattern rule and a semantic rule's fallback have conditions. */
  readonly signature?: SignatureSpec;
  readonly semantic?: SemanticSpec;
  readonly behavioral?: BehavioralSpec;
  readonly trace?: TraceSpec;
  /** What it asks for when it matches. Below its `auto_response_threshold`, only an alert. */
  readonly actions: readonly ResponseAction[];
  /** The same for two rules that behave alike. */
  readonly digest: string;
}

/** Rules compiled together, so that one literal pass serves them all. */
export interface CompiledRules {
  /** Changes whenever a rule does. */
  readonly version: string;
  readonly ids: readonly string[];
  rule(index: number): Rule;
  /** For each pattern, the index of its rule. */
  readonly owners: readonly number[];
  /** Rules that need a look even when none of their patterns is found. */
  readonly standing: readonly number[];
  /** The active rules of each method that needs more than the literal pass. */
  readonly byMethod: Readonly<Record<Exclude<Method, "pattern">, readonly number[]>>;
  readonly fields: readonly string[];
  readonly tables: StoredTables;
}

export function patternsOf(condition: Condition): readonly number[] {
  if (condition.kind === "text") return condition.patterns;
  return condition.kind === "sequence" ? condition.steps.flat() : [];
}
