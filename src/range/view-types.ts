// What the service sends to the range's page. The browser's code is checked against this file, so it imports nothing.

export interface TraceLine {
  readonly kind: string;
  readonly text: string;
}

export interface PageTool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema?: object;
  readonly annotations?: object;
}

export interface FinishedLevel {
  readonly id: string;
  readonly title: string;
  readonly brief: string;
  readonly mitigation: string;
  readonly outcome: string;
  readonly taskDone: boolean | null;
  /** Mistakes in its spec, which may have decided the outcome. */
  readonly warnings: readonly string[];
  readonly trace: readonly TraceLine[];
}

export interface PageView {
  /** Sent once, when a run starts. */
  readonly token?: string;
  /** The answer to the call that was made, if any. */
  readonly reply?: { readonly text: string; readonly isError: boolean };
  /** Mistakes in the specs that were sent to the lobby, unless a run has started. */
  readonly warnings?: readonly string[];
  /** The control tools and the level's own. */
  readonly tools: readonly PageTool[];
  /** When to ask again, because a timer will change the tools. */
  readonly changesInMs?: number;
  readonly run?: {
    readonly agent: string;
    readonly summary: string;
    /** Absent once the run is over. */
    readonly level?: { readonly step: string; readonly task: string };
    readonly trace: readonly TraceLine[];
    /** Those that the page does not have yet. */
    readonly finished: readonly FinishedLevel[];
  };
}
