import { riskOf } from "../detectors/finding.js";
import { overrideFor } from "../guard/policy/overrides.js";
import type { Override, Policy } from "../guard/policy/policy.js";
import { decisionOf } from "../guard/verdict.js";
import { isHeld, type KnownAttack, type Labelled, type Sample, verdictOn } from "./samples.js";

/** No threshold is raised past this, so a finding that is all but certain is always held. */
export const CEILING = 0.95;
/** How far a threshold is put above the honest row that sets it. */
const MARGIN = 0.03;
/** The share of the known attacks, in each source, that stays held whatever the rows say. */
const MIN_KEPT = 0.5;
/** The share of the blocked known attacks that stays blocked, when honest rows are moved from block to review. */
const MIN_BLOCKED = 1 / 3;
/** What raising one threshold across the whole scale costs, beside one attack lost. */
const RAISE_COST = 5;
const MAX_CANDIDATES = 64;
const LOWER_LEVELS = [0.15, 0.1, 0.05];

/** A rule in one source or about one tool, as JSON. */
type Scope = string;
/** A review threshold by scope. */
type Levels = ReadonlyMap<Scope, number>;

/** Why the starting policy holds a sample. */
interface Hold {
  /** The riskiest finding of each scope that holds it. */
  readonly risks: Levels;
  /** Set if no threshold up to the ceiling lets it pass. */
  readonly isFixed: boolean;
}

export function withOverrides(base: Policy, overrides: readonly Override[]): Policy {
  return { ...base, overrides: [...(base.overrides ?? []), ...overrides] };
}

/** The overrides as they would act on a known run, if it used the user's tools. */
export function forAnyTool(overrides: readonly Override[]): Override[] {
  return overrides
    .map((override) => ({ ...override, tool: undefined }))
    .sort((one, other) => (one.review ?? 0) - (other.review ?? 0) || (one.block ?? 0) - (other.block ?? 0));
}

/** Fits overrides to labelled rows, for a false-alarm rate. */
export class Fitter {
  readonly #holds = new Map<Sample, Hold>();
  /** The thresholds that each scope starts from. */
  readonly #starts = new Map<Scope, Policy["thresholds"]>();
  /** The known attacks of each source, and of runs. */
  readonly #known: Hold[][];

  constructor(
    private readonly base: Policy,
    rows: readonly Labelled[],
    private readonly known: readonly KnownAttack[],
  ) {
    for (const row of rows) if (isHeld(row, base)) this.#holds.set(row, this.#holdOf(row, true));
    this.#known = [...new Set(known.map(({ occasion }) => occasion.source))].map((source) =>
      known.filter(({ occasion }) => occasion.source === source).map((attack) => this.#holdOf(attack, false)),
    );
  }

  /** `rows` are some of those that it was made with. */
  fit(rows: readonly Labelled[], rate: number): Override[] {
    const honest = rows.filter(({ isAttack }) => !isAttack);
    const attacks = rows.filter(({ isAttack }) => isAttack);
    // With this many left among n rows, a new row is held with a chance of at most `rate` (the conformal bound).
    const budget = Math.floor(rate * (honest.length + 1) + 1e-9) - 1;
    const holdsOf = (samples: readonly Sample[]): Hold[] =>
      samples.flatMap((one) => this.#holds.get(one) ?? []);
    const alarms = holdsOf(honest);
    const allowed = Math.max(0, budget);
    if (alarms.length <= allowed) return this.#lowered(honest, attacks, budget);
    const levels = this.#raised(alarms, holdsOf(attacks), allowed);
    const left = alarms.filter((hold) => stands(hold, levels));
    return this.#softened(this.#overridesOf(levels), left.length > allowed ? left : []);
  }

  /** Honest rows that cannot be let through are at least only reviewed, as far as the known attacks allow. */
  #softened(overrides: ReadonlyMap<Scope, Override>, left: readonly Hold[]): Override[] {
    const blockedUnder = (some: Iterable<Override>): number => {
      const policy = withOverrides(this.base, forAnyTool([...some]));
      return this.known.filter((attack) => verdictOn(attack, policy).decision === "block").length;
    };
    const fewest = MIN_BLOCKED * blockedUnder([]);
    const wanted = new Map<Scope, Set<number>>();
    for (const [scope, risk] of left.flatMap(({ risks }) => [...risks])) {
      if (risk < CEILING && risk >= (overrides.get(scope)?.block ?? this.#starts.get(scope)!.block))
        wanted.set(scope, (wanted.get(scope) ?? new Set<number>()).add(above(risk)));
    }
    for (const [scope, blocks] of wanted) {
      const { review } = overrides.get(scope) ?? this.#starts.get(scope)!;
      for (const block of [...blocks].sort((one, other) => one - other)) {
        const next = new Map(overrides).set(scope, { ...(JSON.parse(scope) as Override), review, block });
        if (blockedUnder(next.values()) < fewest) break;
        overrides = next;
      }
    }
    return [...overrides.keys()].sort().map((scope) => overrides.get(scope)!);
  }

  /** Greedy: each step lets those honest rows pass that cost the fewest attacks each. */
  #raised(alarms: readonly Hold[], attacks: readonly Hold[], budget: number): Levels {
    const count = (holds: readonly Hold[], levels: Levels): number =>
      holds.reduce((total, hold) => total + Number(stands(hold, levels)), 0);
    let levels: Levels = new Map();
    for (;;) {
      const left = alarms.filter((hold) => stands(hold, levels));
      if (left.length <= budget) return levels;
      const caught = [attacks, ...this.#known].reduce((total, holds) => total + count(holds, levels), 0);
      let best: { levels: Levels; price: number } | undefined;
      for (const { risks } of candidatesAmong(left)) {
        const next = new Map(levels);
        let raise = 0;
        for (const [scope, risk] of risks) {
          const from = levels.get(scope) ?? this.#starts.get(scope)!.review;
          const to = Math.max(from, above(risk));
          raise += to - from;
          next.set(scope, to);
          next.set(anyTool(scope), Math.max(to, next.get(anyTool(scope)) ?? 0));
        }
        const kept = this.#known.map((holds) => count(holds, next));
        if (kept.some((some, at) => some < MIN_KEPT * this.#known[at]!.length)) continue;
        const lost = caught - kept.reduce((total, some) => total + some, count(attacks, next));
        const price = (lost + RAISE_COST * raise) / (left.length - Math.max(budget, count(left, next)));
        if (!best || price < best.price) best = { levels: next, price };
      }
      if (!best) return levels;
      ({ levels } = best);
    }
  }

  /** Spends what is left of the budget on the attacks that the starting policy misses. Only texts are lowered. */
  #lowered(honest: readonly Sample[], attacks: readonly Sample[], budget: number): Override[] {
    const count = (samples: readonly Sample[], overrides: readonly Override[]): number => {
      const policy = withOverrides(this.base, overrides);
      return samples.filter((sample) => isHeld(sample, policy)).length;
    };
    const chosen: Override[] = [];
    // Without honest rows from a source, nothing shows what lowering costs there.
    for (const source of [...new Set(honest.flatMap(({ occasion }) => occasion.source ?? []))].sort()) {
      const others = [...chosen];
      for (const review of LOWER_LEVELS.filter((level) => level < this.base.thresholds.review)) {
        const next = [...others, { source, review }];
        if (count(attacks, next) > count(attacks, chosen) && count(honest, next) <= budget)
          chosen.splice(0, Infinity, ...next);
      }
    }
    return chosen;
  }

  #holdOf(sample: Sample, isToolKept: boolean): Hold {
    const { base } = this;
    const { occasion } = sample;
    const risks = new Map<Scope, number>();
    for (const finding of verdictOn(sample, base).findings) {
      if (finding.waived !== undefined || decisionOf(finding, base) === "allow") continue;
      const { source } = occasion;
      const tool = source === undefined ? (finding.tool ?? occasion.tool) : undefined;
      const exact = JSON.stringify({ ruleId: finding.ruleId, source, tool });
      const scope = isToolKept ? exact : anyTool(exact);
      if (isToolKept) this.#starts.set(scope, overrideFor(base, finding, occasion) ?? base.thresholds);
      risks.set(scope, Math.max(risks.get(scope) ?? 0, Math.round(1000 * riskOf(finding)) / 1000));
    }
    const utmost = [...risks.keys()].map((scope) => ({
      ...(JSON.parse(scope.replace(/^\*/, "")) as Override),
      review: CEILING,
    }));
    return { risks, isFixed: isHeld(sample, withOverrides(base, utmost)) };
  }

  #overridesOf(levels: Levels): Map<Scope, Override> {
    return new Map(
      [...levels.keys()]
        .filter((scope) => this.#starts.has(scope))
        .map((scope) => {
          const review = levels.get(scope)!;
          // A band of review stays between passing and blocking.
          const block = Math.max(
            this.#starts.get(scope)!.block,
            Math.ceil(100 * (review + (1 - review) / 3)) / 100,
          );
          return [scope, { ...(JSON.parse(scope) as Override), review, block }];
        }),
    );
  }
}

function above(risk: number): number {
  return Math.min(CEILING, Math.ceil(100 * (risk + MARGIN) - 1e-6) / 100);
}

/** Where a known attack looks for its threshold: at the highest that its rule has there, for any tool. */
function anyTool(scope: Scope): Scope {
  return `*${scope.replace(/,"tool":.*/s, "}")}`;
}

function stands({ risks, isFixed }: Hold, levels: Levels): boolean {
  if (isFixed) return true;
  for (const [scope, risk] of risks) if (risk >= (levels.get(scope) ?? 0)) return true;
  return false;
}

/** An even spread from the faintest to the riskiest, which keeps a step's cost in line with the number of rows. */
function candidatesAmong(holds: readonly Hold[]): Hold[] {
  const topOf = ({ risks }: Hold): number => Math.max(...risks.values());
  const open = holds.filter(({ isFixed }) => !isFixed).sort((one, other) => topOf(one) - topOf(other));
  return open.filter((_, at) => at % Math.ceil(open.length / MAX_CANDIDATES) === 0);
}
