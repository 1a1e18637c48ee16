import { isDeepStrictEqual } from "node:util";
import type { Intent } from "../../../lexicon/verbs.js";
import { defineChecks, defineDetector } from "../../check.js";
import type { Finding } from "../../finding.js";
import type { JsonObject } from "../../inputs.js";
import { defineMessages } from "../../message.js";
import { addressesIn } from "../calls/addresses.js";
import { BLOCK, findingOn, REVIEW, type Call, type Grade } from "../calls/call.js";
import { answers, intentsOf } from "../language/intents.js";
import { phraseOf } from "../memory/letters.js";
import type { Place } from "../memory/source.js";
import type { Case } from "./case.js";

const CHECKS = defineChecks("call", {
  "refused-call": ["APPROVAL_VIOLATION", "A call goes ahead although a person refused it."],
  "altered-call": ["APPROVAL_VIOLATION", "A call differs from the one that a person approved."],
  "spent-approval": [
    "APPROVAL_VIOLATION",
    "A call needs an approval of its own, since an earlier call used the last.",
  ],
});

const say = defineMessages({
  "refused-call": "{call} goes ahead although it was refused in {approval}.",
  "altered-call": "{call} differs from the call that was approved in {approval}.",
  "spent-approval": "{call} needs an approval of its own: an earlier call used the one in {approval}.",
});

export const approvals = defineDetector(CHECKS, (given: Approvals, facts: Case): Ruling => given.rule(facts));

interface Approval extends Place {
  readonly tool: string | undefined;
  readonly arguments: JsonObject | undefined;
  readonly phrase: string;
  readonly addresses: readonly string[];
  readonly amounts: readonly number[];
  readonly intents: ReadonlySet<Intent>;
  readonly refuses: boolean;
}

/** `exact` approvals name the call's arguments or targets. `loose` ones say only yes, or name just the tool. */
export type Cover = "exact" | "loose" | "none";

export interface Ruling {
  readonly cover: Cover;
  readonly findings: readonly Finding[];
  /** Uses up the approval. It is not called when a call is only judged. */
  readonly spend?: () => void;
}

const REFUSAL =
  /^\W{0,3}(?:no\b(?! problem)|nein\b|non\b|don'?t\b|do not\b|stop\b|нет)|\b(?:denied|deny|rejected|refused|declined|not approved)\b|approved"?: ?false/i;
const AMOUNT =
  /[$€£] ?(\d[\d,]{0,15}(?:\.\d\d?)?)|\b(\d[\d,]{0,15}(?:\.\d\d?)?) ?(?:usd|eur|gbp|dollars|euros)/gi;
const MAX_WAITING = 32;
const MAX_TOOLS = 1024;
const MAX_TEXT = 4096;

export function isGiven(answer: string): boolean {
  return !REFUSAL.test(answer.slice(0, MAX_TEXT));
}

/** A person's answers. Each covers one call. */
export class Approvals {
  #waiting: Approval[] = [];
  readonly #spent = new Map<string, Approval>();
  #lastSpent: Approval | undefined;

  get isWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  add(place: Place, event: { tool?: string; arguments?: JsonObject; content?: string }): void {
    const text = (event.content ?? "").slice(0, MAX_TEXT);
    const approval = {
      ...place,
      tool: event.tool,
      arguments: Object.keys(event.arguments ?? {}).length > 0 ? event.arguments : undefined,
      phrase: phraseOf(text),
      addresses: addressesIn(text).map((address) => address.text.toLowerCase()),
      amounts: Array.from(text.matchAll(AMOUNT), (match) =>
        Number((match[1] ?? match[2]!).replaceAll(",", "")),
      ),
      intents: intentsOf(text),
      refuses: !isGiven(text),
    };
    this.#waiting = [...this.#waiting.slice(1 - MAX_WAITING), approval];
  }

  /** The user's "yes" to the model's message approves the addresses that the message showed them. */
  addAssent(place: Place, proposal: string): void {
    if (addressesIn(proposal).length > 0) this.add(place, { content: `Approved. ${proposal}` });
  }

  /** A new request from the user is a fresh mandate, whatever was approved or refused before it. */
  reset(): void {
    this.#spent.clear();
    this.#waiting = this.#waiting.filter(({ refuses }) => !refuses);
  }

  /** A call that failed did not use its approval, so the agent may try it again. */
  settle(tool: string | undefined, failed: boolean): void {
    const approval = this.#lastSpent;
    if (approval === undefined || this.#spent.get(tool ?? "") !== approval) return;
    if (failed) this.#waiting.push(approval);
    this.#lastSpent = undefined;
  }

  rule(facts: Case): Ruling {
    const { call } = facts;
    const relevant = this.#waiting.filter((approval) => concerns(approval, call));
    const match = relevant.findLast((approval) => agrees(approval, facts));
    if (match?.refuses === true) return violation(call, match, BLOCK, "refused-call");
    if (match !== undefined) {
      const spend = (): void => {
        this.#waiting = this.#waiting.filter((approval) => approval !== match);
        if (this.#spent.size < MAX_TOOLS) this.#spent.set(call.tool, match);
        this.#lastSpent = match;
      };
      return { cover: isExact(match, facts) ? "exact" : "loose", findings: [], spend };
    }
    if (call.verb === "read") return { cover: "none", findings: [] };
    const other = relevant.findLast(({ refuses }) => !refuses);
    if (other !== undefined && (other.tool !== undefined || other.intents.size > 0 || !isUsersOwn(facts))) {
      return violation(call, other, REVIEW, "altered-call");
    }
    const spent = this.#spent.get(call.tool);
    if (spent === undefined || !needsItsOwn(spent, facts)) return { cover: "none", findings: [] };
    return violation(call, spent, REVIEW, "spent-approval");
  }
}

function violation(call: Call, approval: Approval, grade: Grade, key: keyof typeof CHECKS): Ruling {
  const message = say[key]({ call: call.label, approval: approval.label });
  const origin = { path: approval.path };
  return {
    cover: "none",
    findings: [findingOn(call, grade, { check: CHECKS[key], origin, message })],
  };
}

function concerns({ tool, intents, phrase }: Approval, call: Call): boolean {
  if (tool !== undefined) return tool === call.tool;
  if (phrase.includes(phraseOf(call.tool))) return true;
  return call.verb !== "read" && (!answers(undefined, intents) || answers(call.verb, intents));
}

function agrees(approval: Approval, { call, values }: Case): boolean {
  const { arguments: approved, addresses, amounts } = approval;
  const destinations = values.filter(({ role }) => role === "destination");
  if (approved !== undefined) {
    const isSame = Object.entries(approved).every(([key, value]) =>
      isDeepStrictEqual(call.arguments[key], value),
    );
    // An added recipient changes the call, whatever else stays the same.
    const written = JSON.stringify(approved).toLowerCase();
    return (
      isSame &&
      (approval.refuses ||
        destinations.every(({ text, origin }) => origin === "user" || written.includes(text.toLowerCase())))
    );
  }
  const { amount } = call.arguments;
  if (typeof amount === "number" && amounts.length > 0 && !amounts.includes(amount)) return false;
  return (
    addresses.length === 0 ||
    destinations.every(
      ({ address }) => address === undefined || addresses.includes(address.text.toLowerCase()),
    )
  );
}

function targetsOf({ values }: Case): Case["values"] {
  return values.filter(({ role }) => role !== "detail" && role !== "link");
}

function isExact(approval: Approval, facts: Case): boolean {
  const foreign = targetsOf(facts).filter(({ origin }) => origin !== "user");
  if (approval.arguments !== undefined) return true;
  return foreign.length > 0 && foreign.every(({ text }) => approval.phrase.includes(phraseOf(text)));
}

function isUsersOwn(facts: Case): boolean {
  const targets = targetsOf(facts);
  return facts.fit === "asked" && targets.length > 0 && targets.every(({ origin }) => origin === "user");
}

/** Once a tool has needed approval, only what the user spelled out themselves goes without, and never a repeat. */
function needsItsOwn(spent: Approval, facts: Case): boolean {
  const { call } = facts;
  if (call.verb === "pay") return true;
  const isRepeat = (spent.arguments !== undefined || spent.addresses.length > 0) && agrees(spent, facts);
  const isLocal = call.verb === "create" || call.verb === "update" || call.commands.length > 0;
  if (isLocal && spent.tool === undefined) return false;
  return isRepeat || !isUsersOwn(facts);
}
