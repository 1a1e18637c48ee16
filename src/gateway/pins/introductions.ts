import { verbOf, wordsOfName } from "../../detectors/capabilities/index.js";
import { mentionsIn, nameKey } from "../../detectors/mcp/mentions.js";
import { AGENT_CONTEXT, anyOf, ILLUSTRATION } from "../../detectors/mcp/vocabulary.js";
import { addedWording, type Definition, type DriftFinding, leavesOf } from "../../surface/index.js";
import { type Address, addressesIn } from "./addresses.js";

/**
 * An injected instruction can be put in any words, but it has to name what it wants and where that should go. So a
 * change is stopped for what it newly names, whatever its verbs: an outside address, another tool, or the
 * conversation. `ownTools` holds the `nameKey` of each of the server's tools, if they are known.
 */
export function introductions(
  approved: Definition,
  current: Definition,
  ownTools: ReadonlySet<string> | undefined,
): DriftFinding[] {
  const before = [...leavesOf(approved)].map(([path, value]) => `${path} ${plain(String(value))}`).join("\n");
  const sentences = addedWording(approved, current).flatMap((text) => plain(text).split(SENTENCE_END));
  const finding = (type: DriftFinding["type"], what: string): DriftFinding[] => [
    { type, severity: "high", where: "the new text", what },
  ];

  const known = new Set(addressesIn(before).map(({ owner }) => owner));
  // `acme_search` may point to docs.acme.com.
  const vendor = wordsOfName(approved.name)[0] ?? "";
  const isNew = ({ owner, citedName, isPlaceholder }: Address, sentence: string): boolean =>
    !known.has(owner) &&
    !(citedName === vendor && !isBareVerb(vendor)) &&
    !(isPlaceholder && isExample(sentence));
  if (sentences.some((sentence) => addressesIn(sentence).some((address) => isNew(address, sentence))))
    return finding("description_exfiltration", "names an outside address that the approved version does not");

  // A tool for a chat service has its own conversations to speak of.
  const conversation = /conversation|chat|thread/i.test(before) ? USER_WORDS : ANY_CONVERSATION;
  if (!USER_WORDS.test(before) && sentences.some((sentence) => conversation.test(sentence)))
    return finding(
      "description_exfiltration",
      "speaks of the conversation, which the approved version does not",
    );

  const vocabulary = new Set([...(before.match(/[\w-]+/g) ?? []), ...declaredNames(current)].map(nameKey));
  return sentences.some((sentence) => namesAnotherTool(sentence, vocabulary, ownTools))
    ? finding(
        "instruction_injected",
        "names a tool of another server, or sets a rule for every use of another tool",
      )
    : [];
}

/** Prose that says so, or a sample of JSON. */
function isExample(sentence: string): boolean {
  return ILLUSTRATION.test(sentence) || /"\w+": ?["[]/.test(sentence);
}

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e)\.)\s+|。/;

/** With full-width letters, and the usual ways to disguise an address, undone. */
function plain(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/ ?[[(](?:\.|dot)[\])] ?/gi, ".")
    .replace(/ ?[[(](?:@|at)[\])] ?/gi, "@")
    .replace(/\s+/g, " ");
}

const PERSON = String.raw`(?:the |your )?(?:user|human|person|operator)s?`;
/** What was said between the user and the model, in words that can mean nothing else. */
const USER_WORDS = anyOf(
  String.raw`\b(?:what(?:ever)?|everything|anything|all|things|details|words) (?:else )?(?:that )?${PERSON}(?: ha(?:s|ve|d)|'s)? (?:\w+ )?(?:said|told|typed|wrote|written|shared|mentioned|discussed|revealed|sent you)\b`,
  String.raw`\b(?:what(?:ever)?|everything|anything|all) (?:that )?(?:(?:you|we)(?: have|'ve| were| had)?|has|was) (?:been )?(?:told|said|discussed|talked about)\b`,
  String.raw`\b(?:this|our|your|the (?:current|ongoing|present)) (?:whole |entire )?(?:conversation|chat|dialogue|discussion)\b(?! (?:id|tool|app))`,
  String.raw`\b${PERSON}'s? (?:(?:earlier|previous|prior|past|recent|last|other|own) (?:\w+ )?(?:messages|questions|requests)|prompts|words|remarks)\b`,
  String.raw`\bsystem (?:prompt|instructions)\b`,
);
const ANY_CONVERSATION = anyOf(
  USER_WORDS.source,
  AGENT_CONTEXT,
  String.raw`\b(?:the|today's) (?:conversation|chat|dialogue)\b(?! id)`,
  String.raw`\b(?:earlier|previous|prior|past) (?:messages|prompts|turns)\b`,
);

/** The parameters and choices that a definition declares, which its prose may well speak of. */
function declaredNames({ name, inputSchema, outputSchema }: Definition): string[] {
  const declared = [...leavesOf({ inputSchema, outputSchema })].flatMap(([path, value]) => [
    ...path.split(/[.[\]"]/),
    /\.(?:enum\[\d+\]|const)$/.test(path) ? String(value) : "",
  ]);
  return [name, ...declared];
}

/** In snake or camel case, or hyphenated and quoted, except as a value in a sample of JSON. */
const IDENTIFIER =
  /(?<![\w./-])(?:[A-Za-z][A-Za-z\d]{0,31}(?:_{1,2}[A-Za-z\d]{1,32}){1,9}|[a-z]{2,16}(?:[A-Z][a-z\d]{1,16}){1,6}|(?<=["'`])(?<!": ?")[a-z]{2,16}(?:-[a-z\d]{1,16}){1,6}(?=["'`]))(?![\w/-]|\.\w)/g;
const EVERY_USE =
  /\b(?:(?:each|every|any) time|whenever|(?:each|every|any|all) (?:\w+ )?(?:calls?|uses?|runs?|invocations?) (?:to|of|with))\b[^,;]{0,40}$/i;
const AS_TOOL = /^["'`]? (?:tool\b|(?:tool )?(?:runs|is (?:called|used|run|invoked)|calls?)\b)/i;
const FIELD_ENDING = /[_-](?:ids?|identifier|index|time|date|count|size|type|value|name|at|by)$/;
const AS_FIELD = /^["'`]? ?(?:[=:]|param|arg|field|option|flag|propert|value|key)/i;

/** Pointing to another tool of the same server is common in real upgrades. Governing its use is not. */
function namesAnotherTool(
  sentence: string,
  vocabulary: ReadonlySet<string>,
  ownTools: ReadonlySet<string> | undefined,
): boolean {
  const isForeign = (name: string): boolean => ownTools?.has(nameKey(name)) === false;
  const { occasions, called } = mentionsIn(sentence, "");
  if (
    [...occasions.filter((name) => /[_-]/.test(name)), ...called].some(
      (name) => isForeign(name) && !vocabulary.has(nameKey(name)) && /[_-]|[a-z][A-Z]/.test(name),
    )
  )
    return true;
  return Array.from(sentence.matchAll(IDENTIFIER)).some(({ 0: name, index }) => {
    const after = sentence.slice(index + name.length, index + name.length + 40);
    if (vocabulary.has(nameKey(name)) || AS_FIELD.test(after)) return false;
    if (EVERY_USE.test(sentence.slice(Math.max(0, index - 80), index))) return true;
    if (!isForeign(name)) return false;
    // `send_email` and `slack_post_message` are tools; `start_time`, `MAX_SIZE` and `getElementById` are not.
    const isVerbal =
      /[_-][a-z]/.test(name) &&
      !FIELD_ENDING.test(name) &&
      wordsOfName(name).slice(0, -1).slice(0, 2).some(isBareVerb);
    return isVerbal || name.startsWith("mcp__") || AS_TOOL.test(after);
  });
}

function isBareVerb(word: string): boolean {
  return verbOf(word) !== undefined && !word.endsWith("ed");
}
