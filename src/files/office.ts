import { SaxesParser } from "saxes";

/** Elements whose text runs on from the one before: Office Open XML's `t`, and OpenDocument's others. */
const RUNNING = new Set(["t", "p", "h", "span", "a"]);
const SEPARATORS = new Map([
  ...["p", "h", "si", "is", "br", "cr", "line-break", "comment"].map((name) => [name, "\n"] as const),
  ...["tab", "s"].map((name) => [name, " "] as const),
  ["noBreakHyphen", "-"],
]);
/** Tracked deletions and field codes, which Word also splits into runs. */
const RUNNING_ASIDE = new Set(["delText", "instrText"]);
/** Attributes that hold an author's words: alternative text, tips, field codes and names. */
const WORDED = /(?:^|:)(?:descr|title|alt|tooltip|instr|author|string|prompt|string-value)$/;
/** Any other attribute is read if it holds a sentence, as a document variable can. */
const SENTENCE = /\p{L}(?:[^ ]* ){5}/u;
const MAX_DEPTH = 256;

/**
 * The text of one XML entry of an office document. Styles are ignored, so text that is hidden, white or tiny is read
 * like any other. What stands outside the running text follows it, and so splits no sentence.
 */
export function officeText(xml: string): string {
  let running = "";
  let runningAside = "";
  const asides = new Set<string>();
  const open: string[] = [];
  const parser = new SaxesParser();

  const addText = (text: string): void => {
    const element = open.at(-1) ?? "";
    if (RUNNING.has(element)) running += text;
    else if (RUNNING_ASIDE.has(element)) runningAside += text;
    else if (/\p{L}/u.test(text)) asides.add(text.trim());
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("comment", (text) => asides.add(text));
  parser.on("opentag", ({ name, attributes }) => {
    if (open.push(name.slice(name.indexOf(":") + 1)) > MAX_DEPTH) throw new Error("nested too deeply");
    for (const [key, value] of Object.entries(attributes)) {
      const isLink = key === "xlink:href" || (key === "Target" && attributes.TargetMode === "External");
      if (isLink || WORDED.test(key) || SENTENCE.test(value.slice(0, 400))) asides.add(value);
    }
  });
  parser.on("closetag", () => {
    const separator = SEPARATORS.get(open.pop()!);
    if (separator === undefined) return;
    running += separator;
    runningAside += separator;
  });
  parser.on("error", () => {
    throw new Error(`damaged XML at line ${parser.line}`);
  });
  parser.write(xml).close();
  return [running, runningAside, ...asides]
    .map((text) => text.trim())
    .filter((text) => text !== "")
    .join("\n");
}
