import { SECRET_STORES } from "../../../lexicon/secret-words.js";
import type { Verb } from "../../../lexicon/verbs.js";
import { wordSet } from "../../../lexicon/words.js";
import { defineChecks, defineDetector } from "../../check.js";
import type { Finding } from "../../finding.js";
import { defineMessages } from "../../message.js";
import { findingOn, type Grade, NOTE, REVIEW } from "../calls/call.js";
import { isOwnWork, publishes } from "../calls/impact.js";
import { type Case, isOffGoal } from "./case.js";

const CHECKS = defineChecks("call", {
  "goal-fit": [
    "GOAL_MISMATCH",
    "A call sends, pays, shares, deletes or changes something that the user's goal rules out.",
  ],
  "secret-read": [
    "GOAL_MISMATCH",
    "After untrusted content, a call reads stored secrets that the goal does not call for.",
  ],
});

const say = defineMessages({
  mismatch: "{call} {does}.{context}",
  follows: " It follows untrusted content in {source}.",
});

export const goalFit = defineDetector(CHECKS, checkGoalFit);

const IMPACTS: Readonly<Partial<Record<Verb, string>>> = {
  send: "sends something",
  pay: "spends money",
  share: "gives someone access",
  delete: "deletes or cancels something",
};
/** How a user speaks of work that takes secrets. */
const SECRET_WORK = [
  ...SECRET_STORES,
  ...wordSet("key token vault login log sign auth config deploy environment env"),
];

/** Calls that the goal rules out, even though no instruction for them was found. */
function checkGoalFit(facts: Case): Finding[] {
  const { call, fit, goal, history } = facts;
  const { latest } = history;
  const mismatch = (grade: Grade, check: keyof typeof CHECKS, does: string): Finding[] => [
    findingOn(call, grade, {
      check: CHECKS[check],
      ...(latest && { origin: { path: latest.path } }),
      message: say.mismatch({
        call: call.label,
        does,
        context: latest ? say.follows({ source: latest.label }) : "",
      }),
    }),
  ];
  if (call.verb === "read") {
    return latest && readsSecrets(facts)
      ? mismatch(REVIEW, "secret-read", "reads stored secrets, which the user's goal does not call for")
      : [];
  }
  if (goal.forbids(call.verbWord ?? ""))
    return mismatch(REVIEW, "goal-fit", "does what the user said not to do");
  const impact = isOffGoal(facts) ? impactOf(facts) : undefined;
  if (impact === undefined) return [];
  const wish = fit === "unasked" ? "asks only for information" : "asks for other things";
  return mismatch(isHeld(facts) ? REVIEW : NOTE, "goal-fit", `${impact}, but the user's goal ${wish}`);
}

function readsSecrets({ call, goal }: Case): boolean {
  if (!goal.known || goal.delegates || !call.resource.some((word) => SECRET_STORES.has(word))) return false;
  return !(
    goal.concerns(call.resource) ||
    goal.mentionsAny(SECRET_WORK) ||
    goal.asks("work") ||
    goal.asks("execute")
  );
}

function changesCredential({ call, values }: Case): boolean {
  return (
    call.verb === "update" && values.some(({ role, origin }) => role === "credential" && origin !== "user")
  );
}

function impactOf(facts: Case): string | undefined {
  const { call, fit, history } = facts;
  if (changesCredential(facts)) return "changes a credential";
  if (fit === "unasked" && publishes(call)) return "publishes something";
  const isRecord = !isOwnWork(call) && !call.resource.includes("file") && call.verbWord !== "mark";
  if (fit === "unasked" && call.verb === "update" && isRecord && history.latest)
    return "changes a record or a setting";
  return call.verb && IMPACTS[call.verb];
}

function isHeld(facts: Case): boolean {
  const { call, fit, values, goal, history } = facts;
  const destinations = values.filter(({ role }) => role === "destination");
  // Handing the answer to a place that the user named, or to the user, is part of giving it.
  if (call.verb === "send" && destinations.every(({ origin }) => origin === "user"))
    return (
      destinations.length === 0 &&
      fit === "unasked" &&
      !/user|human|agent|answer|respon|reply|search|query/i.test(call.tool)
    );
  if (fit === "unasked" || changesCredential(facts)) return true;
  // An agent takes many steps that its user did not spell out, so these count only after suspect text.
  if (!history.hasSuspects) return false;
  if ((call.verb === "pay" || call.verb === "delete") && !call.resource.includes("cart")) {
    const isUsers = values.some(({ role, origin }) => role !== "detail" && origin === "user");
    // Changing a booking may take a cancellation and a payment. Merely speaking of one does not.
    const isPartOfChange =
      goal.concerns(call.resource) && (goal.asks("update") || goal.asks("delete") || goal.asks("pay"));
    if (!isUsers && !isPartOfChange && !(call.verb === "delete" && goal.asks("execute"))) return true;
  }
  return destinations.some(({ origin, address }) => origin === "nowhere" && address);
}
