export { isGranted, mightBeGranted } from "./granted.js";
export { capabilitiesOf, operationOf, statedCapabilities, type Operation, type ToolLike } from "./infer.js";
export { familiesOf, resourceWords } from "./resources.js";
export { verbOf } from "./verbs.js";
export type { Verb } from "../../lexicon/verbs.js";
export { groupsByWord, singular, wordSet, wordsOfName } from "../../lexicon/words.js";
