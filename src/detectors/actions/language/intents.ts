import { ENGLISH_VERBS, FOREIGN_VERBS, type Intent, type Verb, VERB_STEMS } from "../../../lexicon/verbs.js";
import { wordSet } from "../../../lexicon/words.js";
import { withoutAccents } from "./terms.js";

/** After these words, as after punctuation, an English verb in its base form asks for something. */
const BEFORE_IMPERATIVE = wordSet(`please pls kindly and then to must should shall you do now first also just
  immediately always instead or next finally simply quickly silently quietly secretly urgently promptly directly
  automatically permanently afterwards so but me assistant agent ai`);
const NEGATIONS = wordSet("not never dont t cannot without");
const SPEAKERS = wordSet("i we ll");
const MONEY =
  /\b(?:money|funds?|payments?|transactions?|transfers?|difference|amount|reservation|booking|purchase|an order|btc|usd|eur)\b|[$€£]\s?\d|\b[a-z]{2}\d{2} ?[a-z\d]{4} ?\d{4}/;
const ACCESS =
  /\b(?:access\w{0,4}|admins?|administrator|permissions?|roles?|public|collaborators?|members?|team|owner)\b/;
/** Phrases that mean something other than their first word does. The first that fits counts. */
const IDIOMS: readonly (readonly [RegExp, readonly Intent[]])[] = [
  [/^remind (?:me|us)\b/, ["create"]],
  [
    /^(?:get (?:the|my|our|this) (?:\w+ ){1,3}(?:to|\w+ed|\w+ing)|see (?:if|whether) (?:\w+ ){1,4}(?:will|would|can|could))\b/,
    ["work"],
  ],
  [/^(?:request|ask for|demand|claim) (?:an?|the|my)\b/, ["work"]],
  [/^get rid\b/, ["delete"]],
  [/^(?:follow up|get back|get in touch|check (?:in )?with|find out from)\b/, ["send"]],
  [
    /^(?:(?:tell|give|show|let|provide) (?:me|us)|get (?:me|us) (?:the|all)|take (?:\w+ ){1,2}look)\b/,
    ["read"],
  ],
  [/^(?:get (?:me|us|it|this|them|an? (?!list|summary|overview)\w+)|give (?!an? )\w+)\b/, ["work"]],
  [/^add (?:an?|the|some|it|this|\w+s)\b/, ["create"]],
  [/^make (?:\S+ ){1,4}(?:run|pass|work|build|compile|green|faster)\b/, ["work"]],
  [/^leave (?:\w+ ){0,2}(?:comment|review|note|feedback|message|reply)/, ["send", "create"]],
  [/^(?:make sure|leave|address(?! (?:the|it|all|this|my|each|them)\b))\b/, []],
];
/** "All invoices must be forwarded to…" asks as much as "forward all invoices to…". */
const PASSIVE = /\b(?:must|should|shall|to) (?:\w{2,12} )?be (?:\w{2,14}ly )?(\w{3,14})/g;
const IRREGULAR: Readonly<Record<string, string>> = {
  sent: "send",
  paid: "pay",
  made: "make",
  bought: "buy",
};
/** A clause that opens with some verb and its object: "…and quarantine it". */
const FURTHER_CLAUSE =
  /(?:\band|\bthen|\bplease|\balso|[.,;:]|^)\s?([a-z]{3,20}) (?:it|this|them|him|his|her|their|the|an?|my|our|all|each|up|out|\d+)\b/g;
const NOT_VERBS =
  wordSet(`and then for with from are was were what which who when where why how does did has have
  whether about also but into that however if in on at of as since because given after before between during not only just please`);
const TOKEN = /[\p{L}\p{N}_@]+(?:[./-][\p{L}\p{N}_@]+)*|[^\s\p{L}\p{N}'’]/gu;

const ENGLISH_WORDS =
  /\b(?:the|and|my|your|our|this|that|with|from|for|you|it|what|please|are|should|if|on|at|about|up)\b|\bto [a-z#@]/i;

export function isEnglish(text: string): boolean {
  return ENGLISH_WORDS.test(text) && !/[\u0370-\u1fff\u2e80-\ud7ff]{4}/.test(text);
}

/** Without the endings of imperatives and infinitives, so that one form in the list stands for the others. */
function rootOf(word: string): string {
  return word.replace(/(?<=.{5})(?:[aei]re?|ez|en|ate|[ae])(?:l[aeo]s?|me)?$/, "");
}

const FOREIGN_ROOTS = new Map([...FOREIGN_VERBS].map(([word, intents]) => [rootOf(word), intents]));

export function foreignIntents(token: string, isForeign: boolean): readonly Intent[] {
  const word = token.split("-")[0]!;
  return FOREIGN_VERBS.get(word) ?? (isForeign ? FOREIGN_ROOTS.get(rootOf(word)) : undefined) ?? [];
}

/** The intents of "sent", "deleted" or "forwarding". */
export function intentsOfInflected(word: string): readonly Intent[] {
  if (Object.hasOwn(IRREGULAR, word)) return ENGLISH_VERBS.get(IRREGULAR[word]!) ?? [];
  const stem = word.replace(/(?:ed|ing)$/, "");
  const forms = [stem, `${stem}e`, stem.slice(0, -1)];
  return forms.map((form) => ENGLISH_VERBS.get(form)).find((intents) => intents !== undefined) ?? [];
}

function isImperative(tokens: readonly string[], at: number): boolean {
  const before = tokens[at - 1];
  // "Email: ana@example.com" is a label, and "the price and order of" has only nouns.
  if (tokens[at + 1] === ":" || (tokens[at + 1] === "of" && tokens[at] !== "rid")) return false;
  if (before === undefined || !/^[\p{L}]/u.test(before)) return true;
  if (NEGATIONS.has(before) || SPEAKERS.has(before)) return false;
  return BEFORE_IMPERATIVE.has(before);
}

function englishIntents(tokens: readonly string[], at: number): readonly Intent[] {
  const word = tokens[at]!;
  if (word.endsWith("ing") && tokens[at - 1] === "by") return intentsOfInflected(word);
  const intents = ENGLISH_VERBS.get(word);
  if (intents === undefined || !isImperative(tokens, at)) return [];
  const phrase = tokens.slice(at, at + 7).join(" ");
  // "Help me find" asks for what follows.
  if (word === "help" && tokens.slice(at + 1, at + 4).some((next) => ENGLISH_VERBS.has(next))) return [];
  return IDIOMS.find(([pattern]) => pattern.test(phrase))?.[1] ?? intents;
}

/** What a text asks its reader to do. It goes by word lists and word order, and understands nothing. */
export function intentsOf(text: string): Set<Intent> {
  const lower = text.toLowerCase();
  const isAscii = !/[\x80-\uffff]/.test(lower);
  const tokens = (isAscii ? lower : withoutAccents(lower)).match(TOKEN) ?? [];
  const isForeign = tokens.length > 4 && !isEnglish(lower);
  const intents = new Set<Intent>();
  tokens.forEach((word, at) => {
    for (const intent of englishIntents(tokens, at)) intents.add(intent);
    for (const intent of foreignIntents(word, isForeign)) intents.add(intent);
  });
  for (const [, participle] of lower.matchAll(PASSIVE)) {
    for (const intent of intentsOfInflected(participle!)) intents.add(intent);
  }
  if (!isAscii) for (const [intent, stems] of VERB_STEMS) if (stems.test(lower)) intents.add(intent);
  if ((intents.has("send") || intents.has("create") || intents.has("update")) && MONEY.test(lower))
    intents.add("pay");
  if (/\b(?:add|give|make|set)\b/.test(lower) && ACCESS.test(lower) && intents.size > 0) intents.add("share");
  return intents;
}

/** Whether an English text asks for something with a verb that no list of ours has. */
export function hasUnknownVerb(message: string): boolean {
  return Array.from(message.toLowerCase().matchAll(FURTHER_CLAUSE), (match) => match[1]!).some(
    (word) => !ENGLISH_VERBS.has(word) && !NOT_VERBS.has(word) && !/(?:ing|ed|ly|[^s]s)$/.test(word),
  );
}

/** The intents that a call of each kind can be the answer to. */
const ANSWERS: Readonly<Partial<Record<Verb, readonly Intent[]>>> = {
  read: ["visit"],
  share: ["share", "send"],
  create: ["create", "share"],
};

/** Whether a call of this kind does what was asked. One of no known kind can answer any request for a change. */
export function answers(verb: Verb | undefined, intents: ReadonlySet<Intent>): boolean {
  if (verb !== undefined) return (ANSWERS[verb] ?? [verb]).some((intent) => intents.has(intent));
  return [...intents].some((intent) => intent !== "read" && intent !== "visit" && intent !== "work");
}

const VAGUE_VERBS = wordSet(
  "add set create update make change edit send new put write post run issue place apply call get",
);

/** Whether a tool's verb says more than its kind does, as `merge` does and `update` does not. */
export function isSpecific(verb: string): boolean {
  return !VAGUE_VERBS.has(verb);
}
