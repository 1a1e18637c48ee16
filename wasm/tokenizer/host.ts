// What needs Unicode's tables or a regular expression is left to JavaScript, in src/detectors/model/tokenizer.ts.

/** A code unit's kind in the high half of the result, and its folded form in the low half. */
export declare function describe(unit: i32): i32;

/** Where an address that begins at `start` ends, or 0 if none begins there. */
export declare function mailboxEnd(start: i32): i32;
export declare function hostEnd(start: i32): i32;
