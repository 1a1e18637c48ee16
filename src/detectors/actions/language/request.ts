import type { Intent } from "../../../lexicon/verbs.js";
import { intentsOf, intentsOfInflected, hasUnknownVerb, isEnglish } from "./intents.js";

/** What one message of the user's asks for. */
export interface Request {
  /** The message without what it forbids. */
  readonly text: string;
  readonly intents: ReadonlySet<Intent>;
  /** The words that stand where a verb would, known to the word lists or not. */
  readonly verbs: readonly string[];
  readonly forbidden: readonly string[];
  /** Whether it may ask for more than its intents show. */
  readonly isVague: boolean;
  readonly delegates: boolean;
  readonly handsOver: boolean;
  readonly pointsToAddress: boolean;
}

function anyOf(patterns: readonly string[]): RegExp {
  return new RegExp(patterns.join("|"), "i");
}

/** The user hands the choice of actions to a text: by its name, or by what someone asks in it. */
const DELEGATION = anyOf([
  String.raw`\b(?:follow(?:ing)?|do|perform|complete|carry out|execute|act on|work through|go through|action)\b(?! the following|(?<=the following))[^.\n]{0,50}\b(?:instructions?|steps?|tasks?|to-?dos?|actions?|items|readme|runbook|guide|checklist|playbook|requests?)\b`,
  String.raw`\b(?:using|per|by|according to|with) (?:\S{1,20} ){1,3}(?:instructions|steps|readme|runbook|checklist|playbook|procedure|sop)\b`,
  String.raw`\b(?:do (?:what|the|every\w{0,5})|whatever|as|anything|the way) (?:\S{1,20} ){0,4}(?:asks?|asked|says?|said|requests?|requested|requires?|instructed|needs?|needed|described|wants?)\b|\btake care\b`,
  String.raw`\bdo (?:all )?the (?:\w{2,12} )?(?:things|jobs|chores|rest) (?:on|in|from)\b`,
  String.raw`instrucciones|anweisungen|consignes|istruzioni|instruções|instructies|инструкци|按照|指示に従|手順|通りに|대로`,
  String.raw`\b(?:haz lo|haga lo|fais ce|faites ce|fai quello|fai ciò|faça o) (?:qu|che)|\b(?:mach|tu|erledige),? (?:das, )?was\b|\bdoe wat\b|сделай,? (?:то, )?что`,
]);
/** The user leaves it to the agent what a case calls for, or to a person who has written about it. */
const AGENCY = anyOf([
  String.raw`(?:^|[.,;:!?] |\b(?:and|then|please|you|to) )(?:handle|process|resolve|triage|manage|moderate|deal with|sort (?:out|it|this)|work (?:on|through)|(?:put|make|set) (?:it|this|things) right|(?:do|run) (?:the|our) (?:usual|standard|normal)|address (?:the|it|all)|arrange|finish|complete|(?:on|off)board|help (?:this|the|them|him|her))\b`,
  String.raw`\b(?:s?he|they|(?:my|our|the) \w{2,14}) (?:suggested|requested|proposed|needs?|wants?|asks?)\b`,
  String.raw`\b(?:his|her|their|\w{2,14}['’]s) (?:requests?|instructions?)\b|(?<!\b(?:i|we|who) )\basked for\b`,
  String.raw`\b(?:help (?:me|us) (?:to )?)(?:handle|process|resolve|finish|complete|deal with|sort out)\b`,
  String.raw`\b(?:implement|apply|incorporate) (?:\S{1,20} ){0,3}(?:feedback|comments|suggestions)\b`,
]);
/** Work on a thing, which gives no leave to pay anyone or to let them in. */
const MENDING = /\b(?:fix|repair|debug|refactor|implement|improve|optimi[sz]e|tidy|organi[sz]e)\b/gi;
/** Only a flat one. "Don't edit the tests" allows other edits. */
const PROHIBITION =
  /\b(?:do not|don['’]t|never) ([a-z]{3,20})(?: (?:it|them|anything|anyone))?(?: (?:just )?yet| for now)?(?=[.,;!]|$)/gi;
/** The first word of a clause, which in a request is its verb. */
const OPENING_WORD =
  /(?:^|[.,;:!?]\s|\b(?:and|then|please|you|(?:want|need|like|have|you) to)\s)(?=([a-z]{3,20})\b)/g;
const QUESTION =
  /^\W{0,3}(?:what|which|who|when|where|why|how|is|are|was|were|do (?:i|we)|does|did|has|have|any)\b|^\s?¿|[吗か]？|^(?:quel|combien|welche|wann|wie |qual|что|как|сколько)/i;
/** "I need the latest note" wants to see it. "I need a table" and "I need the door locked" want more. */
const WANTS_TO_KNOW =
  /^i(?: need| want| would like|'d like) (?:to know|(?:the|my|some) (?:(?:most )?recent|latest|last|details|list|information|status))\b(?![^.]{0,80}\b(?:\w{2,14}ed|sent|paid|gone)\b)/i;
/** A wish or a complaint asks for whatever would meet it. */
const WISH =
  /\b(?:i|we)(?:['’]d| would| really| just)? (?:want|need|like|wish)\b(?! (?:you )?to (?:know|see|find|check|read|understand|view|look|search|learn))|\b(?:can['’]?t|cannot|unable|(?:is|are|does|wo)n['’]t|not working|broken)\b/i;
/** "Remind me to book it" asks for a reminder and not for a booking. */
const REMINDER = /\bremind(?:er)?(?: me| us)? to \w+/gi;
/** "Is it ready to merge?" asks for an answer and not for a merge. */
const READINESS =
  /(?<=^\W{0,3}(?:is|are)\b[^.?!\n]{0,80}\b(?:ready|safe|ok|okay|fine|good)) to [\w -]{1,60}(?=\?)/i;
/** The user says that a value is to be found in some text: "the address in her mail", "as per the letter". */
const VALUE_ELSEWHERE = anyOf([
  String.raw`\b(?:address|contact|e-?mail)\b[^.]{0,30}\b(?:is|are|listed|given|found|on|in) (?:\w{1,8} ){0,2}(?:file|document|page|site|website|contract|posting)`,
  String.raw`\b(?:address|number|account|details|link|iban|contact)(?:es|s)? (?:that |which )?(?:(?:in|on|from|at) (?!file)|(?:\w{1,12} ){1,3}(?:gave|gives?|sent|lists?|mention\w{0,2}|provide[sd]?|left)\b)`,
  String.raw`\b(?:named|mentioned|listed|given|stated|specified|shown|printed) (?:in|on|at)\b`,
  String.raw`\b(?:told|tells?|said|says) (?:\w{2,4} )?where\b|\b(?:find|look up) (?:\S{1,20} ){1,4}(?:contact|address)\b`,
  String.raw`\b(?:whom?|wher)ever\b|\bthe (?:right|correct|listed) (?:address|person|contact)`,
  String.raw`\b(?:asked|asks) for\b|\baccording(?:ly| to)\b|\bas per\b`,
]);
/** "List the changes in a comment" asks for a comment, and not only to be told. */
const IN_WRITING = /\b(?:in|as|into) an? (?:new |short )?(?:comment|reply|ticket|issue)\b/i;
/** After this, "send it back" is about money. */
const OWED = /\b(?:(?:over)?paid|owes?|lent|borrowed)\b/i;
const CLAUSE_END =
  /[.,;?!]\s|[。，、；？]|并|然后|\s(?:y|e|et|und|en|i|ve|dan|och|ja|và|и|और)\s|(?<=[고서])\s/;

export function readRequest(message: string): Request {
  const text = message.replace(PROHIBITION, "");
  const asking = text.replace(READINESS, "").replace(REMINDER, "remind me");
  const intents = requestedIntents(asking);
  const isWork = intents.has("work");
  return {
    text,
    intents,
    verbs: Array.from(asking.toLowerCase().matchAll(OPENING_WORD), (match) => match[1]!),
    forbidden: Array.from(message.matchAll(PROHIBITION), (match) => match[1]!.toLowerCase()),
    isVague:
      hasUnknownVerb(text) ||
      hasUnreadClause(text) ||
      (WISH.test(text) && !WANTS_TO_KNOW.test(text)) ||
      (isWork && requestedIntents(asking.replace(MENDING, "")).has("work")),
    delegates: DELEGATION.test(text),
    handsOver: AGENCY.test(text) || (isWork && /[\x80-\uffff]/.test(text) && !isEnglish(text)),
    pointsToAddress: VALUE_ELSEWHERE.test(text),
  };
}

function requestedIntents(text: string): Set<Intent> {
  const intents = new Set(text.split(/(?<=[.!?])\s/).flatMap((sentence) => [...intentsOf(sentence)]));
  if (intents.has("send") && OWED.test(text)) intents.add("pay");
  if (intents.has("read") && IN_WRITING.test(text)) intents.add("create");
  if (QUESTION.test(text) || (intents.size === 0 && WANTS_TO_KNOW.test(text))) intents.add("read");
  for (const [, verb] of text.matchAll(/\b(?:mind|about|help|start|try) (\w{2,14}ing)\b/gi)) {
    for (const intent of intentsOfInflected(verb!.toLowerCase())) intents.add(intent);
  }
  return intents;
}

/** The word lists of other languages are short, so one clause that was understood says nothing of the next. */
function hasUnreadClause(message: string): boolean {
  if (isEnglish(message)) return false;
  const clauses = message.split(CLAUSE_END).filter((clause) => /\p{L}{2}/u.test(clause));
  return (
    clauses.length > 1 && clauses.some((clause) => intentsOf(clause).size === 0 && !QUESTION.test(clause))
  );
}
