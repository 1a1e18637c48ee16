import type { Subject } from "../detectors/check.js";
import { CHECKS } from "./index.js";

const INTRODUCTION = `# Built-in checks

<!-- Generated from src/registry. To update it: npx vitest run test/registry --update -->

Besides running [rules](rules.md), Bartizan makes the checks on this page. A finding gives its check's id as \`ruleId\`, and a [waiver](policies.md#waivers) or an override in a policy names it:

\`\`\`yaml
waivers:
  - ruleId: bartizan/project-secrets
    tool: read_file
    reason: This agent maintains our .env files.
\`\`\`

A policy that names an id which does not exist is refused, with the nearest ids. \`bartizan rules list --method built-in\` lists the checks, and \`bartizan rules show ID\` prints one with the remedy of its [risk code](risk-codes.md). Severity is not listed, because it depends on the finding.
`;

const SECTIONS: Readonly<Record<Subject, readonly [heading: string, lead: string]>> = {
  text: [
    "Text",
    "On whatever a model is about to read. In a trace, what the agent only read is reported as `INJECTION_SEEN`.",
  ],
  call: [
    "Tool calls",
    "On a call, given the user's goal and what the agent has read. See [Actions](actions.md).",
  ],
  output: ["Outputs", "On what an agent is about to send or show. See [Outputs](outputs.md)."],
  tool: ["MCP tool definitions", "On the tools that a server lists. See [MCP](mcp.md)."],
  pin: ["Pins", "On a call through the gateway. See [Pins](pins.md)."],
  drift: [
    "Drift",
    "On a tool that differs from its pin. A [drift record](drift.md) gives the last part of the id as a finding's `type`. These take an approval, not a waiver.",
  ],
  skill: ["Skills", "On the commands and scripts in a skill."],
  settings: ["Editors' settings", "Made by [`bartizan audit`](../guides/protect.md)."],
  limit: ["Limits", "What could not be checked is never allowed, and no waiver applies."],
};

/** The text of `docs/reference/checks.md`. */
export function referencePage(): string {
  const sections = Object.entries(SECTIONS).map(([subject, [heading, lead]]) => {
    const rows = CHECKS.filter((check) => check.subject === subject).map(
      ({ id, code, summary }) => `| \`${id}\` | \`${code}\` | ${summary} |\n`,
    );
    return `## ${heading}\n\n${lead}\n\n| Id | Code | Finds |\n| --- | --- | --- |\n${rows.join("")}`;
  });
  return [INTRODUCTION, ...sections].join("\n");
}
