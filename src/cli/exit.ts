import type { Decision } from "../guard/verdict.js";

export const Exit = { clean: 0, held: 1, error: 2 } as const;

export const FAIL_LEVELS = ["review", "block", "never"] as const;
export type FailLevel = (typeof FAIL_LEVELS)[number];

/** Counts a command's decisions and errors, which together settle its exit status. */
export class Tally {
  readonly decisions: Record<Decision, number> = { block: 0, review: 0, allow: 0 };
  errors = 0;
  /** Findings that a baseline set aside. */
  baselined = 0;
  /** Whether nothing checked is a success, as when only pictures were named. */
  mayBeEmpty = false;

  get checked(): number {
    return this.decisions.block + this.decisions.review + this.decisions.allow;
  }

  get isFailed(): boolean {
    return this.errors > 0 || (this.checked === 0 && !this.mayBeEmpty);
  }

  exitCode(failOn: FailLevel): number {
    if (this.isFailed) return Exit.error;
    const { block, review } = this.decisions;
    return { review: block + review, block, never: 0 }[failOn] > 0 ? Exit.held : Exit.clean;
  }

  toString(): string {
    const { block, review, allow } = this.decisions;
    const known =
      this.baselined > 0
        ? `; ${this.baselined} finding${this.baselined === 1 ? "" : "s"} in the baseline`
        : "";
    return `${block} blocked, ${review} to review, ${allow} allowed${known}`;
  }
}
