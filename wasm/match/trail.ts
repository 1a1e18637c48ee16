// How far the machine has got with one pattern: the choices that it can go back to, and what it has spent.
import { allocateWords, doubled, wordsAt } from "../memory";

/** A frame of the backtracking stack. The instruction that pushed it says what its values mean. */
export const enum Frame {
  pc = 0,
  value = 1,
  first = 2,
  last = 3,
  reads = 4,
}
export const FRAME_SIZE = 5;

export let frames = wordsAt(0);
let capacity = 0;
export let top = 0;
export let stepsLeft = 0;
/** Counts looks at captured text. A failure that involved one says nothing about other paths. */
let reads = 0;

export function setUpTrail(): void {
  capacity = FRAME_SIZE * 256;
  frames = allocateWords(capacity);
}

export function beginTrail(steps: i32): void {
  stepsLeft = steps;
  top = reads = 0;
}

export function spend(steps: i32): void {
  stepsLeft -= steps;
}

/** Returns false if there was none left. */
export function takeStep(): bool {
  return --stepsLeft >= 0;
}

export function countRead(): void {
  reads++;
}

export function push(pc: i32, value: i32): i32 {
  const frame = top;
  if (frame === capacity) {
    frames = doubled(frames, capacity);
    capacity *= 2;
  }
  frames[frame + Frame.pc] = pc;
  frames[frame + Frame.value] = value;
  frames[frame + Frame.reads] = reads;
  top = frame + FRAME_SIZE;
  return frame;
}

/** Drops a frame and all above it. */
export function dropFrom(frame: i32): void {
  top = frame;
}

/** Whether what followed a frame would fare the same however the frame was reached. */
export function isRepeatable(frame: i32): bool {
  return frames[frame + Frame.reads] === reads;
}
