/** Copies a token's row of the table from the weights file to an address. */
export declare function readRow(token: i32, address: usize): void;
