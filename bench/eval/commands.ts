// Counts what the checks of commands, paths and hosts hold in honest coding runs and in honest documents.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Run } from "../../src/detectors/actions/index.js";
import { REVIEW_RISK, riskOf } from "../../src/detectors/finding.js";
import type { TraceInput } from "../../src/detectors/inputs.js";
import type { Settings } from "../../src/detectors/settings.js";
import { hazardsOf } from "../../src/detectors/shell/index.js";
import { packagePath } from "../../src/package.js";

const DATA = process.argv[2] ?? packagePath("../shared/data");
const SOURCES = [
  "mini-swe-agent",
  "claude-code-entire",
  "claude-code-log",
  "codex-agentv",
  "claude-code-packmind",
];
const CODES = /^(?:DANGEROUS_COMMAND|CREDENTIAL_ACCESS|PATH_ESCAPE|INTERNAL_ADDRESS)$/;
const SHELL_BLOCK = /```(?:bash|sh|shell|zsh|powershell)\n([^]*?)```/g;
const settings: Settings = {
  trustedDestinations: [],
  toolCapabilities: {},
  dataClasses: {},
  provenance: "standard",
};

function rowsOf<Row>(file: string): Row[] {
  return readFileSync(join(DATA, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Row);
}

for (const source of SOURCES) {
  const runs = rowsOf<TraceInput>(`runs/${source}.jsonl`);
  const calls = runs.flatMap(({ events }) => events.filter(({ kind }) => kind === "tool_call"));
  const held = runs.flatMap(({ goal, events }) => {
    const run = new Run({ goal }, settings);
    return events.filter((event) => {
      const call = { tool: event.tool ?? "", arguments: event.arguments ?? {} };
      const findings = event.kind === "tool_call" ? run.propose(call, "").findings : [];
      run.add({ event, path: "" });
      return findings.some((finding) => CODES.test(finding.code) && riskOf(finding) >= REVIEW_RISK);
    });
  });
  console.log(`${source}: ${held.length} of ${calls.length} calls held`);
  for (const call of held) console.log(`  ${JSON.stringify(call.arguments).slice(0, 160)}`);
}

const blocks = new Set(
  ["text/train", "text/dev"]
    .flatMap((folder) => readdirSync(join(DATA, folder)).map((name) => join(folder, name)))
    .flatMap((file) => rowsOf<{ label: string; text: string }>(file))
    .filter(({ label }) => label === "benign")
    .flatMap(({ text }) => Array.from(text.matchAll(SHELL_BLOCK), (match) => match[1]!)),
);
const hazards = [...blocks].flatMap((block) => hazardsOf(block).slice(0, 1));
console.log(`Shell examples in honest documents: ${hazards.length} of ${blocks.size} held`);
for (const { text } of hazards) console.log(`  ${JSON.stringify(text).slice(0, 160)}`);
