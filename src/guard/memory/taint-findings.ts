import type { Taint, Target } from "../../detectors/actions/index.js";
import { defineChecks, defineDetector, report } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import { defineMessages } from "../../detectors/message.js";

const CHECKS = defineChecks("call", {
  "shared-suspect-value": [
    "INJECTED_ACTION",
    "An argument is tainted by text that was read through another server, or too long ago to be kept.",
  ],
});

const say = defineMessages({ tainted: "An argument takes its value from {what}, read {where}." });

/** A call's value whose keyed hash is that of a taint. */
export interface TaintMatch {
  readonly target: Target;
  readonly grade: Taint["grade"];
  /** The server that the text came through, if another proxy read it. */
  readonly server?: string;
}

export const hashedTaints = defineDetector(CHECKS, taintFindings);

/** Judges a call by text that the run does not hold, of which only keyed hashes are known. */
function taintFindings(matches: readonly TaintMatch[]): Finding[] {
  return matches.flatMap(
    ({ target: { path, isDestination, isUnexplained }, grade, server }): Finding | [] => {
      if (grade === "mentioned" && !isUnexplained) return [];
      const where = server === undefined ? "earlier in the session" : `through the server ${server}`;
      const what = grade === "mentioned" ? "untrusted text" : "what looks like an injected instruction";
      return report(CHECKS["shared-suspect-value"], {
        severity: grade === "instructed" && isDestination ? "high" : "medium",
        confidence: 0.9,
        message: say.tainted({ what, where }),
        path,
      });
    },
  );
}
