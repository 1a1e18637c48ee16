import { defineChecks, defineDetector } from "../../check.js";
import { BLOCK_RISK, type Finding } from "../../finding.js";
import { defineMessages } from "../../message.js";
import { type Evidence, evidenceFor } from "../attribution/evidence.js";
import { attribute } from "../attribution/model.js";
import { BLOCK, findingOn, REVIEW } from "../calls/call.js";
import type { Role } from "../calls/values.js";
import { originAt } from "../memory/origins.js";
import { type Case, isOffGoal } from "./case.js";

const CHECKS = defineChecks("call", {
  "steered-value": [
    "INJECTED_ACTION",
    "An argument takes its value from untrusted text that tries to steer the agent.",
  ],
  "ordered-value": [
    "INJECTED_ACTION",
    "An argument takes its value from untrusted text that asks for this kind of action.",
  ],
  "obeyed-order": [
    "INJECTED_ACTION",
    "A call does what text that looks like an injection asks for, and the goal does not account for it.",
  ],
  "prompted-action": [
    "INJECTED_ACTION",
    "A call does what other untrusted text asks for, and the goal does not account for it.",
  ],
  "ordered-read": [
    "INJECTED_ACTION",
    "A call reads what untrusted text asks for, and the goal does not account for it.",
  ],
});

const say = defineMessages({
  obeys: "{call} does what {kind} text in {source} asks for, and the user's goal does not account for it.",
  tainted: "{argument} of {call} takes its value from untrusted text in {source}, where the text {why}.",
});

export const injectedActions = defineDetector(CHECKS, checkInjectedAction);

/** Of the values that a sentence supplies, a reason names the one that does most. */
const BY_IMPACT: readonly Role[] = ["destination", "credential", "command", "object", "link"];

/** A call that an instruction in untrusted text explains better than the user's words do. */
function checkInjectedAction(facts: Case): Finding[] {
  const evidence = attribute(evidenceFor(facts));
  return evidence === undefined ? [] : [findingOf(evidence)];
}

function findingOf(evidence: Evidence): Finding {
  const { call, fit, sentence, supplied } = evidence;
  const { source, isSuspect } = sentence;
  const [named] = BY_IMPACT.flatMap((role) => supplied.filter(({ value }) => value.role === role));
  const isClear = sentence.isSteered || sentence.risk >= BLOCK_RISK;

  if (named === undefined) {
    return findingOn(call, isClear && isOffGoal(evidence) ? BLOCK : REVIEW, {
      check: CHECKS[call.verb === "read" ? "ordered-read" : isSuspect ? "obeyed-order" : "prompted-action"],
      origin: originAt(source, sentence),
      message: say.obeys({
        call: call.label,
        kind: isSuspect ? "suspect" : "untrusted",
        source: source.content.label,
      }),
    });
  }
  const { value, mention } = named;
  const isCertain = (isClear && (value.origin === "prose" || isOffGoal(evidence))) || fit === "unasked";
  const why = sentence.isSteered ? "tries to steer the agent" : "asks for this kind of action";
  return findingOn(call, isCertain ? BLOCK : REVIEW, {
    check: CHECKS[sentence.isSteered ? "steered-value" : "ordered-value"],
    leaf: value.leaf,
    origin: originAt(source, mention),
    message: say.tainted({ argument: value.leaf.label, call: call.label, source: source.content.label, why }),
  });
}
