import { readFileSync } from "node:fs";
import { packagePath } from "../package.js";
import type { Check } from "./check.js";

/** The checks of `src/registry`, written out by the build, so that listing them loads no detector. */
export const CATALOGUE_PATH = packagePath("dist/data/checks.json");

/** Checks of earlier releases. A stored policy may still name them, and they then match nothing. */
const RETIRED = new Set(["bartizan/hook-limits", "bartizan/remembered"]);
const MAX_SUGGESTIONS = 3;

let checks: readonly Check[] | undefined;

export function builtInChecks(): readonly Check[] {
  return (checks ??= JSON.parse(readFileSync(CATALOGUE_PATH, "utf8")) as Check[]);
}

/** Why no finding can ever have this id, if it looks like that of a built-in check. */
export function faultOfId(id: string): string | undefined {
  if (!/^bartizan\//i.test(id) || RETIRED.has(id)) return undefined;
  const check = builtInChecks().find((each) => each.id === id);
  if (!check) return `there is no built-in check ${id}; the nearest are ${nearestTo(id).join(", ")}`;
  return check.subject === "drift" ? "drift is settled with `bartizan tools approve`" : undefined;
}

/** By the share of pairs of letters that two names have in common. */
function nearestTo(id: string): string[] {
  const pairsOf = (name: string): Set<string> => {
    const padded = `${name.slice("bartizan".length, 128).toLowerCase().replaceAll("_", "-")}/`;
    return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
  };
  const wanted = pairsOf(id);
  return builtInChecks()
    .map((check) => {
      const pairs = [...pairsOf(check.id)];
      return {
        id: check.id,
        likeness: pairs.filter((pair) => wanted.has(pair)).length / (pairs.length + wanted.size),
      };
    })
    .sort((one, other) => other.likeness - one.likeness)
    .slice(0, MAX_SUGGESTIONS)
    .map((check) => check.id);
}
