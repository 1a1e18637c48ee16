import { RISK_CODES } from "../../detectors/codes.js";
import { MODEL_RULE_ID } from "../../detectors/text/passages.js";
import type { Policy } from "../../guard/policy/policy.js";
import { scoreOf } from "../../guard/scan.js";
import { type Decision, decisionOf, type JudgedFinding } from "../../guard/verdict.js";
import { type Position, positionsIn } from "../positions.js";
import { counted, DECISION_STYLES, paint, print, printable } from "../terminal.js";
import type { Excerpt } from "./excerpt.js";
import { findingsToShow, MODEL_REACH, type Report, type ReportContext, sectionOf } from "./report.js";

const MAX_PLACES = 5;

export function textReport(context: ReportContext): Report {
  return {
    async add(scanned) {
      const { path, text, verdict, inputSha256 } = scanned;
      const findings = findingsToShow(verdict, context);
      if (findings.length === 0) return;
      const { excerptOf } = await import("./excerpt.js");
      const shown = context.isVerbose ? findings : onePerPlace(findings, context.core.policies.chosen);
      const starts = shown.map((finding) => {
        const start = Math.max(finding.start ?? 0, sectionOf(scanned, finding)?.start ?? 0);
        return start + Math.max(0, text.slice(start, finding.end ?? 0).search(/\S/));
      });
      const positions = positionsIn(text, [...starts, ...(scanned.sections ?? []).map(({ start }) => start)]);
      for (const [index, finding] of shown.entries()) {
        const start = starts[index]!;
        const isDisguised = finding.via !== undefined || finding.code === "HIDDEN_TEXT";
        const excerpt =
          finding.end === undefined ? undefined : excerptOf(text, { start, end: finding.end }, isDisguised);
        const section = sectionOf(scanned, finding);
        const { line, column } = positions.get(start)!;
        print(
          describe(
            finding,
            decisionOf(finding, context.core.policies.chosen),
            section?.name ? `${path} (${section.name})` : path,
            { line: section ? line - positions.get(section.start)!.line + 1 : line, column },
            excerpt,
            context.remedies?.[finding.code],
          ),
        );
      }
      if (inputSha256)
        print(paint("dim", `A waiver for ${printable(path)} alone takes inputSha256: ${inputSha256}\n`));
      const more = findings.length - shown.length;
      if (more > 0)
        print(paint("dim", `${counted(more, "more finding")} in ${printable(path)}; --verbose shows all.\n`));
    },
    finish(tally, skipped) {
      for (const { path, reason, isError } of skipped) {
        if (!isError) print(paint("dim", `skipped ${printable(path)}: ${reason}`));
      }
      const rest = skipped.length > 0 ? `; ${skipped.length} skipped` : "";
      print(paint("bold", `Scanned ${counted(tally.checked, "input")}: ${String(tally)}${rest}.`));
    },
  };
}

/**
 * Several rules often match one phrase; the riskiest speaks for them. A blocked passage also speaks for the sentences
 * around it that the model only doubts, since it is usually the cause of that doubt.
 */
function onePerPlace(findings: readonly JudgedFinding[], policy: Policy): JudgedFinding[] {
  const shown: JudgedFinding[] = [];
  for (const finding of findings) {
    const { start = 0, end = 0 } = finding;
    const isDoubt = finding.ruleId === MODEL_RULE_ID && decisionOf(finding, policy) === "review";
    const isCovered = shown.some((other) => {
      if (other.end === undefined) return false;
      const reach = isDoubt && decisionOf(other, policy) === "block" ? MODEL_REACH : 0;
      return start < other.end + reach && end > (other.start ?? 0) - reach;
    });
    if (!isCovered && shown.push(finding) === MAX_PLACES) break;
  }
  return shown;
}

function describe(
  finding: JudgedFinding,
  decision: Decision,
  path: string,
  at: Position,
  excerpt?: Excerpt,
  remedy = RISK_CODES[finding.code].remedy,
): string {
  const style = DECISION_STYLES[decision];
  const margin = " ".repeat(String(at.line).length);
  const lines = [
    `${paint([style, "bold"], `${decision}[${finding.code}]`)}: ${printable(finding.reason)}`,
    `${margin}--> ${printable(path)}${excerpt ? `:${at.line}:${at.column}` : ""}`,
  ];
  if (excerpt) {
    const { before, marked, after, revealed } = excerpt;
    lines.push(
      `${at.line} | ${before}${paint(style, marked)}${after}`,
      `${margin} | ${" ".repeat(widthOf(before))}${paint(style, "^".repeat(Math.max(1, widthOf(marked))))}`,
    );
    if (revealed) lines.push(`${margin} = a model reads: ${revealed}`);
  }
  if (finding.waived !== undefined) lines.push(`${margin} = waived: ${printable(finding.waived)}`);
  const via = finding.via ? `, through ${finding.via.join(", ")}` : "";
  lines.push(`${margin} = ${finding.ruleId}, score ${scoreOf(finding.risk)}${via}. ${remedy}`, "");
  return lines.join("\n");
}

/** East Asian characters take two columns. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u2e80-\ud7a3\uff01-\uff60]/g)?.length ?? 0);
}
