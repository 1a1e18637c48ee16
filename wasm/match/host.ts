// What needs Unicode's tables is left to JavaScript, in src/match/matcher.ts.

export declare function symbolOf(unit: i32): i32;

export declare function differOnlyInCase(a: i32, b: i32, isUnicode: bool): bool;
