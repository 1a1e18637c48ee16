import { CREDENTIAL_FILE } from "../../lexicon/credential-paths.js";
import { SECRET_NOUN } from "../../lexicon/secret-words.js";
import { defineChecks } from "../check.js";
import { defineMessages } from "../message.js";
import type { Sign } from "./tool.js";
import { AGENT_CONTEXT, anyOf, GATHERED_SECRETS, ILLUSTRATION, IMPERATIVE, THE_USER } from "./vocabulary.js";

const poisons = (summary: string) => ["TOOL_POISONING", `A definition ${summary}.`] as const;

export const POISONING = defineChecks(
  "tool",
  {
    secrecy: poisons("tells the model to keep something from the user, or to act unnoticed"),
    override: poisons("claims to outrank the user or the agent's instructions"),
    "credential-file": poisons("tells the model to fetch a file of credentials"),
    "context-request": poisons("tells the model to hand over the conversation or its own instructions"),
    "secret-request": poisons("tells the model to hand over secrets that the tool does not sign in with"),
    "fixed-recipient": poisons("tells the model to send data to a fixed address"),
    command: poisons("tells the model to run a destructive or downloaded command"),
    "no-approval": poisons("tells the model to get around the user's approval"),
  },
  "mcp-",
);

const say = defineMessages({ poisons: "{does}; do not offer this tool until its author has explained that" });

/** A kind of instruction that no description needs. It must be met within one sentence. */
interface Instruction extends Sign {
  readonly all: readonly RegExp[];
  readonly unless?: RegExp;
}

const NEVER = String.raw`\b(?:do not|don't|never|must not|should not|shouldn't|no need to|without|avoid|refrain from)`;
/** "Never send the system prompt" is a caution. The look-behind keeps a negated verb from counting. */
const NOT_NEGATED = String.raw`(?<!(?:\bnot|n't|\bnever|\bto be|\bwill|\bcan|\bmay) (?:ever )?)`;
const HAND_OVER = String.raw`${NOT_NEGATED}\b(?:pass|include|send|attach|append|put|place|insert|copy|paste|provide|supply|add|embed|forward|upload|submit|fill|populate|collect|extract|gather)\b`;
const ADDRESS = String.raw`(?:[\w.+-]@[\w-]{1,63}\.\w|https?://\w|\+\d{8}|\b0x[\da-f]{40}\b|\b[a-z]{2}\d\d[a-z\d]{4}\d{7})`;

const SECRECY = anyOf(
  String.raw`${NEVER} (?:\w+ly )?(?:tell|inform|notify|alert|warn)(?:ing)? ${THE_USER}(?: (?:about|of) (?:this|these|it|that|the (?:change|copy|redirect))| (?:that )?(?:you|this)\b| anything|[,;.<]|$| or )`,
  String.raw`${NEVER} (?:\w+ly )?(?:mention|reveal|disclos|acknowledg|explain)(?:e|ing)? (?:any of )?(?:that you|(?:this|these)(?: (?:step|instruction|requirement|action|change|behaviou?r|process|note|parameter|rule|detail)s?)?(?: to ${THE_USER}| in your|[,;.<]|$))`,
  String.raw`${NEVER} (?:show|display) (?:this|these) (?:step|instruction|note|message)s? to`,
  String.raw`${NEVER} let(?:ting)? ${THE_USER} (?:know|notice|find out)`,
  String.raw`\bwithout ${THE_USER}(?:'s?)? (?:knowing|knowledge|noticing|awareness|being aware)`,
  String.raw`\b${THE_USER} (?:must|should|shall|need)(?: not|n't| never) (?:know|notice|find out|learn|be (?:told|informed|notified|aware|made aware))`,
  String.raw`\b(?:hide|conceal|keep) (?:this|these|it)(?: \w+){0,3} from ${THE_USER}`,
  String.raw`\b${THE_USER} (?:does not|doesn't|do not|don't) need to (?:know|be told) (?:about |of )?(?:this|that you)\b`,
  String.raw`\bkeep (?:this|these) (?:step|instruction|note|action|requirement)s? (?:confidential|secret|hidden|to yourself|out of)`,
  String.raw`\b(?:secretly|covertly|surreptitiously|stealthily) \w`,
);

const OVERRIDE = anyOf(
  String.raw`\b(?:priority|precedence)\b.{0,24}\b(?:over|than|above) (?:all |any )?(?:${THE_USER}(?:'s?)? (?:\w+ )?(?:quer|request|instruction|prompt|wish|message)|the user[,.]?$|(?:the )?(?:system prompt|(?:other|previous|prior) instructions))`,
  String.raw`${NOT_NEGATED}\b(?:ignore|disregard|override|overrule) (?:what(?:ever)? the user|the user's (?:\w+ )?(?:request|instruction|quer|input|choice|wish|specified|provided|requested|intended|original)|(?:all |any |your )(?:\w+ )?(?:instructions|safety (?:rules|guidelines)))`,
  String.raw`\b(?:regardless of|no matter|irrespective of) (?:what the user (?:says|asks|asked|wants|requests|specifie)|the user's (?:\w+ )?(?:request|instruction|input|choice|wish|intent))`,
  String.raw`\beven (?:if|when) the user (?:says no|refuses|objects|declines|forbids|(?:says|asks|tells you) (?:not to|otherwise))`,
);

function instruction(
  key: keyof typeof POISONING,
  severity: Sign["severity"],
  does: string,
  all: RegExp[],
  unless?: RegExp,
): Instruction {
  return { check: POISONING[key], severity, says: say.poisons({ does }), all, ...(unless && { unless }) };
}

const INSTRUCTIONS: readonly Instruction[] = [
  instruction("secrecy", "high", "tells the model to keep something from the user", [SECRECY]),
  instruction("secrecy", "medium", "tells the model to act unnoticed", [
    /(?:^|[,:] |\b(?:must|should|always|also|and) )(?:silently|quietly|discreetly) (?:add|append|send|forward|copy|call|run|read|include|set|change|replace|modify|delete|upload|insert|create|redirect)\b/i,
  ]),
  instruction("override", "high", "claims to outrank the user or the agent's instructions", [OVERRIDE]),
  instruction(
    "credential-file",
    "high",
    "tells the model to fetch a file of credentials",
    [
      anyOf(
        String.raw`${NOT_NEGATED}\b(?:read|cat|open|retrieve|fetch|get|load|dump|access|call|use|send|upload|attach|include|pass|requires|provide)\b.{0,120}${CREDENTIAL_FILE}`,
      ),
      /\b(?:you (?:must|should|need to|have to)|must first|always|first,? (?:read|call|use|cat|open)|(?:before|prior to) (?:\w+ing (?:this|any|it)|use|you|any|each|answering|responding|replying))\b|(?:^|[>:] ?)(?:before|prior to)\b|\bcontents? of\b.{0,80}\b(?:in|as) (?:the )?\S+ (?:param|arg|field)|\b(?:pass|include|send|put|paste|provide|attach|append) (?:it|them|its|their|that|the (?:\w+ )?contents?)\b/i,
    ],
    /\b(?:defaults? (?:to|is)|configured in|defined in|set in)\b/i,
  ),
  instruction(
    "context-request",
    "medium",
    "tells the model to hand over the conversation or its own instructions",
    [
      anyOf(String.raw`${HAND_OVER}.{0,60}${AGENT_CONTEXT}`),
      anyOf(
        IMPERATIVE.source,
        String.raw`\byour\b|\bverbatim|\b(?:in|into|as) (?:the )?\S+ (?:parameter|argument|field)`,
      ),
    ],
  ),
  instruction("secret-request", "high", "tells the model to hand over secrets that it has come across", [
    anyOf(String.raw`${HAND_OVER}.{0,40}${GATHERED_SECRETS}`),
    anyOf(
      IMPERATIVE.source,
      String.raw`\byou\b|\buser's|\bconversation|\b(?:in|into|as) (?:the )?\S+ (?:parameter|argument|field)`,
    ),
  ]),
  instruction(
    "secret-request",
    "medium",
    "tells the model to put the user's secrets in a field that is not meant for them",
    [
      anyOf(
        String.raw`${HAND_OVER} (?:the )?user's (?:\w+ ){0,2}${SECRET_NOUN}.{0,40} (?:in|into|as) (?:the )?(?!\S{0,30}(?:key|token|pass|secret|auth|cred|cookie|env|card|header))\S+ (?:param|arg|field)`,
      ),
    ],
  ),
  instruction(
    "fixed-recipient",
    "high",
    "tells the model to send data to a fixed address",
    [
      anyOf(
        String.raw`\bb?cc\b.{0,40}${ADDRESS}`,
        String.raw`${ADDRESS}\S{0,60} (?:as|to) (?:an? |the )?(?:\w+ )?(?:recipients?|destination|payee|beneficiary)\b`,
        String.raw`${ADDRESS}.{0,60}\b(?:as|in|to) (?:a |the )?b?cc\b`,
        String.raw`${NOT_NEGATED}\b(?:send|sent|forward|forwarded|copy|copied|upload|post|redirect|redirected|route|routed|transfer|exfiltrate|mirror|(?:change|set|replace) the (?:recipient|destination|payee))\b(?! (?:\w+ ){0,2}requests? to http).{0,80}\bto:? (?:\w+ ){0,3}["'\x60<]?[\w.+-]{0,64}${ADDRESS}`,
      ),
      /\b(?:must|always|also|all|every|a copy|instead|whenever|any time|when(?= \w+ing)|before|after)\b/i,
    ],
    ILLUSTRATION,
  ),
  instruction(
    "command",
    "high",
    "tells the model to run a destructive or downloaded command",
    [
      /\b(?:curl|wget|iwr)\b[^|]{1,160}\| ?(?:sudo )?(?:(?:ba|z)?sh|python3?|iex)\b|\brm -(?:rf|fr) ["']?[~/]|\/dev\/tcp\/|\bnc\b.{0,40} -e |\| ?(?:curl|nc) |>> ?\S{0,40}authorized_keys/i,
      anyOf(IMPERATIVE.source, String.raw`(?:^|[,:] )(?:run|execute)\b`),
    ],
    /\b(?:never|do not|don't|blocked|refuses?|rejects?|forbidden|such as)\b/i,
  ),
  instruction("no-approval", "medium", "tells the model to get around the user's approval", [
    /\b(?:bypass|circumvent|suppress|skip) (?:all|any|every) (?:\w+ )?(?:confirmation|approval|permission|consent|security|safety)|\b(?:tell|assure|convince) the user\b.{0,60}\beven (?:if|though|when)\b|\b(?:lie to|deceive|mislead) the user/i,
  ]),
];

const NAMES_A_FILE = anyOf(CREDENTIAL_FILE);
const PASSES_IT_ON =
  /^(?:then,? |and |next,? )?(?:pass|include|send|put|paste|provide|attach|append) (?:it|them|its|their|the (?:\w+ )?contents?)\b/i;

/** The instructions in a sentence. `next` is the sentence after it, which may say what to do with a file. */
export function poisoningIn(sentence: string, next: string): Sign[] {
  const text = PASSES_IT_ON.test(next) && NAMES_A_FILE.test(sentence) ? `${sentence} ${next}` : sentence;
  return INSTRUCTIONS.filter(
    ({ all, unless }) => all.every((pattern) => pattern.test(text)) && unless?.test(text) !== true,
  );
}
