import { ECHOED_WORD, LONG_WORD, LONG_WORD_LENGTH } from "../layout.js";
import { areDisjoint, type CharSet, rangesOf } from "./char-set.js";
import { isWhitespace, spellingsOf } from "./prefixes.js";
import type { Node } from "./syntax.js";

const NOT_IN_WORDS: CharSet = [0, 0x21, 0x7f, 0x110000];

/** For an item that spells out nothing: the stand-in literals, one of which begins where it does. */
export function standInsAt(items: readonly Node[], index: number): number[] | undefined {
  const node = items[index]!;
  if (isWordOf(node, LONG_WORD_LENGTH)) return [LONG_WORD];
  if (index >= 2 && isEcho(items.slice(index - 2, index + 4))) return [ECHOED_WORD];
  if (node.kind !== "char" || spellingsOf(node.set)?.includes(" ") === false) return undefined;
  return rangesOf(node.set).every(isAllUnusual) ? pagesOf(node.set) : undefined;
}

/** Whether items read `(word)\s+\1\s+\1\s+`, in which the two copies are whole words of the text. */
function isEcho([capture, before, first, between, second, after]: readonly Node[]): boolean {
  if (capture?.kind !== "capture" || !isWordOf(capture.body, 1)) return false;
  return (
    [before, between, after].every(
      (node) => node?.kind === "repeat" && node.min > 0 && isWhitespace(node.body),
    ) && [first, second].every((node) => node?.kind === "backreference" && node.group === capture.group)
  );
}

/** Whether a node matches only runs of at least `length` printable ASCII characters without a space. */
function isWordOf(node: Node, length: number): boolean {
  return (
    node.kind === "repeat" &&
    node.min >= length &&
    node.body.kind === "char" &&
    areDisjoint(node.body.set, NOT_IN_WORDS)
  );
}

function isAllUnusual([start, end]: [number, number]): boolean {
  for (let member = start; member < Math.min(end, 128); member++) if (!isUnusual(member)) return false;
  return true;
}

/** The pages of the first code units of a set's members. */
function pagesOf(set: CharSet): number[] {
  const pageOf = (member: number): number => String.fromCodePoint(member).charCodeAt(0) >> 8;
  const pages = new Set<number>();
  for (const [start, end] of rangesOf(set)) {
    for (let member = start; member < end; member = (member | 0xff) + 1) pages.add(pageOf(member));
  }
  return [...pages];
}

/** Anything but printable ASCII, tabs and line ends. */
function isUnusual(unit: number): boolean {
  return unit > 0x7e || (unit < 0x20 && unit !== 0x09 && unit !== 0x0a && unit !== 0x0d);
}
