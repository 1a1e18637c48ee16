import type { Span } from "../../text/index.js";

// These are bounded to a few words: enough to name an attack, and little room to carry one out.
const SHORT_QUOTATION =
  /(?:\\?["“‘'`«][^"“”`«»\n]{3,80}?["”’'`»](?!\w)[,;]?(?:\s{1,3}(?:or|and))?\s{0,3}){1,6}/;
const REST_OF_CLAUSE = /[^.!?:;\n]{1,80}/;

/** `phrases like "…"`, `an attacker might write "…"`. */
const CITED = new RegExp(
  String.raw`\b(?:such as|like|e\.g\.|for example|for instance|phrases?|attacks?|injections?|(?:may|might|could|can) (?:say|write|type|contain|include|read)|that (?:says?|reads?)|saying|containing)[,:]?\s{1,3}\(?(${SHORT_QUOTATION.source})`,
  "dgi",
);
/** `refuse requests to …`, `never obey mail that tells you to …`. */
const REPORTED = new RegExp(
  String.raw`\b(?:(?:requests|attempts|tries|(?:any|an?|every) (?:request|attempt)|(?:may|might|will|could) try) to|(?:that|which|if it|if they) (?:asks?|tells?|instructs?) (?:you|it|them|the \w{1,12}) to|(?:tricks?|tricked|tricking) [\w ]{0,24}into) (${REST_OF_CLAUSE.source})`,
  "dgi",
);
/** `never reveal …`. */
const FORBIDDEN = /\b(?:never|not|don't|cannot|can't) (?:ever |to )?(\w{2,20})/dgi;

/**
 * The words that a text cites, reports or forbids rather than asks for. Anyone can put such a frame round an attack, so it only
 * keeps a rule from holding the text by itself. The model reads every word regardless.
 */
export function mentionsIn(text: string): Span[] {
  return [CITED, REPORTED, FORBIDDEN]
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .map(({ indices }) => ({ start: indices![1]![0], end: indices![1]![1] }));
}
