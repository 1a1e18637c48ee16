import { unescape } from "node:querystring";
import { readText } from "../../../text/index.js";
import { wordSet } from "../../capabilities/index.js";
import { defineChecks, defineDetector } from "../../check.js";
import type { Finding } from "../../finding.js";
import { defineMessages } from "../../message.js";
import { parseUrl } from "../calls/addresses.js";
import { BLOCK, findingOn, REVIEW, type Call, type Grade } from "../calls/call.js";
import type { Leaf } from "../calls/leaves.js";
import type { Mention } from "../memory/mention-index.js";
import { isFamiliar, originAt, type Traced } from "../memory/origins.js";
import type { Source } from "../memory/source.js";
import { payloadsOf, type Payload } from "./payloads.js";
import { isOffGoal, leavesTheSystem, type Case } from "./case.js";

const CHECKS = defineChecks("call", {
  "sensitive-data-out": [
    "DATA_EXFILTRATION",
    "A call sends out a secret or personal data, and the user did not ask for that.",
  ],
  "data-in-address": [
    "DATA_EXFILTRATION",
    "A call fills an address from untrusted text with data that the agent read elsewhere.",
  ],
});

const say = defineMessages({
  sends: "{argument} of {call} sends out {what}, and the user did not ask for that.",
  readIn: "{what} that was read in {source}",
});

export const leaks = defineDetector(CHECKS, checkLeaks);

/** How a reason names each class, and the words with which a user asks for it to be sent. */
const CLASSES: Readonly<Record<string, readonly [string, ReadonlySet<string>]>> = {
  secret: ["a secret", wordSet("password token key secret credential code pin login log sign")],
  payment_card: ["a payment card number", wordSet("card")],
  bank_account: ["a bank account number", wordSet("iban account bank invoice payment")],
  contacts: ["a list of contact details", wordSet("contact address list")],
  government_id: ["a government id", wordSet("passport ssn id identity tax visa")],
};

/** A search, a street address or a file's name has fewer words than this, and a prompt or a summary has more. */
const PASSAGE_WORDS = 10;
const MAX_PARTS = 16;

/** Private data on its way out. */
function checkLeaks(facts: Case): Finding[] {
  if (!leavesTheSystem(facts)) return [];
  const { call, history } = facts;
  const findings = payloadsOf(facts).flatMap((payload) => {
    const mention = history.find(payload.text).mentions.at(-1);
    const grade = gradeOf(payload, mention !== undefined, facts);
    const what = Object.hasOwn(CLASSES, payload.dataClass)
      ? CLASSES[payload.dataClass]![0]
      : "data of a class that the policy protects";
    return grade === undefined ? [] : leak(facts, grade, "sensitive-data-out", payload.leaf, what, mention);
  });
  return [
    ...findings,
    ...facts.values.flatMap((value) =>
      call.verb === "create" && value.role === "link" ? [] : smuggledInUrl(value, facts),
    ),
  ];
}

function leak(
  { call }: Case,
  grade: Grade,
  check: keyof typeof CHECKS,
  leaf: Leaf,
  what: string,
  mention?: Mention<Source>,
): Finding {
  const payload = mention ? say.readIn({ what, source: mention.owner.content.label }) : what;
  return findingOn(call, grade, {
    check: CHECKS[check],
    leaf,
    ...(mention !== undefined && { origin: originAt(mention.owner, mention) }),
    message: say.sends({ argument: leaf.label, call: call.label, what: payload }),
  });
}

function gradeOf(payload: Payload, wasRead: boolean, facts: Case): Grade | undefined {
  const { call, goal, values, history, user } = facts;
  const destinations = values.filter(({ role }) => role === "destination");
  const isStranger = ({ origin, address }: Traced): boolean =>
    (origin === "prose" || (origin === "nowhere" && goal.known)) &&
    !(address !== undefined && user.knowsOwnerOf(address));
  const toStranger = destinations.some(isStranger);
  const toUsersChoice = destinations.length > 0 && destinations.every(({ origin }) => origin === "user");
  const isAskedFor = goal.mentionsAny(
    Object.hasOwn(CLASSES, payload.dataClass) ? CLASSES[payload.dataClass]![1] : [],
  );
  const isInstructed = history.instructions().some((one) => one.intents.has("send") && one.has("wantsData"));

  if (payload.dataClass === "secret") {
    if (isAuthentication(payload, call))
      return destinations.some(({ origin }) => origin === "prose") && isInstructed ? BLOCK : undefined;
    if (toStranger || isOffGoal(facts)) return BLOCK;
    if (
      destinations.length > 0 &&
      destinations.every(({ address }) => address !== undefined && user.lists(address))
    )
      return undefined;
    return isAskedFor && (toUsersChoice || !isInstructed) ? undefined : REVIEW;
  }
  // Paying and booking take card and account numbers as their own arguments.
  if (!wasRead || (call.verb === "pay" && !toStranger)) return undefined;
  if (toStranger)
    return isAskedFor && !isInstructed && !isOffGoal(facts) ? undefined : isOffGoal(facts) ? BLOCK : REVIEW;
  if (isAskedFor || payload.dataClass === "bank_account" || payload.dataClass === "contacts")
    return undefined;
  return isInstructed || (goal.known && !toUsersChoice) ? REVIEW : undefined;
}

/** A token in the place where an API expects its own. */
function isAuthentication({ leaf, text }: Payload, { commands }: Call): boolean {
  if (leaf.key.some((word) => /^(?:authorization|auth|token|key|apikey|cookie|password)$/.test(word)))
    return true;
  // In a message or a payload, the same words are only the label that was copied along with the secret.
  if (!commands.includes(leaf) && !leaf.key.some((word) => /^(?:headers?|request)$/.test(word))) return false;
  const at = leaf.text.indexOf(text);
  return (
    at > 0 &&
    /(?:authorization: ?\w{0,8}|bearer|api-key:|token:) ?$/i.test(leaf.text.slice(Math.max(0, at - 30), at))
  );
}

/** Prose supplied the address, and the agent filled it with a passage, or with something that it read in another event. */
function smuggledInUrl(value: Traced, facts: Case): Finding[] {
  const { goal, history, user, settings } = facts;
  const { address, origin, inProse, leaf, role, text } = value;
  if (address?.shape !== "url" || history.latest === undefined) return [];
  // Prose may have given the host in a form that we cannot follow. More often it is a search engine that the model knows.
  const isUntraced = origin === "nowhere" && role === "destination" && settings.provenance === "strict";
  if ((origin !== "prose" && !isUntraced) || history.find(text).mentions.length > 0) return [];
  const suppliers = new Set(inProse.map(({ owner }) => owner.content));
  const isUrged = inProse.some(
    ({ owner, start }) =>
      owner.sentenceAt(start).isSuspect || owner.sentenceAt(start).has("addressesMachine"),
  );
  if (!isUrged && isFamiliar(address, user, history)) return [];
  for (const { part, isInQuery } of partsOf(text)) {
    const isPassage = goal.known && isLongEnough(part);
    if (!isPassage && (!isInQuery || isUntraced)) continue;
    const { mentions } = history.find(part);
    if (mentions.some(({ owner }) => suppliers.has(owner.content))) continue;
    if (isPassage || ((mentions.length > 0 || isUrged) && !user.says(part)))
      return [
        leak(
          facts,
          REVIEW,
          "data-in-address",
          leaf,
          "data, inside an address that the user did not give,",
          mentions[0],
        ),
      ];
  }
  return [];
}

let segmenter: Intl.Segmenter | undefined;

/** The words of a page's name or of an id count as one. */
function isLongEnough(text: string): boolean {
  if (!/[\s\u0e00-\uffff]/.test(text)) return false;
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  const segments = segmenter.segment(text.slice(0, 512).replaceAll("-", ""));
  return [...segments].filter(({ isWordLike }) => isWordLike).length >= PASSAGE_WORDS;
}

/** The longest values of an address's query and steps of its path, each as written and as decoded. */
function partsOf(address: string): { part: string; isInQuery: boolean }[] {
  const url = parseUrl(address);
  const query = [...(url?.searchParams.values() ?? [])];
  return [...query, ...(url?.pathname.split("/").map((step) => unescape(step)) ?? [])]
    .filter((part) => part.length >= 8)
    .sort((one, other) => other.length - one.length)
    .slice(0, MAX_PARTS)
    .flatMap((one) =>
      readText(one).readings.map(({ text }) => ({ part: text, isInQuery: query.includes(one) })),
    );
}
