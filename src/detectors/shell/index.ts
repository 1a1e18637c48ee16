export { type Command, commandLine } from "./command.js";
export { type Effects, effectsOf } from "./effects.js";
export { type Hazard, hazardsOf } from "./hazards/index.js";
export { parseCommand } from "./parse.js";
export { harmChecks } from "./hazards/hazard.js";
