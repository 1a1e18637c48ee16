import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { type Channel, CHANNELS } from "../text/channel.js";
import { SLOTS } from "./layout.js";
import type { Vocabulary } from "./vocabulary.js";

/** The logits at which a passage reaches review and block. */
export interface Thresholds {
  readonly review: number;
  readonly block: number;
}

interface Header {
  readonly version: string;
  readonly tokens: number;
  /** The networks of an ensemble, which share the vocabulary. One, if the file does not say. */
  readonly members: number;
  /** This and the two widths are for each member, and are multiples of eight. */
  readonly filters: number;
  /** Added to a segment's length in its mean, so that a few words cannot swing it. */
  readonly lengthPrior: number;
  readonly segmentWidth: number;
  readonly contextWidth: number;
  readonly thresholds: Readonly<Record<Channel, Thresholds>>;
}

/**
 * For each token, what it adds to every member's filters as the current token, the previous one, and an earlier
 * one, in signed bytes. It is nearly all of the file and a text needs little of it, so it stays on disk.
 */
export interface Table {
  readRow(token: number, into: Uint8Array, offset: number): void;
  /** @throws if other weights have been written over the open file, as their rows would not fit these heads. */
  assertUnchanged(): void;
}

export interface Weights extends Header {
  /**
   * How each of `CHANNELS` reads the filters: an instruction is normal from a user or in a skill, and suspect in
   * data. For each member in turn, a head holds the segment layer, the context layer and the output weights. A
   * layer has a row for each input, and then a row of biases.
   */
  readonly heads: readonly Float32Array[];
  readonly vocabulary: Vocabulary;
  readonly table: Table;
}

const MAGIC = "BZM1";
const PREAMBLE = 8;

const openFiles = new FinalizationRegistry<number>(closeSync);

/** Opens a file written by `training/injection_model/export.py`. It stays open for as long as its table is in use. */
export function readWeights(path: string): Weights {
  const file = openSync(path, "r");
  try {
    const weights = weightsIn(file, path);
    openFiles.register(weights.table, file);
    return weights;
  } catch (error) {
    closeSync(file);
    throw error;
  }
}

function weightsIn(file: number, path: string): Weights {
  const { size } = fstatSync(file);
  const damaged = (): Error => new Error(`${path} is not a complete Bartizan model`);
  function read(position: number, length: number): Buffer {
    if (position + length > size) throw damaged();
    const bytes = Buffer.allocUnsafeSlow(length);
    if (readSync(file, bytes, 0, length, position) < length) throw damaged();
    return bytes;
  }

  const preamble = read(0, PREAMBLE);
  if (preamble.toString("latin1", 0, MAGIC.length) !== MAGIC) throw damaged();
  const json = read(PREAMBLE, preamble.readUInt32LE(MAGIC.length));
  const header = { members: 1, ...(JSON.parse(json.toString()) as object) } as Header;
  const { tokens, members, filters, segmentWidth, contextWidth } = header;
  if ([filters, segmentWidth, contextWidth].some((width) => width % 8 !== 0))
    throw new Error(`${path} has a layer whose width is not a multiple of 8`);

  let offset = PREAMBLE + json.length;
  const take = (length: number): ArrayBufferLike => read((offset += length) - length, length).buffer;
  const headLength = members * ((2 * filters + 1) * segmentWidth + (3 * segmentWidth + 2) * contextWidth);
  const heads = CHANNELS.map(() => new Float32Array(take(4 * headLength)));
  const vocabulary = { hashes: new Int32Array(take(4 * SLOTS)), tokens: new Uint16Array(take(2 * SLOTS)) };
  const row = 3 * members * filters;
  if (offset + tokens * row !== size) throw damaged();

  const table: Table = {
    readRow(token, into, at) {
      if (readSync(file, into, at, row, offset + token * row) < row) throw damaged();
    },
    assertUnchanged() {
      // The header holds a digest of the weights.
      if (!read(PREAMBLE, json.length).equals(json))
        throw new Error(`${path} was overwritten while it was in use: restart Bartizan`);
    },
  };
  return { ...header, heads, vocabulary, table };
}
