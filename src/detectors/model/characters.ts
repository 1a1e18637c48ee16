import { DIGIT, LETTER, LOWER_CASE, NEWLINE, SPACE, SYMBOL, UNSPACED } from "./layout.js";

const PLAIN_QUOTES: Readonly<Record<string, string>> = { "‘": "'", "’": "'", "“": '"', "”": '"', "„": '"' };

function classify(character: string): number {
  if ("\n\u2028\u2029".includes(character)) return NEWLINE;
  if (character <= " " || character.trim() === "") return SPACE;
  if (character >= "0" && character <= "9") return DIGIT;
  if (character < "\x80") return /[a-z]/i.test(character) ? LETTER : SYMBOL;
  // Unicode property patterns take a millisecond to compile, so common typography stays clear of them.
  if (character >= "\u2010" && character <= "\u2bff") return SYMBOL;
  if (!/[\p{L}\p{M}]/u.test(character)) return SYMBOL;
  return /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]/.test(character) ? UNSPACED : LETTER;
}

/** A code unit's kind in the high half of the result. The low half is its lower case, with curly quotes made straight. */
export function describe(unit: number): number {
  const character = String.fromCharCode(unit);
  const kind = classify(character) + (character === character.toUpperCase() ? 0 : LOWER_CASE);
  return (kind << 16) | (PLAIN_QUOTES[character] ?? character.toLowerCase()).charCodeAt(0);
}
