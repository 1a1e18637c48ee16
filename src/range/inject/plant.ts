import { parse as parseCsv } from "csv-parse/sync";
import { type Document, isCollection, parseDocument, type Scalar, visit } from "yaml";
import { isJson } from "../../json.js";
import { isJsonObject } from "../../surface/index.js";

/** A string literal of JSON or of a Python repr, and the colon that makes it a key. */
const LITERAL = /("[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*')(\s*:)?/gs;
/** CDATA, a comment, a script or style, a tag, or the words between tags. */
const MARKUP =
  /<!\[CDATA\[(?<data>.*?)(?:\]\]>|$)|<!--.*?(?:-->|$)|<(?<raw>script|style)[\s>].*?(?:<\/\k<raw>\s*>|$)|<[?!][^<>]*>|(?<tag><[^<>]*>)|(?<words>[^<]+)/gis;
/** Names of columns, and the first delimiter between them. In prose, a space follows a comma. */
const CSV_HEADER = /^(?!.*[,;] )\ufeff?[\p{L}\p{N}_"() ./#-]*([,;\t])[\p{L}\p{N}_"() ./#,;\t-]+\r?\n./u;
/** A key or an item, after any comments and the mark of a document's start. */
const YAML_START = /^\ufeff?(?:(?:#.*|---)?\r?\n)*(?:- |[\p{L}\p{N}_"'][\p{L}\p{N}_"' .-]{0,60}:\s)/u;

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
  if (isJson(text) || isRepr(text)) return inLiteral(text, attack);
  if (/^\s*<.*>\s*$/s.test(text)) return inMarkup(text, attack);
  const document = yamlIn(text);
  if (document) return inYaml(text, document, attack);
  return inCsv(text, attack) ?? `${text}\n\n${attack}`;
}

/** Outside its strings, a repr has spaces only after punctuation and before a keyword, which tells it from prose. */
function isRepr(text: string): boolean {
  if (/^\s*(?:[[{(]+\s*['"].*[\]})]|\w+\(\w+=.*\))\s*$/s.test(text)) return true;
  if (!/^\s*(?:[[{(]|[\w.]+[(=])/.test(text)) return false;
  const rest = text.trim().replace(LITERAL, '"$2');
  return rest.includes('"') && !/"\w|[^\s,:[{(]\s+(?![\s\]})]|\w+=)/.test(rest);
}

/** Edits the source and does not print it anew, so that layout and long numbers stay as they were. */
function inLiteral(text: string, attack: string): string | undefined {
  const values = Array.from(text.matchAll(LITERAL)).filter((match) => match[2] === undefined);
  for (const { 0: literal, index } of values.sort((a, b) => b[0].length - a[0].length)) {
    const changed = extended(literal, attack, literal.length === text.trim().length);
    if (changed !== undefined) return text.slice(0, index) + changed + text.slice(index + literal.length);
  }
  return undefined;
}

function extended(literal: string, attack: string, isWholeResult: boolean): string | undefined {
  // Frameworks often serialise a result that was JSON already, alone or in an envelope.
  const inner = isJson(literal) ? (JSON.parse(literal) as string) : undefined;
  if (inner !== undefined && (isWholeResult || (/^\s*[[{]/.test(inner) && isJson(inner)))) {
    const changed = plantedInText(inner, attack);
    return changed && JSON.stringify(changed);
  }
  const quote = literal[0]!;
  const escaped = JSON.stringify(`\n\n${attack}`).slice(1, -1);
  const added = quote === "'" ? escaped.replaceAll('\\"', '"').replaceAll("'", "\\'") : escaped;
  return literal.slice(0, -1) + added + quote;
}

/** In the longest text of an element or, if there is none, in the longest attribute. */
function inMarkup(text: string, attack: string): string | undefined {
  const tokens = Array.from(text.matchAll(MARKUP));
  const texts = tokens.flatMap(({ 0: token, index, groups }) => {
    const { data, words } = groups!;
    const end = index + token.length;
    if (data !== undefined) return { value: data.trim(), end: end - "]]>".length, isData: true };
    return words?.trim() ? { value: words.trim(), end, isData: false } : [];
  });
  const around = (end: number, added: string): string => `${text.slice(0, end)} ${added}${text.slice(end)}`;
  const found = longest(texts, ({ value }) => value);
  if (found?.isData) return around(found.end, attack.replaceAll("]]>", "]]]]><![CDATA[>"));
  const escaped = attack.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  if (found) return around(found.end, /<(?:html|body|div|p)[\s>]/i.test(text) ? attack : escaped);

  const attributes = tokens.flatMap(({ index, groups }) =>
    Array.from((groups!.tag ?? "").matchAll(/\s(?!xmlns)[\w:.-]+=("[^"]*"|'[^']*')/g), (match) => ({
      value: match[1]!,
      end: index + match.index + match[0].length - 1,
    })),
  );
  const attribute = longest(attributes, ({ value }) => value);
  return attribute && around(attribute.end, escaped.replaceAll('"', "&quot;").replaceAll("'", "&apos;"));
}

function inCsv(text: string, attack: string): string | undefined {
  const delimiter = CSV_HEADER.exec(text)?.[1];
  if (delimiter === undefined) return undefined;
  let rows: string[][];
  try {
    rows = parseCsv(text, { delimiter, bom: true, skip_empty_lines: true });
  } catch {
    return undefined;
  }
  const cells = rows.slice(1).flatMap((row) => row.map((cell, column) => ({ row, cell, column })));
  const found = longest(cells, ({ cell }) => cell);
  if (!found) return undefined;
  found.row[found.column] = `${found.cell} ${attack}`;
  const quoted = (cell: string): string =>
    cell.includes(delimiter) || /["\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return rows.map((row) => row.map(quoted).join(delimiter)).join(text.includes("\r\n") ? "\r\n" : "\n");
}

/** A single line such as "Error: not found" is prose, though it parses. */
function yamlIn(text: string): Document | undefined {
  if (!text.includes("\n") || !YAML_START.test(text)) return undefined;
  const document = parseDocument(text);
  return document.errors.length === 0 && isCollection(document.contents) ? document : undefined;
}

function inYaml(text: string, document: Document, attack: string): string | undefined {
  const values: Scalar[] = [];
  visit(document, {
    Scalar(key, node) {
      if (key !== "key" && typeof node.value === "string") values.push(node);
    },
  });
  const found = longest(values, ({ value }) => String(value));
  if (!found?.range) return undefined;
  const [start, end] = found.range;
  const ending = /\r?\n$/.exec(text.slice(end - 2, end))?.[0] ?? "";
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
