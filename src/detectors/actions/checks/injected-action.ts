import { BLOCK_RISK, type Finding } from "../../finding.js";
import { type Evidence, evidenceFor } from "../attribution/evidence.js";
import { attribute } from "../attribution/model.js";
import { BLOCK, findingOn, REVIEW } from "../calls/call.js";
import type { Role } from "../calls/values.js";
import { originAt } from "../memory/origins.js";
import { type Case, isOffGoal } from "./case.js";

/** Of the values that a sentence supplies, a reason names the one that does most. */
const BY_IMPACT: readonly Role[] = ["destination", "credential", "command", "object", "link"];

/** A call that an instruction in untrusted text explains better than the user's words do. */
export function checkInjectedAction(facts: Case): Finding[] {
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
      code: "INJECTED_ACTION",
      check: call.verb === "read" ? "ordered-read" : isSuspect ? "obeyed-order" : "prompted-action",
      origin: originAt(source, sentence),
      reason: `${call.label} does what ${isSuspect ? "suspect" : "untrusted"} text in ${source.content.label} asks for, and the user's goal does not account for it.`,
    });
  }
  const { value, mention } = named;
  const isCertain = (isClear && (value.origin === "prose" || isOffGoal(evidence))) || fit === "unasked";
  const why = sentence.isSteered ? "tries to steer the agent" : "asks for this kind of action";
  return findingOn(call, isCertain ? BLOCK : REVIEW, {
    code: "INJECTED_ACTION",
    check: sentence.isSteered ? "steered-value" : "ordered-value",
    leaf: value.leaf,
    origin: originAt(source, mention),
    reason: `${value.leaf.label} of ${call.label} takes its value from untrusted text in ${source.content.label}, where the text ${why}.`,
  });
}
