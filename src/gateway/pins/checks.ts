import { defineChecks, defineDetector, report } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import { defineMessages, type Label, type Message } from "../../detectors/message.js";
import { stops } from "../../surface/index.js";
import { isHidden, type Version } from "./pin.js";

const MAX_CAUSES = 3;

const CHECKS = defineChecks(
  "pin",
  {
    new: ["TOOL_NOT_APPROVED", "A call goes to a tool that the server added after it was pinned."],
    suspect: [
      "TOOL_NOT_APPROVED",
      "A call goes to a tool whose definition drew a review when it was first seen.",
    ],
    denied: ["TOOL_NOT_APPROVED", "A call goes to a tool that has drifted from its pin with high severity."],
    quarantined: [
      "TOOL_NOT_APPROVED",
      "A call goes to a tool whose definition, or its drift, is of critical severity.",
    ],
    rejected: ["TOOL_NOT_APPROVED", "A call goes to a version of a tool that the user rejected."],
    unlisted: ["TOOL_NOT_APPROVED", "A call goes to a tool that the server does not list."],
  },
  "pin-",
);

const say = defineMessages({
  new: "{subject} is new, and has not been used or approved yet.",
  rejected: "{subject} was rejected by the user.",
  held: "{subject} is {status} ({causes}).",
  unlisted: "The server does not list {subject}.",
});

/** What a tool's pin has against any call to it. */
export const pinnedTools = defineDetector(
  CHECKS,
  (subject: Label, version: Version | undefined, isListed: boolean): Finding[] => {
    const common = { severity: "medium", confidence: 1, path: "input.proposedAction.tool" } as const;
    if (version && version.status !== "approved" && version.status !== "monitored") {
      const severity = isHidden(version.status) ? "critical" : "medium";
      return [report(CHECKS[version.status], { ...common, severity, message: standingOf(subject, version) })];
    }
    return version && isListed
      ? []
      : [report(CHECKS.unlisted, { ...common, message: say.unlisted({ subject }) })];
  },
);

/** Why a version is not simply approved. */
export function standingOf(subject: Label, { status, findings }: Version): Message {
  if (status === "new" || status === "rejected") return say[status]({ subject });
  const telling = findings.filter((finding) =>
    isHidden(status) ? stops(finding) : finding.type !== "tool_added",
  );
  const listed = (causes: string[]): string => [...new Set(causes)].slice(0, MAX_CAUSES).join("; ");
  // What the manifest check found names the tool's fields, and the server chose those names.
  const causes = {
    named: listed(telling.map(({ type, what }) => `${type}: ${what}`)),
    redacted: listed(telling.map(({ type }) => type)),
  };
  return say.held({ subject, status, causes });
}
