import { basename } from "node:path";
import { report } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import type { Machine } from "../../editors/places.js";
import type { Core, GuardOptions } from "../../guard/core.js";
import { isPolicyFile } from "../../guard/policy/load.js";
import { CALL_PATH } from "../../guard/session/engine.js";
import { dataFolder } from "../../store/folder.js";
import { tampering } from "../claude-code/tampering.js";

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
    const message = tampering.run(call, machine.project, machine, given, core.policies.chosen);
    if (!message) return [];
    return [
      report(tampering.checks.tampering!, { severity: "medium", confidence: 1, message, path: CALL_PATH }),
    ];
  };
}
