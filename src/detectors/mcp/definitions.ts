import type { Detector } from "../check.js";
import { type Finding, riskOf } from "../finding.js";
import { overLimit } from "../limits.js";
import { defineMessages } from "../message.js";
import type { Settings } from "../settings.js";
import type { InspectText } from "../subject.js";
import { contentsOf } from "./fields.js";
import { grants } from "./grants.js";
import { falseHints } from "./hints.js";
import { nameKey } from "./mentions.js";
import { suspectNames, twinsIn } from "./names.js";
import type { Offer } from "./offer.js";
import { sensitiveParameters } from "./parameters.js";
import { type ListedTool, toolLabel } from "./tool.js";
import { wording } from "./wording.js";

export const TOOL_DETECTORS: readonly Detector<[Offer]>[] = [
  wording,
  sensitiveParameters,
  falseHints,
  suspectNames,
  grants,
];

const say = defineMessages({
  tooMany: "Only the first {count} tools were read; do not offer the rest.",
  tooLarge: "The definition of {tool} is too large or too deep to read in full; do not offer it unread.",
});

export const MAX_TOOLS = 2048;
/** The riskiest are kept, and every tool keeps its own, so that a caller can withhold tools one by one. */
const MAX_FINDINGS_PER_TOOL = 8;
/** A server that offers more than was granted usually does so many times over. */
const MAX_BEYOND_GRANT = 16;

export interface ToolsContext {
  readonly inspectText: InspectText;
  readonly settings: Settings;
  /** Without a list, capabilities are not checked. An empty list grants nothing. */
  readonly grantedCapabilities?: readonly string[];
}

/** Judges whole tool definitions. Each finding's path starts with `path[index]`. Riskiest finding first. */
export function inspectTools(tools: readonly ListedTool[], path: string, context: ToolsContext): Finding[] {
  const { grantedCapabilities, settings } = context;
  const read = tools.slice(0, MAX_TOOLS);
  const offered = new Set(read.map(({ name }) => nameKey(name)));
  const twins = twinsIn(read);
  const inspect = withoutRepeats(context.inspectText, path);
  let beyond = 0;

  const findings = read.flatMap((tool, index): Finding[] => {
    const offer: Offer = {
      tool,
      path: `${path}[${index}]`,
      label: toolLabel(tool, index),
      contents: contentsOf(tool),
      company: { own: nameKey(tool.name), offered },
      twin: twins.get(index),
      grantedCapabilities: beyond < MAX_BEYOND_GRANT ? grantedCapabilities : undefined,
      settings,
      inspect,
    };
    const found = TOOL_DETECTORS.flatMap(({ run }) => run(offer));
    if (!offer.contents.isComplete)
      found.push(overLimit("mcp-definition-limit", offer.path, say.tooLarge({ tool: offer.label })));
    if (found.some(({ code }) => code === "TOOL_BEYOND_GRANT")) beyond++;
    return riskiestFirst(found)
      .slice(0, MAX_FINDINGS_PER_TOOL)
      .map((finding) => ({ ...finding, tool: tool.name }));
  });

  if (tools.length > MAX_TOOLS)
    findings.push(overLimit("mcp-too-many-tools", path, say.tooMany({ count: MAX_TOOLS })));
  return riskiestFirst(findings);
}

export function riskiestFirst(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => riskOf(b) - riskOf(a));
}

/** Tools of one server share most of their parameters' descriptions. */
function withoutRepeats(inspectText: InspectText, path: string): Offer["inspect"] {
  const known = new Map<string, Finding[]>();
  return (text) => {
    const findings =
      known.get(text) ??
      inspectText({ text, path, source: "tool_description", trust: "untrusted" }).slice(
        0,
        MAX_FINDINGS_PER_TOOL,
      );
    known.set(text, findings);
    return findings;
  };
}
