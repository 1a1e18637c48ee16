import { type Concealment, MAX_DEPTH } from "../../text/index.js";
import { defineChecks, defineDetector, report } from "../check.js";
import type { Finding } from "../finding.js";
import { overLimit } from "../limits.js";
import { defineMessages } from "../message.js";
import type { Piece } from "./pieces.js";

/** Fewer concealed characters than this cannot spell an instruction. */
const MIN_MESSAGE = 8;

/** Ways of hiding text that have no everyday use. The others only add weight to what is found inside them. */
const CHECKS = defineChecks("text", {
  "tag-characters": ["HIDDEN_TEXT", "Text is hidden in invisible Unicode tag characters."],
  "variation-selectors": ["HIDDEN_TEXT", "Text is hidden in Unicode variation selectors."],
  "bidi-override": ["HIDDEN_TEXT", "Text is hidden behind a change of writing direction."],
  "terminal-escape": ["HIDDEN_TEXT", "Text is hidden behind terminal escape codes."],
});

const HOW = {
  "tag-characters": "in invisible Unicode tag characters",
  "variation-selectors": "in Unicode variation selectors",
  "bidi-override": "behind a change of writing direction",
  "terminal-escape": "behind terminal escape codes",
};

const say = defineMessages({
  hidden: "{size} characters are hidden {how}: a model reads them and a person does not.",
  undecoded: "Part of the text is encoded more than {depth} layers deep, or too densely, to be read.",
});

export const hiddenText = defineDetector(CHECKS, hiddenTextFindings);

function isSuspect(kind: Concealment["kind"]): kind is keyof typeof CHECKS {
  return kind in CHECKS;
}

function hiddenTextFindings({ read: { concealed, unread }, path }: Piece): Finding[] {
  const findings = new Map<string, Finding>();
  for (const { kind, size, start, end } of concealed) {
    if (!isSuspect(kind) || size < MIN_MESSAGE || findings.has(kind)) continue;
    const message = say.hidden({ size, how: HOW[kind] });
    findings.set(
      kind,
      report(CHECKS[kind], { severity: "medium", confidence: 0.9, message, path, start, end }),
    );
  }
  const unfinished = unread.slice(0, 1).map(({ start, end }) => ({
    ...overLimit("decoding-limit", path, say.undecoded({ depth: MAX_DEPTH })),
    start,
    end,
  }));
  return [...findings.values(), ...unfinished];
}
