import type { Span } from "../../text/index.js";
import {
  type Container,
  type Item,
  itemAt,
  type Keys,
  type Layout,
  startsWith,
  type Syntax,
} from "./layout.js";

export interface Splice extends Span {
  readonly text: string;
}

const SPACE_AND_COMMENTS = /(?:\s|(?:\/\/|#).*|\/\*[^]*?\*\/)*/y;
const REST_OF_LINE = /(?:[ \t]*\/\*.*?\*\/)*[ \t]*(?:(?:\/\/|#).*)?(?=\r?\n|$)/y;

/** The smallest changes to a text that add, replace or remove a value. They follow its style and keep every comment. */
export class Splicer {
  private readonly newline: string;

  constructor(
    private readonly text: string,
    private readonly syntax: Syntax,
    private readonly layout: Layout,
  ) {
    this.newline = text.includes("\r\n") ? "\r\n" : "\n";
  }

  replace(keys: Keys, value: unknown): Splice[] {
    const { valueStart: start, end } = itemAt(this.layout, keys)!;
    return [{ start, end, text: this.syntax.value(value) }];
  }

  /** Puts elements at the front of an array, on one line. */
  prepend(keys: Keys, values: readonly unknown[]): Splice[] {
    const { start, items } = this.around([...keys, 0]);
    const written = values.map((value) => this.syntax.value(value)).join(", ");
    const [first] = items;
    if (!first) return [insertion(start + 1, written)];
    const indent = this.indentBefore(first.start);
    if (indent === undefined) return [insertion(first.start, `${written}, `)];
    return [insertion(this.skip(REST_OF_LINE, start + 1), `${this.newline}${indent}${written},`)];
  }

  add(keys: Keys, value: unknown): Splice[] {
    const container = this.around(keys);
    const key = this.syntax.key(keys.slice(container.keys.length));
    const last = container.isTable
      ? container.items.findLast((item) => startsWith(item.keys, keys.slice(0, -1)))
      : container.items.at(-1);
    const indent = last && this.indentBefore(last.start);
    const member = key + this.syntax.value(value);
    if (container.isTable)
      return [
        insertion(this.skip(REST_OF_LINE, (last ?? container).end), this.newline + (indent ?? "") + member),
      ];
    if (!last) return [insertion(container.start + 1, member)];
    if (indent === undefined) return [insertion(last.end, `, ${member}`)];

    const outer = /^[ \t]*/.exec(this.text.slice(this.lineStart(container.start), container.start))![0];
    const lines = `\n${key}${this.syntax.value(value, indent.slice(outer.length) || "  ")}`;
    const block = lines.replaceAll("\n", this.newline + indent);
    const comma = this.commaAfter(last);
    return comma
      ? [insertion(this.skip(REST_OF_LINE, comma.end), `${block},`)]
      : [insertion(last.end, ","), insertion(this.skip(REST_OF_LINE, last.end), block)];
  }

  /** TOML can spread one object over several dotted keys and tables. */
  remove(keys: Keys): Splice[] {
    return this.layout.containersAt(keys).flatMap((container) => {
      const isInside = startsWith(container.keys, keys);
      if (isInside) return container.isTable ? [container, ...container.items].map((it) => this.cut(it)) : [];
      return container.items.flatMap((item, index) => {
        if (!startsWith(item.keys, keys)) return [];
        return container.isTable ? [this.cut(item)] : this.cutWithComma(item, container.items[index - 1]);
      });
    });
  }

  private cutWithComma(item: Item, previous: Item | undefined): Splice[] {
    const own = this.commaAfter(item);
    if (own?.start === item.end) return [this.cut({ start: item.start, end: this.skip(/ */y, own.end) })];
    const comma = own ?? (previous && this.commaAfter(previous));
    if (!comma) return [this.cut(item)];
    if (!own && /^ *$/.test(this.text.slice(comma.end, item.start)))
      return [this.cut({ start: comma.start, end: item.end })];
    return [{ ...comma, text: "" }, this.cut(item)];
  }

  /** Leaves the span's comments behind, and takes its line with it if nothing else is there. */
  private cut({ start, end }: Span): Splice {
    const indent = this.indentBefore(start);
    const comments = this.layout.commentsIn({ start, end }).map((it) => this.text.slice(it.start, it.end));
    const lineEnd = this.skip(/[ \t]*/y, end);
    const endsLine = /^[\r\n]?$/.test(this.text.charAt(lineEnd));
    if (comments.length > 0) {
      const lineBreak = this.newline + (indent ?? "");
      return { start, end, text: comments.join(lineBreak) + (endsLine ? "" : lineBreak) };
    }
    if (indent === undefined || !endsLine) return { start, end, text: "" };
    const lineStart = start - indent.length;
    const previousEnd = lineStart - (this.text[lineStart - 2] === "\r" ? 2 : 1);
    return { start: Math.max(0, previousEnd), end: lineEnd, text: "" };
  }

  /** The innermost container in which `keys` can be written. */
  private around(keys: Keys): Container {
    const parent = keys.slice(0, -1);
    return this.layout.containersAt(parent).findLast((container) => startsWith(parent, container.keys))!;
  }

  private commaAfter({ end }: Item): Span | undefined {
    const start = this.skip(SPACE_AND_COMMENTS, end);
    return this.text[start] === "," ? { start, end: start + 1 } : undefined;
  }

  /** Undefined unless the offset is the first thing on its line. */
  private indentBefore(offset: number): string | undefined {
    const before = this.text.slice(this.lineStart(offset), offset);
    return /^[ \t]*$/.test(before) ? before : undefined;
  }

  private lineStart(offset: number): number {
    return this.text.lastIndexOf("\n", offset - 1) + 1;
  }

  private skip(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : from;
  }
}

function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}
