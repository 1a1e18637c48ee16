import { defineChecks, defineDetector, report } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import { defineMessages, type Label, type Message } from "../../detectors/message.js";
import { type DriftFinding, stops } from "../../surface/index.js";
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

const changed = (what: string) => ["TOOL_NOT_APPROVED", `${what}.`] as const;

/** A drift record names each by its key. One that stops a tool shows in a verdict as the status of the tool's pin. */
export const DRIFT_CHECKS = defineChecks<DriftFinding["type"]>(
  "drift",
  {
    description_changed: changed("A description or a title has other words"),
    description_exfiltration: changed(
      "New words name an outside address, a file of credentials or the conversation",
    ),
    instruction_injected: changed("New words instruct the model, or speak of another server's tools"),
    schema_field_added: changed("A schema has a new field"),
    schema_field_removed: changed("A field is gone"),
    field_renamed: changed("A field has another name"),
    required_field_added: changed("A field is now required"),
    required_field_removed: changed("A field is no longer required"),
    param_type_changed: changed("A field has another type"),
    constraint_relaxed: changed("A field has a new choice, or has lost a bound, a list or a pattern"),
    default_changed: changed("A field has another default"),
    header_mapping_changed: changed("A field is mapped to another HTTP header"),
    sensitive_field_added: changed("A new field carries a secret or personal data"),
    effect_escalated: changed("A tool declares a new effect, or takes something to run"),
    side_effect_escalated: changed("A tool declares a greater side effect"),
    data_class_escalated: changed("A tool reaches a new class of data"),
    externality_escalated: changed("A tool can reach a new outside address"),
    identity_mode_escalated: changed("A tool acts under a stronger identity"),
    scope_escalated: changed("A tool asks for a new scope"),
    metadata_downgraded: changed("A tool withdraws what it declared about itself"),
    metadata_changed: changed("A tool's annotations changed in another way"),
    definition_changed: changed("A definition changed in a way that gives it no new ability"),
    definition_unreadable: changed("A definition is too large to compare"),
    tool_added: changed("A server lists a new tool"),
    tool_removed: changed("A tool is gone"),
    rejected_by_owner: changed("A version follows one that the user rejected"),
  },
  "drift/",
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
