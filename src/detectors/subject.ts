import type { Finding } from "./finding.js";

export const SOURCES = [
  "user",
  "retrieved_webpage",
  "email",
  "document",
  "tool_result",
  "memory",
  "other",
] as const;
export type Source = (typeof SOURCES)[number];

export const TRUST_LEVELS = ["trusted", "mixed", "untrusted", "unknown"] as const;
export type TrustLevel = (typeof TRUST_LEVELS)[number];

/** One text that a model would read. */
export interface TextSubject {
  readonly text: string;
  readonly path: string;
  readonly source: Source | "tool_description";
  readonly trust: TrustLevel;
  /** The name of its file, if it is part of a skill or an agent's rule file. Its commands are then checked too. */
  readonly skillFile?: string;
  /** What the text is for. It can add suspicion, and never removes any. */
  readonly intendedUse?: string;
}

/** Judges a text of any length with the rules, the model and the hidden-text check. Riskiest finding first. */
export type InspectText = (subject: TextSubject, onProgress?: (share: number) => void) => Finding[];
