import type { Finding } from "../../detectors/finding.js";
import type { ToolCall } from "../../detectors/inputs.js";
import type { Machine } from "../../editors/places.js";
import { canonicalSha256 } from "../../hash.js";
import { plainJson } from "../../guard/plain-json.js";
import { isPolicyFile, loadPolicies } from "../../guard/policy/load.js";
import type { Policy } from "../../guard/policy/policy.js";
import { judge } from "../../guard/verdict.js";
import type { HookReply, ToolEvent } from "./events.js";
import type { Memory } from "./memory.js";
import { type HookOptions, withinLimit } from "./options.js";
import { OwnFiles } from "./own-files.js";
import { CALL_PATH, judgeCall } from "./replay.js";
import { callReply } from "./replies.js";
import { tamperingBy } from "./tampering.js";
import { callOf, targetOf } from "./tools.js";

export async function onCall(
  event: ToolEvent,
  memory: Memory,
  options: HookOptions,
  machine: Machine,
): Promise<HookReply | undefined> {
  const proposed = callOf(event);
  if (!proposed) return undefined;
  const call = plainJson(proposed) as ToolCall;
  withinLimit(JSON.stringify(call));
  const policy = (await loadPolicies(options.policy)).chosen;
  const findings = [...judgeCall(call, memory, policy), ...(await byOwnRules(call, policy, options))];
  const inputSha256 = findings.length > 0 ? canonicalSha256(call) : undefined;
  const verdict = judge(findings, policy, { tool: call.tool, inputSha256 });

  const given = [
    ...(options.rules ?? []),
    ...(options.policy && isPolicyFile(options.policy) ? [options.policy] : []),
  ];
  const tampering = tamperingBy(call, event.cwd, new OwnFiles(machine, given), policy);
  if (tampering !== undefined)
    return callReply(verdict, `This call ${tampering}. Allow it only if you asked for that.`, options.mode);
  const target = targetOf(event);
  if (event.id === undefined || !memory.hasNoted("withheld", target) || memory.hasNoted("shown", target))
    return callReply(verdict, undefined, options.mode);
  memory.note("asked", event.id);
  return callReply(
    verdict,
    "This was withheld before, as a likely prompt injection. Let Claude read it?",
    options.mode,
  );
}

/** Only the user's own rules match calls, so without any the rules are not even loaded. */
async function byOwnRules(
  call: ToolCall,
  policy: Policy,
  { policy: choice, rules }: HookOptions,
): Promise<Finding[]> {
  if (!rules && !policy.semantic.required) return [];
  const [{ loadCore }, { Reader }, { RunRules }] = await Promise.all([
    import("../../guard/core.js"),
    import("../../guard/reader.js"),
    import("../../guard/run-rules.js"),
  ]);
  const core = await loadCore({ policy: choice, rules });
  const step = { event: { kind: "tool_call", ...call }, path: CALL_PATH } as const;
  return new RunRules(core, policy).inspect([step], new Reader(core, policy));
}
