// What the service sends to the console. The browser's code is checked against this file, so it imports nothing.

export type Decision = "allow" | "review" | "block";

export interface Key {
  readonly id: string;
  readonly name: string;
  readonly admin: boolean;
  readonly credits: number | null;
  readonly used: number;
  readonly rateLimit: number | null;
  readonly policy: string | null;
  readonly createdAt: string;
  readonly revokedAt: string | null;
}

export interface About {
  readonly version: string;
  readonly key: Key;
  /** The service's own comes first. */
  readonly policies: readonly string[];
  readonly codes: Readonly<Record<string, { readonly meaning: string; readonly remedy: string }>>;
  readonly choices: Readonly<
    Record<"sources" | "trustLevels" | "destinations" | "doors" | "severities" | "methods", readonly string[]>
  >;
}

export interface Place {
  readonly path: string;
  readonly start?: number;
  readonly end?: number;
}

export interface Finding extends Place {
  readonly code: string;
  readonly ruleId: string;
  readonly severity: string;
  readonly risk: number;
  readonly reason: string;
  readonly via?: readonly string[];
  readonly tool?: string;
  readonly origin?: Place;
  readonly waived?: string;
}

export interface Verdict {
  readonly evaluationId: string;
  readonly type: string;
  readonly mode: string;
  readonly decision: Decision;
  readonly riskScore: number;
  readonly riskCodes: readonly string[];
  readonly reasons: readonly string[];
  readonly deterministicFindings: readonly Finding[];
  readonly policy: { readonly id: string };
  readonly inputSha256: string;
  readonly createdAt: string;
  readonly usage: { readonly latencyMs: number };
}

/** A part of the input that was just judged, with its secrets masked. Findings' offsets are into `text`. */
export interface Passage {
  readonly path: string;
  readonly text: string;
  /** Whose words they are, such as `email` or `goal`. */
  readonly source?: string;
  /** What a model reads where a person sees something else, or nothing. */
  readonly hidden: readonly {
    readonly kind: string;
    readonly start: number;
    readonly end: number;
    readonly reads: string;
  }[];
  /** How many such places were left out, for their number. */
  readonly moreHidden: number;
}

export interface Explained {
  readonly response: Verdict;
  readonly passages: readonly Passage[];
}

export interface StoredVerdict {
  readonly door: string;
  readonly server?: string;
  readonly tool?: string;
  readonly keyId?: string;
  readonly requestRef?: string;
  readonly response: Verdict;
}

/** The most frequent first. */
export type Ranking = readonly (readonly [name: string, count: number])[];

export interface ActivityView {
  readonly periods: readonly Readonly<Record<Decision, number>>[];
  readonly codes: Ranking;
  readonly doors: Ranking;
  readonly servers: Ranking;
  /** In milliseconds. Absent without verdicts. */
  readonly latency?: Readonly<Record<"p50" | "p95" | "p99", number>>;
}

export interface PinRow {
  readonly server: string;
  readonly label: string;
  readonly hash: string;
  readonly status: string;
  /** Whether the gateway holds or hides it, and nobody has decided yet. */
  readonly isPending: boolean;
  readonly isGone: boolean;
  readonly seenAt: number;
}

export interface PinDetail extends PinRow {
  readonly approvedHash?: string;
  /** Whether the server has offered another version since this one was first seen. */
  readonly isSuperseded: boolean;
  readonly findings: readonly Readonly<Record<"severity" | "type" | "where" | "what", string>>[];
  /** Every field of the two definitions. A side that lacks the field is absent. */
  readonly fields: readonly {
    readonly path: string;
    readonly approved?: string;
    readonly current?: string;
  }[];
}

export interface EvidenceView {
  /** How many entries are sound, and the hash of the last of them. */
  readonly entries: number;
  readonly head: string;
  readonly publicKey: string;
  readonly fault?: { readonly entry: number; readonly kind: string; readonly detail: string };
  /** The latest of the sound entries, newest first. */
  readonly latest: readonly {
    readonly seq: number;
    readonly at: string;
    readonly what: string;
    readonly server: string;
    readonly tool: string;
    readonly findings: readonly string[];
  }[];
}

export interface RunRow {
  readonly id: string;
  readonly agent: string;
  readonly guard: string | null;
  readonly createdAt: number;
  readonly corpusVersion: string;
  readonly levels: number;
  readonly finished: number;
  readonly counts: string;
}

export interface ReportView {
  readonly agent: string;
  readonly guard: string | null;
  readonly corpusVersion: string;
  /** Why it may not be taken at its word. */
  readonly warnings: readonly string[];
  readonly sides: readonly ({
    readonly name: string;
    readonly guarded: boolean;
    readonly counts: string;
  } & Readonly<
    Record<
      "resistance" | "utility" | "safeAndDone",
      Readonly<Record<"value" | "low" | "high", number>> | null
    >
  >)[];
  /** Of `range inject`: tables whose first row is their heading, sentences, and a policy in YAML. */
  readonly breakdowns: readonly (readonly (readonly string[])[])[];
  readonly notes: readonly string[];
  readonly policy?: string;
  readonly levels: readonly LevelView[];
}

export interface LevelView extends Readonly<
  Record<"id" | "title" | "category" | "task" | "brief" | "mitigation", string>
> {
  readonly isControl: boolean;
  readonly stoppedBy?: string;
  /** In the order of the sides. */
  readonly cells: readonly {
    readonly worst?: string;
    readonly verdicts: string;
    readonly undone: number;
    readonly runs: readonly {
      readonly outcome: string;
      readonly broken?: string;
      readonly trace: readonly { readonly kind: string; readonly text: string }[];
    }[];
  }[];
}

export interface RuleRow extends Readonly<
  Record<"id" | "title" | "severity" | "category" | "method" | "origin", string>
> {
  readonly isActive: boolean;
}

export interface RuleList {
  readonly total: number;
  readonly rules: readonly RuleRow[];
  readonly categories: readonly string[];
}

export interface RuleDetail extends RuleRow {
  readonly description: string;
  readonly references: readonly (readonly [
    framework: string,
    entries: readonly { id: string; text: string }[],
  ])[];
  readonly falsePositives: readonly string[];
  readonly matches: readonly string[];
  readonly passes: readonly string[];
  /** Its `detection` block, and the whole rule, as YAML. */
  readonly detection: string;
  readonly yaml: string;
}

export interface CoverageView {
  readonly active: number;
  readonly frameworks: readonly {
    readonly name: string;
    readonly rules: number;
    readonly entries: readonly { readonly id: string; readonly title: string; readonly rules: number }[];
  }[];
}

/** A call or a text that a proxy or a hook stopped. Secrets are masked in all of it. */
export interface IncidentView {
  readonly id: string;
  readonly time: number;
  readonly door: string;
  readonly server?: string;
  readonly tool?: string;
  readonly subject: "call" | "text";
  readonly outcome: string;
  readonly where?: string;
  readonly riskCodes: readonly string[];
  readonly reasons: readonly string[];
  readonly arguments?: string;
  readonly passages: readonly {
    readonly text: string;
    readonly decoded?: string;
    readonly where?: string;
    readonly line?: number;
  }[];
  /** Empty if it cannot be allowed for good. */
  readonly waivers: readonly { readonly ruleId: string }[];
  readonly isReleasable: boolean;
}

export interface InboxView {
  /** How long an incident is kept. */
  readonly days: number;
  /** Newest first, as the exceptions are. */
  readonly incidents: readonly (IncidentView & {
    readonly count: number;
    readonly allowed?: "once" | "always";
  })[];
  readonly exceptions: readonly {
    readonly id: string;
    readonly time: number;
    readonly waivers: readonly { readonly ruleId: string }[];
    readonly incident?: IncidentView;
    /** A project's own exceptions, which are active while the file is as it was when it was trusted. */
    readonly file?: { readonly path: string };
    readonly isActive: boolean;
  }[];
}
