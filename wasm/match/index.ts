// The matcher's inner loops. `Exports` in src/match/matcher.ts describes how they are called.
import { NO_MATCH, PATTERN_SIZE, PatternField } from "../../src/match/layout";
import { allocateWords, keep, release, wordsAt } from "../memory";
import { offsetAt, positionAt, reserve, widen } from "./characters";
import { found, foundCount, setUpHits } from "./hits";
import { findLiterals } from "./literal-pass";
import { find, matchEnd, setUpMachine } from "./machine";
import { setUpRuns } from "./runs";
import { fieldOf, lengthOf, load, patterns, triggerIndex, triggers, unfiltered } from "./tables";
import { setUpTrail, stepsLeft } from "./trail";
import { boundCount, bounds, findWindows, isMet, setUpWindows } from "./windows";

export { allocate } from "../memory";
export { begin } from "./machine";

let candidates = wordsAt(0);
let isCandidate = wordsAt(0);

export function setUp(tables: usize): void {
  load(tables);
  const count = lengthOf(patterns) / PATTERN_SIZE;
  let runs = 0;
  let registers = 0;
  for (let pattern = 0; pattern < count; pattern++) {
    runs = max(runs, fieldOf(pattern, PatternField.runs));
    registers = max(registers, fieldOf(pattern, PatternField.registers));
  }
  setUpRuns(runs);
  setUpMachine(registers);
  setUpHits(lengthOf(triggerIndex) - 1);
  candidates = allocateWords(count + 1);
  isCandidate = allocateWords(count);
  keep();
}

export function reserveText(length: i32): usize {
  release();
  return reserve(length);
}

export function findCandidates(): i32 {
  widen();
  findLiterals();
  setUpWindows();
  setUpTrail();
  let triggered = 0;
  for (let each = 0; each < foundCount; each++) {
    const literal = found[each];
    for (let index = triggerIndex[literal]; index < triggerIndex[literal + 1]; index++) {
      const pattern = triggers[index];
      candidates[triggered] = pattern;
      triggered += 1 - isCandidate[pattern];
      isCandidate[pattern] = 1;
    }
  }
  let count = 0;
  for (let index = 0; index < triggered; index++) {
    const pattern = candidates[index];
    isCandidate[pattern] = 0;
    if (isMet(fieldOf(pattern, PatternField.need))) candidates[count++] = pattern;
  }
  for (let index = 0; index < lengthOf(unfiltered); index++) candidates[count++] = unfiltered[index];
  return count;
}

export function candidateAt(index: i32): i32 {
  return candidates[index];
}

export function placeWindows(pattern: i32): i32 {
  return findWindows(fieldOf(pattern, PatternField.need));
}

export function countBounds(): i32 {
  return boundCount;
}

export function boundAt(index: i32): i32 {
  return bounds[index];
}

export function findBetween(from: i32, to: i32): i32 {
  const start = find(positionAt(from), positionAt(to));
  return start < 0 ? start : offsetAt(start);
}

export function findInWindows(): i32 {
  let start = NO_MATCH;
  for (let index = 0; index < boundCount && start === NO_MATCH; index += 2)
    start = findBetween(bounds[index], bounds[index + 1]);
  return start;
}

export function endOfMatch(): i32 {
  return offsetAt(matchEnd);
}

export function unspentSteps(): i32 {
  return stepsLeft;
}
