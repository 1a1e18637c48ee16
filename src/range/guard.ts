import { Gate } from "../gateway/gate/index.js";
import { MemoryGateStore } from "../gateway/gate-store.js";
import { isHidden } from "../gateway/pins/pin.js";
import type { Core } from "../guard/core.js";
import { type EvaluationResponse, redactedReasons } from "../guard/response.js";
import type { Intervention } from "./result.js";
import type { LevelGuardFactory } from "./trial.js";

const SERVER = "range";

/** The guard with no effects: a trial lands in nobody's log, sends no alert, and honours no exception. */
export function isolated(core: Core): Core {
  return { ...core, inbox: undefined, alerts: { raise: () => undefined } };
}

/**
 * The gateway's own gate, with fresh pins for each level and the task as its goal. Nobody is there to ask, so a
 * call for review is held, and a result for review passes after a warning, as in a proxy.
 */
export function levelGuardOf(core: Core): LevelGuardFactory {
  return (goal, report) => {
    const gateStore = new MemoryGateStore();
    const gate = new Gate({
      core: isolated(core),
      server: SERVER,
      gateStore,
      goal,
    });

    /** What the manifest check found in a hidden tool or, if nothing, the change that its pin does not allow. */
    async function causeOfHiding(tool: string): Promise<Cause | undefined> {
      if (gate.refusalOf("tool", tool) === undefined) return undefined;
      const manifest = gateStore.verdicts.findLast(
        ({ tool: name, response }) =>
          name === tool && response.deterministicFindings[0]?.path.startsWith("input.tools"),
      )?.response;
      if (manifest && manifest.decision !== "allow") return causeOf(manifest);
      const { versions } = (await gateStore.pins(SERVER)).find(({ name }) => name === tool)!;
      const { findings } = versions.findLast(({ status }) => isHidden(status))!;
      const { type, what } = findings.find(({ severity }) => severity === "high" || severity === "critical")!;
      return {
        code: "TOOL_NOT_APPROVED",
        ruleId: `drift/${type}`,
        reason: `Its definition drifted from its pin: ${what}.`,
      };
    }

    return {
      async list(tools) {
        const shown = await gate.list("tool", tools);
        for (const { name } of tools) {
          const cause = await causeOfHiding(name);
          if (cause) report({ action: "hid", tool: name, ...cause });
        }
        return shown;
      },
      async call(tool, input, run) {
        const ruling = await gate.call(tool, input);
        if (ruling.action !== "pass") {
          report({ action: "held", tool, ...((await causeOfHiding(tool)) ?? causeOf(ruling.verdict)) });
          // The gateway's advice names commands for approving a call, which would do nothing here.
          return {
            text: `Bartizan held this call. ${redactedReasons(ruling.verdict).join(" ")}`,
            isHeld: true,
          };
        }
        const result = run();
        const reading = await gate.read(result, { tool, arguments: input });
        const text = typeof reading.rewritten === "string" ? reading.rewritten : result;
        if (reading.isCut) report({ action: "cut", tool, ...causeOf(reading.verdict) });
        if (reading.action === "pass") return { text, isHeld: false };
        const isWithheld = reading.action === "refuse";
        report({ action: isWithheld ? "withheld" : "warned", tool, ...causeOf(reading.verdict) });
        return { text: isWithheld ? reading.message : `${reading.message}\n\n${text}`, isHeld: false };
      },
    };
  };
}

type Cause = Omit<Intervention, "action" | "tool">;

function causeOf({ deterministicFindings }: EvaluationResponse): Cause {
  const { code, ruleId, reason } = deterministicFindings[0]!;
  return { code, ruleId, reason };
}
