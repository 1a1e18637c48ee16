import { MAX_LITERAL_LENGTH } from "../layout.js";
import { frequencyOf, isWhitespace, prefixesOf, spellingsOf } from "./prefixes.js";
import { standInsAt } from "./stand-ins.js";
import { itemsOf, type Node } from "./syntax.js";

/** A string of symbols, or the number of a stand-in. */
export type Literal = string | number;

/** What a text must contain for a pattern to match. `frequency` guesses how often its triggers occur. */
export type Needed = { readonly frequency: number } & (
  | { readonly kind: "all" | "any"; readonly parts: readonly Needed[] }
  /** One of `literals` begins at most `lead` symbols after the match does. */
  | { readonly kind: "literals"; readonly literals: readonly Literal[]; readonly lead: number }
);

const STAND_IN_FREQUENCY = 1 / 20_000;

const MAX_PARTS = 4;
const NEAR = 40;
const FAR = 250;
/** A need this common costs more to track than it saves, unless there is no other. */
const COMMON = 1 / 1500;
/** A need this common rules out nothing. */
const USELESS = 1 / 8;

export function needOf(node: Node, lead = 0): Needed | undefined {
  if (node.kind !== "choice") return needOfSequence(itemsOf(node), lead);
  const parts = node.options.map((option) => needOf(option, lead));
  if (!parts.every((part) => part !== undefined)) return undefined;
  return { kind: "any", parts, frequency: parts.reduce((sum, part) => sum + part.frequency, 0) };
}

/** The literals, one of which is in every text that meets a need. */
export function triggersOf(need: Needed): readonly Literal[] {
  if (need.kind === "literals") return need.literals;
  return need.kind === "any" ? need.parts.flatMap(triggersOf) : triggersOf(need.parts[0]!);
}

/** A need that comes from a sequence's items `from` up to `to`. */
interface Offer {
  readonly need: Needed;
  readonly from: number;
  readonly to: number;
}

function needOfSequence(items: readonly Node[], start: number): Needed | undefined {
  const offers: Offer[] = [];
  let lead = start;
  for (let index = 0; index < items.length;) {
    const to = endOfWord(items, index);
    const ahead = needOfLiterals(prefixesOf(items.slice(index, index + 2 * MAX_LITERAL_LENGTH)), lead);
    const standIns = standInsAt(items, index);
    const inside = standIns
      ? ({ kind: "literals", literals: standIns, lead, frequency: STAND_IN_FREQUENCY } as const)
      : needInside(items[index]!, lead);
    if (ahead) offers.push({ need: ahead, from: index, to: to + 1 });
    if (inside) offers.push({ need: inside, from: index, to });
    for (; index < to; index++) lead += widthOf(items[index]!);
  }

  const chosen: Offer[] = [];
  for (const offer of offers.sort((a, b) => a.need.frequency - b.need.frequency)) {
    const isFresh = chosen.every(({ from, to }) => offer.to <= from || offer.from >= to);
    if (isFresh && offer.need.frequency < (chosen.length > 0 ? COMMON : USELESS)) chosen.push(offer);
  }
  const parts = chosen.slice(0, MAX_PARTS).map((offer) => offer.need);
  // Without a literal near the start of the match, the machine would be tried at every character.
  const within = (distance: number): Needed | undefined =>
    offers.find(({ need }) => leadOf(need) <= start + distance && need.frequency < USELESS)?.need;
  const near = within(NEAR) ?? within(FAR);
  if (near && start <= NEAR && parts.every((part) => leadOf(part) > start + FAR)) parts.push(near);
  return parts.length > 1 ? { kind: "all", parts, frequency: parts[0]!.frequency } : parts[0];
}

function leadOf(need: Needed): number {
  if (need.kind === "literals") return need.lead;
  return need.kind === "all" ? Math.min(...need.parts.map(leadOf)) : Math.max(...need.parts.map(leadOf));
}

/** Literals are offered at the start of each word, and every few letters of a long one. */
function endOfWord(items: readonly Node[], start: number): number {
  const isLetter = (node: Node | undefined): boolean =>
    node?.kind === "char" && spellingsOf(node.set)?.length === 1;
  let end = start;
  while (isLetter(items[end]) && end - start < MAX_LITERAL_LENGTH - 2) end++;
  return Math.max(end, start + 1);
}

function needInside(node: Node, lead: number): Needed | undefined {
  if (node.kind === "choice") return node.options.every(isPlainWord) ? undefined : needOf(node, lead);
  const isRequired =
    node.kind === "capture" ||
    (node.kind === "repeat" && node.min > 0) ||
    (node.kind === "look" && !node.negate && !node.behind);
  return isRequired ? needOf(node.body, lead) : undefined;
}

function isPlainWord(node: Node): boolean {
  return itemsOf(node).every((item) => item.kind === "char" && spellingsOf(item.set));
}

function needOfLiterals(prefixes: readonly string[], lead: number): Needed | undefined {
  if (prefixes.includes("")) return undefined;
  const literals = [...new Set(prefixes.map((prefix) => prefix.slice(0, MAX_LITERAL_LENGTH)))];
  const frequency = literals.reduce((sum, literal) => sum + frequencyOf(literal), 0);
  return { kind: "literals", literals, lead, frequency };
}

/** The most symbols that a node can consume. */
function widthOf(node: Node): number {
  switch (node.kind) {
    case "char":
      return (node.set.at(-1) ?? 0) > 0x10000 ? 2 : 1;
    case "sequence":
      return node.items.reduce((sum, item) => sum + widthOf(item), 0);
    case "choice":
      return Math.max(...node.options.map(widthOf));
    case "repeat": {
      const width = widthOf(node.body);
      return isWhitespace(node.body) ? 1 : width === 0 || node.max === 0 ? 0 : width * node.max;
    }
    case "capture":
      return widthOf(node.body);
    case "backreference":
      return Infinity;
    default:
      return 0;
  }
}
