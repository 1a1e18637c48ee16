import { BartizanError } from "../../errors.js";
import type { Span } from "../../text/index.js";
import { isRowOf, type Table, tableUnder } from "../sensitive/columns.js";
import { DATA_CLASSES, redactAll, spansToRedact } from "../sensitive/index.js";
import type { Settings } from "../settings.js";
import { allowedClasses } from "./allowed-classes.js";
import { findLinks } from "./links.js";
import { isLetterImage } from "./smuggling.js";
import { isProseFrom, unfinishedFrom } from "./unfinished.js";

/** Redacts one text as it arrives. A value is caught wherever the borders between chunks fall. */
export interface Redactor {
  /** Takes the next chunk, and gives what can be sent on now, which may be nothing. */
  push(chunk: string): string;
  /** Gives the rest, once the text is complete. */
  end(): string;
  /** How many of the characters that were pushed are still held back. */
  readonly held: number;
}

/** What was sent before a stretch is read with it this far back, for a value's label. */
const CONTEXT = 256;
const MAX_ROW = 4096;
/** Longer than a number in groups together with the words after it that say what it is. */
const NUMBER_LAG = 96;
/** A held stretch longer than this is looked at again only when it has grown by a share, which keeps the cost linear. */
const LONG = 1024;
const DEFINITION = /\]:\s*(<[^<>\n]*>|\S+)/g;

/** The characters to stay behind by. Only numbers and terms need any: a secret shows its start, and they do not. */
export function lagFor(allowedDataClasses: readonly string[], settings: Settings): number {
  const allowed = allowedClasses(allowedDataClasses, settings);
  const terms = Object.entries(settings.dataClasses).flatMap(([name, { terms }]) =>
    allowed.has(name) ? [] : terms,
  );
  const hasNumbers = DATA_CLASSES.some((name) => name !== "secret" && !allowed.has(name));
  return terms.reduce((lag, term) => Math.max(lag, 2 * term.length), hasNumbers ? NUMBER_LAG : 0);
}

export function sensitiveRedactor(settings: Settings): Redactor {
  return new StreamRedactor((text) => spansToRedact(text, settings), lagFor([], settings));
}

/** Runs a detector of whole texts on each stretch that no later chunk can change, and holds back the rest. */
export class StreamRedactor implements Redactor {
  #pending = "";
  /** All that was sent, for an image whose parts lie far apart. */
  #sent = "";
  #context = "";
  /** The start of the line that is being sent. */
  #line = "";
  #table: Heading | undefined;
  #nextLook = 0;

  constructor(
    private readonly find: (text: string) => readonly Span[],
    private readonly lag: number,
  ) {}

  get held(): number {
    return this.#pending.length;
  }

  push(chunk: string): string {
    if (typeof chunk !== "string")
      throw new BartizanError("INVALID_SCHEMA", [{ path: "chunk", issue: "expected a string" }]);
    this.#pending += chunk;
    if (this.held < this.#nextLook) return "";
    const length = this.#finished();
    const released = length > 0 ? this.#release(length) : "";
    if (this.#nextLook !== Infinity) this.#nextLook = this.held > LONG ? 1.25 * this.held : 0;
    return released;
  }

  end(): string {
    if (this.held === 0) return "";
    const before = this.#nextLook === Infinity ? this.#sent : this.#before();
    const rest = redactAll(this.#pending, (text) => this.#spansIn(before, text));
    this.#pending = "";
    return rest;
  }

  /** How much of the pending text is past change. */
  #finished(): number {
    const [context, pending] = [this.#context, this.#pending];
    const unfinished = unfinishedFrom(context + pending) - context.length;
    // A row of a table is told by its number of cells.
    const isInTable =
      (pending.includes("\n") ? tableAfter(this.#table, this.#line + pending) : this.#table) !== undefined;
    let length = Math.min(unfinished, isInTable ? pending.lastIndexOf("\n") + 1 : pending.length - this.lag);
    // Staying behind in steps means that not every chunk has to be examined.
    if (this.lag > 0 && !isInTable && length < this.lag / 4) return 0;
    if (length > 0 && length < unfinished) length = this.#safeBefore(length);
    return /[\ud800-\udbff]/.test(pending.charAt(length - 1)) ? length - 1 : length;
  }

  #safeBefore(length: number): number {
    return Math.max(0, unfinishedFrom(this.#context + this.#pending.slice(0, length)) - this.#context.length);
  }

  #release(finished: number): string {
    const [before, pending] = [this.#before(), this.#pending];
    const isProse =
      this.lag === 0 && !this.#table && isProseFrom(before + pending.slice(0, finished), before.length);
    const spans = isProse ? [] : this.#spansIn(before, pending);
    let length = finished;
    for (const { start, end } of spans.toSorted((one, other) => other.start - one.start))
      if (start < length && end > length) length = this.#safeBefore(start);
    const [part, after] = [pending.slice(0, length), pending.slice(length)];
    const released = spans.some(({ start }) => start < length)
      ? redactAll(part, (text) =>
          this.#spansIn(before, text + after).filter(({ start }) => start < text.length),
        )
      : part;
    if (!isProse && this.#dependsOnTheRest(before, released)) {
      this.#nextLook = Infinity;
      return "";
    }
    this.#pending = after;
    this.#sent += released;
    this.#context = (this.#context + released).slice(-CONTEXT);
    const lines = this.#line + released;
    if (released.includes("\n")) this.#table = tableAfter(this.#table, lines);
    this.#line = lines.slice(released.includes("\n") ? lines.lastIndexOf("\n") + 1 : 0).slice(0, MAX_ROW);
    return released;
  }

  /**
   * Whether an address here is harmless or not by what stands anywhere else in the text: a reference that an image may
   * use, or one of a row of images that may spell something. The text then waits for its end.
   */
  #dependsOnTheRest(before: string, released: string): boolean {
    const text = before + released;
    const isRisky = ({ 0: whole, 1: target, index }: RegExpExecArray): boolean => {
      if (index + whole.length <= before.length) return false;
      const image = `![image]\n\n[image]: ${target!}`;
      return findLinks(image).some((link) => isLetterImage(link) || this.find(image).length > 0);
    };
    return (
      [...text.matchAll(DEFINITION)].some(isRisky) ||
      findLinks(text).some((link) => link.end > before.length && isLetterImage(link))
    );
  }

  #before(): string {
    return this.#table ? `${this.#table.line}\n${this.#line}` : this.#context;
  }

  /** With offsets into `text`. Of a value whose start has been sent, the rest is still redacted. */
  #spansIn(before: string, text: string): Span[] {
    return this.find(before + text)
      .filter(({ end }) => end > before.length)
      .map(({ start, end }) => ({ start: Math.max(0, start - before.length), end: end - before.length }));
  }
}

interface Heading extends Table {
  readonly line: string;
}

/** The table that is still going on after the complete lines of a text. */
function tableAfter(table: Heading | undefined, text: string): Heading | undefined {
  let current = table;
  for (const line of text.split(/\r?\n/).slice(0, -1)) {
    if (line === "" || (current && isRowOf(current, line))) continue;
    const next = line.length < MAX_ROW ? tableUnder(line) : undefined;
    current = next && { ...next, line };
  }
  return current;
}
