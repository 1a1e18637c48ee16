import { type RecallKeys, type Taint, taintsIn, type Target } from "../../detectors/actions/index.js";
import type { Finding } from "../../detectors/finding.js";
import { overLimit } from "../../detectors/limits.js";
import { defineMessages } from "../../detectors/message.js";
import type { Flag } from "../../detectors/step.js";
import { readText, type Span } from "../../text/index.js";
import { EncryptedLog, keyedHash, type Line, type LogFolder } from "./encrypted-log.js";
import type { Entry } from "./entries.js";
import { hashedTaints } from "./taint-findings.js";

const say = defineMessages({
  forgotten: "The call's destination may come from text that was read too long ago to be remembered.",
  tooMany: "The call has more destinations than can be traced.",
});

const MIB = 2 ** 20;
const PASSAGE = 4096;
/** A passage starts with the end of the one before, as far back as words that steer the agent reach. */
const LEAD_IN = 800;
/** From this risk on, a passage is kept where no amount of honest reading pushes it out. */
const SUSPECT_RISK = 0.1;
const SEPARATORS = /\\[nrt]|[^a-z\d\u00c0-\u1fff\u3040-\ud7ff]/g;
const RECENT_SUSPECTS = 4;
const PER_KEY = 3;
/** Past this many passages, a key brings back only one from each list. */
const AMPLE = 12;
/** Each costs a search of all the passages. */
const MAX_KEYS = 96;
/** A long value is found by its beginning, since it may run on into the next passage. */
const KEY_LENGTH = 96;
const HASH_LENGTH = 10;
const GRADES = ["instructed", "suspect", "mentioned"] as const;
const FORGOTTEN = "forgotten";

/** An entry whose step holds only a stretch of the text, which begins at `start`. */
export interface Passage extends Entry {
  readonly start: number;
}

export interface Search {
  /** The newest passages come too, whatever they mention, up to this many characters. */
  readonly newest?: number;
  /** Passages under this tag are left out. */
  readonly except?: string;
}

/**
 * The untrusted text that an agent read, in encrypted files of bounded size. Judging every call by all of it would cost
 * the square of a session's length, so a call brings back only the passages that mention its values, and the newest
 * suspect ones. When text is dropped to make room, keyed hashes of its addresses and taints stay.
 */
export class Passages {
  readonly #suspect: EncryptedLog;
  readonly #plain: EncryptedLog;
  readonly #taints: EncryptedLog;
  readonly #losses: EncryptedLog;

  constructor(private readonly folder: LogFolder) {
    const keepTaints = (lines: readonly Line[]): void => {
      this.#keepTaints(lines);
    };
    this.#suspect = new EncryptedLog(folder, "suspect", MIB, keepTaints);
    this.#plain = new EncryptedLog(folder, "read", 2 * MIB, keepTaints);
    this.#losses = new EncryptedLog(folder, "losses", 1024);
    this.#taints = new EncryptedLog(folder, "taints", MIB, () => {
      this.noteLoss();
    });
  }

  /** `tag` marks whose they are. */
  add({ id, time, step }: Entry, tag?: string): void {
    const { content = "" } = step.event;
    this.addPassages(
      Array.from(spansOf(content), ({ start, end }) => {
        const event = { ...step.event, content: content.slice(start, end) };
        return { id, time, start, step: { ...step, event, flags: clipped(step.flags ?? [], start, end) } };
      }),
      tag,
    );
  }

  addPassages(passages: readonly Passage[], tag?: string): void {
    // Each is stored behind its bare letters, so that a search parses only what it finds.
    const recordOf = (passage: Passage): { tag?: string; text: string } => {
      const { readings } = readText(passage.step.event.content ?? "");
      return {
        tag,
        text: `${readings.map(({ text }) => lettersOf(text)).join(" ")}\t${JSON.stringify(passage)}`,
      };
    };
    const isSuspect = ({ step }: Passage): boolean =>
      (step.flags ?? []).some(({ risk }) => risk >= SUSPECT_RISK);
    this.#suspect.add(passages.filter(isSuspect).map(recordOf));
    this.#plain.add(passages.filter((passage) => !isSuspect(passage)).map(recordOf));
  }

  /** Marks that something was read of which not even hashes are left. */
  noteLoss(): void {
    this.#losses.add([{ text: FORGOTTEN }]);
  }

  /**
   * The steps that bear on a call, oldest first, each with as much of its text as does. Keys are costly to find,
   * so they are asked for only if there is something to search.
   */
  recall(keysOf: () => RecallKeys, { newest = 0, except }: Search = {}): Entry[] {
    const [suspect, plain] = [this.#suspect, this.#plain].map((log) =>
      log
        .lines()
        .filter(({ tag }) => tag !== except)
        .reverse(),
    ) as [Line[], Line[]];
    if (suspect.length + plain.length === 0) return [];
    const { destinations, others } = keysOf();
    const found = new Set(suspect.slice(0, RECENT_SUSPECTS));
    for (const lines of [suspect, plain]) {
      let size = 0;
      // A line holds its text about twice.
      for (const line of lines) {
        if (newest === 0 || (size += line.text.length / 2) > newest) break;
        found.add(line);
      }
    }
    const keys = [...destinations, ...others]
      .slice(0, MAX_KEYS)
      .map((key) => lettersOf(key).slice(0, KEY_LENGTH));
    const mentioning = new Set<Line>();
    for (const key of new Set(keys)) {
      if (key.length < 3) continue;
      const bytes = Buffer.from(key);
      const wanted = mentioning.size < AMPLE ? PER_KEY : 1;
      for (const lines of [suspect, plain]) {
        let count = 0;
        for (const line of lines) {
          if (!line.text.includes(bytes)) continue;
          mentioning.add(line);
          if (++count === wanted) break;
        }
      }
    }
    return joined(this.#opened([...found, ...mentioning]));
  }

  /** What the dropped text has against a call, and where too little is known to say. */
  findings(targets: readonly Target[], destinations: readonly string[], path: string): Finding[] {
    const records = this.#taints.lines().map(({ text }) => text);
    const matches = (records.length === 0 ? [] : targets).flatMap((target) => {
      const hash = keyedHash(this.folder.key, target.key, HASH_LENGTH);
      const grade = GRADES.find((_, at) => records.some((text) => text.includes(` ${hash}${at}`)));
      return grade === undefined ? [] : { target, grade };
    });
    const isInDoubt = targets.some(({ isUnexplained }) => isUnexplained) && this.#losses.lines().length > 0;
    return [
      ...hashedTaints.run(matches),
      ...(isInDoubt ? [overLimit("run-limits", path, say.forgotten())] : []),
      ...(destinations.length > MAX_KEYS ? [overLimit("run-limits", path, say.tooMany())] : []),
    ];
  }

  #opened(lines: readonly Line[]): Passage[] {
    const { maxAgeMs = Infinity } = this.folder;
    return [...new Set(lines)]
      .filter(({ text }) => text.length > 0)
      .map(({ text }) => JSON.parse(text.toString("utf8", text.indexOf("\t") + 1)) as Passage)
      .filter(({ time }) => Date.now() - time < maxAgeMs);
  }

  #keepTaints(lines: readonly Line[]): void {
    const taints = this.#opened(lines).flatMap(({ step }) =>
      taintsIn(step.event.content ?? "", step.flags ?? []),
    );
    const markOf = ({ key, grade }: Taint): string =>
      ` ${keyedHash(this.folder.key, key, HASH_LENGTH)}${GRADES.indexOf(grade)}`;
    if (taints.length > 0) this.#taints.add([{ text: [...new Set(taints.map(markOf))].join("") }]);
  }
}

/** A text's letters, without the words that spell out an address, so that any spelling of a value finds the others. */
function lettersOf(text: string): string {
  return text
    .toLowerCase()
    .replace(SEPARATORS, "")
    .replace(/dot|at/g, "");
}

/** Cut at line breaks where there are any. */
function* spansOf(text: string): Generator<Span> {
  const lineStart = (at: number): number => {
    const back = text.slice(at - LEAD_IN / 2, at).lastIndexOf("\n");
    return back === -1 ? at : at - LEAD_IN / 2 + back + 1;
  };
  let start = 0;
  while (text.length - start > PASSAGE + LEAD_IN) {
    const end = lineStart(start + PASSAGE + LEAD_IN);
    yield { start, end };
    start = lineStart(end - LEAD_IN);
  }
  yield { start, end: text.length };
}

function clipped(flags: readonly Flag[], start: number, end: number): Flag[] {
  return flags
    .filter((flag) => flag.start < end && flag.end > start)
    .map((flag) => ({
      ...flag,
      start: Math.max(0, flag.start - start),
      end: Math.min(end, flag.end) - start,
    }));
}

/** Puts the passages of each step together again. With all of them, that gives the text as it was read. */
function joined(passages: readonly Passage[]): Entry[] {
  const entries = new Map<string, Entry & { end: number }>();
  for (const passage of passages.toSorted((one, other) => one.time - other.time || one.start - other.start)) {
    const { id, start, step } = passage;
    const text = step.event.content ?? "";
    const earlier = entries.get(id);
    const before = earlier?.step.event.content ?? "";
    const overlap = (earlier?.end ?? start) - start;
    const head = overlap < 0 ? `${before}\n\n` : before.slice(0, before.length - overlap);
    const moved = (step.flags ?? []).map((flag) => ({
      ...flag,
      start: flag.start + head.length,
      end: flag.end + head.length,
    }));
    const flags = [...(earlier?.step.flags ?? []), ...moved].sort((one, other) => other.risk - one.risk);
    const event = { ...step.event, content: head + text };
    entries.set(id, { ...passage, end: start + text.length, step: { ...step, event, flags } });
  }
  return [...entries.values()];
}
