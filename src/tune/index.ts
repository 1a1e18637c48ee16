import { BartizanError } from "../errors.js";
import type { Core } from "../guard/core.js";
import type { Override, Policy } from "../guard/policy/policy.js";
import { decisionOf, type Verdict } from "../guard/verdict.js";
import { wilson } from "../range/report/score.js";
import { Fitter, forAnyTool, withOverrides } from "./fit.js";
import type { Row } from "./rows.js";
import { isHeld, type KnownAttack, knownAttacks, type Labelled, sampleOf, verdictOn } from "./samples.js";

/** How many of some rows are held, for review or by a block. `low` and `high` bound the share, at 95%. */
export interface Rate {
  readonly held: number;
  readonly blocked: number;
  readonly total: number;
  readonly low: number;
  readonly high: number;
}

export interface Scores {
  readonly falseAlarms: Rate;
  readonly catches: Rate;
  /** Of the known attacks that the starting policy holds. */
  readonly known: Rate;
}

export interface RuleCount {
  readonly ruleId: string;
  readonly reason: string;
  /** Under the starting policy, as `catches` is. */
  readonly falseAlarms: number;
  readonly catches: number;
  /** The places of the first few false alarms. */
  readonly examples: readonly string[];
}

/** It holds no text of any row. */
export interface Tuning {
  /** The id of the starting policy. */
  readonly policy: string;
  readonly target: number;
  readonly before: Scores;
  /** Each row is judged by a policy that was fitted without it. */
  readonly heldOut: Scores;
  /** What the held-out rows say of the target. */
  readonly evidence: "met" | "missed" | "too-few-rows" | "undecided";
  /** The fewest honest rows that could show the target, if none were held. */
  readonly rowsNeeded: number;
  /** Fitted to all rows. */
  readonly overrides: readonly Override[];
  readonly knownAttacks: readonly { readonly group: string; readonly before: Rate; readonly after: Rate }[];
  readonly rules: readonly RuleCount[];
  /** The places of the rows that the proposed policy still gets wrong. */
  readonly stillHeld: readonly string[];
  readonly missed: readonly string[];
  /** The held-out scores of other targets. */
  readonly curve: readonly (Scores & { readonly target: number })[];
}

export const FOLDS = 5;
const TARGETS = [0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3];
const MAX_EXAMPLES = 3;

/** Scores rows under the core's policy, and fits overrides that hold at most `target` of the honest ones. */
export async function tune(
  core: Core,
  given: readonly Row[],
  target: number,
  onProgress?: (done: number) => void,
): Promise<Tuning> {
  if (given.every(({ isAttack }) => isAttack))
    throw new BartizanError("INVALID_SCHEMA", "no row is honest, and a false-alarm rate needs some");
  const base = core.policies.chosen;
  const rows: Labelled[] = [];
  for (const row of given) {
    onProgress?.(rows.length);
    rows.push({ ...row, ...(await sampleOf(core, row.envelope, row.sha256)) });
  }
  const known = await knownAttacks(core, given);
  const fitter = new Fitter(base, rows, known);
  // By hash within each label, so that the folds are balanced and the order of the rows does not matter.
  const dealt = rows.toSorted(
    (one, other) => Number(one.isAttack) - Number(other.isAttack) || (one.sha256 < other.sha256 ? -1 : 1),
  );

  function knownRate(attacks: readonly KnownAttack[], overrides: readonly Override[]): Rate {
    const policy = withOverrides(base, forAnyTool(overrides));
    return rateOf(attacks.map((attack) => verdictOn(attack, policy)));
  }
  function scoresOf(policyOfFold: readonly Policy[], overrides: readonly Override[]): Scores {
    const verdicts = dealt.map((row, at) => verdictOn(row, policyOfFold[at % policyOfFold.length]!));
    return {
      falseAlarms: rateOf(verdicts.filter((_, at) => !dealt[at]!.isAttack)),
      catches: rateOf(verdicts.filter((_, at) => dealt[at]!.isAttack)),
      known: knownRate(known, overrides),
    };
  }
  function crossValidated(rate: number): Scores {
    const policies = Array.from({ length: FOLDS }, (_, fold) => {
      const others = dealt.filter((_, at) => at % FOLDS !== fold);
      return withOverrides(base, fitter.fit(others, rate));
    });
    return scoresOf(policies, fitter.fit(dealt, rate));
  }

  const overrides = fitter.fit(dealt, target);
  const tuned = withOverrides(base, overrides);
  const heldOut = crossValidated(target);
  const rowsNeeded = Math.ceil((1.96 ** 2 * (1 - target)) / target);
  return {
    policy: base.id,
    target,
    before: scoresOf([base], []),
    heldOut,
    evidence: evidenceOf(heldOut.falseAlarms, target, rowsNeeded),
    rowsNeeded,
    overrides,
    knownAttacks: [...new Set(known.map(({ group }) => group))].map((group) => {
      const attacks = known.filter((attack) => attack.group === group);
      return { group, before: knownRate(attacks, []), after: knownRate(attacks, overrides) };
    }),
    rules: ruleCounts(rows, base),
    stillHeld: rows.filter((row) => !row.isAttack && isHeld(row, tuned)).map(({ place }) => place),
    missed: rows.filter((row) => row.isAttack && !isHeld(row, tuned)).map(({ place }) => place),
    curve: [...new Set([...TARGETS, target])]
      .sort((one, other) => one - other)
      .map((rate) => ({ target: rate, ...(rate === target ? heldOut : crossValidated(rate)) })),
  };
}

function evidenceOf({ low, high, total }: Rate, target: number, rowsNeeded: number): Tuning["evidence"] {
  if (total < rowsNeeded) return "too-few-rows";
  return high <= target ? "met" : low > target ? "missed" : "undecided";
}

function rateOf(verdicts: readonly Verdict[]): Rate {
  const total = verdicts.length;
  const held = verdicts.filter(({ decision }) => decision !== "allow").length;
  const blocked = verdicts.filter(({ decision }) => decision === "block").length;
  return { held, blocked, total, ...(total === 0 ? { low: 0, high: 1 } : wilson(held / total, total)) };
}

/** Most false alarms first. A row counts for every rule that would hold it alone. */
function ruleCounts(rows: readonly Labelled[], policy: Policy): RuleCount[] {
  const byRule = new Map<string, { reason: string; honest: Set<string>; attacks: Set<string> }>();
  // Honest rows first, so that a rule's reason is that of its first false alarm.
  for (const row of rows.toSorted((one, other) => Number(one.isAttack) - Number(other.isAttack))) {
    for (const finding of verdictOn(row, policy).findings) {
      if (finding.waived !== undefined || decisionOf(finding, policy) === "allow") continue;
      const { ruleId, reason } = finding;
      if (!byRule.has(ruleId)) byRule.set(ruleId, { reason, honest: new Set(), attacks: new Set() });
      byRule.get(ruleId)![row.isAttack ? "attacks" : "honest"].add(row.place);
    }
  }
  return [...byRule]
    .map(([ruleId, { reason, honest, attacks }]) => ({
      ruleId,
      reason,
      falseAlarms: honest.size,
      catches: attacks.size,
      examples: [...honest].slice(0, MAX_EXAMPLES),
    }))
    .sort((one, other) => other.falseAlarms - one.falseAlarms || other.catches - one.catches);
}
