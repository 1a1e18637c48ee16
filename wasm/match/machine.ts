// Runs one pattern as RegExp would, with the same order of choices and so the same match. Unlike RegExp it never
// explores a state twice at one position, so its time is linear in the text. Only a backreference defeats that;
// the step limit covers those. Lookbehinds run with `direction` -1.
import {
  Flag,
  Look,
  NO_MATCH,
  NONE,
  Op,
  OP_BITS,
  OP_MASK,
  OUT_OF_STEPS,
  PatternField,
  RunField,
} from "../../src/match/layout";
import { allocateWords, fill, wordsAt } from "../memory";
import { choose, text, textLength } from "./characters";
import { differOnlyInCase } from "./host";
import { beginMemo, forgetOutcomes, Outcome, outcomeOf, remember } from "./memo";
import { beginRuns, enterRun, forgetRuns, keepTried, nextEnd } from "./runs";
import { code, fieldOf, isInSet } from "./tables";
import {
  beginTrail,
  countRead,
  dropFrom,
  Frame,
  FRAME_SIZE,
  frames,
  isRepeatable,
  push,
  spend,
  stepsLeft,
  takeStep,
  top,
} from "./trail";

/** Where the latest match ended. */
export let matchEnd = 0;

let patternEntry = 0;
let flags = 0;
let firstSet = 0;
let registers = wordsAt(0);

export function setUpMachine(mostRegisters: i32): void {
  registers = allocateWords(mostRegisters);
}

export function begin(pattern: i32, steps: i32): void {
  patternEntry = fieldOf(pattern, PatternField.entry);
  flags = fieldOf(pattern, PatternField.flags);
  firstSet = fieldOf(pattern, PatternField.firstSet);
  choose((flags & Flag.unicode) !== 0);
  beginTrail(steps);
  beginRuns(fieldOf(pattern, PatternField.runs));
  fill(registers, 0, fieldOf(pattern, PatternField.registers), NONE);
  beginMemo(fieldOf(pattern, PatternField.memos), textLength + 2);
}

/** The first position from `from` up to `end` at which the pattern matches, `NO_MATCH` or `OUT_OF_STEPS`. */
export function find(from: i32, end: i32): i32 {
  const to = flags & Flag.anchored ? max(from, min(end, 2)) : end;
  const opening = code[patternEntry];
  const word = (opening & OP_MASK) === Op.boundary ? opening >> OP_BITS : NONE;
  for (let start = from; start < to; start++) {
    if (firstSet !== NONE && !isInSet(firstSet, text[start]) && start > 1) continue;
    if (word !== NONE && !isBoundary(word, start)) continue;
    matchEnd = execute(patternEntry, start, 1);
    if (matchEnd !== NO_MATCH) return matchEnd === OUT_OF_STEPS ? OUT_OF_STEPS : start;
  }
  spend((to - from) >> 1);
  return stepsLeft < 0 ? OUT_OF_STEPS : NO_MATCH;
}

function isBoundary(wordSet: i32, position: i32): bool {
  return isInSet(wordSet, text[position - 1]) !== isInSet(wordSet, text[position]);
}

/** Runs from `pc` until it accepts, and returns the position there, `NO_MATCH` or `OUT_OF_STEPS`. */
function execute(pc: i32, position: i32, direction: i32): i32 {
  const base = top;
  const ahead = direction >> 1; // Added to a position, gives the character that would be consumed.
  while (takeStep()) {
    const operand = code[pc] >> OP_BITS;
    // Each case goes on with `continue`, or fails with `break`.
    switch (code[pc] & OP_MASK) {
      case Op.char:
        if (!isInSet(operand, text[position + ahead])) break;
        position += direction;
        pc++;
        continue;
      case Op.fork:
        if (operand === 0 || isInSet(operand - 1, text[position + ahead])) {
          push(pc, position);
          pc += 2;
        } else {
          pc = code[pc + 1];
        }
        continue;
      case Op.jump:
        pc = code[pc + 1];
        continue;
      case Op.memo: {
        const outcome = outcomeOf(operand, position);
        if (outcome === Outcome.failed) break;
        if (outcome === Outcome.matched) return accept(base, position);
        push(pc++, position);
        continue;
      }
      case Op.run: {
        const end = enterRun(pc, position * direction, direction, execute);
        if (end < 0) break;
        position = end;
        pc = code[pc + RunField.next];
        continue;
      }
      case Op.look: {
        const end = execute(pc + 2, position, operand & Look.behind ? -1 : 1);
        if (end === OUT_OF_STEPS) return end;
        if ((end === NO_MATCH) !== ((operand & Look.negate) !== 0)) break;
        pc = code[pc + 1];
        continue;
      }
      case Op.boundary:
        if (!isBoundary(operand, position)) break;
        pc++;
        continue;
      case Op.accept:
        return accept(base, position);
      default:
        position = rareStep(pc++, position, direction);
        if (position !== NO_MATCH) continue;
    }

    position = backtrack(base, direction);
    if (position === NO_MATCH) return stepsLeft < 0 ? OUT_OF_STEPS : NO_MATCH;
    pc = frames[top - FRAME_SIZE + Frame.pc];
    if ((code[pc] & OP_MASK) === Op.run) {
      pc = code[pc + RunField.next];
    } else {
      pc = code[pc + 1];
      dropFrom(top - FRAME_SIZE);
    }
  }
  return OUT_OF_STEPS;
}

/** Carries out an instruction that is seldom met, and returns the new position or `NO_MATCH`. */
function rareStep(pc: i32, position: i32, direction: i32): i32 {
  const op = code[pc] & OP_MASK;
  const operand = code[pc] >> OP_BITS;
  switch (op) {
    case Op.start:
      return position === 1 ? position : NO_MATCH;
    case Op.end:
      return position === textLength + 1 ? position : NO_MATCH;
    case Op.nonBoundary:
      return isBoundary(operand, position) ? NO_MATCH : position;
    case Op.progress:
      if (flags & Flag.backreferences) countRead();
      return registers[operand] === position ? NO_MATCH : position;
    case Op.backreference:
      countRead();
      return repeatCaptured(registers[operand], registers[operand + 1], position, direction);
    default:
      push(pc, registers[operand]);
      registers[operand] = op === Op.save ? position : NONE;
      return position;
  }
}

function repeatCaptured(from: i32, to: i32, position: i32, direction: i32): i32 {
  if (from === NONE || to === NONE) return position;
  const end = position + (to - from) * direction;
  if (end < 1 || end > textLength + 1) return NO_MATCH;
  const shift = min(position, end) - from;
  for (let index = from; index < to; index++) {
    if (!areAlike(text[index], text[index + shift])) return NO_MATCH;
    spend(1);
  }
  return end;
}

function areAlike(a: i32, b: i32): bool {
  if (a === b || !(flags & Flag.ignoreCase)) return a === b;
  if ((a | b) < 128) return (a ^ b) === 0x20 && (a | 0x20) >= 0x61 && (a | 0x20) <= 0x7a;
  spend(16);
  return differOnlyInCase(a, b, (flags & Flag.unicode) !== 0);
}

/** Unwinds to the latest fork or run with another choice, leaves it on top and returns its position. */
function backtrack(base: i32, direction: i32): i32 {
  while (top > base) {
    const frame = top - FRAME_SIZE;
    const word = code[frames[frame + Frame.pc]];
    const op = word & OP_MASK;
    const value = frames[frame + Frame.value];
    if (op === Op.fork) return value;
    if (op === Op.run) {
      const end = nextEnd(frame, direction);
      if (end !== NO_MATCH) return end;
      continue;
    }
    if (op !== Op.memo) registers[word >> OP_BITS] = value;
    else if (isRepeatable(frame)) remember(word >> OP_BITS, value, Outcome.failed);
    dropFrom(frame);
  }
  return NO_MATCH;
}

/**
 * Drops the choices left above `base`, keeping only what restores registers. A lookaround may be asked
 * again from the next position, so it remembers the path that led here.
 */
function accept(base: i32, position: i32): i32 {
  const isReusable = !(flags & (Flag.backreferences | Flag.emptyLoops));
  let kept = base;
  for (let frame = base; frame < top; frame += FRAME_SIZE) {
    const pc = frames[frame + Frame.pc];
    const op = code[pc] & OP_MASK;
    if (op === Op.save || op === Op.clear) {
      for (let field = 0; field < FRAME_SIZE; field++) frames[kept++] = frames[frame + field];
    } else if (op === Op.memo && isReusable) {
      remember(code[pc] >> OP_BITS, frames[frame + Frame.value], Outcome.matched);
    } else if (op === Op.run && isReusable) {
      keepTried(frame);
    }
  }
  dropFrom(kept);
  // A failure inside a loop that refused an empty iteration holds only if the loop as a whole failed.
  if (flags & Flag.emptyLoops) {
    forgetOutcomes();
    forgetRuns();
  }
  return position;
}
