export { type Contents, describeGap, type Gap, type Label, type Part } from "./contents.js";
export { decodeStream, DecodingError, encodingNamed } from "./decode.js";
export { readBytes, readFile, type ReadOptions, readTextFile } from "./read.js";
export { type MessageTexts, readMessage, splitMessage } from "./message.js";
