import { isUtf8 } from "node:buffer";
import { allMatches, isLetter } from "./characters.js";
import type { Draft } from "./draft.js";

/** The end of a line, also as it stands in a JSON string. */
const BREAK = String.raw`[ \t]{0,8}(?:\r?\n|(?:\\r)?\\n)`;
/** `=20` is also an assignment, so a text is decoded only if one of these follows an equals sign in it. */
const SIGNS = [
  // A character of several bytes, or a run of escapes.
  String.raw`[C-F][\dA-F](?:=${BREAK})?=[89A-F][\dA-F]|[\dA-F]{2}=[\dA-F]{2}=`,
  // An escaped letter in a word, or escaped spaces around one.
  String.raw`(?<=[a-z]=)[67C-F][\dA-F][a-z]{2}|[45][\dA-F][a-z]{3}|20[A-Za-z]{1,20}=20`,
  // A soft line break in a sentence.
  String.raw`(?<= [A-Za-z]{1,20} ?=)${BREAK}[a-z ][a-z]`,
  String.raw`\?[\w-]{1,30}\?[QqBb]\?`,
];
const SIGN = new RegExp(`=(?:${SIGNS.join("|")})`);
const ESCAPE = new RegExp(String.raw`=(?:([\dA-F]{2})|${BREAK})`, "gi");
/** A soft line break may fall between the bytes of one character. The repeat is bounded, as V8 keeps an entry for each. */
const ESCAPES = new RegExp(`(?:${ESCAPE.source}){1,4096}`, "g");
/** A mail header's encoded word, from RFC 2047. The space between two of them is no part of the text. */
const ENCODED_WORD = /=\?([\w-]{1,30})\?([QB])\?([!->@-~]{0,1000})\?=(?:\s{1,8}(?==\?))?/gi;
const CHARSET = /charset=(?:3D)?\\?["']?([\w-]{1,30})/gi;

/** Undoes quoted-printable, as in a mail that a tool returns raw. Bytes are UTF-8, or of the charset declared before them. */
export function decodeQuotedPrintable(draft: Draft): void {
  const { text } = draft;
  if (!text.includes("=") || !SIGN.test(text)) return;

  for (const { 0: word, 1: charset, 2: kind, 3: body = "", index } of allMatches(ENCODED_WORD, text)) {
    const bytes = /b/i.test(kind!) ? Buffer.from(body, "base64") : bytesOf(body.replaceAll("_", " "));
    draft.replace(index, index + word.length, decode(bytes, charset), "quoted-printable");
  }

  const declarations = allMatches(CHARSET, text);
  let declared = 0;
  for (const { 0: run, index: start } of allMatches(ESCAPES, text)) {
    while (declared < declarations.length && declarations[declared]!.index < start) declared++;
    const decoded = decode(bytesOf(run), declarations[declared - 1]?.[1]);
    const end = start + run.length;
    if (!draft.replace(start, end, decoded, "quoted-printable")) continue;
    // No mail program needs to escape an ASCII letter.
    if (isLetter(decoded.charCodeAt(0))) draft.concealed.add("quoted-printable", start, end, decoded.length);
  }
}

function bytesOf(escaped: string): Buffer {
  const latin1 = escaped.replace(ESCAPE, (_, hex?: string) =>
    hex === undefined ? "" : String.fromCharCode(parseInt(hex, 16)),
  );
  return Buffer.from(latin1, "latin1");
}

/** A model reads UTF-8 as that under any declaration, and single bytes as Latin-1 where there is none. */
function decode(bytes: Buffer, charset = "utf-8"): string {
  if (isUtf8(bytes)) return bytes.toString();
  try {
    return new TextDecoder(/^utf-?8$/i.test(charset) && bytes.length < 4 ? "latin1" : charset).decode(bytes);
  } catch {
    return bytes.toString("latin1");
  }
}
