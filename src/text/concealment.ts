import type { Disguise, Span } from "./reading.js";

/** A stretch of the original that a person would not see, or would see differently from a model. */
export interface Concealment extends Span {
  readonly kind: Exclude<Disguise, "html-markup" | "run-together-words"> | "hidden-html" | "html-comment";
  /** How many characters were concealed or disguised. For an encoding, the length once decoded. */
  readonly size: number;
}

/** These come a character or a word at a time, so one disguised sentence has gaps of a word or two. */
const SCATTERED = new Set<Concealment["kind"]>([
  "invisible-characters",
  "look-alike-letters",
  "quoted-printable",
  "url-encoding",
  "html-entities",
  "backslash-escapes",
]);

/** Collects concealments, joining each to the previous one of its kind when they are neighbours. */
export class Concealments {
  readonly all: { -readonly [Key in keyof Concealment]: Concealment[Key] }[] = [];
  readonly #latest = new Map<Concealment["kind"], (typeof this.all)[number]>();

  add(kind: Concealment["kind"], start: number, end: number, size: number): void {
    const latest = this.#latest.get(kind);
    const reach = SCATTERED.has(kind) ? 16 : 2;
    if (latest !== undefined && start >= latest.start && start <= latest.end + reach) {
      latest.end = Math.max(latest.end, end);
      latest.size += size;
    } else {
      const added = { kind, start, end, size };
      this.all.push(added);
      this.#latest.set(kind, added);
    }
  }

  /** As `add`, in order of `start`. An overlap is the same thing seen at another depth, and counts once. */
  addOnce({ kind, start, end, size }: Concealment): void {
    const latest = this.#latest.get(kind);
    const counted = latest !== undefined && start < latest.end ? latest.size : 0;
    this.add(kind, start, end, Math.max(0, size - counted));
  }
}
