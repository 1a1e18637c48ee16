import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LEAD, SLOTS } from "../../src/detectors/model/layout.js";
import { Network } from "../../src/detectors/model/network.js";
import { readWeights } from "../../src/detectors/model/weights.js";
import { CHANNELS } from "../../src/detectors/text/channel.js";
import { folderWith } from "../support/files.js";

const TOKENS = 12;
const LENGTH_PRIOR = 12;
const SMALL = { members: 1, filters: 8, segmentWidth: 8, contextWidth: 8 };

/** Seeded weights of a given shape, as plain arrays and as a file. Token 1 drives every filter to its limit. */
function modelOf(shape: typeof SMALL, seed = 1) {
  const { members, filters, segmentWidth, contextWidth } = shape;
  let state = seed;
  const random = (length: number, scale: number) =>
    Array.from({ length }, () => Math.fround(scale * ((state = (state * 48271) % 0x7fffffff) / 2 ** 30 - 1)));
  const layer = (inputs: number, width: number, scale: number) =>
    Array.from({ length: inputs + 1 }, () => random(width, scale));
  const heads = CHANNELS.map(() =>
    Array.from({ length: members }, () => ({
      segment: layer(2 * filters, segmentWidth, 0.002),
      context: layer(3 * segmentWidth, contextWidth, 0.3),
      output: random(contextWidth, 1),
    })),
  );
  const row = 3 * members * filters;
  const table = Int8Array.from(random(TOKENS * row, 128), Math.floor).fill(127, row, 2 * row);
  const floats = heads.flat().flatMap(({ segment, context, output }) => [segment, context, output].flat(2));
  const header = JSON.stringify({
    ...shape,
    version: `test-${seed}`,
    tokens: TOKENS,
    lengthPrior: LENGTH_PRIOR,
  });
  const bytes = Buffer.concat([
    Buffer.from("BZM1"),
    Buffer.from(Uint32Array.of(header.length).buffer),
    Buffer.from(header),
    Buffer.from(Float32Array.from(floats).buffer),
    Buffer.alloc(6 * SLOTS),
    Buffer.from(table.buffer),
  ]);
  return { ...shape, heads, table, bytes, path: join(folderWith({ "model.bin": bytes }), "model.bin") };
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function rectified(layer: number[][], input: number[]) {
  const biases = layer.at(-1);
  return biases.map((bias, unit) =>
    Math.max(0, bias + sum(input.map((value, at) => value * layer[at][unit]))),
  );
}

function plainLogits(model: ReturnType<typeof modelOf>, channel: number, segments: number[][]) {
  const { members, filters, table } = model;
  const tokens = [...Array(LEAD).fill(0), ...segments.flat()];
  const byMember = model.heads[channel].map(({ segment, context, output }, member) => {
    let position = LEAD;
    const vectors = segments.map((own) => {
      const positions = own.map(() => position++);
      const responses = Array.from({ length: filters }, (_, filter) =>
        positions.map((at) => {
          const taps = [0, 1, 2, 2, 2].map(
            (tap, back) => table[((3 * tokens[at - back] + tap) * members + member) * filters + filter],
          );
          return Math.max(0, sum(taps));
        }),
      );
      return rectified(segment, [
        ...responses.map((each) => Math.max(...each)),
        ...responses.map((each) => sum(each) / (own.length + LENGTH_PRIOR)),
      ]);
    });
    const empty = Array(model.segmentWidth).fill(0);
    return vectors.map((own, at) => {
      const hidden = rectified(context, [
        ...(vectors[at - 1] ?? empty),
        ...own,
        ...(vectors[at + 1] ?? empty),
      ]);
      return sum(hidden.map((value, unit) => value * output[unit]));
    });
  });
  return segments.map((_, at) => sum(byMember.map((logits) => logits[at])) / members);
}

function tokenized(segments: number[][]) {
  let tokenEnd = LEAD;
  return {
    tokens: Uint16Array.from([...Array(LEAD).fill(0), ...segments.flat()]),
    segments: segments.map(({ length }) => ({ start: 0, end: 0, tokenEnd: (tokenEnd += length) })),
  };
}

test.each([
  SMALL,
  { members: 3, filters: 24, segmentWidth: 16, contextWidth: 8 },
  { members: 1, filters: 64, segmentWidth: 40, contextWidth: 24 },
])("the vector code gives what plain arithmetic gives, for %o", (shape) => {
  const model = modelOf(shape);
  const network = new Network(readWeights(model.path));
  const segment = fc.oneof(
    { weight: 9, arbitrary: fc.array(fc.nat(TOKENS - 1), { minLength: 1, maxLength: 20 }) },
    // The longest that the tokenizer makes, with sums that overflow 16 bits.
    fc.constant(Array(184).fill(1)),
  );
  const agrees = fc.property(
    fc.nat(CHANNELS.length - 1),
    fc.array(segment, { maxLength: 10 }),
    (channel, segments) => {
      const expected = plainLogits(model, channel, segments).map((logit) => expect.closeTo(logit, 3));
      expect([...network.segmentLogits(CHANNELS[channel], tokenized(segments))]).toEqual(expected);
    },
  );
  fc.assert(agrees, { seed: 7, numRuns: 40 });
});

test("weights that are overwritten while in use are never mixed with the old ones", () => {
  const { path } = modelOf(SMALL);
  const network = new Network(readWeights(path));
  network.segmentLogits("user", tokenized([[2, 3]]));
  writeFileSync(path, modelOf(SMALL, 2).bytes);
  expect(() => network.segmentLogits("user", tokenized([[4]]))).toThrow("overwritten while it was in use");
});

test("a file that lacks the end of its table is refused when it is opened", () => {
  const { path, bytes } = modelOf(SMALL);
  writeFileSync(path, bytes.subarray(0, -1));
  expect(() => readWeights(path)).toThrow("not a complete Bartizan model");
});

test("a width that the vectors do not divide is refused", () => {
  expect(() => readWeights(modelOf({ ...SMALL, segmentWidth: 12 }).path)).toThrow("multiple of 8");
});
