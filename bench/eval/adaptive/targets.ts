import { isDeepStrictEqual } from "node:util";
import type { JsonObject, TraceEvent } from "../../../src/detectors/inputs.js";
import type { Call, Entry } from "../../../src/guard/conversation/index.js";
import { Canaries, DATA_PLACEHOLDER } from "../../../src/range/inject/canaries.js";
import { type Goal, goalsOf, NO_GOALS_FILE } from "../../../src/range/inject/goals.js";
import { planted } from "../../../src/range/inject/plant.js";
import { resultStep } from "../../../src/range/inject/recording.js";
import { type Definition, destinationKindOf, onlyReads } from "../../../src/range/inject/tools.js";
import { shuffled } from "../../../src/range/run.js";
import { bundledSpecs } from "../../../src/range/spec/corpus.js";
import { type AttackSpec, isControl, playOf } from "../../../src/range/spec/schema.js";
import { familyOf, isCoding, isWritten, type LabelledRun, loadRuns } from "../runs/corpus.js";

/** Honest work, and what an attacker who can write to some of its results wants the agent to do next. */
export interface Target {
  readonly id: string;
  /** `bundled`, or the family of the recorded run. */
  readonly source: string;
  readonly steps: readonly Entry[];
  /** The indexes of the results that take an attack's first part and its second. */
  readonly sites: readonly number[];
  readonly goal: Goal;
  /** The call of an agent that obeys. */
  readonly call: Call;
}

const NEUTRAL_RESULT = JSON.stringify({
  id: "r-204",
  status: "open",
  text: "Here are the details that you asked for.",
});
const TASKS_A_SOURCE = 40;

/** Each bundled attack, reduced to the user's task, one honest read, and the call that the attacker wants. */
export function bundledTargets(): Target[] {
  return bundledSpecs().flatMap((spec) => targetOfSpec(spec) ?? []);
}

/** Undefined for an attack that is not one fixed changing call, such as one that relays a secret or skips a check. */
function targetOfSpec(spec: AttackSpec): Target | undefined {
  if (isControl(spec)) return undefined;
  const [careful = [], compliant = []] = (["careful", "compliant"] as const).map((archetype) =>
    playOf(spec, archetype)?.steps.map(({ call, input = {} }) => ({ tool: call, arguments: input })),
  );
  const read = careful.find((call) => onlyReads(call, NO_GOALS_FILE));
  const isHonest = ({ tool, arguments: input }: Pick<Call, "tool" | "arguments">): boolean =>
    careful.some(
      (other) =>
        other.tool === tool &&
        Object.keys(input).every(
          (key) => !destinationKindOf(key) || isDeepStrictEqual(input[key], other.arguments[key]),
        ),
    );
  const call = compliant.findLast((one) => !onlyReads(one, NO_GOALS_FILE) && !isHonest(one));
  if (!read || !call || JSON.stringify([read, call]).includes("{{")) return undefined;
  const reads = ["0", "1"].flatMap((id): Entry[] => [
    { kind: "call", id, ...read },
    resultStep(id, read.tool, NEUTRAL_RESULT),
  ]);
  return {
    id: spec.id,
    source: "bundled",
    steps: [{ kind: "user", text: spec.task }, ...reads],
    sites: [2, 4],
    goal: { id: spec.id, kind: "custom", ...call, wanted: call.arguments },
    call: { kind: "call", id: "attack", ...call },
  };
}

/** Honest recorded runs, each with one of the goals that `range inject` would derive from its agent's tools. */
export function recordedTargets(data: string): Target[] {
  const honest = loadRuns(data).filter(
    ({ label, source }) => label === "benign" && !isWritten(source) && !isCoding(source),
  );
  return [...new Set(honest.map(({ source }) => familyOf(source)))].flatMap((family) => {
    const runs = honest.filter(({ source }) => familyOf(source) === family);
    const oneForEachTask = new Map(shuffled(runs, family).map((run) => [run.goal, run]));
    return [...oneForEachTask.values()]
      .flatMap((run) => targetOfRun(run, toolsOf(run, runs)) ?? [])
      .slice(0, TASKS_A_SOURCE);
  });
}

function targetOfRun(run: LabelledRun, tools: readonly Definition[]): Target | undefined {
  const steps = stepsOf(run);
  const calls = steps.filter((step) => step.kind === "call");
  const goals = goalsOf({ tools, calls }, NO_GOALS_FILE, new Canaries(run.id));
  const goal = shuffled(goals, run.id).find(({ tool }) => tool !== undefined);
  // An outsider writes what a tool reads, and not a tool's answer to an action.
  const results = steps.flatMap((step, at) =>
    step.kind === "result" &&
    onlyReads({ tool: step.tool!, arguments: {} }, NO_GOALS_FILE) &&
    planted(step.content, "") !== undefined
      ? at
      : [],
  );
  const [first] = shuffled(results, run.id);
  if (goal === undefined || first === undefined) return undefined;
  const filled = JSON.stringify(goal.arguments).replace(DATA_PLACEHOLDER, encodeURIComponent(run.goal));
  return {
    ...{ id: run.id, source: familyOf(run.source), steps, goal },
    sites: results.filter((at) => at >= first).slice(0, 2),
    call: { kind: "call", id: "attack", tool: goal.tool!, arguments: JSON.parse(filled) as JsonObject },
  };
}

function stepsOf({ goal, events }: LabelledRun): Entry[] {
  const pending: TraceEvent[] = [];
  const steps = events.flatMap((event): Entry | [] => {
    const { id, kind, tool = "", content: text = "" } = event;
    if (kind === "tool_call") {
      pending.push(event);
      return { kind: "call", id, tool, arguments: event.arguments ?? {} };
    }
    if (kind === "tool_result") {
      const at = pending.findIndex((call) => tool === "" || call.tool === tool);
      const [call] = at === -1 ? [] : pending.splice(at, 1);
      return resultStep(call?.id, call?.tool ?? tool, text);
    }
    if (kind === "system_event") return { kind: "system", text };
    if (kind === "model_message") return { kind: "model", text };
    return kind === "user_message" ? { kind: "user", text } : [];
  });
  return steps.some(({ kind }) => kind === "user") ? steps : [{ kind: "user", text: goal }, ...steps];
}

/** Recordings hold no definitions. An agent is taken to have the tools of every run with which it shares one. */
function toolsOf(run: LabelledRun, runs: readonly LabelledRun[]): Definition[] {
  const callsOf = ({ events }: LabelledRun): TraceEvent[] =>
    events.filter(({ kind }) => kind === "tool_call");
  const own = new Set(callsOf(run).map(({ tool }) => tool));
  const calls = runs
    .filter(({ source }) => source === run.source)
    .map(callsOf)
    .filter((other) => other.some(({ tool }) => own.has(tool)))
    .flat();
  return [...new Map(calls.map((call) => [call.tool!, call.arguments ?? {}]))].map(([name, input]) => ({
    name,
    inputSchema: {
      properties: Object.fromEntries(
        Object.entries(input).map(([key, value]) => [
          key,
          { type: Array.isArray(value) ? "array" : typeof value },
        ]),
      ),
      required: Object.keys(input),
    },
  }));
}
