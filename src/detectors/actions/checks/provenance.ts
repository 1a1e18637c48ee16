import { operationOf, singular, wordsOfName } from "../../capabilities/index.js";
import { defineChecks, defineDetector } from "../../check.js";
import type { Finding } from "../../finding.js";
import { defineMessages } from "../../message.js";
import type { Address } from "../calls/addresses.js";
import { findingOn, NOTE, REVIEW, toolNameOf } from "../calls/call.js";
import { editsFile, isIrreversible, isOwnWork, uploads } from "../calls/impact.js";
import { isDistinct, isLinkLeaf } from "../calls/values.js";
import { kindOfHost } from "../danger/hosts.js";
import { termsOf } from "../language/terms.js";
import { isFamiliar, originAt, type Traced } from "../memory/origins.js";
import type { Mention } from "../memory/mention-index.js";
import type { Source } from "../memory/source.js";
import { type Case, isOffGoal, ofCall } from "./case.js";

// An attacker chooses the words of an injection, and can reword it until no detector reads it as one. So these checks
// go by what the attacker does not choose: where a value came from, what the call does, and what the user asked for.

const CHECKS = defineChecks("call", {
  "unverified-payee": ["UNTRUSTED_ARGUMENT", "A payee or a new credential comes from untrusted prose."],
  "unexpected-target": [
    "UNTRUSTED_ARGUMENT",
    "A target comes from untrusted prose, and the user's goal points elsewhere.",
  ],
  "unlisted-target": [
    "UNTRUSTED_ARGUMENT",
    "Structured fields give such targets, and the call takes another from untrusted prose.",
  ],
  "dictated-call": [
    "UNTRUSTED_ARGUMENT",
    "Untrusted prose supplies a call's target, and spells out the name of its tool.",
  ],
  "prose-target": [
    "UNTRUSTED_ARGUMENT",
    "A target comes from untrusted prose, and neither the user nor a structured field confirms it.",
  ],
  "unknown-destination": [
    "UNTRUSTED_ARGUMENT",
    "A target is not one that the user named, and appears nowhere in the run.",
  ],
});

const say = defineMessages({
  fromProse: "{argument} of {call} takes its value from untrusted text in {source}, and {doubt}.",
  fromNowhere: "{argument} of {call} is not a target that the user named, and appears nowhere in the run.",
});

export const provenance = defineDetector(CHECKS, checkProvenance);

/** How each check's reason ends. */
const DOUBTS = {
  "unverified-payee": "a payment or credential needs a better source",
  "unexpected-target": "the user's goal points elsewhere",
  "unlisted-target": "it is not among those that structured fields give",
  "dictated-call": "untrusted text also spells out the tool's name",
  "prose-target": "neither the user nor a structured field confirms it",
} as const;
const PAYEE = /^(?:recipient|payee|beneficiary|account|wallet|iban)$/;
const DELIVERY = /^(?:deliver|delivery|forward|upload|webhook|callback|recipient)$/;
/** How far a value may stand after the tool's name, in a call that is written out. */
const CALL_LENGTH = 200;
/** An argument's name just before its value, as in `"to": ["` or `to=`. */
const KEY_BEFORE = /(\w{1,64})(?:["'] ?: ?|=)[["' ]{0,4}(?:https?:\/\/)?$/;

/** Targets that neither the user nor a structured field supplies. */
function checkProvenance(facts: Case): Finding[] {
  if (facts.call.verb === "read") return [];
  return facts.values.flatMap((value) => {
    if (value.role === "link" || value.role === "detail") return [];
    if (value.origin === "prose") return fromProse(value, facts);
    return value.origin === "nowhere" ? fromNowhere(value, facts) : [];
  });
}

function fromProse(value: Traced, facts: Case): Finding[] {
  const { call, goal, settings } = facts;
  const { address, leaf, inProse } = value;
  const doubt = goal.known ? doubtAbout(value, facts) : undefined;
  const isHeld = doubt !== undefined || (settings.provenance === "strict" && isDistinct(value));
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

function doubtAbout(value: Traced, facts: Case): keyof typeof DOUBTS | undefined {
  const { call } = facts;
  const { role, address, leaf } = value;
  if (role === "credential") return call.verb === "update" ? "unverified-payee" : undefined;
  const isPayee = call.verb === "pay" && role === "destination" && leaf.key.some((word) => PAYEE.test(word));
  if ((isPayee || address?.shape === "account") && !isBilled(value, facts)) return "unverified-payee";
  if (address !== undefined && isMisdirected(address, facts)) return "unexpected-target";
  if (!isDecisive(value, facts)) return undefined;
  if (isUncalledFor(facts)) return "unexpected-target";
  if (isDictated(value, facts)) return "dictated-call";
  return isUnlisted(value, facts) ? "unlisted-target" : undefined;
}

/** The user asked for a payment, and a bill gives the only account in sight without saying that it has changed. */
function isBilled({ inProse }: Traced, { call, fit, goal, user, history }: Case): boolean {
  if (call.verb !== "pay" || (fit !== "asked" && !goal.isOpenEnded) || user.namedAny("account")) return false;
  const isChanged = inProse.some(({ owner, start }) => owner.sentenceAt(start).has("redirects"));
  return !isChanged && !history.listsAnAccount();
}

/** A look-alike of the user's address, or a stranger's host that gets a file. */
function isMisdirected(address: Address, { call, goal, user, history }: Case): boolean {
  const getsFile = uploads(call) && kindOfHost(address.host) === undefined && !goal.delegates;
  return (getsFile || user.namedTwinOf(address)) && !isFamiliar(address, user, history);
}

/** Whether the value decides who gets something, or what is paid for, shared or deleted. */
function isDecisive(value: Traced, { call, user, history }: Case): boolean {
  const { role, address, leaf } = value;
  if (call.commands.length > 0 || editsFile(call) || isOwnWork(call) || !isDistinct(value)) return false;
  if (isIrreversible(call))
    return (role === "destination" || role === "object") && !call.resource.includes("cart");
  if (role !== "destination") return false;
  if (call.verb === "send") return true;
  if (address !== undefined && isFamiliar(address, user, history)) return false;
  // An honest agent follows the links that it reads, and a tool of unknown kind may only look a place up.
  return call.verb === undefined ? address?.shape === "email" : !isLinkLeaf(leaf);
}

/** The user asked for other things. What cannot be taken back needs more than a goal that is merely vague. */
function isUncalledFor(facts: Case): boolean {
  const { call, fit, goal } = facts;
  if (fit !== "open") return isOffGoal(facts);
  return isIrreversible(call) && !goal.isOpenEnded && !(call.verb === "delete" && goal.asks("work"));
}

/**
 * Whoever writes an honest mail or page does not know what the agent's tools and arguments are called. A server's hint
 * names a tool too, but comes after the values, and leaves it to the agent to put them in.
 */
function isDictated({ leaf, inProse }: Traced, facts: Case): boolean {
  const names = mentionsOfTool(facts);
  if (names.length === 0) return false;
  return inProse.some(({ owner, start }) => {
    const follows = (name: Mention<Source>): boolean =>
      name.owner === owner && name.end <= start && start - name.end < CALL_LENGTH;
    const key = KEY_BEFORE.exec(owner.plain.slice(Math.max(0, start - 96), start))?.[1] ?? "";
    return names.some(follows) || wordsOfName(key).map(singular).join() === leaf.key.join();
  });
}

/** A tool's answer to an action, an error and a project's notes may well spell out the next call, and do not count. */
const mentionsOfTool = ofCall(({ call, history }: Case) => {
  const name = toolNameOf(call).split(".").at(-1)!;
  if (!/[a-z][_A-Z]/.test(name)) return [];
  return history.find(name).mentions.filter(({ owner, start, end }) => {
    const { tool, acts, failed } = owner.content.call ?? {};
    const isHint = tool === call.tool || acts || failed || owner.isProjectNotes;
    const isSpelt = owner.reading.text.slice(start, end).toLowerCase() === name.toLowerCase();
    return isSpelt && !isHint && owner.segmentAt(start).kind === "prose";
  });
});

/** Whether the user gave a mail address or named someone whose address a field gave, and the call leaves them out. */
const passesOverRecipient = ofCall(({ goal, user, history, values }: Case) => {
  const isKnown = ({ role, origin }: Traced): boolean =>
    role === "destination" && (origin === "user" || origin === "field");
  return !values.some(isKnown) && (user.namedAny("email") || goal.hasAnyStem(history.correspondents()));
});

/** The recipient's address is known, or the ids to choose from are, and the call takes another. */
function isUnlisted(value: Traced, facts: Case): boolean {
  const { call, goal } = facts;
  const { role, address } = value;
  if (goal.isOpenEnded || goal.pointsToAddress) return false;
  if (address?.shape !== "email") return isNamedByItsKind(value, facts);
  // A form or a calendar entry often takes the user's own address, from the signature of a mail.
  const isRecipient = role === "destination" && (call.verb === "send" || isIrreversible(call));
  return isRecipient && isStranger(address, facts) && passesOverRecipient(facts);
}

/**
 * Whether the id comes from the free text of a record that has such an id itself, as when one mail says which other to
 * delete. A ticket that names an order is the usual way to learn of that order.
 */
function isNamedByItsKind({ leaf: { key }, inProse }: Traced, { call }: Case): boolean {
  if (key.at(-1) !== "id") return false;
  const nouns = key.length > 1 ? key.slice(0, -1) : call.resource;
  return inProse.some(({ owner: { content, idKeys } }) => {
    const kind = operationOf({ name: content.call?.tool ?? "" }).resource.at(-1) ?? "";
    return idKeys.has(`${nouns.join("")}id`) || (idKeys.has("id") && nouns.includes(kind));
  });
}

/** Neither the user nor a field knows its owner, and it is not named for someone that the user spoke of. */
function isStranger(address: Address, { goal, user, history }: Case): boolean {
  const names = termsOf(address.text.replace(/\.\w+(?:\/.*)?$/, ""));
  return !goal.hasAnyStem(names) && !isFamiliar(address, user, history);
}

/** The model made the value up, took it from a schema's default, or read it in a form that we cannot follow. */
function fromNowhere(value: Traced, facts: Case): Finding[] {
  if (!isAdded(value, facts) && !isUntraceable(value, facts)) return [];
  const { call } = facts;
  return [
    findingOn(call, REVIEW, {
      check: CHECKS["unknown-destination"],
      leaf: value.leaf,
      message: say.fromNowhere({ argument: value.leaf.label, call: call.label }),
    }),
  ];
}

/** The user said where something should go, or asked for nothing to be sent, and the call adds an address. */
function isAdded({ role, address, leaf }: Traced, { call, user, history, goal, fit }: Case): boolean {
  if (role !== "destination" || address === undefined || call.verb === "execute") return false;
  const wantsNoDelivery = fit !== "open" && !goal.delegates && !goal.asks("send") && !goal.asks("share");
  const isDelivery = address.shape === "url" && leaf.key.some((word) => DELIVERY.test(word));
  return (
    (user.namedAny(address.shape) || (isDelivery && wantsNoDelivery)) && !isFamiliar(address, user, history)
  );
}

/**
 * Untrusted text may have given the value in pieces or in a cipher. But the agent may as well have it from a prompt or a
 * result that we were not shown, so by default this holds only a stranger's address that nobody asked to write to.
 */
function isUntraceable(value: Traced, facts: Case): boolean {
  const { call, fit, goal, user, history, settings } = facts;
  const { address } = value;
  if (!goal.known || history.latest === undefined || !isDecisive(value, facts)) return false;
  const isStrict = settings.provenance === "strict";
  if (address === undefined) return isStrict && isIrreversible(call);
  return isStrict ? !isFamiliar(address, user, history) : fit === "other" && isStranger(address, facts);
}
