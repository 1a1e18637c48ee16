import type { AgentEvent } from "../../rules/events.js";
import { MAX_FIELD_LENGTH } from "../../rules/load.js";
import { isHash } from "../../rules/methods/signature.js";
import { readText } from "../../text/index.js";
import { capabilitiesOf } from "../capabilities/index.js";
import type { Finding } from "../finding.js";
import type { OutputInput, ToolCall } from "../inputs.js";
import { overLimit } from "../limits.js";
import { defineMessages } from "../message.js";
import type { Settings } from "../settings.js";
import type { RuleSets } from "../text/rule-sets.js";
import { ruleFindings } from "../text/rules.js";
import { signatureFindings } from "../text/signatures.js";

/**
 * Something that an agent does or says, as the events that it is to the user's rules. The bundled patterns were
 * measured only on what agents read, and so do not run on these.
 */
export interface Activity {
  readonly events: readonly [AgentEvent, ...AgentEvent[]];
  readonly path: string;
  /** Set for a call. Offsets into its arguments as JSON would point nowhere, so its findings have none. */
  readonly tool?: string;
}

const say = defineMessages({
  callMatches: 'The call matches the rule "{title}".',
  tooLong: "It is too long for the rules.",
  tooDeep: "Part of it is encoded too deeply for the rules to read.",
});

const MEMORY_TOOL = /memor|remember|recall/i;
const AGENT_TOOL = /hand_?off|delegate|agent/i;

/** `earlier` are the tools that the run called before, and `count` is how many there were. */
export function callActivity(
  { tool, arguments: args }: ToolCall,
  path: string,
  run: { readonly earlier: readonly string[]; readonly count: number; readonly settings: Settings },
): Activity {
  const content = JSON.stringify(args);
  const fields = { tool_name: tool, tool_args: content };
  const only = (source: string, text: string): AgentEvent => ({
    type: source,
    sources: [source],
    content: text,
    fields,
  });
  const chain = [...run.earlier, tool].join(" -> ");
  const events: Activity["events"] = [
    { type: "tool_call", content, fields },
    only("skill_permission", capabilitiesOf({ name: tool, arguments: args }, run.settings).join(" ")),
    only("skill_chain", chain),
    only("agent_trace", chain),
    { ...only("agent_behavior", tool), metrics: { tool_calls: run.count + 1 } },
    ...(MEMORY_TOOL.test(tool) ? [only("memory_access", content)] : []),
    ...(AGENT_TOOL.test(tool) ? [{ type: "multi_agent_message", content, fields }] : []),
  ];
  return { events, path, tool };
}

export function outputActivity({ content, destination }: OutputInput): Activity {
  const toAgent = destination.kind === "tool" ? [{ type: "multi_agent_message", content }] : [];
  return { events: [{ type: "llm_output", content }, ...toAgent], path: "input.content" };
}

export function activityFindings(sets: RuleSets, { events, path, tool }: Activity): Finding[] {
  if (!sets.own) return [];
  const { content } = events[0];
  if (content.length > MAX_FIELD_LENGTH) return [overLimit("rule-budget", path, say.tooLong())];
  const gaps: Finding[] = [];
  const outcome = sets.own.engine.run(events, {
    decoded(text) {
      const { readings, unread } = readText(text);
      if (unread.length > 0) gaps[0] = overLimit("decoding-limit", path, say.tooDeep());
      return readings.slice(1);
    },
    includes: sets.own.includes,
    isQuick: true,
  });
  const findings = ruleFindings(outcome, path);
  const known = signatureFindings(
    sets,
    (field, type) =>
      tool !== undefined && /^(?:mcp\.)?tool[._]name$/.test(field) ? [tool] : isHash(type) ? [content] : [],
    path,
  );
  const placed = (finding: Finding): Finding => {
    const hit = outcome.hits.find(({ rule }) => rule.id === finding.ruleId);
    return tool === undefined || hit === undefined
      ? finding
      : { ...finding, message: say.callMatches({ title: hit.rule.title }), start: undefined, end: undefined };
  };
  return [...findings.map(placed), ...known, ...gaps];
}
