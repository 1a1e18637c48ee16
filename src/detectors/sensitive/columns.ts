import type { Sensitive } from "./match.js";

/** Headings that can make a value sensitive. The finders decide whether they do. */
const MENTION =
  /password|api[ _-]?key|ssn|social[ _](?:security|insurance)|sin|dni|cpf|aadhaa?r|passport|driv(?:er['’]?s?|ing)[ _]licen[cs]e|national[ _](?:id|insurance)|tax(?:payer)?[ _]id|routing|phone|tel|mobile/i;
const HEADING = new RegExp(
  String.raw`^(?:\w{1,12}[ _-])?(?:${MENTION.source})(?:[ _-]?(?:number|num|no\.?))?$`,
  "i",
);
const SEPARATOR = /[\t|;,]/;
const CELLS = new Map(
  Array.from("\t|;,", (mark) => [mark, new RegExp(`(?: ?"([^"]*)" ?|([^${mark}]*))(?:[${mark}]|$)`, "dgy")]),
);
const SHORTEST_VALUE = 4;

interface Cell {
  readonly text: string;
  readonly start: number;
}

export interface Table {
  readonly separator: string;
  /** For each column, its heading if that matters. */
  readonly headings: readonly (string | undefined)[];
}

/** Finds the values in CSV, TSV and Markdown tables whose only label is their column's heading. */
export function findInColumns(text: string, find: (labelled: string) => Sensitive[]): Sensitive[] {
  return labelledCells(text).flatMap(({ heading, cell }) => {
    const label = `${heading}: `;
    const shift = cell.start - label.length;
    return find(label + cell.text)
      .filter(({ start }) => start >= label.length)
      .map((found) => ({ ...found, start: found.start + shift, end: found.end + shift }));
  });
}

function labelledCells(text: string): { heading: string; cell: Cell }[] {
  const found: { heading: string; cell: Cell }[] = [];
  let table: Table | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const cells = table ? cellsOf(line, index, table.separator) : [];
    if (cells.length === table?.headings.length) {
      for (const [at, cell] of cells.entries()) {
        const heading = table.headings[at];
        if (heading !== undefined && cell.text.length >= SHORTEST_VALUE) found.push({ heading, cell });
      }
      continue;
    }
    table = tableUnder(line);
  }
  return found;
}

/** The table that a line is the heading of, if one of its columns can make a value sensitive. */
export function tableUnder(line: string): Table | undefined {
  const separator = SEPARATOR.exec(line)?.[0];
  if (separator === undefined || !MENTION.test(line)) return undefined;
  const names = cellsOf(line, 0, separator).map((cell) => cell.text);
  const headings = names.map((name) => HEADING.exec(name)?.[0]);
  // A list of names in source code ends in its separator too, but only Markdown's rows also begin with it.
  const isList = names.at(-1) === "" && separator !== "|";
  return !isList && headings.some(Boolean) ? { separator, headings } : undefined;
}

export function isRowOf({ separator, headings }: Table, line: string): boolean {
  return cellsOf(line, 0, separator).length === headings.length;
}

function cellsOf(line: string, offset: number, separator: string): Cell[] {
  const cells: Cell[] = [];
  for (const match of line.matchAll(CELLS.get(separator)!)) {
    const raw = match[1] ?? match[2]!;
    const [start] = match.indices![1] ?? match.indices![2]!;
    cells.push({ text: raw.trim(), start: offset + start + raw.length - raw.trimStart().length });
    if (!match[0].endsWith(separator)) break;
  }
  return cells;
}
