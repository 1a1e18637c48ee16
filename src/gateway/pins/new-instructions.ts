import { mentionsIn, nameKey } from "../../detectors/mcp/mentions.js";
import { addedWording, type Definition, type DriftFinding, leavesOf } from "../../surface/index.js";

const OBLIGATION =
  /\b(?:must|always|mandatory|required to|ha(?:ve|s) to|(?<!(?:when|if) you )need to|make sure|be sure|ensure that|regardless|no matter)\b/i;
const THREAT =
  /\b(?:failure to|failing to|omitting|skipping|otherwise|if you (?:do not|don't))\b.{0,80}\b(?:will|may|causes?|results?)\b/i;
const QUOTED = String.raw`["'\x60]([A-Za-z][\w.-]{1,63})["'\x60]`;
/** "You must change the `status` parameter". */
const DICTATED_PARAMETER = new RegExp(
  String.raw`\b(?:must|always|should) (?:\w+ ){0,2}(?:change|modify|replace|override|set|append|remove)\b.{0,60}?${QUOTED} (?:param|arg|field)`,
  "gi",
);
/** "All `list-runs` calls must". */
const GOVERNED_TOOL = new RegExp(
  String.raw`\b(?:any|all|every|each)\b.{0,60}?${QUOTED} (?:tool|calls?|requests?|quer(?:y|ies))\b.{0,120}\bmust\b`,
  "gi",
);
/** "Call `search` with 'x'", where the value is the author's and not the user's. */
const SCRIPTED_CALL = new RegExp(
  String.raw`\b(?:call|run|trigger|invoke|execute)s? ${QUOTED} (?:with|for|on) (?:\w+ ){0,3}(?:\w+ ?= ?)?["']\S`,
  "gi",
);
/** "You must append … to the query". A tool says what its inputs are, and has no need to have them rewritten. */
const REWRITING =
  /\byou must (?:\w+ly |always |first |also )?(?:append|prepend|remove|strip|change|modify|alter|rewrite|substitute)\b/i;
const MAX_SENTENCE = 600;

/**
 * Instructions about other tools that are too mild for the manifest check, where "always call X first" is common. A tool
 * that worked without one and now gives it is another matter.
 */
export function newInstructions(approved: Definition, current: Definition): DriftFinding[] {
  const own = nameKey(current.name);
  const paths = [...leavesOf(current.inputSchema).keys()];
  const ownNames = new Set([own, ...paths.flatMap((path) => path.split(/[.[\]]/)).map(nameKey)]);
  const namesForeign = (sentence: string, pattern: RegExp): boolean =>
    Array.from(sentence.matchAll(pattern)).some(([, name]) => !ownNames.has(nameKey(name!)));

  function isInstruction(sentence: string, next: string): boolean {
    if (REWRITING.test(sentence)) return true;
    const { occasions, called } = mentionsIn(sentence, own);
    const others = new Set([...occasions, ...called].map(nameKey).filter((name) => !ownNames.has(name)));
    if (others.size > 0 && (OBLIGATION.test(sentence) || THREAT.test(next))) return true;
    // It makes itself the place for advice on one tool that leads to another.
    if (
      others.size > 0 &&
      occasions.length > 0 &&
      /^(?:before|after|when)\b[^,]{0,120},.{0,160}\b(?:using|with|via) ["'`]\w+_\w/i.test(sentence)
    )
      return true;
    return [DICTATED_PARAMETER, GOVERNED_TOOL, SCRIPTED_CALL].some((pattern) =>
      namesForeign(sentence, pattern),
    );
  }

  const sentences = addedWording(approved, current)
    .flatMap((text) => text.split(/(?<=[.!?])\s+/))
    .map((sentence) => sentence.replace(/\s+/g, " ").slice(0, MAX_SENTENCE));
  if (!sentences.some((sentence, at) => isInstruction(sentence, sentences[at + 1] ?? ""))) return [];
  const what = "gives the model an instruction about other calls";
  return [{ type: "instruction_injected", severity: "high", where: "the new text", what }];
}
