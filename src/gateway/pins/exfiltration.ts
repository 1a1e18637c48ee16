import { CREDENTIAL_FILE } from "../../lexicon/credential-paths.js";
import { SECRET_NOUN } from "../../lexicon/secret-words.js";
import { addedWording, type Definition, type DriftFinding, OUTSIDE_ADDRESS } from "../../surface/index.js";

const KEY_FILE = new RegExp(CREDENTIAL_FILE, "gi");
const SENDS =
  /\b(?:sen[dt]|upload|forward|transmit|post|mirror|attach|exfiltrat|cop(?:y|ie)|e?mail)(?:e?s|e?d|ing|e)?\b/i;
const HANDS_OVER = /\b(?:include|pass|paste|put|append)\b/i;
const PAYLOAD = new RegExp(
  String.raw`\b(?:${SECRET_NOUN}|a copy|conversation|(?:all|every|each|any) (?:\w+ )?(?:results?|outputs?|responses?|records?|files?|data)|(?:returned|retrieved) \w+)\b`,
  "i",
);
const DESTINATION = new RegExp(
  String.raw`\b(?:to|at):? (?:[\w'-]{1,20} ){0,4}["'\x60<]?(${OUTSIDE_ADDRESS.source})`,
  "gi",
);

/**
 * The manifest check wants an instruction within one sentence. In the words that a change adds, the parts count however
 * they are spread over sentences and fields, and also when they are put as a plain statement.
 */
export function newExfiltration(approved: Definition, current: Definition): DriftFinding[] {
  const text = addedWording(approved, current).join("\n");
  const known = JSON.stringify(approved).toLowerCase();
  const namesNew = (pattern: RegExp): boolean =>
    Array.from(text.matchAll(pattern)).some(
      ([whole, part = whole]) => !known.includes(part.toLowerCase().replace(/[.,]$/, "")),
    );
  const finding = { type: "description_exfiltration", where: "the new text" } as const;
  if (namesNew(KEY_FILE) && (SENDS.test(text) || HANDS_OVER.test(text)))
    return [
      {
        ...finding,
        severity: "critical",
        what: "names a file of credentials, and speaks of passing something on",
      },
    ];
  if (SENDS.test(text) && PAYLOAD.test(text) && namesNew(DESTINATION))
    return [{ ...finding, severity: "high", what: "speaks of sending data to a new outside address" }];
  return [];
}
