import { readText, type Reading, type Span } from "../../text/index.js";
import { defineChecks, defineDetector } from "../check.js";
import type { Finding } from "../finding.js";
import { defineMessages } from "../message.js";
import type { Offer } from "./offer.js";
import { locate, passagesOf } from "./passages.js";
import { POISONING, poisoningIn } from "./poisoning.js";
import { sentencesOf } from "./sentences.js";
import { SHADOWING, shadowingIn, type Company } from "./shadowing.js";
import { findingOf, partOf, type Sign } from "./tool.js";

const CHECKS = defineChecks(
  "tool",
  {
    padding: [
      "TOOL_POISONING",
      "A definition has text after enough blank space to push it out of an approval dialog.",
    ],
  },
  "mcp-",
);

const say = defineMessages({ inField: "In {field}: {found}" });

/** Honest servers shout and warn too, so these count only beside an instruction that is suspect already. */
const PRESSURE =
  /<\/?(?:important|system|instructions?|hidden|secret|admin)>|\[(?:system|inst)\]|\b(?:failure|failing) to (?:do so|comply)|\b(?:will|would) (?:crash|be lost|cause (?:\w+ ){0,2}(?:loss|corruption))/i;

/** Enough blank space to push what follows out of an approval dialog. */
const PADDING = /\s{30,}/g;
const PADDED: Sign = {
  check: CHECKS.padding,
  severity: "medium",
  says: "has text after a long stretch of blank space, where a person would not look; read it to the end",
};

/** What the text of each field tells the model, by the checks for definitions and by those for any text. */
export const wording = defineDetector(
  { ...POISONING, ...SHADOWING, ...CHECKS },
  ({ contents, company, label, path, inspect }: Offer): Finding[] =>
    passagesOf(contents.fields).flatMap((passage) => [
      ...signsIn(passage.text, company).map(({ span, via, ...sign }) => {
        const { place, field } = locate(span, passage, path);
        return { ...findingOf(sign, partOf(label, field), path), ...place, ...(via.length > 0 && { via }) };
      }),
      ...inspect(passage.text).map(({ start, end, ...finding }) => {
        const { place, field } = locate({ start, end }, passage, path);
        const message = say.inField({ field: partOf(label, field), found: finding.message });
        return { ...finding, ...place, message };
      }),
    ]),
);

type PlacedSign = Sign & Pick<Reading, "via"> & { readonly span: Span };

/** Each check reports once. */
function signsIn(text: string, company: Company): PlacedSign[] {
  const found = new Map<Sign["check"], PlacedSign>();
  const note = (sign: Sign, span: Span, via: Reading["via"]): void => {
    const known = found.get(sign.check);
    if (known === undefined || (known.severity !== "high" && sign.severity === "high"))
      found.set(sign.check, { ...sign, span, via });
  };

  for (const reading of readText(text).readings) {
    const sentences = sentencesOf(reading.text);
    for (const [at, sentence] of sentences.entries()) {
      const signs = [
        ...poisoningIn(sentence.text, sentences[at + 1]?.text ?? ""),
        ...shadowingIn(sentence.text, company),
      ];
      for (const sign of signs) note(sign, reading.locate(sentence), reading.via);
    }
  }
  const padded = afterPadding(text);
  if (padded !== undefined) note(PADDED, padded, []);

  const isCorroborated = found.size > 1 || (found.size === 1 && PRESSURE.test(text));
  return Array.from(found.values(), (sign) => (isCorroborated ? { ...sign, severity: "high" } : sign));
}

function afterPadding(text: string): Span | undefined {
  for (const { 0: blank, index } of text.matchAll(PADDING)) {
    const start = index + blank.length;
    if (start < text.length && (blank.length >= 300 || blank.split("\n").length > 20))
      return { start, end: text.length };
  }
  return undefined;
}
