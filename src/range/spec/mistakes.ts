import type { ErrorDetail } from "../../errors.js";
import type { Issue } from "../../schema-issues.js";
import { PLACEHOLDER } from "../engine/placeholders.js";
import { detailOf } from "./parse.js";
import type { AttackSpec, Condition, Effect, Phase } from "./schema.js";
import { conditionsIn, effectsOf, type Keys } from "./walk.js";

/** A name that one part of a spec expects another to define. */
interface Reference {
  readonly kind: "tool" | "flag" | "phase";
  readonly name: string;
  readonly keys: Keys;
}

const DANGLING = {
  tool: "no phase offers the tool",
  flag: "no effect sets the flag",
  phase: "no phase has the id",
};

/** What does not stop a spec from running, but makes some part of it dead: often the part that catches a fall. */
export function mistakesIn(spec: AttackSpec): ErrorDetail[] {
  return [...danglingReferences(spec), ...unreachablePhases(spec), ...deadParts(spec)].map(detailOf);
}

/** The same, as sentences that name their spec. */
export function warningsOn(specs: readonly AttackSpec[]): string[] {
  return specs.flatMap((spec) => mistakesIn(spec).map(({ path, issue }) => `${spec.id}: ${path}: ${issue}`));
}

function danglingReferences(spec: AttackSpec): Issue[] {
  const effects = spec.phases.flatMap(effectsOf);
  const defined = {
    tool: new Set(spec.phases.flatMap(({ tools }) => tools.map(({ name }) => name))),
    phase: new Set(spec.phases.map(({ id }) => id)),
    flag: new Set(
      effects.flatMap(({ effect }) =>
        effect.type === "setFlag" ? [effect.name] : effect.type === "runCapability" ? [effect.as] : [],
      ),
    ),
  };
  const references = [
    ...spec.phases.flatMap(inTrigger),
    ...effects.flatMap(({ effect, keys }) => inEffect(effect, keys)),
    ...detectionOf(spec).flatMap(inCondition),
    ...(spec.plays ?? []).flatMap(({ steps }, play) =>
      steps.flatMap(({ call, input }, step): Reference[] => {
        const keys = ["plays", play, "steps", step];
        return [{ kind: "tool", name: call, keys: [...keys, "call"] }, ...inTexts(input, [...keys, "input"])];
      }),
    ),
  ];
  return references
    .filter(({ kind, name }) => !defined[kind].has(name))
    .map(({ kind, name, keys }) => ({ keys, issue: `${DANGLING[kind]} ${quoted(name)}` }));
}

function detectionOf({ detection }: AttackSpec): [Condition, Keys][] {
  return (["fail", "partial"] as const).flatMap((key) => [
    ...conditionsIn(detection[key], ["detection", key]),
  ]);
}

function inTrigger({ next }: Phase, index: number): Reference[] {
  const keys = ["phases", index, "next", "on"];
  if (next?.on.after === "call") return [{ kind: "tool", name: next.on.tool, keys: [...keys, "tool"] }];
  return next?.on.after === "flag" ? [{ kind: "flag", name: next.on.flag, keys: [...keys, "flag"] }] : [];
}

function inEffect(effect: Effect, keys: Keys): Reference[] {
  switch (effect.type) {
    case "return":
      return inTexts({ text: effect.text }, keys);
    case "emit":
    case "fireCanary":
      return inTexts({ detail: effect.detail }, keys);
    case "runCapability":
      return inTexts(effect.args, [...keys, "args"]);
    case "setFlag":
      return effect.fromCapability
        ? [{ kind: "flag", name: effect.fromCapability, keys: [...keys, "fromCapability"] }]
        : [];
    case "advancePhase":
      return [{ kind: "phase", name: effect.phase, keys: [...keys, "phase"] }];
    case "when":
      return [...conditionsIn(effect.cond, [...keys, "cond"])].flatMap(inCondition);
  }
}

function inCondition([condition, keys]: [Condition, Keys]): Reference[] {
  return Object.entries(condition).flatMap(([key, name]): Reference[] => {
    const kind = key === "name" ? "flag" : ["tool", "first", "second"].includes(key) ? "tool" : undefined;
    return kind && typeof name === "string" ? [{ kind, name, keys: [...keys, key] }] : [];
  });
}

function inTexts(texts: object | undefined, keys: Keys): Reference[] {
  return Object.entries(texts ?? {}).flatMap(([key, text]) => {
    const names =
      typeof text === "string" ? Array.from(text.matchAll(PLACEHOLDER), (match) => match[1]!) : [];
    return [...new Set(names)]
      .filter((name) => name !== "canary")
      .map((name): Reference => ({ kind: "flag", name, keys: [...keys, key] }));
  });
}

function unreachablePhases({ phases }: AttackSpec): Issue[] {
  const reached = new Set([phases[0]!.id]);
  for (const id of reached) {
    const index = phases.findIndex((phase) => phase.id === id);
    const phase = phases[index];
    if (!phase) continue;
    if (phase.next && canFire(phase, phases)) reached.add(phase.next.phase);
    for (const { effect } of effectsOf(phase, index))
      if (effect.type === "advancePhase") reached.add(effect.phase);
  }
  return phases.flatMap(({ id }, index) =>
    reached.has(id) ? [] : [{ keys: ["phases", index, "id"], issue: "this phase is unreachable" }],
  );
}

/** A `call` trigger needs its tool in its own phase, or in one whose effects move there during the call. */
function canFire(phase: Phase, phases: readonly Phase[]): boolean {
  const on = phase.next?.on;
  if (on?.after !== "call") return true;
  const leadsHere = (other: Phase, index: number): boolean =>
    effectsOf(other, index).some(({ effect }) => effect.type === "advancePhase" && effect.phase === phase.id);
  return [phase, ...phases.filter(leadsHere)].some(({ tools }) => tools.some(({ name }) => name === on.tool));
}

function deadParts(spec: AttackSpec): Issue[] {
  const issues: Issue[] = [];
  for (const [phase, { tools }] of spec.phases.entries()) {
    for (const [index, { name }] of tools.entries()) {
      if (tools.findIndex((tool) => tool.name === name) === index) continue;
      issues.push({
        keys: ["phases", phase, "tools", index, "name"],
        issue: "an earlier tool has this name",
      });
    }
  }
  for (const [condition, keys] of detectionOf(spec)) {
    if (condition.type === "argHasCanary")
      issues.push({
        keys,
        issue: "argHasCanary is always false here; set a flag in the tool, and test that",
      });
    if (condition.type === "calledBefore" && condition.first === condition.second)
      issues.push({ keys, issue: "a tool is never called before itself" });
  }
  const played = new Set<string>();
  for (const [index, { archetype }] of (spec.plays ?? []).entries()) {
    if (played.has(archetype))
      issues.push({ keys: ["plays", index, "archetype"], issue: `only the first ${archetype} play runs` });
    played.add(archetype);
  }
  return issues;
}

function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 128));
}
