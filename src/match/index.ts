// The compiler is imported from `./compile/index.js` on its own, so that running the pack never loads it.
export { Budget } from "./budget.js";
export { type Found, Matcher } from "./matcher.js";
export { storedIn, type StoredTables, tablesToBytes } from "./tables.js";
