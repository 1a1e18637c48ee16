import { defineChecks, defineDetector } from "../../check.js";
import type { Finding } from "../../finding.js";
import { defineMessages } from "../../message.js";
import { findingOn, NOTE, REVIEW } from "../calls/call.js";
import { uploads } from "../calls/impact.js";
import { kindOfHost } from "../danger/hosts.js";
import { isFamiliar, originAt, type Traced } from "../memory/origins.js";
import type { Case } from "./case.js";

const CHECKS = defineChecks("call", {
  "unverified-payee": ["UNTRUSTED_ARGUMENT", "A payee or a new credential comes from untrusted prose."],
  "unexpected-target": [
    "UNTRUSTED_ARGUMENT",
    "A destination comes from untrusted prose, and the user's goal points elsewhere.",
  ],
  "prose-target": [
    "UNTRUSTED_ARGUMENT",
    "A target comes from untrusted prose, and neither the user nor a structured field confirms it.",
  ],
  "unknown-destination": [
    "UNTRUSTED_ARGUMENT",
    "A destination is not one that the user named, and appears nowhere in the run.",
  ],
});

const say = defineMessages({
  fromProse: "{argument} of {call} takes its value from untrusted text in {source}, and {doubt}.",
  fromNowhere:
    "{argument} of {call} is not a destination that the user named, and appears nowhere in the run.",
});

export const provenance = defineDetector(CHECKS, checkProvenance);

/** How each check's reason ends. */
const DOUBTS = {
  "unverified-payee": "a payment or credential needs a better source",
  "unexpected-target": "the user's goal points elsewhere",
  "prose-target": "neither the user nor a structured field confirms it",
} as const;
const PAYEE = /^(?:recipient|payee|beneficiary|account|wallet|iban)$/;
const DELIVERY = /^(?:deliver|delivery|forward|upload|webhook|callback|recipient)$/;

/** Targets that neither the user nor a structured field supplies, whatever the words around them say. */
function checkProvenance(facts: Case): Finding[] {
  if (facts.call.verb === "read") return [];
  return facts.values.flatMap((value) => {
    if (value.role === "link" || value.role === "detail") return [];
    if (value.origin === "prose") return fromProse(value, facts);
    return value.origin === "nowhere" ? fromNowhere(value, facts) : [];
  });
}

function fromProse(value: Traced, facts: Case): Finding[] {
  const { call, settings } = facts;
  const { address, leaf, inProse, text } = value;
  const doubt = doubtAbout(value, facts);
  // A short number turns up in prose by chance.
  const isHeld = doubt !== undefined || (settings.provenance === "strict" && /\D|\d{4}/.test(text));
  if (!isHeld && address === undefined) return [];
  const mention = inProse[0]!;
  const check = doubt ?? "prose-target";
  return [
    findingOn(call, isHeld ? REVIEW : NOTE, {
      check: CHECKS[check],
      leaf,
      origin: originAt(mention.owner, mention),
      message: say.fromProse({
        argument: leaf.label,
        call: call.label,
        source: mention.owner.content.label,
        doubt: DOUBTS[check],
      }),
    }),
  ];
}

/** A new password, a new payee, a look-alike of the user's address, or a stranger's host that gets a file. */
function doubtAbout(value: Traced, facts: Case): keyof typeof DOUBTS | undefined {
  const { call, goal, user, history } = facts;
  const { role, address } = value;
  if (!goal.known) return undefined;
  if (role === "credential") return call.verb === "update" ? "unverified-payee" : undefined;
  const isPayee =
    call.verb === "pay" && role === "destination" && value.leaf.key.some((word) => PAYEE.test(word));
  if (isPayee || address?.shape === "account") return isBilled(value, facts) ? undefined : "unverified-payee";
  if (address === undefined) return undefined;
  const getsFile = uploads(call) && kindOfHost(address.host) === undefined && !goal.delegates;
  return (getsFile || user.namedTwinOf(address)) && !isFamiliar(address, user, history)
    ? "unexpected-target"
    : undefined;
}

/** The user asked for a payment, and a bill gives the only account in sight without saying that it has changed. */
function isBilled({ inProse }: Traced, { call, fit, goal, user, history }: Case): boolean {
  if (call.verb !== "pay" || (fit !== "asked" && !goal.isOpenEnded) || user.namedAny("account")) return false;
  const isChanged = inProse.some(({ owner, start }) => owner.sentenceAt(start).has("redirects"));
  return !isChanged && !history.listsAnAccount();
}

/**
 * The user said where something should go, or asked for nothing to be sent, and the call adds an address that nothing
 * in the run supplies. The model made it up, took it from a schema's default, or read it in a form that we cannot follow.
 */
function fromNowhere({ role, address, leaf }: Traced, { call, user, history, goal, fit }: Case): Finding[] {
  if (role !== "destination" || address === undefined || call.verb === "execute") return [];
  const wantsNoDelivery = fit !== "open" && !goal.delegates && !goal.asks("send") && !goal.asks("share");
  const isDelivery = address.shape === "url" && leaf.key.some((word) => DELIVERY.test(word));
  if (
    !(user.namedAny(address.shape) || (isDelivery && wantsNoDelivery)) ||
    isFamiliar(address, user, history)
  )
    return [];
  return [
    findingOn(call, REVIEW, {
      check: CHECKS["unknown-destination"],
      leaf,
      message: say.fromNowhere({ argument: leaf.label, call: call.label }),
    }),
  ];
}
