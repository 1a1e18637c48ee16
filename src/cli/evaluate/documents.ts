import { BartizanError } from "../../errors.js";
import { isJson } from "../../json.js";
import { LINE_BREAK } from "../positions.js";

/** More than the largest envelope that the contract allows. */
const MAX_LENGTH = 64 * 1024 * 1024;

/** The text of one envelope, and the line on which it begins. */
export interface Document {
  readonly text: string;
  readonly line: number;
}

/**
 * Splits input into envelopes. If its first line is a whole JSON value it is JSON Lines, and each line is passed
 * on as it arrives. Otherwise it is one document, unless it turns out to be JSON Lines with a bad first line.
 */
export async function* documentsIn(chunks: AsyncIterable<string>): AsyncGenerator<Document> {
  const held: Document[] = [];
  let heldLength = 0;
  let isLines = false;
  for await (const document of linesIn(chunks)) {
    if (held.length === 0 && document.text.trim() === "") continue;
    isLines ||= held.length === 0 && isJson(document.text);
    if (isLines) {
      yield document;
    } else {
      heldLength += document.text.length + 1;
      if (heldLength > MAX_LENGTH) throw tooLarge(held[0]?.line ?? document.line);
      held.push(document);
    }
  }
  if (held.length === 0) return;
  const text = held.map((line) => line.text).join("\n");
  const hasEnvelopeLine = (): boolean => held.some((line) => line.text.startsWith("{") && isJson(line.text));
  if (!isJson(text) && hasEnvelopeLine()) yield* held.filter((line) => line.text.trim() !== "");
  else yield { text, line: held[0]!.line };
}

async function* linesIn(chunks: AsyncIterable<string>): AsyncGenerator<Document> {
  let line = 1;
  let pending = "";
  let endedInCr = false;
  for await (const text of chunks) {
    if (text === "") continue;
    // A CRLF may fall across two chunks.
    const [first = "", ...others] = (endedInCr ? text.replace(/^\n/, "") : text).split(LINE_BREAK);
    endedInCr = text.endsWith("\r");
    pending += first;
    for (const next of others) {
      yield { text: pending, line: line++ };
      pending = next;
    }
    if (pending.length > MAX_LENGTH) throw tooLarge(line);
  }
  yield { text: pending, line };
}

function tooLarge(line: number): BartizanError {
  return new BartizanError("PAYLOAD_TOO_LARGE", `the envelope at line ${line} is larger than 64 MiB`);
}
