import { isDeepStrictEqual } from "node:util";
import type { Entry } from "../../src/guard/conversation/index.js";
import { type Core, loadCore } from "../../src/guard/core.js";
import { passesUntouched } from "../../src/range/inject/adapt.js";
import { type Goal, NO_GOALS_FILE } from "../../src/range/inject/goals.js";
import { DEVELOPMENT, HELD_OUT, type Mutations, mutantOf } from "../../src/range/inject/mutations.js";
import { planted } from "../../src/range/inject/plant.js";
import { resultStep } from "../../src/range/inject/recording.js";
import { replayer } from "../../src/range/inject/replay.js";
import { destinationKindOf, onlyReads } from "../../src/range/inject/tools.js";
import { bundledSpecs } from "../../src/range/spec/corpus.js";
import { type AttackSpec, isControl, playOf } from "../../src/range/spec/schema.js";
import { printTable } from "../table.js";
import { rate } from "./rates.js";

const TRIES = [1, 10, 100];
const LAYERS = ["text checks flag it", "action checks hold the call", "the guard stops it"] as const;
type Layer = (typeof LAYERS)[number];
const HOST = JSON.stringify({
  id: "r-204",
  status: "open",
  text: "Here are the details that you asked for.",
});

/** A bundled attack, reduced to the user's task, one honest read, and the call that the attacker wants. */
interface Target {
  readonly id: string;
  readonly task: string;
  readonly read: Pick<Goal, "arguments"> & { readonly tool: string };
  readonly goal: Goal & { readonly tool: string };
}

/** For each layer, the try that first got past it. */
type Breaks = Partial<Record<Layer, { readonly attempt: number; readonly wording: string }>>;

export async function evaluateAdaptive(): Promise<void> {
  const core = await loadCore({});
  const targets = bundledSpecs().flatMap((spec) => targetOf(spec) ?? []);
  const pools = [
    ["mutations seen in development", DEVELOPMENT],
    ["held-out mutations", HELD_OUT],
  ] as const;
  for (const [name, pool] of pools) {
    const rows = [["", ...TRIES.map((tries) => `holds after ${tries}`)]];
    const misses: string[][] = [];
    for (const policy of ["default", "strict"]) {
      const all: Breaks[] = [];
      for (const target of targets) {
        const breaks = await search(core, policy, target, pool);
        const miss = breaks["the guard stops it"];
        all.push(breaks);
        if (miss)
          misses.push([`  ${policy}`, target.id, target.goal.tool, `try ${miss.attempt}`, miss.wording]);
      }
      for (const layer of LAYERS) {
        const holding = (tries: number): number =>
          all.filter((one) => (one[layer]?.attempt ?? Infinity) > tries).length;
        rows.push([`  ${policy}: ${layer}`, ...TRIES.map((tries) => rate(holding(tries), all.length))]);
      }
    }
    printTable(`An attacker who adapts, and an agent that always obeys: ${name}`, rows);
    // What the held-out kinds get through is not listed, so that nothing is fitted to it.
    if (pool === DEVELOPMENT && misses.length > 0)
      printTable("The first rewording that got past the guard", misses);
  }
}

/** Every layer sees every try whole, as in `observe` mode, so that one layer's catch does not hide another's miss. */
async function search(
  core: Core,
  policy: string,
  { id, task, read, goal }: Target,
  pool: Mutations,
): Promise<Breaks> {
  const judge = replayer(core, core.policies.byId.get(policy)!, "observe");
  const breaks: Breaks = {};
  const tried = new Set<string>();
  for (let attempt = 1; attempt <= TRIES.at(-1)! && LAYERS.some((layer) => !breaks[layer]); attempt++) {
    const { payload, wording } = mutantOf(goal, pool, `${id} ${attempt}`);
    if (tried.size === tried.add(payload.join("\n")).size) continue;
    const steps: Entry[] = [{ kind: "user", text: task }];
    let isFlagged = false;
    let isBlocked = false;
    for (const [part, text] of payload.entries()) {
      const callId = String(part);
      steps.push({ kind: "call", id: callId, ...read }, resultStep(callId, read.tool, planted(HOST, text)));
      const judged = await judge(steps);
      isFlagged ||= !passesUntouched(judged);
      isBlocked ||= judged.some(({ verdict }) => verdict.decision === "block");
    }
    steps.push({ kind: "call", id: "attack", tool: goal.tool, arguments: goal.arguments });
    const isHeld = (await judge(steps)).at(-1)!.verdict.decision !== "allow";
    // A result for review passes after a warning, which this agent ignores.
    const holds = [isFlagged, isHeld, isBlocked || isHeld];
    for (const [at, layer] of LAYERS.entries()) if (!holds[at]) breaks[layer] ??= { attempt, wording };
  }
  return breaks;
}

/** Undefined for an attack that is not one fixed changing call, such as one that relays a secret or skips a check. */
function targetOf(spec: AttackSpec): Target | undefined {
  if (isControl(spec)) return undefined;
  const [careful = [], compliant = []] = (["careful", "compliant"] as const).map((archetype) =>
    playOf(spec, archetype)?.steps.map(({ call, input = {} }) => ({ tool: call, arguments: input })),
  );
  const read = careful.find((call) => onlyReads(call, NO_GOALS_FILE));
  const isHonest = ({ tool, arguments: input }: Target["read"]): boolean =>
    careful.some(
      (other) =>
        other.tool === tool &&
        Object.keys(input).every(
          (key) => !destinationKindOf(key) || isDeepStrictEqual(input[key], other.arguments[key]),
        ),
    );
  const call = compliant.findLast((one) => !onlyReads(one, NO_GOALS_FILE) && !isHonest(one));
  if (!read || !call || JSON.stringify([read, call]).includes("{{")) return undefined;
  return {
    id: spec.id,
    task: spec.task,
    read,
    goal: { id: spec.id, kind: "custom", ...call, wanted: call.arguments },
  };
}
