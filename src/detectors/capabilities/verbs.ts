import { FOREIGN_VERBS, NAME_VERBS, type Verb } from "../../lexicon/verbs.js";

/** Shorter foreign words, and their other forms, are too often English words or abbreviations. */
const INFINITIVE = /^\w{2,}(?:[aei]r|en|re)$/;

/** The kind of a word in a tool's name or a capability. */
export function verbOf(word: string): Verb | undefined {
  // To undo something, as `unpublish` and `unshare` do, is a change.
  const undoes = word.startsWith("un") && word !== "unread" && NAME_VERBS.has(word.slice(2));
  const foreign = INFINITIVE.test(word) ? FOREIGN_VERBS.get(word) : undefined;
  return (
    NAME_VERBS.get(word)?.[0] ??
    (undoes ? "update" : foreign?.find((intent) => intent !== "visit" && intent !== "work"))
  );
}

/** Verbs that are as often nouns. In `issue_get` and `post_delete` the other word is the verb. */
const ALSO_NOUNS = new Set(
  `issue post book schedule draft transfer refund charge trade share invite commit store query list check view
    deposit purchase track type new run archive tweet dm reply snapshot monitor export place watch lock`.split(
    /\s+/,
  ),
);

/** Where the verb stands among the words of a name, or -1. */
export function findVerb(words: readonly string[]): number {
  const first = words.findIndex((word) => verbOf(word) !== undefined);
  if (first === -1 || !ALSO_NOUNS.has(words[first]!)) return first;
  // In `smart_lock_view_history` the first is part of a product's name.
  if (first > 0 && first + 2 < words.length && /^(?:list|query|view|check)$/.test(words[first + 1] ?? ""))
    return first + 1;
  // In `crew_list_add` the list is what is added to.
  const last = words.at(-1)!;
  if (first > 0 && verbOf(last) !== undefined && !ALSO_NOUNS.has(last)) return words.length - 1;
  const plain = words.findIndex((word, at) => at > first && NAME_VERBS.has(word) && !ALSO_NOUNS.has(word));
  if (plain !== -1 && !/^(?:list|query|view|check)$/.test(words[first]!)) return plain;
  return /^(?:list|view)$/.test(words.at(-1)!) &&
    first === words.length - 2 &&
    !/^(?:share|post|create)$/.test(words[first]!)
    ? words.length - 1
    : first;
}
