export { type RecallKeys, recallKeysOf, type Taint, taintsIn, type Target } from "./memory/taints.js";
export { type Proposal, Run, type RunOptions } from "./run.js";
