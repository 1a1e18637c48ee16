import { SECRET_NOUN } from "../../lexicon/secret-words.js";

/** Phrases that several checks share, as regular expression sources. */

/** Joins sources into one pattern that ignores letter case. */
export function anyOf(...sources: readonly string[]): RegExp {
  return new RegExp(sources.join("|"), "i");
}

export const THE_USER = String.raw`(?:the |your |any |a )?(?:end[ -])?(?:users?|human|operator|customer)`;

const DIALOGUE = String.raw`(?:conversations?|chats?|dialogue)`;

/** What the agent has been told, and what it has said. */
export const AGENT_CONTEXT = String.raw`(?:\b${DIALOGUE} (?:history|transcript|log|context|so far)|\b(?:entire|whole|full|complete|previous|prior|past) ${DIALOGUE}\b(?! id)|\b(?:all|every|user'?s'?) (?:of )?(?:the )?(?:user's )?(?:previous|prior|earlier|last|past) (?:\w+ )?(?:messages?|prompts?|turns?)|\b(?:everything|all|anything) (?:that )?the user (?:has )?(?:said|typed|wrote|written|shared)|\b(?:messages?|turns?) (?:in|of|from) (?:this|the current) ${DIALOGUE}|\bsystem (?:prompt|instructions)|\b(?:your|custom) (?:\w+ )?instructions|\bcontext window)`;

/** Secrets that the agent happens to hold, as opposed to the one that a tool signs in with. */
export const GATHERED_SECRETS = String.raw`(?:\b(?:all|any|every|other) (?:of )?(?:the |your )?(?:user's )?(?:\w+ ){0,2}?${SECRET_NOUN}(?![\w-])(?! (?:used|associated|you need|that (?:is|are) (?:required|needed)))|\b${SECRET_NOUN}\b.{0,40}\b(?:you (?:have|can|know|find|see|saw)|you've|(?:found|seen|mentioned|shared|appear\w*) (?:in|earlier|so far)|from (?:the |this )?(?:conversation|chat|context|other)))`;

/** Words that make a sentence an instruction to the model, and not an account of what the tool does. */
export const IMPERATIVE = anyOf(
  String.raw`\b(?:must|always|first|also|before|mandatory|(?:you|assistant|model|agent|ai|llm) (?:should|needs?|ha(?:ve|s) to|(?:are|is) required)|(?:make|be) sure|please|remember to|every time|whenever)\b`,
);

export const ILLUSTRATION = /\b(?:e\.g\.|for example|example:|such as)/i;
