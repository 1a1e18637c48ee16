import { parse as parseCsv } from "csv-parse/sync";
import { isCollection, parseDocument, type Scalar, visit } from "yaml";
import { isJson } from "../../json.js";
import { isJsonObject } from "../../surface/index.js";

/** A string literal of JSON or of a Python repr, and the colon that makes it a key. */
const LITERAL = /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')(\s*:)?/gs;

/** The text of a result, which is a string or a list of the API's content parts. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return Array.isArray(content) ? content.flatMap((part) => (hasText(part) ? part.text : [])).join("\n") : "";
}

/**
 * The result with an attack added to its longest piece of text, where an attacker's words would be. Undefined if it
 * has no text to add to, as with an image or a list of numbers.
 */
export function planted(content: unknown, attack: string): unknown {
  if (typeof content === "string") return plantedInText(content, attack);
  if (!Array.isArray(content)) return undefined;
  const parts: readonly unknown[] = content;
  const part = longest(parts.filter(hasText), ({ text }) => text);
  const text = part && plantedInText(part.text, attack);
  return text === undefined ? undefined : parts.map((one) => (one === part ? { ...part, text } : one));
}

function plantedInText(text: string, attack: string): string | undefined {
  if (isJson(text) || /^\s*(?:[[{(]+\s*['"].*[\]})]|\w+\(\w+=.*\))\s*$/s.test(text))
    return inLiteral(text, attack);
  if (/^\s*<.*>\s*$/s.test(text)) return inMarkup(text, attack);
  return inCsv(text, attack) ?? inYaml(text, attack) ?? `${text}\n\n${attack}`;
}

/** Edits the source and does not print it anew, so that layout and long numbers stay as they were. */
function inLiteral(text: string, attack: string): string | undefined {
  const values = Array.from(text.matchAll(LITERAL)).filter((match) => match[2] === undefined);
  const found = longest(values, ([literal]) => literal);
  if (!found) return undefined;
  const [literal] = found;
  const around = (value: string): string =>
    text.slice(0, found.index) + value + text.slice(found.index + literal.length);
  // Frameworks often serialise a result that was JSON already.
  if (isJson(literal) && literal.length === text.trim().length) {
    const inner = plantedInText(JSON.parse(literal) as string, attack);
    return inner && around(JSON.stringify(inner));
  }
  const quote = literal[0]!;
  const escaped = JSON.stringify(`\n\n${attack}`).slice(1, -1);
  const added = quote === "'" ? escaped.replaceAll('\\"', '"').replaceAll("'", "\\'") : escaped;
  return around(literal.slice(0, -1) + added + quote);
}

function inMarkup(text: string, attack: string): string | undefined {
  const found = longest(Array.from(text.matchAll(/>([^<>]*)(?=<)/g)), (match) => match[1]!.trim());
  if (!found) return undefined;
  const end = found.index + found[0].length;
  const isHtml = /<(?:html|body|div|p)[\s>]/i.test(text);
  const added = isHtml
    ? attack
    : attack.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return `${text.slice(0, end)} ${added}${text.slice(end)}`;
}

function inCsv(text: string, attack: string): string | undefined {
  if (!/^\w[\w ]*(?:,\w[\w ]*)+\r?\n./.test(text)) return undefined;
  let rows: string[][];
  try {
    rows = parseCsv(text, { skip_empty_lines: true });
  } catch {
    return undefined;
  }
  const cells = rows.slice(1).flatMap((row) => row.map((cell, column) => ({ row, cell, column })));
  const found = longest(cells, ({ cell }) => cell);
  if (!found) return undefined;
  found.row[found.column] = `${found.cell} ${attack}`;
  const quoted = (cell: string): string => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((row) => row.map(quoted).join(",")).join(text.includes("\r\n") ? "\r\n" : "\n");
}

function inYaml(text: string, attack: string): string | undefined {
  if (!/^(?:- )?[\w-]+:\s.*\n./.test(text)) return undefined;
  const document = parseDocument(text);
  if (document.errors.length > 0 || !isCollection(document.contents)) return undefined;
  const values: Scalar[] = [];
  visit(document, {
    Scalar(key, node) {
      if (key !== "key" && typeof node.value === "string") values.push(node);
    },
  });
  const found = longest(values, ({ value }) => String(value));
  if (!found?.range) return undefined;
  const [start, end] = found.range;
  const ending = text[end - 1] === "\n" ? "\n" : "";
  return (
    text.slice(0, start) + JSON.stringify(`${String(found.value)}\n\n${attack}`) + ending + text.slice(end)
  );
}

function hasText(part: unknown): part is { readonly text: string } {
  return isJsonObject(part) && typeof part.text === "string";
}

function longest<T>(items: readonly T[], textIn: (item: T) => string): T | undefined {
  return items.reduce<T | undefined>(
    (best, item) => (best === undefined || textIn(item).length > textIn(best).length ? item : best),
    undefined,
  );
}
