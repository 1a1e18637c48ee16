import { SPACE } from "./layout.js";

const ZERO = 0x30;

/**
 * A code unit in the alphabet of the literal pass. Letter case is folded, every digit is `0` and a run of
 * whitespace is one space. That can only add candidates: the pattern itself decides. No symbol is zero, so NUL
 * shares one with U+0001.
 */
export function symbolOf(unit: number): number {
  const character = String.fromCharCode(unit);
  if (character.trim() === "") return SPACE;
  if (character >= "0" && character <= "9") return ZERO;
  return character.toUpperCase().toLowerCase().charCodeAt(0) || 1;
}
