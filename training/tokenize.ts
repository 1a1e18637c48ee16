/**
 * Runs the product's tokenizer for the trainer, so that both see the same features.
 * Reads `pieces.json` and `texts.jsonl` in the given folder, and writes flat arrays beside them.
 */
import { createReadStream, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { CONTINUING_SEED, LEAD, OPENING_SEED, SLOTS } from "../src/detectors/model/layout.js";
import { tokenize } from "../src/detectors/model/tokenizer.js";
import { extendHash, Shape, slotOf, type Vocabulary } from "../src/detectors/model/vocabulary.js";

/** SentencePiece's mark for a piece that opens a word. */
const OPENING = "▁";

function buildVocabulary(pieces: readonly string[]): Vocabulary {
  const vocabulary = { hashes: new Int32Array(SLOTS), tokens: new Uint16Array(SLOTS) };
  for (let token = Object.keys(Shape).length; token < pieces.length; token++) {
    const piece = pieces[token]!;
    const opens = piece.startsWith(OPENING);
    let hash = opens ? OPENING_SEED : CONTINUING_SEED;
    for (let index = opens ? 1 : 0; index < piece.length; index++) {
      hash = extendHash(hash, piece.charCodeAt(index));
    }
    const slot = slotOf(vocabulary, hash);
    vocabulary.hashes[slot] = hash;
    vocabulary.tokens[slot] ||= token;
  }
  return vocabulary;
}

const folder = process.argv[2];
if (folder === undefined) throw new Error("Usage: tokenize.ts FOLDER");
const vocabulary = buildVocabulary(JSON.parse(readFileSync(join(folder, "pieces.json"), "utf8")) as string[]);

const tokens: Uint16Array[] = [];
const segments: number[] = [];
const segmentCounts: number[] = [];
for await (const line of createInterface(createReadStream(join(folder, "texts.jsonl")))) {
  const tokenized = tokenize(JSON.parse(line) as string, vocabulary);
  let tokenStart = LEAD;
  for (const { start, end, tokenEnd } of tokenized.segments) {
    segments.push(start, end, tokenEnd - tokenStart);
    tokenStart = tokenEnd;
  }
  tokens.push(Uint16Array.from(tokenized.tokens.slice(LEAD)));
  segmentCounts.push(tokenized.segments.length);
}

writeFileSync(join(folder, "slot-hashes.bin"), vocabulary.hashes);
writeFileSync(join(folder, "slot-tokens.bin"), vocabulary.tokens);
writeFileSync(join(folder, "tokens.bin"), Buffer.concat(tokens.map(({ buffer }) => Buffer.from(buffer))));
writeFileSync(join(folder, "segments.bin"), Int32Array.from(segments));
writeFileSync(join(folder, "segment-counts.bin"), Int32Array.from(segmentCounts));
