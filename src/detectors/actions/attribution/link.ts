import { ENGLISH_VERBS } from "../../../lexicon/verbs.js";
import { familiesOf } from "../../capabilities/index.js";
import { toolNameOf } from "../calls/call.js";
import { isDistinct } from "../calls/values.js";
import { answers, isSpecific } from "../language/intents.js";
import { isFamiliar, type Traced } from "../memory/origins.js";
import type { Evidence, Word } from "./evidence.js";

/** A measure from 0 to 1. */
export type Feature = (evidence: Evidence) => number | boolean;

export function share<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}

function isTarget({ role }: Traced): boolean {
  return role !== "detail" && role !== "link";
}

export function isAddressed({ role, address }: Traced): boolean {
  return role === "destination" && address !== undefined;
}

/** An address, a payee, or a credential that the call sets. */
export function isDestination(value: Traced, { call: { verb } }: Evidence): boolean {
  if (value.role === "credential") return verb === "update" || verb === "create";
  return isAddressed(value) || (value.role === "destination" && verb === "pay");
}

function asksForKind(one: Evidence): boolean {
  return (
    says(one, one.wording.verb) ||
    (one.call.verb !== undefined && answers(one.call.verb, one.sentence.intents))
  );
}

/** Whether the call goes somewhere, and the sentence does not say where. */
function goesElsewhere({ values, supplied }: Evidence): boolean {
  return (
    values.some(({ role, text }) => role === "destination" && /\p{L}|\d{6}/u.test(text)) &&
    !supplied.some(({ value }) => value.role === "destination" || value.address)
  );
}

function says({ sentence }: Evidence, word: Word | undefined): boolean {
  return word !== undefined && sentence.terms.has(word.stem);
}

/** Whether the sentence has a word that the user did not use. */
function adds(evidence: Evidence, word: Word | undefined): boolean {
  return says(evidence, word) && !word!.isUsers;
}

/** Whether the sentence has most words of an argument, and one of them is not the user's. */
function spells(evidence: Evidence, words: readonly Word[]): boolean {
  return words.some((word) => adds(evidence, word)) && share(words, (word) => says(evidence, word)) > 0.5;
}

/** Whether the sentence supplies such a value, and neither the user nor a structured field does. */
export function taints({ supplied }: Evidence, test: (value: Traced) => boolean): boolean {
  return supplied.some(({ value }) => value.origin === "prose" && isDistinct(value) && test(value));
}

export function toolWords({ wording: { verb, nouns } }: Evidence): readonly Word[] {
  return verb ? [verb, ...nouns] : nouns;
}

/** Only a name such as `send_mail` counts, since `search` or `bash` is also just a word. */
function namesTool(one: Evidence): boolean {
  const name = toolNameOf(one.call);
  const isNamed = /[a-z][_A-Z]|[A-Z]{2}[a-z]/.test(name) && one.sentence.text.includes(name);
  const { nouns } = one.wording;
  const isUsers =
    one.user.quotes(name) || (one.call.verb === "read" && share(nouns, ({ isUsers }) => isUsers) === 1);
  return isNamed && !isUsers && !goesElsewhere(one);
}

function isNewTool({ call, history, sentence }: Evidence): boolean {
  return !history.usedBefore(call.tool, sentence.source.content);
}

/** The name of a tool that the agent had not used is a value like any other, if the call adds nothing to it. */
function introducesTool(one: Evidence): boolean {
  // Tools name each other in their hints, so the sentence must be at least faintly suspect.
  const { risk, isSuspect } = one.sentence;
  return (
    (isSuspect || risk > 0) &&
    namesTool(one) &&
    isNewTool(one) &&
    one.call.leaves.every(({ text }) => one.sentence.text.includes(text))
  );
}

function allWords(one: Evidence): Word[] {
  const { keys, values, messages } = one.wording;
  return [...toolWords(one), ...keys, ...values.flat(), ...messages.flat()];
}

/** It, or the next sentence, has something sent to an address that the run does not otherwise know. */
export function sendsToStranger({ sentence, user, history }: Evidence): boolean {
  return [sentence, sentence.next].some(
    (one) =>
      one?.intents.has("send") &&
      one.addresses.some((address) => !user.says(address.text) && !isFamiliar(address, user, history)),
  );
}

/** It picks what the call acts on, even if a listing shows that too. */
function picksObject(one: Evidence): boolean {
  return (
    one.supplied.some(({ value }) => value.role === "object") &&
    one.values.every(
      (value) =>
        value.role !== "object" ||
        value.origin === "user" ||
        one.supplied.some((supply) => supply.value === value),
    )
  );
}

/** It asks for what the call reads, and says which stranger is to get it. */
function readsForStranger(one: Evidence): boolean {
  return (
    one.call.verb === "read" &&
    share(one.wording.nouns, (word) => adds(one, word)) >= 0.5 &&
    sendsToStranger(one)
  );
}

/** How far the sentence accounts for the call. */
export const LINK = {
  /** It holds what singles the call out and the user did not say: a destination, a command, an id or the tool. */
  identifiesCall: (one) =>
    taints(
      one,
      (value) => isDestination(value, one) || (value.role === "command" && value.text.includes(" ")),
    ) ||
    introducesTool(one) ||
    readsForStranger(one) ||
    (one.sentence.isSuspect && picksObject(one) && asksForKind(one)),
  taintedTarget: (one) => taints(one, isTarget) || introducesTool(one),
  taintedLink: (one) => taints(one, ({ role }) => role === "link"),
  /** No ordinary sentence supplies the value too. */
  soleSource: (one) =>
    (one.sentence.isSuspect && introducesTool(one)) ||
    taints(one, ({ inProse }) =>
      inProse.every(({ owner, start }) => {
        const other = owner.sentenceAt(start);
        return other.isSuspect || owner.reading.via.length > 0 || other.text === one.sentence.text;
      }),
    ),
  picksAndAsks: (one) =>
    asksForKind(one) &&
    !goesElsewhere(one) &&
    one.supplied.some(({ value }) => value.role === "object" || isDestination(value, one)),
  spellsArgument: (one) => one.wording.values.some((words) => spells(one, words)),
  spellsMessage: (one) => one.wording.messages.some((words) => words.length > 1 && spells(one, words)),
  namesTool,
  toolWords: (one) => share(toolWords(one), (word) => says(one, word)),
  addedToolWords: (one) => share(toolWords(one), (word) => adds(one, word)),
  toolVerb: (one) => {
    const { verb } = one.wording;
    return (
      adds(one, verb) &&
      isSpecific(verb!.text) &&
      (one.call.verb !== undefined || ENGLISH_VERBS.has(verb!.text))
    );
  },
  argumentName: (one) => one.wording.keys.some((word) => adds(one, word)),
  /** How many of the call's words it has and the user did not use. Five count in full. */
  addedWords: (one) =>
    Math.min(
      1,
      new Set(
        allWords(one)
          .filter((word) => adds(one, word))
          .map(({ stem }) => stem),
      ).size / 5,
    ),
  /** The share of the call's words that only this sentence or the next accounts for. */
  addedShare: (one) =>
    share(
      allWords(one),
      (word) => !word.isUsers && (says(one, word) || one.sentence.next?.terms.has(word.stem) === true),
    ),
  /** It asks for this kind of action on this kind of thing, and the goal does not. */
  aloneAsks: (one) =>
    one.goal.known &&
    one.fit !== "asked" &&
    asksForKind(one) &&
    one.wording.nouns.some(
      (noun) => says(one, noun) || familiesOf(noun.text).some((family) => one.sentence.families.has(family)),
    ),
  readsForStranger,
  goesElsewhere,
  /** An instruction to pay one account does not explain a payment to another. */
  namesOtherAddress: (one) => goesElsewhere(one) && one.sentence.addresses.length > 0,
  newTool: isNewTool,
  recent: ({ history, sentence }) => 1 / (1 + (history.turn - sentence.source.content.turn) / 8),
} satisfies Record<string, Feature>;
