/** Reads a token's row from the weights file into newly allocated memory, and returns its address. */
export declare function loadRow(token: i32): i32;
