import { DataFile } from "../../data-file.js";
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

/** A stretch of the weights file. */
export interface Part {
  readonly position: number;
  readonly length: number;
}

/** Only the header is read at once. A text needs little of the rest, and a check of a tool call needs none. */
export interface Weights extends Header {
  readonly file: DataFile;
  readonly vocabulary: Vocabulary;
  /**
   * How a channel reads the filters: an instruction is normal from a user or in a skill, and suspect in data.
   * For each member in turn, a head holds the segment layer, the context layer and the output weights, as 32-bit
   * floats. A layer has a row for each input, and then a row of biases.
   */
  head(channel: Channel): Part;
  /** What a token adds to every member's filters as the current token, the previous one, and an earlier one. */
  row(token: number): Part;
}

const MAGIC = "BZM1";
const PREAMBLE = 8;

/** Opens a file written by `training/injection_model/export.py`. */
export function readWeights(path: string): Weights {
  const file = new DataFile(path, "model");
  const preamble = file.read(0, PREAMBLE);
  if (preamble.toString("latin1", 0, MAGIC.length) !== MAGIC) throw file.damaged();
  const json = file.read(PREAMBLE, preamble.readUInt32LE(MAGIC.length));
  const header = { members: 1, ...(JSON.parse(json.toString()) as object) } as Header;
  const { tokens, members, filters, segmentWidth, contextWidth } = header;
  if ([filters, segmentWidth, contextWidth].some((width) => width % 8 !== 0))
    throw new Error(`${path} has a layer whose width is not a multiple of 8`);

  const headLength = 4 * members * ((2 * filters + 1) * segmentWidth + (3 * segmentWidth + 2) * contextWidth);
  const rowLength = 3 * members * filters;
  const headsAt = PREAMBLE + json.length;
  const vocabularyAt = headsAt + CHANNELS.length * headLength;
  const rowsAt = vocabularyAt + 6 * SLOTS;
  if (rowsAt + tokens * rowLength !== file.size) throw file.damaged();

  function readVocabulary(): Vocabulary {
    file.assertUnchanged();
    const { buffer } = file.read(vocabularyAt, 6 * SLOTS);
    return { hashes: new Int32Array(buffer, 0, SLOTS), tokens: new Uint16Array(buffer, 4 * SLOTS) };
  }
  let vocabulary: Vocabulary | undefined;
  return {
    ...header,
    file,
    get vocabulary() {
      return (vocabulary ??= readVocabulary());
    },
    head: (channel) => ({ position: headsAt + CHANNELS.indexOf(channel) * headLength, length: headLength }),
    row: (token) => ({ position: rowsAt + token * rowLength, length: rowLength }),
  };
}
