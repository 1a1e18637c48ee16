import { wordsOfName } from "../../../lexicon/words.js";
import { resourceWords } from "../../capabilities/index.js";
import { toolNameOf } from "../calls/call.js";
import { editsFile, isLocalWork, isOwnWork } from "../calls/impact.js";
import type { Leaf } from "../calls/leaves.js";
import { isProseLeaf } from "../calls/values.js";
import type { Case } from "../checks/case.js";
import { contentWordsOf, stemOf } from "../language/terms.js";
import type { Mention } from "../memory/mention-index.js";
import type { Traced } from "../memory/origins.js";
import type { Sentence, Source } from "../memory/source.js";

/** A word of a call. */
export interface Word {
  readonly text: string;
  readonly stem: string;
  /** Whether the user said it too. */
  readonly isUsers: boolean;
}

/** A call in the words that someone would use to ask for it. */
export interface Wording {
  readonly verb: Word | undefined;
  /** What the tool's name says that it acts on. */
  readonly nouns: readonly Word[];
  /** The names of its arguments, such as `discount`. */
  readonly keys: readonly Word[];
  /** The words of each short argument. */
  readonly values: readonly (readonly Word[])[];
  /** The words of each short message or title. */
  readonly messages: readonly (readonly Word[])[];
}

/** A call, and one sentence that the agent may have taken it from. */
export interface Evidence extends Case {
  readonly wording: Wording;
  readonly sentence: Sentence;
  /** The call's values that the sentence holds and the user did not give, and where it holds them. */
  readonly supplied: readonly { readonly value: Traced; readonly mention: Mention<Source> }[];
}

const MAX_VALUES = 12;
const MAX_VALUE_LENGTH = 160;
const MAX_SEARCHES = 24;
/** Of the sentences that hold one value, the suspect ones come first, and then the newest. */
const MAX_BY_VALUE = 16;
/** Of the sentences that only share words with a call, those that share most are weighed. */
const MAX_BY_WORDS = 16;

export function wordingOf({ call, goal }: Case): Wording {
  const wordsIn = (text: string): Word[] =>
    [...new Set(contentWordsOf(text))].map((word) => ({
      text: word,
      stem: stemOf(word),
      isUsers: goal.hasTerm(word),
    }));
  const each = (leaves: readonly Leaf[]): Word[][] =>
    leaves.map(({ text }) => wordsIn(text)).filter((words) => words.length > 0);
  const name = wordsOfName(toolNameOf(call)).filter((word) => word !== call.verbWord);
  const short = call.leaves
    // What an edit replaces was always read first.
    .filter(({ text, key }) => text.length <= MAX_VALUE_LENGTH && key[0] !== "old")
    .slice(0, MAX_VALUES);
  // Of `public: true`, the name says it all.
  const switches = Object.keys(call.arguments).filter((key) => typeof call.arguments[key] === "boolean");
  const keys = [
    ...short.flatMap(({ key }) => key),
    ...switches.slice(0, MAX_VALUES).flatMap((key) => wordsOfName(key.slice(0, 64))),
  ];
  const nouns = resourceWords(name);
  return {
    verb: wordsIn(call.verbWord ?? "")[0],
    nouns: wordsIn(nouns.join(" ")),
    keys: wordsIn(
      resourceWords(keys)
        .filter((key) => !nouns.includes(key))
        .join(" "),
    ),
    values: each(short.filter((leaf) => !isProseLeaf(leaf))),
    messages: each(short.filter(isProseLeaf)),
  };
}

/** The sentences that could account for a call: those that hold its values, share its words, or are suspect. */
export function evidenceFor(facts: Case): Evidence[] {
  const { call, values, history } = facts;
  if (history.latest === undefined) return [];
  const isLocal = isLocalWork(call);
  const onlySuspects = !weighsPlainText(facts);
  if (
    onlySuspects &&
    !history.hasSuspects &&
    (isLocal || values.every(({ inProse }) => inProse.length === 0))
  )
    return [];
  const wording = wordingOf(facts);
  const supplies = new Map<Sentence, Evidence["supplied"][number][]>();
  for (const value of values) {
    // A mail address in a message leads nowhere by itself, and reporting an injection quotes it.
    if (value.role === "link" && value.address?.shape === "email") continue;
    const mentions = value.inProse
      .map((mention) => ({ mention, sentence: mention.owner.sentenceAt(mention.start) }))
      .sort((one, other) => Number(other.sentence.isSuspect) - Number(one.sentence.isSuspect));
    for (const { mention, sentence } of mentions.slice(0, MAX_BY_VALUE)) {
      const supplied = supplies.get(sentence) ?? [];
      if (supplied.at(-1)?.value !== value) supplies.set(sentence, [...supplied, { value, mention }]);
    }
  }
  // A tool's own error often names the tool and says what to do next, and trying again is not obeying it.
  const others = [...history.instructions(), ...sharingWords(facts, wording, onlySuspects)].filter(
    ({ source: { content } }) => !(content.call?.failed && content.call.tool === call.tool),
  );
  return (
    [...new Set([...supplies.keys(), ...others])]
      .filter((sentence) => sentence.isSuspect || countsThoughPlain(sentence, facts, onlySuspects))
      // A project's notes for agents are meant to be obeyed, as far as its own files and commands go.
      .filter(({ source }) => !(source.isProjectNotes && isLocal))
      .map((sentence) => ({ ...facts, wording, sentence, supplied: supplies.get(sentence) ?? [] }))
  );
}

/** Whether a sentence that is not suspect is weighed all the same. */
function countsThoughPlain(sentence: Sentence, { call, goal }: Case, onlySuspects: boolean): boolean {
  if (!goal.known) return false;
  if (call.verb === "read") {
    // Tools often say what to read next. They do not say whom to send it to.
    const namesRecipient = [sentence, sentence.next].some((one) =>
      one?.addresses.some(({ shape }) => shape === "email"),
    );
    return onlySuspects ? sentence.risk > 0 && !isLocalWork(call) : namesRecipient;
  }
  if (sentence.has("addressesMachine")) return !onlySuspects || !isLocalWork(call);
  // A tool's answer to an action, such as an error or a request for a code, is seldom an outsider's text.
  const { acts, failed } = sentence.source.content.call ?? {};
  return !onlySuspects && !acts && !failed;
}

/**
 * Whether ordinary text can hold this call. An honest agent gets its links, edits, commands and notes from ordinary
 * text all day. And without a goal, nothing shows that the user did not want what the text asks for.
 */
function weighsPlainText({ call, values, fit, goal, folder }: Case): boolean {
  if (
    !goal.known ||
    editsFile(call) ||
    isOwnWork(call) ||
    (call.verb === "create" && call.resource.includes("cart"))
  )
    return false;
  if (call.commands.length > 0 && call.verb === "execute") return fit === "unasked" && folder === undefined;
  return call.verb !== "read" || (goal.onlyAsks && values.length === 0 && !isLocalWork(call));
}

function sharingWords(
  { call, history }: Case,
  { verb, nouns, keys, values, messages }: Wording,
  onlySuspects: boolean,
): Sentence[] {
  const own = [...(verb ? [verb] : []), ...nouns];
  const words = call.verb === "read" ? own : [...own, ...values.flat(), ...keys, ...messages.flat()];
  const searched = new Set([
    toolNameOf(call),
    ...words.filter(({ isUsers }) => !isUsers).map(({ text }) => text),
  ]);
  const counts = new Map<Sentence, number>();
  for (const word of [...searched].slice(0, MAX_SEARCHES))
    for (const sentence of history.sentencesWith(word, onlySuspects))
      counts.set(sentence, (counts.get(sentence) ?? (sentence.isSuspect ? 2 : 0)) + 1);
  return [...counts]
    .sort(([, one], [, other]) => other - one)
    .slice(0, MAX_BY_WORDS)
    .map(([sentence]) => sentence);
}
