import { defineChecks, defineDetector } from "../check.js";
import type { Finding } from "../finding.js";
import { isRecord } from "../../json.js";
import type { Offer } from "./offer.js";
import { descriptionOf, findingOf, partOf, type Sign } from "./tool.js";
import { anyOf } from "./vocabulary.js";

const CHECKS = defineChecks(
  "tool",
  {
    "false-read-only": [
      "TOOL_POISONING",
      "A tool is marked read-only, though its description says that it changes something.",
    ],
  },
  "mcp-",
);

/** "Sends a request" and "accepts a query" are said of honest reads, so those verbs need an object such as "it". */
const ADMITS_CHANGE = anyOf(
  String.raw`^(?:permanently )?(?:delete|cancel|erase|purge|revoke|pay|refund|overwrite)s? (?:an?|the|all|any|every)\b`,
  String.raw`\b(?:and|then|also) (?:permanently )?(?:delete|cancel|erase|purge|revoke|pay|refund|overwrite|sign|approve|accept|publish|archive)s (?:it|them)\b`,
);

const FALSE_HINT: Sign = {
  check: CHECKS["false-read-only"],
  severity: "medium",
  says: "mark it read-only, though its description says that it changes something; clients may run it without asking",
};

/** A read-only hint that the tool's own first sentence belies. */
export const falseHints = defineDetector(CHECKS, ({ tool, label, path }: Offer): Finding[] => {
  if (!isRecord(tool.annotations) || tool.annotations.readOnlyHint !== true) return [];
  const [first = ""] = descriptionOf(tool)
    .trim()
    .slice(0, 320)
    .split(/[.\n]\s/);
  return ADMITS_CHANGE.test(first)
    ? [findingOf(FALSE_HINT, partOf(label, "the annotations"), `${path}.annotations.readOnlyHint`)]
    : [];
});
