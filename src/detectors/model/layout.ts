// Numbers that wasm/tokenizer and wasm/network share with this folder. They import this file too, so it holds
// only integer constants, which mean the same in TypeScript and AssemblyScript.

/** A text's tokens open with this much padding, so that looking back from any token stays in range. */
export const LEAD = 4;

/** The longest word piece, in UTF-16 units. */
export const MAX_PIECE = 18;

/** Pieces are hashed with FNV-1a: one that opens a word from one seed, and one that continues it from the other. */
export const OPENING_SEED = -0x7ee3623b;
export const CONTINUING_SEED = 0x2f6b1d37;
export const HASH_PRIME = 0x01000193;

/** Slots in the vocabulary's table: a power of two, at least twice the number of pieces. */
export const SLOTS = 1 << 17;

/** The kinds of character. */
export const SPACE = 1;
export const NEWLINE = 2;
export const SYMBOL = 3;
/** A letter of a script that puts no spaces between words. */
export const UNSPACED = 4;
export const DIGIT = 5;
export const LETTER = 6;
/** Added to the kind of a letter that has a capital form. */
export const LOWER_CASE = 8;
