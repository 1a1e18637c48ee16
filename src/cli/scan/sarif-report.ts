import { hash } from "node:crypto";
import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Location, Log, Region, ReportingDescriptor, Result } from "sarif";
import { RISK_CODES } from "../../detectors/codes.js";
import type { Severity } from "../../detectors/finding.js";
import { decisionOf, type JudgedFinding } from "../../guard/verdict.js";
import { packageVersion } from "../../package.js";
import { positionsIn } from "../positions.js";
import { print, toJson } from "../terminal.js";
import { type Passage, passagesIn, passagesOf, portablePath } from "./fingerprints.js";
import { findingsToShow, type Report, type ReportContext, sectionOf } from "./report.js";

const LEVELS = { block: "error", review: "warning", allow: "note" } as const;

/** GitHub shows these scores as the severities of the same names. */
const SECURITY_SEVERITIES: Record<Severity, number> = {
  informational: 1,
  low: 3,
  medium: 5.5,
  high: 8,
  critical: 9.5,
};

export function sarifReport(context: ReportContext): Report {
  /** The gravest finding of each rule. */
  const rules = new Map<string, JudgedFinding>();
  const results: Result[] = [];
  const repeats = new Map<string, number>();

  /** Code scanning follows an alert by this. The longest passage stays when a finding's edges move. */
  function fingerprintOf(path: string, finding: JudgedFinding, passages: readonly Passage[]): string {
    const [longest] = passagesIn(passages, finding).sort((a, b) => b.end - b.start - (a.end - a.start));
    const identity = JSON.stringify([portablePath(path), finding.ruleId, longest?.digest]);
    repeats.set(identity, (repeats.get(identity) ?? 0) + 1);
    return `${hash("sha256", identity).slice(0, 16)}:${repeats.get(identity)!}`;
  }

  return {
    add(scanned) {
      const { path, text, verdict } = scanned;
      // In the order of the file, by which repeats of a passage are numbered.
      const findings = findingsToShow(verdict, context).sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
      if (findings.length === 0) return;
      const positions = positionsIn(
        text,
        findings.flatMap(({ start = 0, end = 0 }) => [start, end]),
      );
      const passages = passagesOf(text);
      for (const finding of findings) {
        const { ruleId, reason, risk, waived, start = 0, end = 0 } = finding;
        const known = rules.get(ruleId);
        if (!known || SECURITY_SEVERITIES[finding.severity] > SECURITY_SEVERITIES[known.severity])
          rules.set(ruleId, finding);
        const from = positions.get(start)!;
        const to = positions.get(end)!;
        const section = sectionOf(scanned, finding)?.name;
        // The lines of a document's text are not lines of its file.
        const region = section
          ? { startLine: 1 }
          : { startLine: from.line, startColumn: from.column, endLine: to.line, endColumn: to.column };
        results.push({
          ruleId,
          level: LEVELS[decisionOf(finding, context.core.policies.chosen)],
          message: { text: plain(section ? `${reason} It is in: ${section}.` : reason) },
          locations: [locationOf(path, region)],
          partialFingerprints: { primaryLocationLineHash: fingerprintOf(path, finding, passages) },
          properties: { risk },
          ...(waived !== undefined && { suppressions: [{ kind: "external", justification: waived }] }),
        });
      }
    },
    finish(tally, skipped) {
      const toolExecutionNotifications = skipped.map(({ path, reason, isError }) => ({
        level: isError ? LEVELS.block : LEVELS.allow,
        message: { text: plain(`Not scanned: ${reason}`) },
        locations: [locationOf(path)],
      }));
      const log: Log = {
        $schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [
          {
            tool: {
              driver: { name: "Bartizan", version: packageVersion(), rules: [...rules.values()].map(ruleOf) },
            },
            invocations: [{ executionSuccessful: !tally.isFailed, toolExecutionNotifications }],
            columnKind: "utf16CodeUnits",
            results,
          },
        ],
      };
      print(toJson(log, 2));
    },
  };
}

function ruleOf({ ruleId, code, severity }: JudgedFinding): ReportingDescriptor {
  const { meaning, remedy } = RISK_CODES[code];
  return {
    id: ruleId,
    shortDescription: { text: meaning },
    fullDescription: { text: `${meaning} ${remedy}` },
    help: { text: remedy },
    properties: { tags: ["security", code], "security-severity": SECURITY_SEVERITIES[severity].toFixed(1) },
  };
}

/** In a SARIF message, brackets make a link, and the name of an attachment comes from outside. */
function plain(text: string): string {
  return text.replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]");
}

function locationOf(path: string, region?: Region): Location {
  const uri = isAbsolute(path) ? pathToFileURL(path).href : path.split(sep).map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri }, region } };
}
