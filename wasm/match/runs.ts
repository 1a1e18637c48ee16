// The machine's repeated characters. A run such as `.{0,500}` offers each end once, however often it is entered.
// It works in positions multiplied by the direction, so that further is always greater.
import { NO_MATCH, NONE, OP_BITS, RunField, RunOrder, UNBOUNDED } from "../../src/match/layout";
import { allocateWords, fill, wordsAt } from "../memory";
import { text } from "./characters";
import { code, isInSet } from "./tables";
import { dropFrom, Frame, frames, isRepeatable, push, spend } from "./trail";

/** What a run has learnt: a stretch that lies within its set, and a stretch of ends that lead nowhere. */
const enum Known {
  from = 0,
  to = 1,
  firstDead = 2,
  lastDead = 3,
}
const KNOWN_SIZE = 4;

/** Runs the lookahead that guards each character of a run such as `(?:(?!>).)*`. */
type Execute = (entry: i32, start: i32, direction: i32) => i32;

let known = wordsAt(0);
let knownLength = 0;

export function setUpRuns(mostRuns: i32): void {
  known = allocateWords(KNOWN_SIZE * mostRuns);
}

export function beginRuns(runs: i32): void {
  knownLength = KNOWN_SIZE * runs;
  fill(known, 0, knownLength, -UNBOUNDED);
}

export function forgetRuns(): void {
  fill(known, 0, knownLength, -UNBOUNDED);
  spend(max(16, knownLength >> 4));
}

/** Returns the first end that a run offers, or `NO_MATCH`. If it has more, it leaves a frame. */
export function enterRun(pc: i32, from: i32, direction: i32, execute: Execute): i32 {
  const first = from + code[pc + RunField.min];
  const last = reachOf(pc, from, direction, execute);
  if (last < first) return NO_MATCH;
  const order = code[pc + RunField.order];
  if (order === RunOrder.longest) return last * direction;

  const frame = push(pc, order === RunOrder.greedy ? last + 1 : first - 1);
  frames[frame + Frame.first] = first;
  frames[frame + Frame.last] = last;
  return nextEnd(frame, direction);
}

/** How far a run can go. It does not read again what it read when last entered nearby. */
function reachOf(pc: i32, from: i32, direction: i32, execute: Execute): i32 {
  const set = code[pc] >> OP_BITS;
  const unless = code[pc + RunField.unless];
  const limit = from + code[pc + RunField.max];
  const slot = KNOWN_SIZE * code[pc + RunField.slot];
  const ahead = direction >> 1;
  const knownFrom = known[slot + Known.from];
  const knownTo = known[slot + Known.to];

  const isWithin = from >= knownFrom && from <= knownTo;
  let reach = isWithin ? knownTo : from;
  let steps = 0;
  for (; reach < limit && isInSet(set, text[reach * direction + ahead]); steps++) {
    if (unless !== NONE && execute(unless, reach, 1) !== NO_MATCH) break;
    if (++reach === knownFrom) reach = knownTo;
  }
  spend(steps >> 1);
  known[slot + Known.from] = isWithin ? knownFrom : from;
  known[slot + Known.to] = reach;
  return min(reach, limit);
}

/** Moves the run on top of the stack to its next end that is worth trying. Pops it if there is none. */
export function nextEnd(frame: i32, direction: i32): i32 {
  const pc = frames[frame + Frame.pc];
  const first = frames[frame + Frame.first];
  const last = frames[frame + Frame.last];
  const followSet = code[pc + RunField.followSet];
  const step = code[pc + RunField.order] === RunOrder.greedy ? -1 : 1;
  const slot = KNOWN_SIZE * code[pc + RunField.slot];
  const firstDead = known[slot + Known.firstDead];
  const lastDead = known[slot + Known.lastDead];
  const ahead = direction >> 1;

  let end = frames[frame + Frame.value] + step;
  let steps = 2;
  for (; end >= first && end <= last; end += step, steps++) {
    if (end >= firstDead && end <= lastDead) end = step < 0 ? firstDead : lastDead;
    else if (followSet === NONE || isInSet(followSet, text[end * direction + ahead])) break;
  }
  spend(steps >> 1);
  frames[frame + Frame.value] = end;
  if (end >= first && end <= last) return end * direction;
  rememberDeadEnds(frame, first, last);
  dropFrom(frame);
  return NO_MATCH;
}

/** For a run on the way to a match: the ends that it offered before its present one led nowhere. */
export function keepTried(frame: i32): void {
  const end = frames[frame + Frame.value];
  const isGreedy = code[frames[frame + Frame.pc] + RunField.order] === RunOrder.greedy;
  if (isGreedy) rememberDeadEnds(frame, end + 1, frames[frame + Frame.last]);
  else rememberDeadEnds(frame, frames[frame + Frame.first], end - 1);
}

function rememberDeadEnds(frame: i32, first: i32, last: i32): void {
  if (first > last || !isRepeatable(frame)) return;
  const slot = KNOWN_SIZE * code[frames[frame + Frame.pc] + RunField.slot];
  const firstDead = known[slot + Known.firstDead];
  const lastDead = known[slot + Known.lastDead];
  const adjoins = first <= lastDead + 1 && last >= firstDead - 1;
  known[slot + Known.firstDead] = adjoins ? min(first, firstDead) : first;
  known[slot + Known.lastDead] = adjoins ? max(last, lastDead) : last;
}
