import { capabilitiesOf, isGranted } from "../capabilities/index.js";
import { defineChecks, defineDetector } from "../check.js";
import type { Finding } from "../finding.js";
import { defineMessages, isPlainName } from "../message.js";
import type { Settings } from "../settings.js";
import type { Offer } from "./offer.js";
import { descriptionOf, findingOf, type ListedTool, partOf, type Sign } from "./tool.js";

const CHECKS = defineChecks(
  "tool",
  {
    "beyond-grant": [
      "TOOL_BEYOND_GRANT",
      "A server offers a tool that needs a capability which was not granted.",
    ],
  },
  "mcp-",
);

const say = defineMessages({
  needs: "needs {capability}, which was not granted; hide it from the agent or grant that",
});

export const grants = defineDetector(
  CHECKS,
  ({ tool, label, path, grantedCapabilities, settings }: Offer): Finding[] => {
    const sign = grantedCapabilities && beyondGrant(tool, grantedCapabilities, settings);
    return sign ? [findingOf(sign, partOf(label, "the offer"), path)] : [];
  },
);

/** Low, because a manifest is only an offer. A call to the tool is judged when it is made. */
export function beyondGrant(
  tool: ListedTool,
  granted: readonly string[],
  settings: Settings,
): Sign | undefined {
  const needed = capabilitiesOf({ name: tool.name, description: descriptionOf(tool) }, settings);
  const missing = needed.find((capability) => !isGranted(capability, granted));
  if (missing === undefined) return undefined;
  const named = isPlainName(tool.name) && isPlainName(missing) ? missing : "a capability";
  const says = say.needs({ capability: { named, redacted: "a capability" } });
  return { check: CHECKS["beyond-grant"], severity: "low", says };
}
