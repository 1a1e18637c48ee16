// What the numbers in `Tables` mean. The matcher in wasm/match imports this file too, so it holds only integer
// constants, which mean the same in TypeScript and AssemblyScript.

export const enum PatternField {
  entry = 0,
  flags = 1,
  /** What a match begins with, unless it begins the text. */
  firstSet = 2,
  memos = 3,
  runs = 4,
  registers = 5,
  need = 6,
}
export const PATTERN_SIZE = 7;

export const enum Flag {
  ignoreCase = 1,
  unicode = 2,
  backreferences = 4,
  emptyLoops = 8,
  anchored = 16,
}

/** In place of a set, a program address or a need: there is none. */
export const NONE = -1;

/** An instruction's first word is its operation, with a first operand in the bits above `OP_BITS`. */
export const enum Op {
  /** Consume one character of a set. */
  char = 0,
  /** Go on if the next character is in a set (+ 1, so that 0 is any), else or on failure go to the next word. */
  fork = 1,
  jump = 2,
  /** A state that several paths reach: never explore it twice at one position. */
  memo = 3,
  /** Consume many characters of a set; see `RunField`. */
  run = 4,
  /** Run the lookaround that follows (operand: `Look` bits), then go to the next word. */
  look = 5,
  start = 6,
  end = 7,
  boundary = 8,
  nonBoundary = 9,
  /** Store the position in a register. */
  save = 10,
  clear = 11,
  /** Fail if the position is that of a register: an optional iteration may not be empty. */
  progress = 12,
  /** Consume the text between a register and the next one. */
  backreference = 13,
  accept = 14,
}
export const OP_BITS = 4;
export const OP_MASK = (1 << OP_BITS) - 1;

export const enum RunField {
  min = 1,
  max = 2,
  order = 3,
  followSet = 4,
  slot = 5,
  unless = 6,
  next = 7,
}
/** The order in which a run offers its ends. `longest` offers one, as no shorter run could be followed. */
export const enum RunOrder {
  greedy = 0,
  lazy = 1,
  longest = 2,
}
export const enum Look {
  behind = 1,
  negate = 2,
}

/** A need is `[kind, end, …children]`, or `[literals, end, lead, …literal numbers]`. */
export const enum Need {
  all = 0,
  any = 1,
  literals = 2,
}
/** Stands for an unlimited count or distance, and still adds to a position without overflow. */
export const UNBOUNDED = 1 << 29;

/** In place of a match's position. */
export const NO_MATCH = -1;
export const OUT_OF_STEPS = -2;

/** The symbol for a run of whitespace. */
export const SPACE = 0x20;
export const MAX_LITERAL_LENGTH = 12;
export const TAIL_BITS = 16;
export const SIEVE_BITS = 19;
export const HASH_BASE = 0x01000193;
/** 2 ** 32 over the golden ratio, as a signed word. Multiplying by it scatters keys over a table. */
export const SCATTER = -0x61c8864f;

// Some patterns spell out nothing. Literals 0 to 255 stand for any unusual code unit of a page (its high byte),
// the next for any long word, and the last for any word that the next word repeats.
export const LONG_WORD = 256;
export const ECHOED_WORD = 257;
export const STAND_INS = 258;
export const LONG_WORD_LENGTH = 32;

/**
 * Bits of a `tails` entry: the lengths of the literals that are filed under their last 2, 3, 4 or 7 symbols. Two
 * symbols are a slot as they stand. A literal of one is filed under every pair that ends in it.
 */
export const enum FiledBy {
  two = 0b110,
  three = 0b1000,
  four = 0b111_0000,
  seven = 0b1_1111_1000_0000,
}
