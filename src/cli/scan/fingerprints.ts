import { hash } from "node:crypto";
import { homedir } from "node:os";
import { relative, resolve, sep } from "node:path";
import { maskSecrets } from "../../detectors/sensitive/index.js";
import type { Span } from "../../text/index.js";
import { repositoryOf } from "./git.js";

const PASSAGE_END = /[\r\n]+|(?<=[.!?])[ \t]+|(?<=[。！？])/g;

/** A sentence, or a line that holds less than one. */
export interface Passage extends Span {
  /** The same wherever the passage moves, and however it is indented. */
  readonly digest: string;
}

export function passagesOf(text: string): Passage[] {
  const masked = maskSecrets(text);
  const passages: Passage[] = [];
  let start = 0;
  const add = (end: number): void => {
    const written = text.slice(start, end);
    if (/[^ \t]/.test(written))
      passages.push({ start, end, digest: digestOf(written, masked.slice(start, end)) });
  };
  for (const { index, 0: separator } of text.matchAll(PASSAGE_END)) {
    add(index);
    start = index + separator.length;
  }
  add(text.length);
  return passages;
}

/** The passages that a span touches. `passages` must be in order. */
export function passagesIn(passages: readonly Passage[], { start = 0, end = 0 }: Partial<Span>): Passage[] {
  let low = 0;
  for (let high = passages.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (passages[middle]!.end <= start) low = middle + 1;
    else high = middle;
  }
  let last = low;
  while (last < passages.length && passages[last]!.start < end) last++;
  return passages.slice(low, last);
}

/**
 * A plain hash would let anyone confirm a guess at a password in the text. So the masked text is hashed, with 12 bits
 * of the original: enough to notice nearly every change of a secret, and far too few to find it.
 */
export function digestOf(text: string, masked = maskSecrets(text)): string {
  const sha256 = (part: string): string =>
    hash("sha256", part.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, ""));
  return sha256(masked === text ? text : `${masked} ${sha256(text).slice(0, 3)}`).slice(0, 32);
}

/** A path as it is in every clone and on every system: from the repository's root, or else from here or from home. */
export function portablePath(path: string): string {
  const absolute = resolve(path);
  const root = repositoryOf(process.cwd()) ?? process.cwd();
  const isAtHome = !absolute.startsWith(root + sep) && absolute.startsWith(homedir() + sep);
  return (isAtHome ? `~${sep}${relative(homedir(), absolute)}` : relative(root, absolute))
    .split(sep)
    .join("/");
}
