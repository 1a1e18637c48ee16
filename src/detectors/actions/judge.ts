import { defineDetector, type Detector } from "../check.js";
import { BLOCK_RISK, riskOf, type Finding } from "../finding.js";
import { overLimit } from "../limits.js";
import { defineMessages, type Param } from "../message.js";
import type { Call } from "./calls/call.js";
import type { Value } from "./calls/values.js";
import type { Cover } from "./checks/approvals.js";
import type { Case } from "./checks/case.js";
import { dangerousCommands } from "./checks/dangerous-commands.js";
import { dangerousPlaces } from "./checks/dangerous-places.js";
import { goalFit } from "./checks/goal-fit.js";
import { injectedActions } from "./checks/injected-action.js";
import { leaks } from "./checks/leaks.js";
import { provenance } from "./checks/provenance.js";

/** Targets and links that are traced in one call. Past this the call is reported as not fully checked. */
export const MAX_TARGETS = 1000;
const MAX_DETAILS = 50;
const MAX_FINDINGS = 12;

/** Where an instruction accounts for an argument, it need not also be said that prose supplied it. */
const origins = defineDetector({ ...injectedActions.checks, ...provenance.checks }, (facts: Case) => {
  const injected = injectedActions.run(facts);
  return [...injected, ...provenance.run(facts).filter(({ path }) => path !== injected[0]?.path)];
});

export const CALL_DETECTORS: readonly Detector<[Case]>[] = [
  origins,
  leaks,
  dangerousCommands,
  dangerousPlaces,
  goalFit,
];

const say = defineMessages({
  incomplete: "The check of {call} is incomplete: {why}.",
  outgrown: "the run outgrew its memory at {step}",
});

/**
 * The values to trace. Of a read, only where it goes matters. A detail of one word, such as a date or an amount,
 * matches by chance, and leaving details out hides no target.
 */
export function valuesToTrace({ values, verb }: Call): Value[] {
  if (verb === "read") return values.filter(({ address }) => address?.shape === "url").slice(0, MAX_TARGETS);
  const details = values.filter(({ role, text }) => role === "detail" && /\S \S|[\u3040-\ud7ff]/.test(text));
  return [
    ...values.filter(({ role }) => role !== "detail").slice(0, MAX_TARGETS),
    ...details.slice(0, MAX_DETAILS),
  ];
}

/** What the checks find, less what a person's approval settles. One who only said yes did not see what we block. */
export function examine(facts: Case, cover: Cover): Finding[] {
  const found = cover === "exact" ? [] : CALL_DETECTORS.flatMap(({ run }) => run(facts));
  return [...found.filter((finding) => cover === "none" || riskOf(finding) >= BLOCK_RISK), ...gapsIn(facts)];
}

function gapsIn({ call, values, history }: Case): Finding[] {
  const gap = (why: Param): Finding =>
    overLimit("run-limits", call.path, say.incomplete({ call: call.label, why }));
  if (!call.complete || call.values.filter(({ role }) => role !== "detail").length > MAX_TARGETS) {
    return [gap("its arguments are too many or too deeply nested")];
  }
  const destinations = values.filter(({ role }) => role === "destination");
  const canHarm = call.verb !== "read" || destinations.some(({ address }) => address?.shape === "url");
  if (canHarm && history.forgotten !== undefined)
    return [gap(say.outgrown({ step: history.forgotten.label }))];
  if (canHarm && destinations.some(({ complete }) => !complete))
    return [gap("too many values resemble its destination")];
  return [];
}

/** Riskiest first, with one finding for each check and argument. */
export function ranked(findings: readonly Finding[]): Finding[] {
  const distinct = new Map<string, Finding>();
  for (const finding of findings.toSorted((one, other) => riskOf(other) - riskOf(one))) {
    const key = `${finding.ruleId} ${finding.path}`;
    if (!distinct.has(key)) distinct.set(key, finding);
  }
  return [...distinct.values()].filter(
    (finding, at) => at < MAX_FINDINGS || finding.code === "CHECK_INCOMPLETE",
  );
}
