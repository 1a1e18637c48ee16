import { DataFile } from "../data-file.js";
import { storedIn, type StoredTables, tablesToBytes } from "../match/index.js";
import { packagePath } from "../package.js";
import type { CompiledRules, Rule } from "./rule.js";

/** Written by the build, and read only by the code built with it. */
export const PACK_PATH = packagePath("dist/data/rules.bin");
/** The bundled rules as they were written, for the commands that show and export them. */
export const DOCUMENTS_PATH = packagePath("dist/data/rules.json.gz");

const PREAMBLE = 12;

type Index = Omit<CompiledRules, "rule" | "tables"> & { readonly offsets: readonly number[] };

/** Three words (where the index ends, where the tables begin, their length), the index and each rule as JSON, then the tables. */
export function packToBytes(rules: CompiledRules): Uint8Array {
  const { version, ids, owners, standing, byMethod, fields } = rules;
  const bodies = ids.map((_, index) => Buffer.from(JSON.stringify(rules.rule(index))));
  let offset = 0;
  const offsets = [0, ...bodies.map((body) => (offset += body.length))];
  const index = Buffer.from(
    JSON.stringify({ version, ids, owners, standing, byMethod, fields, offsets } satisfies Index),
  );
  const indexEnd = PREAMBLE + index.length;
  const tablesAt = indexEnd + offset;
  const preamble = new Uint8Array(Uint32Array.of(indexEnd, tablesAt, rules.tables.byteLength).buffer);
  return Buffer.concat([preamble, index, ...bodies, tablesToBytes(rules.tables)]);
}

/** The bundled rules, by default. Their tables stay on disk until the matcher reads them into its own memory. */
export function readPack(bytes?: Buffer): CompiledRules {
  if (bytes) return rulesIn(bytes, storedIn(bytes.subarray(bytes.readUInt32LE(4))));
  const file = new DataFile(PACK_PATH, "rule pack");
  const preamble = file.read(0, PREAMBLE);
  const tablesAt = preamble.readUInt32LE(4);
  const byteLength = preamble.readUInt32LE(8);
  return rulesIn(file.read(0, tablesAt), {
    byteLength,
    copyTo(target, offset) {
      file.assertUnchanged();
      file.readInto(target, offset, tablesAt, byteLength);
    },
  });
}

/** Each rule is parsed when first needed, as a short text needs few of them. */
function rulesIn(bytes: Buffer, tables: StoredTables): CompiledRules {
  const indexEnd = bytes.readUInt32LE(0);
  const { offsets, ...index } = JSON.parse(bytes.toString("utf8", PREAMBLE, indexEnd)) as Index;
  const parsed = new Array<Rule | undefined>(index.ids.length);
  const parse = (at: number): Rule =>
    JSON.parse(bytes.toString("utf8", indexEnd + offsets[at]!, indexEnd + offsets[at + 1]!)) as Rule;
  return {
    ...index,
    tables,
    rule: (at) => (parsed[at] ??= parse(at)),
  };
}
