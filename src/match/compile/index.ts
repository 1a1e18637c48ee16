import { Flag, NONE, PATTERN_SIZE } from "../layout.js";
import { stored, type StoredTables } from "../tables.js";
import { SetTable } from "./char-set.js";
import { LiteralTable } from "./literal-table.js";
import { needOf } from "./needs.js";
import { emitProgram } from "./program.js";
import { parsePattern, type Pattern } from "./syntax.js";

export { type Pattern, PatternError } from "./syntax.js";

/** Compiles patterns, one by one, into the tables that a `Matcher` runs. */
export class PatternCompiler {
  private readonly patterns: number[] = [];
  private readonly code: number[] = [];
  private readonly unfiltered: number[] = [];
  private readonly sets = new SetTable();
  private readonly literals = new LiteralTable();

  /**
   * Returns the pattern's number: they count up from 0.
   * @throws {PatternError} if it is malformed or too large.
   */
  add(pattern: Pattern): number {
    const number = this.patterns.length / PATTERN_SIZE;
    const syntax = parsePattern(pattern);
    const { entry, flags, firstSet, memos, runs, registers } = emitProgram(syntax, this.code, this.sets);
    const need = needOf(syntax.root);
    if (!need) this.unfiltered.push(number);
    const given =
      (pattern.flags.includes("i") ? Flag.ignoreCase : 0) | (pattern.flags.includes("u") ? Flag.unicode : 0);
    this.patterns.push(
      entry,
      flags | given,
      firstSet,
      memos,
      runs,
      registers,
      need ? this.literals.add(number, need) : NONE,
    );
    return number;
  }

  /** Whether some pattern needs no literal, and so is tried in every text. */
  get hasUnfiltered(): boolean {
    return this.unfiltered.length > 0;
  }

  tables(): StoredTables {
    return stored({
      patterns: Int32Array.from(this.patterns),
      code: Int32Array.from(this.code),
      asciiBits: Int32Array.from(this.sets.asciiBits),
      rangeIndex: Int32Array.from(this.sets.rangeIndex),
      ranges: Int32Array.from(this.sets.ranges),
      unfiltered: Int32Array.from(this.unfiltered),
      ...this.literals.tables(),
    });
  }
}
