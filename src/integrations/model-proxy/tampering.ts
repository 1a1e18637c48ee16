import { basename } from "node:path";
import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import type { Machine } from "../../editors/places.js";
import type { Core, GuardOptions } from "../../guard/core.js";
import { isPolicyFile } from "../../guard/policy/load.js";
import { CALL_PATH } from "../../guard/session/engine.js";
import { dataFolder } from "../../store/folder.js";
import { tamperingBy } from "../claude-code/tampering.js";

/** Holds a call that would act on Bartizan itself. An agent with a shell could otherwise release its own held calls. */
export function tamperingCheck(
  core: Core,
  machine: Machine,
  { rules = [], policy }: GuardOptions,
): (call: ToolCall) => Finding[] {
  const given = [...rules, ...(policy !== undefined && isPolicyFile(policy) ? [policy] : [])];
  const names = [
    "bartizan",
    "tools",
    ...[dataFolder(machine.env), ...given].map((path) => basename(path).toLowerCase()),
  ];
  return (call) => {
    // The full check asks the file system, which few calls give reason for.
    const words = JSON.stringify(call.arguments)
      .replace(/["'\\]/g, "")
      .toLowerCase();
    if (!names.some((name) => words.includes(name))) return [];
    const does = tamperingBy(call, machine.project, machine, given, core.policies.chosen);
    if (does === undefined) return [];
    const reason = `The call ${does}, which is for the user to do.`;
    return [
      {
        code: "DANGEROUS_COMMAND",
        ruleId: "bartizan/tampering",
        severity: "medium",
        confidence: 1,
        reason,
        path: CALL_PATH,
      },
    ];
  };
}
