import type { Span } from "../text/index.js";
import { Kernel } from "../wasm.js";
import type { Budget } from "./budget.js";
import { NO_MATCH, OUT_OF_STEPS } from "./layout.js";
import { symbolOf } from "./symbols.js";
import type { StoredTables } from "./tables.js";

export interface Query {
  readonly budget: Budget;
  /** Which patterns to look for. All, if absent. */
  wants?(pattern: number): boolean;
  /** Stretches, sorted by start, in which a match of the pattern may not begin. */
  excluded?(pattern: number): readonly Span[];
}

export interface Found {
  /** The leftmost match of each pattern that has one. */
  readonly matches: ReadonlyMap<number, Span>;
  /** Patterns that ran out of budget: they may or may not match. */
  readonly unfinished: readonly number[];
}

/** The functions of wasm/match, in the order of their use. Offsets count UTF-16 code units. */
interface Exports {
  setUp(tables: number): void;
  /** Forgets the last text, and returns the address at which to write the next. */
  reserveText(length: number): number;
  /** Runs the literal pass, and returns how many patterns have the literals that they need. */
  findCandidates(): number;
  candidateAt(index: number): number;
  /** Works out where a candidate's match could begin, and returns the steps that it took. */
  placeWindows(pattern: number): number;
  /** The windows are pairs of bounds: a start and an end. */
  countBounds(): number;
  boundAt(index: number): number;
  begin(pattern: number, steps: number): void;
  /** Both return the offset at which the first match begins, `NO_MATCH` or `OUT_OF_STEPS`. */
  findInWindows(): number;
  findBetween(from: number, to: number): number;
  endOfMatch(): number;
  unspentSteps(): number;
}

const TWICE = /^(.)\1$/is;
const TWICE_UNICODE = /^(.)\1$/isu;

const HOST = {
  symbolOf,
  differOnlyInCase: (a: number, b: number, isUnicode: number): boolean =>
    (isUnicode ? TWICE_UNICODE : TWICE).test(String.fromCodePoint(a, b)),
};

/** A module's memory never shrinks, so one that a huge text has stretched past this is dropped. */
const MAX_KEPT_BYTES = 48 * 2 ** 20;

/** Searches a text for many patterns at once: one pass finds their literals, and each candidate runs only near them. */
export class Matcher {
  private kernel?: Kernel<Exports>;

  constructor(private readonly tables: StoredTables) {}

  search(text: string, query: Query): Found {
    const kernel = this.kernel ?? this.load();
    // It is kept only once the search has ended, as one that throws may leave it in any state.
    this.kernel = undefined;
    const address = kernel.exports.reserveText(text.length);
    kernel.bytes.write(text, address, 2 * text.length, "utf16le");
    const found = confirmCandidates(kernel.exports, query);
    if (kernel.bytes.length <= MAX_KEPT_BYTES) this.kernel = kernel;
    return found;
  }

  private load(): Kernel<Exports> {
    const kernel = new Kernel<Exports>("match", HOST);
    const address = kernel.exports.allocate(this.tables.byteLength);
    this.tables.copyTo(kernel.bytes, address);
    kernel.exports.setUp(address);
    return kernel;
  }
}

function confirmCandidates(wasm: Exports, query: Query): Found {
  const { budget } = query;
  const matches = new Map<number, Span>();
  const unfinished: number[] = [];
  for (let index = 0, count = wasm.findCandidates(); index < count; index++) {
    const pattern = wasm.candidateAt(index);
    if (query.wants?.(pattern) === false) continue;
    if (budget.isSpent) {
      unfinished.push(pattern);
      continue;
    }
    budget.spend(wasm.placeWindows(pattern));
    if (wasm.countBounds() === 0) continue;

    let start = confirm(wasm, pattern, budget);
    const excluded = start >= 0 && query.excluded?.(pattern);
    if (excluded && excluded.length > 0) start = confirm(wasm, pattern, budget, excluded);
    if (start === OUT_OF_STEPS) unfinished.push(pattern);
    else if (start !== NO_MATCH) matches.set(pattern, { start, end: wasm.endOfMatch() });
  }
  return { matches, unfinished };
}

/** Windows only limit where a match begins. The pattern sees the whole text, so its anchors stay true. */
function confirm(wasm: Exports, pattern: number, budget: Budget, excluded?: readonly Span[]): number {
  const allowance = budget.allowance();
  wasm.begin(pattern, allowance);
  const start = excluded ? findOutside(wasm, excluded) : wasm.findInWindows();
  budget.spend(allowance - wasm.unspentSteps());
  return start;
}

function findOutside(wasm: Exports, excluded: readonly Span[]): number {
  const windows = without(
    Array.from({ length: wasm.countBounds() }, (_, index) => wasm.boundAt(index)),
    excluded,
  );
  let start = NO_MATCH;
  for (let index = 0; index < windows.length && start === NO_MATCH; index += 2)
    start = wasm.findBetween(windows[index]!, windows[index + 1]!);
  return start;
}

function without(windows: readonly number[], excluded: readonly Span[]): number[] {
  const rest: number[] = [];
  let next = 0;
  let excludedEnd = 0;
  for (let index = 0; index < windows.length; index += 2) {
    const end = windows[index + 1]!;
    let start = Math.max(windows[index]!, excludedEnd);
    for (; next < excluded.length && excluded[next]!.start < end; next++) {
      if (start < excluded[next]!.start) rest.push(start, excluded[next]!.start);
      excludedEnd = Math.max(excludedEnd, excluded[next]!.end);
      start = Math.max(start, excludedEnd);
    }
    if (start < end) rest.push(start, end);
  }
  return rest;
}
