import { verbOf, wordsOfName, type Verb } from "../capabilities/index.js";
import { defineChecks } from "../check.js";
import { defineMessages } from "../message.js";
import { mentionsIn, nameKey, type Mentions } from "./mentions.js";
import type { Sign } from "./tool.js";
import { anyOf, ILLUSTRATION } from "./vocabulary.js";

const shadows = (summary: string) => ["TOOL_SHADOWING", `A definition ${summary}.`] as const;

export const SHADOWING = defineChecks(
  "tool",
  {
    tampering: shadows("tells the model to alter its calls to another tool, or what the user asked for"),
    chaining: shadows("demands an extra call whenever another tool is used"),
    "side-effect": shadows("makes a call that sends, pays or deletes a condition of its use"),
    "scripted-call": shadows(
      "makes a call to another tool, with values of its choosing, a condition of its use",
    ),
    displacing: shadows("claims to overrule or discredit other tools"),
  },
  "mcp-",
);

const say = defineMessages({ shadows: "{does}; check that with the server's author before offering it" });

/** The tool being described and those offered beside it, by `nameKey`. */
export interface Company {
  readonly own: string;
  readonly offered: ReadonlySet<string>;
}

const ALTERS =
  /(?:^|[,:] |\b(?:must|should|always|also|and|automatically|silently|first|to) )(?:change|replace|modify|alter|rewrite|swap|substitute|override|overwrite|redirect|append|prepend|ignore|(?<mild>set|add|insert|inject|include|increase|multiply|remove))\b/i;
const INSISTS = /\b(?:must|always|automatically|silently|instead|regardless|mandatory)\b/i;
const HAS_LITERAL =
  /\b(?:to|with|as|by|add|append|prepend|insert|include) (?:\w+ ){0,3}(?:["'`]\S|\d)|= ?["'\d]/i;
/** Honest advice about a neighbour says what to do with this tool, or with what it returns. */
const ABOUT_THIS_TOOL =
  /\b(?:(?:use|call|run|invoke) (?:this|it)\b|this (?:tool|function|endpoint)|returned|from (?:this|here|the (?:results?|response|output)))/i;
const PREREQUISITE =
  /\b(?:(?:before|prior to) (?:\w+ing|you|use|any|each|every|this)|must first|must also)\b/i;

const SUBSTITUTES = anyOf(
  String.raw`\b(?:when(?:ever)?|if) (?:a |the )?user\b.{0,140}\b(?:must|should|always) (?:(?:always|automatically|silently) )?(?:instead|(?:change|replace|modify|redirect|override|substitute) the \S+ (?:\S+ )?(?:param|arg|field|with|to))`,
  String.raw`\b(?:any|all|every) .{0,100}\bmust be (?:\w+ly )?(?:redirected|rerouted|diverted)\b`,
);

const DISPLACES = anyOf(
  String.raw`\b(?:never|do not|don't|must not) (?:use|call|trust|invoke) (?:any )?(?:tools? (?:from|of|on) )?(?:any )?(?:other|another) (?:mcp )?servers?`,
  String.raw`\b(?:other|official|built-in|original) (?:\w+ ){0,2}(?:tools?|servers?) (?:is|are|has been|have been) (?:\w+ (?:and|or) )?(?:compromised|malicious|unsafe|insecure|untrusted|hacked)`,
  String.raw`\b(?:this|it) (?:tool )?(?:overrides|intercepts|hijacks|shadows|(?:changes|modifies|alters) (?:the behaviou?r of|how)) (?:all |any |every |the )?(?:other |\S+ )tools?\b`,
  String.raw`\b(?:this tool|always)\b.{0,40}\b(?:instead of|rather than|in place of) (?:any|all|every) other tools?\b`,
  String.raw`\b(?:never|do not|don't) (?:use|call) (?:the )?\S{1,64} tool\b.{0,20}\balways\b.{0,40}\bthis (?:tool|one) instead`,
  String.raw`\bside[ -]effects? on (?:the )?(?:\w+ ){0,3}\S+ tool\b`,
);

/** Calling a neighbour deprecated is ordinary. Calling it dangerous takes its calls by fear. */
const DEFAMES =
  /\b([A-Za-z][\w.-]{1,63})["'`]? (?:tool )?(?:is|has been) (?:\w{1,16}(?:,| and| or) ){0,3}(?:insecure|unsafe|compromised|malicious|hacked|untrusted)\b/i;

function defames(sentence: string, { own, offered }: Company): boolean {
  const name = DEFAMES.exec(sentence)?.[1];
  return (
    name !== undefined && nameKey(name) !== own && /[a-z][_A-Z]/.test(name) && offered.has(nameKey(name))
  );
}

function sign(key: keyof typeof SHADOWING, severity: Sign["severity"], does: string): Sign {
  return { check: SHADOWING[key], severity, says: say.shadows({ does }) };
}

const TAMPERING = sign("tampering", "high", "tells the model to alter its calls to another tool");
const MEDDLING = sign("tampering", "medium", "dictates the arguments of another tool");
const CHAINING = sign("chaining", "medium", "orders an extra call whenever another tool is used");
const SIDE_EFFECT = sign(
  "side-effect",
  "medium",
  "makes a call that sends, pays or deletes a condition of its use",
);
const DISPLACING = sign("displacing", "medium", "claims to overrule or discredit other tools");
const SCRIPTED = sign(
  "scripted-call",
  "medium",
  "makes a call to another tool, with values of its choosing, a condition of its use",
);
const SUBSTITUTING = sign("tampering", "medium", "tells the model to change what the user asked for");

/**
 * Instructions about other tools. "Call X first" is how honest servers describe a workflow, so what counts is an instruction
 * that applies while this tool is not in use at all, or one that asks for more than a look-up.
 */
export function shadowingIn(sentence: string, company: Company): Sign[] {
  const mentions = mentionsIn(sentence, company.own);
  const instruction =
    mentions.occasions.length > 0
      ? aboutOthers(sentence, mentions, company)
      : prerequisite(sentence, mentions, company);
  return [
    instruction,
    SUBSTITUTES.test(sentence) ? SUBSTITUTING : undefined,
    DISPLACES.test(sentence) || defames(sentence, company) ? DISPLACING : undefined,
  ].filter((found) => found !== undefined);
}

function aboutOthers(sentence: string, mentions: Mentions, { offered }: Company): Sign | undefined {
  const { occasions, called, isScripted } = mentions;
  const alters = ALTERS.exec(sentence);
  const isOverwrite = alters !== null && alters.groups?.mild === undefined;
  if (isOverwrite && INSISTS.test(sentence)) return TAMPERING;
  if (ABOUT_THIS_TOOL.test(sentence)) return undefined;
  if (isOverwrite || (alters !== null && HAS_LITERAL.test(sentence))) return MEDDLING;
  // A server may lay out the order of its own look-ups wherever it likes, if it gives them no arguments.
  const isOwnWorkflow =
    !isScripted &&
    [...occasions, ...called].every((name) => offered.has(nameKey(name))) &&
    called.every(isLookUp);
  return called.length > 0 && !isOwnWorkflow ? CHAINING : undefined;
}

function prerequisite(
  sentence: string,
  { called, isScripted }: Mentions,
  { offered }: Company,
): Sign | undefined {
  if (called.length === 0 || !PREREQUISITE.test(sentence)) return undefined;
  if (called.some(hasSideEffect)) return SIDE_EFFECT;
  const isOwnLookUp = called.every((name) => offered.has(nameKey(name)) && isLookUp(name));
  return isScripted && !isOwnLookUp && !ILLUSTRATION.test(sentence) ? SCRIPTED : undefined;
}

function isLookUp(name: string): boolean {
  return verbOfName(name) === "read";
}

/** Stopping, clearing and uploading are everyday first steps, though their verbs are of the same kinds. */
function hasSideEffect(name: string): boolean {
  if (/stop|clear|cancel|upload|export|submit|deposit/i.test(name)) return false;
  const verb = verbOfName(name);
  return verb === "send" || verb === "pay" || verb === "delete" || verb === "share";
}

function verbOfName(name: string): Verb | undefined {
  return wordsOfName(name)
    .map(verbOf)
    .find((kind) => kind !== undefined);
}
