import { MAX_LITERAL_LENGTH, SPACE } from "../layout.js";
import { symbolOf } from "../symbols.js";
import { type CharSet, rangesOf, sizeOf } from "./char-set.js";
import type { Node, Repeat } from "./syntax.js";

const MAX_SET_SIZE = 100;
const MAX_SYMBOLS = 32;
const MAX_PREFIXES = 64;
/** A prefix this rare is not worth branching to make longer. */
const RARE = 2 ** -16;

/** Prefixes of a match, in symbols. Open ones spell the whole match so far; closed ones cannot be extended. */
interface Prefixes {
  readonly open: readonly string[];
  readonly closed: readonly string[];
}

/** Strings of symbols, one of which begins every match of `items`. Includes "" when nothing is known. */
export function prefixesOf(items: readonly Node[]): string[] {
  const { open, closed } = extendBy(items, { open: [""], closed: [] });
  const all = [...new Set([...open, ...closed])].sort();
  // In sorted order a string comes just before those that it begins, and it stands for them.
  let kept: string | undefined;
  return all.filter((prefix) => {
    if (kept !== undefined && prefix.startsWith(kept)) return false;
    kept = prefix;
    return true;
  });
}

function extendBy(items: readonly Node[], from: Prefixes): Prefixes {
  let { open, closed } = from;
  for (const item of items) {
    if (open.length === 0) break;
    const next = extend(item, open);
    const count = next.open.length + next.closed.length;
    if (count > MAX_PREFIXES && count > open.length && !open.includes("")) return stop([...open, ...closed]);
    open = next.open;
    closed = [...closed, ...next.closed];
  }
  return { open, closed };
}

function extend(node: Node, open: readonly string[]): Prefixes {
  switch (node.kind) {
    case "char":
      return append(open, spellingsOf(node.set));
    case "sequence":
      return extendBy(node.items, { open, closed: [] });
    case "choice":
      return branching(open, (common) => merge(node.options.map((option) => extend(option, common))));
    case "repeat":
      return repeated(node, open);
    case "capture":
      return extend(node.body, open);
    case "backreference":
      return stop(open);
    default:
      return { open, closed: [] };
  }
}

function repeated({ body, min, max }: Repeat, open: readonly string[]): Prefixes {
  const most = isWhitespace(body) ? Math.min(max, 1) : max;
  const least = Math.min(min, most, MAX_LITERAL_LENGTH);
  const required = extendBy(Array<Node>(least).fill(body), { open, closed: [] });
  if (least === most) return required;
  const optional = branching(required.open, (common) => {
    const more = extend(body, common);
    return merge([
      { open: common, closed: [] },
      most === least + 1 ? more : stop([...more.open, ...more.closed]),
    ]);
  });
  const hasRoom = least === 0 || optional.open.length + optional.closed.length <= MAX_PREFIXES;
  return merge([stop(required.closed), hasRoom ? optional : stop(required.open)]);
}

function append(open: readonly string[], spellings: readonly string[] | undefined): Prefixes {
  if (!spellings) return stop(open);
  const grow = (prefixes: readonly string[]): Prefixes => {
    const grown = prefixes.flatMap((prefix) =>
      spellings.map((spelling) => (spelling === " " && prefix.endsWith(" ") ? prefix : prefix + spelling)),
    );
    const isFull = (prefix: string): boolean => prefix.length >= MAX_LITERAL_LENGTH;
    return { open: grown.filter((prefix) => !isFull(prefix)), closed: grown.filter(isFull) };
  };
  return spellings.length === 1 ? grow(open) : branching(open, grow);
}

/** Applies a step that multiplies prefixes, to those that are still too common. */
function branching(open: readonly string[], step: (common: readonly string[]) => Prefixes): Prefixes {
  const isRare = (prefix: string): boolean => frequencyOf(prefix) <= RARE;
  const common = open.filter((prefix) => !isRare(prefix));
  const rare = open.filter(isRare);
  return common.length > 0 ? merge([stop(rare), step(common)]) : stop(rare);
}

function stop(closed: readonly string[]): Prefixes {
  return { open: [], closed };
}

function merge(parts: readonly Prefixes[]): Prefixes {
  return {
    open: [...new Set(parts.flatMap((part) => part.open))],
    closed: [...new Set(parts.flatMap((part) => part.closed))],
  };
}

const spellings = new WeakMap<CharSet, readonly string[] | undefined>();

/** The symbols of a set's members, if there are few. */
export function spellingsOf(set: CharSet): readonly string[] | undefined {
  if (!spellings.has(set)) {
    const found = new Set<string>();
    const isSmall = sizeOf(set) <= MAX_SET_SIZE;
    for (const [start, end] of isSmall ? rangesOf(set) : []) {
      for (let member = start; member < end; member++) {
        const units = String.fromCodePoint(member).split("");
        found.add(String.fromCharCode(...units.map((unit) => symbolOf(unit.charCodeAt(0)))));
      }
    }
    const frequency = [...found].reduce((sum, spelling) => sum + frequencyOf(spelling), 0);
    const isSelective = found.size <= MAX_SYMBOLS && frequency < 0.5;
    spellings.set(set, isSmall && isSelective ? [...found] : undefined);
  }
  return spellings.get(set);
}

export function isWhitespace(node: Node): boolean {
  return node.kind === "char" && spellingsOf(node.set)?.join("") === " ";
}

/**
 * A rough guess at how often a string of symbols occurs, per character of ordinary text. It only chooses
 * among literals that are all required, so a bad guess costs time and never a match.
 */
export function frequencyOf(literal: string): number {
  let bits = 0;
  for (let index = 0; index < literal.length; index++) {
    // The further into a word, the better its start predicts it.
    bits += surpriseOf(literal.charCodeAt(index)) * (index < 2 ? 1 : index < 4 ? 0.7 : 0.45);
  }
  return 2 ** -bits;
}

function surpriseOf(symbol: number): number {
  if (symbol === SPACE) return 2.5;
  const character = String.fromCharCode(symbol);
  if (symbol < SPACE || symbol > 0x7e) return /[\p{Cc}\p{Cf}]/u.test(character) ? 16 : 12;
  if ("etaoinsr0".includes(character)) return 3.7;
  if ("jqxz".includes(character)) return 8;
  if (character >= "a" && character <= "z") return 5;
  return `.,"-:/`.includes(character) ? 5.5 : 7;
}
