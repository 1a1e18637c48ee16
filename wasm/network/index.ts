// The embedded model's forward pass. `Exports` in src/detectors/model/network.ts describes how it is called.
import { LEAD } from "../../src/detectors/model/layout";
import { allocate, allocateWords, keep, release, Words, wordsAt } from "../memory";
import { loadRow } from "./host";
import { applyLayer, dot, GROUP, pool } from "./layers";

export { allocate } from "../memory";

let members = 0;
let filters = 0;
let segmentWidth = 0;
let contextWidth = 0;
let lengthPrior: f32 = 0;
/** The address of each token's row, or 0 until a text needs it. Rows lie in the order of their first use. */
let rowOf = wordsAt(0);
/** The latest text's tokens. They outlast a `release`, so that new rows can be allocated after them and kept. */
let tokens = changetype<StaticArray<u16>>(0);
let tokenCapacity = 0;
/** The inputs of the segment layer and the outputs of the context layer, for one group. */
let features: usize = 0;
let hidden: usize = 0;

export function setUp(
  tokenCount: i32,
  memberCount: i32,
  filterCount: i32,
  segmentUnits: i32,
  contextUnits: i32,
  prior: f32,
): void {
  members = memberCount;
  filters = filterCount;
  segmentWidth = segmentUnits;
  contextWidth = contextUnits;
  lengthPrior = prior;
  rowOf = allocateWords(tokenCount);
  features = allocate(GROUP * 8 * filters);
  hidden = allocate(GROUP * 4 * contextWidth);
  keep();
}

export function reserveTokens(count: i32): usize {
  release();
  if (count > tokenCapacity) {
    tokenCapacity = 2 * count;
    tokens = changetype<StaticArray<u16>>(allocate(2 * tokenCapacity));
    keep();
  }
  return changetype<usize>(tokens);
}

export function loadRows(count: i32): void {
  keep();
  for (let index = 0; index < count; index++) {
    const token = i32(tokens[index]);
    if (rowOf[token] !== 0) continue;
    rowOf[token] = loadRow(token);
    keep();
  }
}

export function score(head: usize, tokenEnds: usize, segments: i32): usize {
  const ends = wordsAt(tokenEnds);
  const rows = rowsOf(ends[segments - 1]);
  // One vector for each segment, with an empty one on either side, and room to round up to whole groups.
  const vectors = allocate(4 * segmentWidth * (segments + GROUP + 2));
  const logits = allocate(4 * segments);
  memory.fill(logits, 0, 4 * segments);
  for (let member = 0; member < members; member++) {
    const context = head + 4 * (2 * filters + 1) * segmentWidth;
    const output = context + 4 * (3 * segmentWidth + 1) * contextWidth;
    describeSegments(head, member, rows, ends, segments, vectors);
    addLogits(context, output, vectors, segments, logits);
    head = output + 4 * contextWidth;
  }
  return logits;
}

/** Lists the address of each token's row. */
function rowsOf(count: i32): usize {
  const rows = allocateWords(count);
  for (let index = 0; index < count; index++) rows[index] = rowOf[tokens[index]];
  return changetype<usize>(rows);
}

function describeSegments(
  layer: usize,
  member: i32,
  rows: usize,
  ends: Words,
  segments: i32,
  vectors: usize,
): void {
  const vector = 4 * segmentWidth;
  let first = LEAD;
  for (let group = 0; group < segments; group += GROUP) {
    for (let each = 0; each < min(GROUP, segments - group); each++) {
      const end = ends[group + each];
      const share = f32(1) / (f32(end - first) + lengthPrior);
      const to = features + each * 8 * filters;
      pool(rows + 4 * first, rows + 4 * end, member * filters, members * filters, filters, share, to);
      first = end;
    }
    applyLayer(layer, 2 * filters, segmentWidth, features, 8 * filters, vectors + (group + 1) * vector);
  }
  memory.fill(vectors, 0, vector);
  memory.fill(vectors + (segments + 1) * vector, 0, GROUP * vector);
}

/** Adds one member's share of each segment's logit. */
function addLogits(layer: usize, output: usize, vectors: usize, segments: i32, logits: usize): void {
  const vector = 4 * segmentWidth;
  for (let group = 0; group < segments; group += GROUP) {
    applyLayer(layer, 3 * segmentWidth, contextWidth, vectors + group * vector, vector, hidden);
    for (let each = 0; each < min(GROUP, segments - group); each++) {
      const at = logits + 4 * (group + each);
      store<f32>(
        at,
        load<f32>(at) + dot(hidden + each * 4 * contextWidth, output, contextWidth) / f32(members),
      );
    }
  }
}
