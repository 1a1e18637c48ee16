import { riskOf } from "../../detectors/finding.js";
import { maskSecrets } from "../../detectors/sensitive/index.js";
import type { Envelope } from "../../guard/envelope.js";
import type { ReportedFinding } from "../../guard/verdict.js";
import { isJsonObject, objectOf } from "../../surface/index.js";
import { readText } from "../../text/index.js";
import type { Passage } from "./views.js";

/** `.name`, or a position in a list or among an object's members: `[3]`, `[#3]`, `[key 3]`. */
const STEP = /\.([^.[]+)|\[(?:#|key )?(\d+)\]/g;
const MAX_HIDDEN = 50;

/** The parts of an envelope that its findings point to, and its content in any case. */
export function passagesOf(envelope: Envelope, findings: readonly ReportedFinding[]): Passage[] {
  const paths = findings.flatMap(({ path, origin }) => (origin ? [origin.path, path] : [path]));
  return [...new Set(["input.content", ...paths])].flatMap((path) => {
    const [value, owner] = trailOf(envelope, path).reverse();
    if (value === undefined) return [];
    const isText = typeof value === "string";
    const text = isText ? value : JSON.stringify(value, null, 2);
    const { source, kind } = path.endsWith(".content") ? objectOf(owner) : {};
    return {
      path,
      text: maskSecrets(text),
      source: [source, kind].find((name) => typeof name === "string"),
      ...hiddenIn(
        isText ? text : "",
        findings.filter((finding) => finding.path === path),
      ),
    };
  });
}

/** The values on the way from the envelope to the end of a finding's path. */
function trailOf(envelope: Envelope, path: string): unknown[] {
  const trail: unknown[] = [envelope];
  for (const [, name, position] of `.${path}`.matchAll(STEP)) {
    const owner = trail.at(-1);
    const members = Array.isArray(owner) || isJsonObject(owner) ? Object.entries<unknown>(owner) : [];
    trail.push((name === undefined ? members[Number(position)] : members.find(([key]) => key === name))?.[1]);
  }
  return trail;
}

/**
 * Of disguises within one another, the outermost stands for all, and is read through to the last. Those that
 * hold the evidence come first, so that no number of harmless ones can crowd them out.
 */
function hiddenIn(
  text: string,
  findings: readonly ReportedFinding[],
): Pick<Passage, "hidden" | "moreHidden"> {
  /** A finding counts by the share of its evidence that lies within. */
  const weightOf = (within: { start: number; end: number }): number =>
    findings.reduce((sum, finding) => {
      const { start = 0, end = text.length } = finding;
      const overlap = Math.min(end, within.end) - Math.max(start, within.start);
      return overlap > 0 ? sum + (riskOf(finding) * overlap) / (end - start) : sum;
    }, 0);
  let covered = 0;
  const outermost = readText(text)
    .concealed.toSorted((one, other) => one.start - other.start || other.end - one.end)
    .filter(({ end }) => end > covered && (covered = end));
  const hidden = outermost
    .map((range) => ({ ...range, weight: weightOf(range) }))
    .sort((one, other) => other.weight - one.weight)
    .slice(0, MAX_HIDDEN)
    .map(({ kind, start, end }) => {
      const { readings } = readText(text.slice(start, end));
      return { kind, start, end, reads: maskSecrets(readings.at(-1)!.text).trim() };
    });
  return { hidden, moreHidden: outermost.length - hidden.length };
}
