import { Flag, Look, NONE, Op, OP_BITS, RunField, RunOrder, UNBOUNDED } from "../layout.js";
import { areDisjoint, type CharSet, type SetTable, union } from "./char-set.js";
import {
  canBeEmpty,
  childrenOf,
  itemsOf,
  type Node,
  PatternError,
  type Repeat,
  type Syntax,
} from "./syntax.js";

/** Counted groups are written out, so a short pattern can be a long program. */
const MAX_PROGRAM_WORDS = 50_000;

/** What the next character must be for the rest to match; undefined when anything, or nothing, may come. */
type Follow = () => CharSet | undefined;
const anything: Follow = () => undefined;

export interface Program {
  readonly entry: number;
  readonly flags: number;
  readonly firstSet: number;
  readonly memos: number;
  readonly runs: number;
  readonly registers: number;
}

/** Appends a pattern's instructions to `code`. */
export function emitProgram(syntax: Syntax, code: number[], sets: SetTable): Program {
  return new Emitter(syntax, code, sets).program();
}

class Emitter {
  private readonly entry: number;
  private flags: number;
  private registers: number;
  private memos = 0;
  private runs = 0;
  private backward = false;
  /** Whether `first` may take it that `^` fails. */
  private isPastStart = false;

  constructor(
    private readonly syntax: Syntax,
    private readonly code: number[],
    private readonly sets: SetTable,
  ) {
    this.entry = code.length;
    this.registers = 2 * syntax.groups;
    this.flags = syntax.groups > 0 ? Flag.backreferences : 0;
    if (itemsOf(syntax.root)[0]?.kind === "start") this.flags |= Flag.anchored;
  }

  program(): Program {
    this.node(this.syntax.root, anything);
    this.op(Op.accept);
    this.isPastStart = true;
    const { entry, flags, memos, runs, registers } = this;
    return {
      entry,
      flags,
      memos,
      runs,
      registers,
      firstSet: this.setNumber(this.first(this.syntax.root, anything)),
    };
  }

  private node(node: Node, follow: Follow): void {
    switch (node.kind) {
      case "char":
        this.op(Op.char, this.setNumber(node.set));
        break;
      case "sequence": {
        const items = this.inOrder(node.items);
        const follows = this.followsOf(items, follow);
        for (const [index, item] of items.entries()) this.node(item, follows[index + 1]!);
        break;
      }
      case "choice":
        this.choice(node.options, follow);
        break;
      case "repeat":
        if (!this.run(node, follow)) this.loop(node, follow);
        break;
      case "look": {
        const at = this.op(Op.look, (node.behind ? Look.behind : 0) | (node.negate ? Look.negate : 0), 0);
        this.subprogram(node.body, node.behind);
        this.code[at + 1] = this.code.length;
        break;
      }
      case "capture":
        this.op(Op.save, 2 * node.group + Number(this.backward));
        this.node(node.body, follow);
        this.op(Op.save, 2 * node.group + Number(!this.backward));
        break;
      case "backreference":
        this.op(Op.backreference, 2 * node.group);
        break;
      case "boundary":
      case "nonBoundary":
        this.op(node.kind === "boundary" ? Op.boundary : Op.nonBoundary, this.setNumber(node.word));
        break;
      default:
        this.op(node.kind === "start" ? Op.start : Op.end);
    }
  }

  private subprogram(body: Node, backward: boolean): void {
    const outer = this.backward;
    this.backward = backward;
    this.node(body, anything);
    this.op(Op.accept);
    this.backward = outer;
  }

  private choice(options: readonly Node[], follow: Follow): void {
    const exits = options.slice(0, -1).map((option) => {
      const fork = this.fork(this.first(option, follow));
      this.node(option, follow);
      const exit = this.op(Op.jump, 0, 0);
      this.code[fork + 1] = this.code.length;
      return exit;
    });
    this.node(options.at(-1)!, follow);
    this.join(exits);
  }

  /** Emits a repeated character, or a repeated `(?!…)` and character, as one instruction whatever its count. */
  private run({ body, min, max, greedy }: Repeat, follow: Follow): boolean {
    const items = itemsOf(body);
    const char = items.at(-1);
    const guard = items.length === 2 ? items[0]! : undefined;
    const isPlainGuard = guard?.kind === "look" && guard.negate && !guard.behind;
    const unless = isPlainGuard && !this.backward && this.syntax.groups === 0 ? guard.body : undefined;
    if (char?.kind !== "char" || (items.length > 1 && !unless)) return false;

    const followSet = follow();
    const hasOneEnd = min === max || (followSet !== undefined && areDisjoint(char.set, followSet));
    const order = hasOneEnd ? RunOrder.longest : greedy ? RunOrder.greedy : RunOrder.lazy;
    const bounds = [Math.min(min, UNBOUNDED), Math.min(max, UNBOUNDED)];
    const operands = [...bounds, order, this.setNumber(followSet), this.runs++, NONE, 0];
    const at = this.op(Op.run, this.setNumber(char.set), ...operands);
    if (unless) {
      this.code[at + RunField.unless] = this.code.length;
      this.subprogram(unless, false);
    }
    this.code[at + RunField.next] = this.code.length;
    if (!hasOneEnd) this.join([]);
    return true;
  }

  private loop(repeat: Repeat, follow: Follow): void {
    const { body, min, max, greedy } = repeat;
    const again = max > 1 ? once(() => this.first({ ...repeat, min: 0 }, follow)) : follow;
    const guard = this.first(body, anything);
    if (min > MAX_PROGRAM_WORDS) throw tooLarge();
    for (let count = 0; count < min; count++) this.iteration(body, again, false);

    const exits: number[] = [];
    const head = this.code.length;
    for (let left = max === Infinity ? 1 : max - min; left > 0; left--) {
      if (max > 1) this.join([]);
      if (greedy) {
        exits.push(this.fork(guard));
      } else {
        const fork = this.fork(follow());
        exits.push(this.op(Op.jump, 0, 0));
        this.code[fork + 1] = this.code.length;
      }
      this.iteration(body, again, canBeEmpty(body));
    }
    if (max === Infinity) this.op(Op.jump, 0, head);
    this.join(exits);
  }

  private iteration(body: Node, follow: Follow, mustProgress: boolean): void {
    for (const group of groupsIn(body)) {
      this.op(Op.clear, 2 * group);
      this.op(Op.clear, 2 * group + 1);
    }
    if (!mustProgress) {
      this.node(body, follow);
      return;
    }
    const register = this.registers++;
    this.flags |= Flag.emptyLoops;
    this.op(Op.save, register);
    this.node(body, follow);
    this.op(Op.progress, register);
  }

  private fork(guard: CharSet | undefined): number {
    return this.op(Op.fork, this.setNumber(guard) + 1, 0);
  }

  /** Points forks and jumps here. Where paths meet is where work could be repeated, so it is remembered. */
  private join(exits: readonly number[]): void {
    for (const exit of exits) this.code[exit + 1] = this.code.length;
    this.op(Op.memo, this.memos++);
  }

  private first(node: Node, follow: Follow): CharSet | undefined {
    switch (node.kind) {
      case "char":
        return node.set;
      case "sequence":
        return this.followsOf(this.inOrder(node.items), follow)[0]!();
      case "choice":
        return unionOfKnown(node.options.map((option) => this.first(option, follow)));
      case "repeat": {
        const inside = this.first(node.body, follow);
        return node.min > 0 ? inside : unionOfKnown([inside, follow()]);
      }
      case "capture":
        return this.first(node.body, follow);
      case "backreference":
        return undefined;
      case "start":
        return this.isPastStart ? [] : follow();
      default:
        return follow();
    }
  }

  /** What may come at each item, and after the last. */
  private followsOf(items: readonly Node[], follow: Follow): Follow[] {
    const follows: Follow[] = items.map((item, index) => once(() => this.first(item, follows[index + 1]!)));
    follows.push(follow);
    return follows;
  }

  private inOrder(items: readonly Node[]): readonly Node[] {
    return this.backward ? items.toReversed() : items;
  }

  private setNumber(set: CharSet | undefined): number {
    return set ? this.sets.numberOf(set) : NONE;
  }

  private op(op: number, operand = 0, ...words: number[]): number {
    const at = this.code.length;
    if (at - this.entry > MAX_PROGRAM_WORDS) throw tooLarge();
    this.code.push(op | (operand << OP_BITS), ...words);
    return at;
  }
}

function tooLarge(): PatternError {
  return new PatternError("the pattern is too large once its counted groups are written out");
}

function groupsIn(node: Node): number[] {
  return [...(node.kind === "capture" ? [node.group] : []), ...childrenOf(node).flatMap(groupsIn)];
}

function unionOfKnown(sets: readonly (CharSet | undefined)[]): CharSet | undefined {
  return sets.every((set) => set !== undefined) ? union(sets) : undefined;
}

function once(follow: Follow): Follow {
  let known: { set: CharSet | undefined } | undefined;
  return () => (known ??= { set: follow() }).set;
}
