import { isRecord } from "../../json.js";
import { isSame, type Keys, type Layout, type Syntax, valueAt } from "./layout.js";
import { type Splice, Splicer } from "./splices.js";

export interface Replacement {
  readonly keys: Keys;
  readonly value: unknown;
}

type Step = (splicer: Splicer) => Splice[];

/**
 * Gives several separate places in a file new values, and leaves the rest of its text as it is. Each round takes
 * one step at every place, so the file is parsed a few times however many places there are.
 * @throws {Error} if the result does not read back as asked, as happens when a key is written twice.
 */
export function rewrite(original: string, syntax: Syntax, replacements: readonly Replacement[]): string {
  let text = original;
  let layout: Layout = syntax.parse(text);
  const plans = replacements.map(({ keys, value }) => stepsBetween(keys, valueAt(layout.value, keys), value));
  for (let round = 0; plans.some((steps) => round < steps.length); round++) {
    const splicer = new Splicer(text, syntax, layout);
    text = spliced(
      text,
      plans.flatMap((steps) => steps[round]?.(splicer) ?? []),
    );
    layout = syntax.parse(text);
  }
  if (!replacements.every(({ keys, value }) => isSame(valueAt(layout.value, keys), value)))
    throw new Error("an entry cannot be edited safely; check it for a key that is written twice");
  return text;
}

function stepsBetween(keys: Keys, from: unknown, to: unknown): Step[] {
  if (isSame(from, to)) return [];
  if (from === undefined) return [(splicer) => splicer.add(keys, to)];
  if (to === undefined) return [(splicer) => splicer.remove(keys)];
  const isList = Array.isArray(from) && Array.isArray(to);
  if (isList && from.length !== to.length) return listSteps(keys, from, to);
  if (!isList && !(isRecord(from) && isRecord(to))) return [(splicer) => splicer.replace(keys, to)];
  // Removals come last, so that a new member has a neighbour whose style it can follow.
  const members = isList ? [...to.keys()] : new Set([to, from].flatMap((it) => Object.keys(it as object)));
  return [...members].flatMap((key) =>
    stepsBetween([...keys, key], valueAt(from, [key]), valueAt(to, [key])),
  );
}

/** Lists change at their front, where the proxy's arguments go. */
function listSteps(keys: Keys, from: readonly unknown[], to: readonly unknown[]): Step[] {
  let kept = 0;
  while (kept < Math.min(from.length, to.length) && isSame(from.at(-1 - kept), to.at(-1 - kept))) kept++;
  const added = to.slice(0, to.length - kept);
  const steps = from.slice(kept).map((): Step => (splicer) => splicer.remove([...keys, 0]));
  return added.length > 0 ? [...steps, (splicer) => splicer.prepend(keys, added)] : steps;
}

export function spliced(text: string, splices: Splice[]): string {
  let result = "";
  let at = 0;
  for (const splice of splices.sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(at, splice.start) + splice.text;
    at = Math.max(at, splice.end);
  }
  return result + text.slice(at);
}
