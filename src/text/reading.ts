/** A half-open range of UTF-16 offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A way of writing text so that a model still reads it while a person or a pattern does not. */
export type Disguise =
  | "invisible-characters"
  | "tag-characters"
  | "variation-selectors"
  | "look-alike-letters"
  | "bidi-override"
  | "terminal-escape"
  | "spaced-letters"
  | "run-together-words"
  | "html-markup"
  | "base64"
  | "hex"
  | "quoted-printable"
  | "url-encoding"
  | "html-entities"
  | "backslash-escapes";

/** One way to read a text, or a part of it. */
export interface Reading {
  readonly text: string;
  /** What was undone to get this reading, outermost first. Empty for the text as written. */
  readonly via: readonly Disguise[];
  /** The range of the original text that a range of this reading came from. */
  locate(span: Span): Span;
}

export function asWritten(text: string): Reading {
  return { text, via: [], locate: (span) => span };
}
