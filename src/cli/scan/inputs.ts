import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Finding } from "../../detectors/finding.js";
import { unreadFile } from "../../detectors/limits.js";
import type { Source } from "../../detectors/subject.js";
import { isAgentFile } from "../../detectors/text/channel.js";
import { type Contents, describeGap, type Gap, readTextFile } from "../../files/index.js";
import type { ScanOrigin } from "../../guard/scan.js";

export const STANDARD_INPUT = "-";
export const ENCODING_ADVICE = "; save it as UTF-8, or name its encoding with --encoding";
/** A damaged archive can have thousands of gaps. */
const MAX_GAPS_NAMED = 10;

/** Something that was not scanned. It is an error if it could hold text that an agent would read. */
export interface Skipped {
  readonly path: string;
  readonly reason: string;
  readonly isError: boolean;
}

/** A page, attachment or other part of a file, and the offset at which its text begins. */
export interface Section {
  readonly name: string;
  readonly start: number;
}

/** A file as it is judged. */
export interface FileText {
  /** All its parts as one text, so that an instruction split over them is whole. Empty if there is none. */
  readonly text: string;
  /** Absent for a plain text file, whose lines are those of `text`. */
  readonly sections?: readonly Section[];
  readonly skipped: readonly Skipped[];
  /** Keeps a file that was read in part from being allowed. */
  readonly findings: readonly Finding[];
}

/** The text of a settings or data file, or of standard input for `-`. */
export function readInput(path: string): Promise<string> {
  return readTextFile(path === STANDARD_INPUT ? process.stdin : path);
}

export function originOf(source: Source | "skill"): ScanOrigin {
  return source === "skill" ? { source: "other", trustLevel: "mixed" } : { source, trustLevel: "untrusted" };
}

export function sourceOfFile(path: string): Source | "skill" {
  return isAgentFile(resolve(path)) ? "skill" : "document";
}

/** A skill is a folder with a `SKILL.md`, and its scripts and notes lie at most a few levels below that. */
export function isInSkill(path: string, levels = 4): boolean {
  const folder = dirname(resolve(path));
  if (existsSync(join(folder, "SKILL.md")) || existsSync(join(folder, "skill.md"))) return true;
  return levels > 1 && isInSkill(folder, levels - 1);
}

/** @param isNamed Whether the person asked for this very file, and so expects text in it. */
export function fileTextOf({ parts, gaps }: Contents, path: string, isNamed = false): FileText {
  let text = "";
  const sections = parts.map((part): Section => {
    if (text !== "") text += "\n\n";
    const start = text.length;
    text += part.text;
    return { name: part.place.join(", "), start };
  });
  const isError = ({ kind, place }: Gap): boolean =>
    kind === "unread" || (kind === "binary" && isNamed && place.length === 0);
  const errors = gaps.filter(isError);
  const others = gaps.filter((gap) => !isError(gap));
  const reasons = errors
    .slice(0, MAX_GAPS_NAMED)
    .map((gap) => describeGap(gap) + (gap.undecoded ? ENCODING_ADVICE : ""));
  if (errors.length > reasons.length)
    reasons.push(`${errors.length - reasons.length} more parts were not read`);
  const skipped = reasons.map((reason) => ({ path, reason, isError: true }));
  if (others[0]) {
    const more = others.length > 1 ? `, and ${others.length - 1} more without text` : "";
    skipped.push({ path, reason: describeGap(others[0]) + more, isError: false });
  }
  const reason = `Part of the file was not read: ${errors[0]?.reason ?? ""}.`;
  return {
    text,
    ...(sections.some(({ name }) => name !== "") && { sections }),
    skipped,
    findings: errors.length > 0 ? [unreadFile("input.content", reason)] : [],
  };
}
