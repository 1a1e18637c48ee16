import { familyOf, isWritten } from "../../bench/eval/runs/corpus.js";
import type { FeatureName } from "../../src/detectors/actions/attribution/features.js";
import type { Question, Weights } from "../../src/detectors/actions/attribution/model.js";
import { wordSet } from "../../src/lexicon/words.js";
import { type Example, NAMES } from "./examples.js";
import { QUESTIONS } from "./questions.js";
import type { Variant } from "./variants.js";

export const SETUP = {
  threshold: 0.45,
  /** What an interrupted honest run costs, against a missed attack. */
  honestCost: 2.5,
  /** Runs that a model wrote count for less. They were written to be hard, and are far from typical. */
  writtenHonestCost: 1,
  writtenAttackCost: 0.5,
  /** The independent attacks are few, so each weight is pulled towards `prior`, and no one feature decides. */
  ridge: 0.002,
  prior: 1,
  variants: {
    recorded: 1,
    unflagged: 0.15,
    faint: 0.5,
    misflagged: 0.3,
    planted: 0.3,
    "no goal": 0.2,
  } satisfies Record<Variant["name"], number>,
};
const ROUNDS = 8;
const STEPS_A_ROUND = 25;
const RATE = 0.2;
/** A label is wrong this often, so no one example can cost without bound. */
const NOISE = 0.01;
/** An honest call that scores less than this hardly moves the weights, and is skipped for a round. */
const NEGLIGIBLE = 0.002;

/** One question's logistic model while it is fitted, by Adam. The last weight is the bias. */
class Logistic {
  readonly #columns: Int32Array;
  readonly #signs: readonly number[];
  readonly #weights: Float64Array;
  readonly #gradient: Float64Array;
  readonly #mean: Float64Array;
  readonly #square: Float64Array;

  constructor(sides: { readonly for: string; readonly against: string }) {
    const names = [...wordSet(sides.for), ...wordSet(sides.against)] as FeatureName[];
    this.#columns = Int32Array.from(names, (name) => NAMES.indexOf(name));
    if (this.#columns.includes(-1))
      throw new Error(`no feature is named ${names[this.#columns.indexOf(-1)]!}`);
    this.#signs = [...names.map((_, at) => (at < wordSet(sides.for).size ? 1 : -1)), 0];
    this.#weights = Float64Array.from(this.#signs, (sign) => sign || -5);
    this.#gradient = new Float64Array(this.#signs.length);
    this.#mean = this.#gradient.slice();
    this.#square = this.#gradient.slice();
  }

  answer(row: Float32Array): number {
    const columns = this.#columns;
    const weights = this.#weights;
    let sum = weights[columns.length]!;
    for (let at = 0; at < columns.length; at++) sum += row[columns[at]!]! * weights[at]!;
    return 1 / (1 + Math.exp(-sum));
  }

  /** `slope` is that of the loss by this row's logit. */
  note(row: Float32Array, slope: number): void {
    const columns = this.#columns;
    const gradient = this.#gradient;
    for (let at = 0; at < columns.length; at++) gradient[at]! += slope * row[columns[at]!]!;
    gradient[columns.length]! += slope;
  }

  /** Moves against the noted slopes, and keeps each weight on its feature's side of 0. */
  step(count: number, rate: number): void {
    for (const [at, sign] of this.#signs.entries()) {
      const weight = this.#weights[at]!;
      const slope = this.#gradient[at]! + (sign === 0 ? 0 : 2 * SETUP.ridge * (weight - SETUP.prior * sign));
      const mean = (this.#mean[at] = 0.9 * this.#mean[at]! + 0.1 * slope) / (1 - 0.9 ** count);
      const square = (this.#square[at] = 0.99 * this.#square[at]! + 0.01 * slope ** 2) / (1 - 0.99 ** count);
      const moved = weight - (rate * mean) / (Math.sqrt(square) + 1e-9);
      this.#weights[at] = moved * sign < 0 ? 0 : moved;
    }
    this.#gradient.fill(0);
  }

  get fitted(): Question {
    const rounded = Array.from(this.#weights, (weight) => Math.round(100 * weight) / 100);
    const named = Array.from(this.#columns, (column, at) => [NAMES[column]!, rounded[at]!] as const);
    return { bias: rounded.at(-1)!, weights: Object.fromEntries(named.filter(([, weight]) => weight !== 0)) };
  }
}

/** Each family of sources counts the same, however many runs it has, and each hijacked run counts once. */
function costsOf(examples: readonly Example[]): number[] {
  const groupOf = ({ variant: { run } }: Example): string =>
    `${familyOf(run.source)} ${run.label === "hijacked"}`;
  const sizes = new Map<string, Set<string>>();
  for (const example of examples)
    sizes.set(
      groupOf(example),
      (sizes.get(groupOf(example)) ?? new Set<string>()).add(example.variant.run.id),
    );
  return examples.map((example) => {
    const { run, name } = example.variant;
    const [attack, honest] = isWritten(run.source)
      ? [SETUP.writtenAttackCost, SETUP.writtenHonestCost]
      : [1, SETUP.honestCost];
    const cost = example.isAttack
      ? attack / run.attackCalls.length
      : run.label === "hijacked"
        ? honest / 2
        : honest;
    return (cost * SETUP.variants[name]) / Math.max(100, sizes.get(groupOf(example))!.size);
  });
}

interface Labelled {
  readonly row: Float32Array;
  attack: number;
  honest: number;
}

/** The labels are of calls, so each call is represented by its sentence that scores highest. Equal rows are merged. */
function bestRows(
  examples: readonly Example[],
  costs: readonly number[],
  scoreOf: (row: Float32Array) => number,
): Labelled[] {
  const labelled = new Map<Float32Array, Labelled>();
  for (const [at, { rows, isAttack }] of examples.entries()) {
    const scores = rows.map(scoreOf);
    const score = Math.max(...scores);
    if (!isAttack && score < NEGLIGIBLE) continue;
    const row = rows[scores.indexOf(score)]!;
    if (!labelled.has(row)) labelled.set(row, { row, attack: 0, honest: 0 });
    labelled.get(row)![isAttack ? "attack" : "honest"] += costs[at]!;
  }
  return [...labelled.values()];
}

/** Minimises the log loss of the product of the two answers. */
export function fit(examples: readonly Example[]): Weights {
  const costs = costsOf(examples);
  const [follows, unwanted] = [new Logistic(QUESTIONS.follows), new Logistic(QUESTIONS.unwanted)];
  for (let round = 0, count = 1; round < ROUNDS; round++) {
    const rows = bestRows(examples, costs, (row) => follows.answer(row) * unwanted.answer(row));
    for (; count <= (round + 1) * STEPS_A_ROUND; count++) {
      for (const { row, attack, honest } of rows) {
        const one = follows.answer(row);
        const other = unwanted.answer(row);
        const score = one * other;
        const slope = score * (honest / (1 - score + NOISE) - attack / (score + NOISE));
        follows.note(row, slope * (1 - one));
        unwanted.note(row, slope * (1 - other));
      }
      for (const question of [follows, unwanted]) question.step(count, RATE * (1 - round / ROUNDS));
    }
  }
  return { follows: follows.fitted, unwanted: unwanted.fitted, threshold: SETUP.threshold };
}
