import type { Finding } from "../../detectors/finding.js";
import type { Settings } from "../../detectors/settings.js";
import type { ResponseTerms } from "../responses/kinds.js";

/** Sets aside the findings of one rule, in the one place that its other fields describe. */
export interface Waiver {
  readonly ruleId: string;
  readonly reason: string;
  readonly tool?: string;
  readonly path?: string;
  readonly source?: string;
  readonly inputSha256?: string;
  /** One passage or call, wherever it occurs. It stands alone, and is applied where the text is at hand. */
  readonly passageSha256?: string;
  /** The last day on which it holds, in UTC, as `YYYY-MM-DD`. */
  readonly expires?: string;
}

export interface Thresholds {
  readonly review: number;
  readonly block: number;
}

/** Other thresholds, for the findings of one rule, about one tool, in texts from one source, or all of these. */
export interface Override extends Partial<Thresholds> {
  readonly ruleId?: string;
  readonly tool?: string;
  readonly source?: string;
}

export interface Policy extends Settings {
  readonly id: string;
  /** A hash of what the policy says, so comments and layout do not change it. */
  readonly version: string;
  readonly thresholds: Thresholds;
  /** Absent if there are none. */
  readonly overrides?: readonly Override[];
  /** What to do about the optional semantic provider. */
  readonly semantic: {
    readonly required: boolean;
    readonly onFailure: "error" | "incomplete";
    readonly timeoutMs: number;
    /** Which semantic rules a judge answers. Each costs a request for every text. */
    readonly rules: "own" | "all" | "none";
  };
  readonly responses: ResponseTerms;
  readonly waivers: readonly Waiver[];
}

/** What a waiver or an override can know about the input, beyond the finding itself. */
export interface Occasion {
  readonly inputSha256?: string;
  readonly source?: string;
  readonly tool?: string;
}

export function waiverFor(policy: Policy, finding: Finding, occasion: Occasion): Waiver | undefined {
  if (finding.code === "CHECK_INCOMPLETE") return undefined;
  return policy.waivers.find((waiver) => {
    const { ruleId, tool, path, source, inputSha256, passageSha256 } = waiver;
    return (
      ruleId === finding.ruleId &&
      passageSha256 === undefined &&
      (tool === undefined || tool === (finding.tool ?? occasion.tool)) &&
      (path === undefined || path === finding.path || path === finding.path.replace(/\[\d+\]/g, "[*]")) &&
      (source === undefined || source === occasion.source) &&
      (inputSha256 === undefined || inputSha256 === occasion.inputSha256) &&
      isCurrent(waiver)
    );
  });
}

export function isCurrent({ expires }: Waiver): boolean {
  return expires === undefined || new Date().toISOString().slice(0, 10) <= expires;
}
