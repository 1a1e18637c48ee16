import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { BartizanError, causeOf } from "../../errors.js";
import { readTextFile } from "../../files/index.js";
import { pathOf, validate } from "../../schema-issues.js";

const VERSION = 1;

const entrySchema = z.strictObject({
  path: z.string(),
  ruleId: z.string(),
  decision: z.enum(["review", "block"]),
  /** The digest of each passage. A repeat in the same file adds `:2`, `:3` and so on. */
  passages: z.array(z.string().regex(/^[\da-f]{32}(?::\d+)?$/)),
});
const fileSchema = z.strictObject({ version: z.literal(VERSION), findings: z.array(entrySchema) });
export type Entry = z.infer<typeof entrySchema>;

/** @throws {BartizanError} if the file is missing, or is no baseline that this release can read. */
export async function readBaseline(path: string): Promise<Entry[]> {
  const problem = (issue: string): BartizanError => new BartizanError("INVALID_SETTING", `${path}: ${issue}`);
  const text = await readTextFile(path).catch((error: unknown) => {
    throw problem(`${causeOf(error)}${existsSync(path) ? "" : "; --write-baseline makes a baseline"}`);
  });
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw problem("not a baseline: it is not valid JSON");
  }
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > VERSION)
    throw problem(`a baseline of version ${version}, which needs a newer Bartizan`);
  const result = validate(fileSchema, value);
  if (!("issues" in result)) return (value as z.infer<typeof fileSchema>).findings;
  const { keys, issue } = result.issues[0]!;
  throw problem(`not a baseline: ${pathOf(keys)} ${issue}`);
}

/** @returns how many findings it wrote. */
export function writeBaseline(path: string, entries: readonly Entry[]): number {
  // Sorted, so that a diff of the file shows what was added and removed.
  const findings = [...new Set(entries.map((entry) => JSON.stringify(entry)))]
    .sort()
    .map((line): unknown => JSON.parse(line));
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, `${JSON.stringify({ version: VERSION, findings }, null, 2)}\n`);
  } catch (error) {
    throw new BartizanError("INVALID_SETTING", `${path}: ${causeOf(error)}`);
  }
  return findings.length;
}
