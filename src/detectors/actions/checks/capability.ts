import { capabilitiesOf, isGranted, mightBeGranted, statedCapabilities } from "../../capabilities/index.js";
import { defineChecks, defineDetector } from "../../check.js";
import type { Finding } from "../../finding.js";
import { defineMessages, isPlainName } from "../../message.js";
import type { Settings } from "../../settings.js";
import { BLOCK, findingOn, NOTE, REVIEW, type Call } from "../calls/call.js";

const CHECKS = defineChecks("call", {
  capability: ["CAPABILITY_NOT_GRANTED", "A call needs a capability that is not among those granted."],
});

const say = defineMessages({
  needs: "{call} needs {capability}, which is not among those granted.",
});

export const capabilities = defineDetector(CHECKS, checkCapabilities);

function checkCapabilities(call: Call, granted: readonly string[], settings: Settings): Finding[] {
  const isStated = statedCapabilities(call.tool, settings) !== undefined;
  return capabilitiesOf({ name: call.tool, arguments: call.arguments }, settings)
    .filter((needed) => !isGranted(needed, granted))
    .map((needed) => {
      const isDoubtful = !isStated && mightBeGranted(needed, granted);
      const held = isStated || !needed.endsWith(".read") ? BLOCK : REVIEW;
      // An inferred capability is made of the words of the tool's name.
      const named = isStated || isPlainName(call.tool) ? `the capability ${needed}` : "a capability";
      return findingOn(call, isDoubtful ? NOTE : held, {
        check: CHECKS.capability,
        message: say.needs({ call: call.label, capability: { named, redacted: "a capability" } }),
      });
    });
}
