import { CsvError, type Info, parse } from "csv-parse/sync";
import { BartizanError, causeOf } from "../errors.js";
import { isRecord } from "../json.js";

/** One row of a file, with its fields by their folded names. */
export interface FileRecord {
  /** Such as `mails.csv:12`. */
  readonly place: string;
  readonly fields: ReadonlyMap<string, unknown>;
}

const DELIMITERS = [",", ";", "\t", "|"];
/** Exports often have a title or a note above the header. */
const MAX_HEADER_LINE = 20;
const NOT_DATA = /^\s*(?:$|#|\/\/)/;

/** A name or a label without its letter case, spaces and punctuation. */
export function folded(word: string): string {
  return word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_'-]/g, "");
}

export function invalidAt(path: string, issue: string): BartizanError {
  return new BartizanError("INVALID_SCHEMA", [{ path, issue }]);
}

/** Reads JSON Lines, a JSON array, or CSV whose header has one of `textNames`. */
export function recordsIn(content: string, file: string, textNames: readonly string[]): FileRecord[] {
  const text = content.replace(/\r\n?/g, "\n");
  const lines = text.split("\n");
  const first = lines.find((line) => !NOT_DATA.test(line))?.trimStart();
  if (first === undefined) throw invalidAt(file, "has no rows");
  if (first.startsWith("{"))
    return lines.flatMap((line, at) => {
      const place = `${file}:${at + 1}`;
      return NOT_DATA.test(line) ? [] : recordOf(jsonOf(line, place), place);
    });
  if (first.startsWith("["))
    return (jsonOf(text, file) as unknown[]).map((value, at) => recordOf(value, `${file}[${at}]`));
  return csvRecords(lines, file, textNames);
}

function jsonOf(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalidAt(place, `expected one JSON object a line, or one array: ${causeOf(error)}`);
  }
}

function recordOf(value: unknown, place: string): FileRecord {
  if (!isRecord(value)) throw invalidAt(place, "expected an object");
  return { place, fields: new Map(Object.entries(value).map(([name, field]) => [folded(name), field])) };
}

function csvRecords(lines: readonly string[], file: string, textNames: readonly string[]): FileRecord[] {
  const header = headerIn(lines, textNames);
  if (!header)
    throw invalidAt(file, `expected JSON Lines, or CSV with a column named one of ${textNames.join(", ")}`);
  const { at, delimiter, names } = header;
  const twice = names.find((name, index) => name !== "" && names.indexOf(name) !== index);
  if (twice) throw invalidAt(`${file}:${at + 1}`, `two columns are named ${twice}`);
  let rows: { record: string[]; info: Info }[];
  try {
    rows = parse(lines.map((line, index) => (index > at ? line : "")).join("\n"), {
      delimiter,
      info: true,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
    }) as unknown as typeof rows;
  } catch (error) {
    throw error instanceof CsvError ? invalidAt(file, error.message) : error;
  }
  if (rows.length === 0) throw invalidAt(file, "has no rows below its header");
  return rows.flatMap(({ record, info }) => {
    // The parser gives the line on which a row ends.
    const place = `${file}:${info.lines - record.join("").split("\n").length + 1}`;
    if (record.map(folded).join() === names.join()) return [];
    if (record.slice(names.length).some(Boolean))
      throw invalidAt(place, `has more cells than the header; quote a text that holds "${delimiter}"`);
    return { place, fields: new Map(names.map((name, index) => [name, record[index]])) };
  });
}

function headerIn(
  lines: readonly string[],
  textNames: readonly string[],
): { at: number; delimiter: string; names: string[] } | undefined {
  for (const [at, line] of lines.slice(0, MAX_HEADER_LINE).entries()) {
    for (const delimiter of DELIMITERS) {
      const options = { delimiter, trim: true, relax_quotes: true, skip_records_with_error: true };
      const names = parse(line, options)[0]?.map(folded) ?? [];
      if (names.some((name) => textNames.includes(name))) return { at, delimiter, names };
    }
  }
  return undefined;
}
