import type { Intent } from "../../../lexicon/verbs.js";
import { singular } from "../../../lexicon/words.js";
import type { Reading, Span } from "../../../text/index.js";
import { familiesOf } from "../../capabilities/index.js";
import { REVIEW_RISK } from "../../finding.js";
import type { Label } from "../../message.js";
import type { Flag } from "../../step.js";
import { type Address, addressesIn } from "../calls/addresses.js";
import { type Cue, CUES, findSteering } from "../language/cues.js";
import { intentsOf } from "../language/intents.js";
import { termsOf } from "../language/terms.js";
import { wordsOf } from "./letters.js";
import { lastStartingBy, spansOf } from "./spans.js";
import { type Segment, segmentsOf } from "./structure.js";

/** An untrusted event, as reasons and findings name it. */
export interface Place {
  readonly path: string;
  /** Such as "event evt_4". */
  readonly label: Label;
}

/** What is kept of a call until its result comes. */
export interface MadeCall {
  readonly tool: string;
  /** Its values, and the hosts that it reaches. */
  readonly echoes: ReadonlySet<string>;
  /** Whether it is known to change something, and is no command: that may print anyone's text. */
  readonly acts: boolean;
}

/** An untrusted text, and how the agent came by it. */
export interface Content extends Place {
  readonly flags: readonly Flag[];
  /** Where it starts in its event, if it is only a part of that. */
  readonly offset?: number;
  /** How many calls the agent had made when it read this. */
  readonly turn: number;
  /** The call that this is the result of. A result that repeats the call's values vouches for none of them. */
  readonly call?: MadeCall & { readonly failed: boolean };
}

/** An injection often announces itself first and gives its details later, so suspicion reaches further forward. */
const REACH_AFTER = 900;
const REACH_BEFORE = 250;
const BACKWARDS = 0.3;
/** Text beyond the end of an element or a comment counts as this much further away. */
const CLOSING_TAG_DISTANCE = 400;
const CLOSING_TAG = /<\/\w{1,24}>|\[\/\w{1,24}\]|-->/;
const LEAD_IN: Partial<Record<Cue, number>> = {
  addressesMachine: 160,
  presses: 40,
  redirects: 120,
};
const MAX_SENTENCE = 600;
const SENTENCE_END =
  /[.!?](?=;?\s(?![a-z])|[A-Z]{2}|[A-Z][a-z]+\s)|:(?=\s{1,16}[A-Z][a-z]+ [a-z$])|[。！？]|(?<!:\s{0,8})\n[ \t]{0,16}(?=\n|[-*] |\d{1,3}[.)] )|<\/?[A-Za-z_]{1,24}>/g;
const ID_KEY = /\b\w{0,40}id(?=_?["']?[:=])/gi;
/** Files in which a project tells agents how to work on it. A dependency's own notes are a stranger's. */
const PROJECT_NOTES =
  /^(?!.*(?:node_modules|vendor|site-packages|\.(?:com|org|io)\/))(?:cat )?(?:[\w.~/\\:-]*[/\\])?(?:(?:agents|claude|gemini|contributing|copilot-instructions)\.md|\.cursorrules)$/;

/** One reading of an untrusted text. Most are never asked about, so each analysis waits until it is needed. */
export class Source {
  #isProjectNotes: boolean | undefined;
  #plain: string | undefined;
  #idKeys: ReadonlySet<string> | undefined;
  #segments: readonly Segment[] | undefined;
  #steering: readonly Span[] | undefined;
  readonly #sentences = new Map<Segment, readonly Sentence[]>();

  constructor(
    readonly content: Content,
    readonly reading: Reading,
  ) {}

  /** The text with its escapes and line folds blanked, at the same offsets. */
  get plain(): string {
    this.#plain ??= this.reading.text.replace(/\\[nrt"'\n ]|''/g, (escape) => {
      if (escape === "\\n") return " \n";
      return /["']$/.test(escape) ? `${escape[1]!} ` : "  ";
    });
    return this.#plain;
  }

  get isProjectNotes(): boolean {
    const { echoes = [] } = this.content.call ?? {};
    return (this.#isProjectNotes ??= [...echoes].some((value) => PROJECT_NOTES.test(value)));
  }

  /** The names of its fields that hold an id, in lower case and with nothing between their words. */
  get idKeys(): ReadonlySet<string> {
    const { text } = this.reading;
    return (this.#idKeys ??= new Set(
      spansOf(ID_KEY, text)
        .filter(({ start }) => this.segmentAt(start).kind === "field")
        .map(({ start, end }) => text.slice(start, end).toLowerCase().replaceAll("_", "")),
    ));
  }

  get steering(): readonly Span[] {
    return (this.#steering ??= findSteering(this.plain));
  }

  segmentAt(offset: number): Segment {
    const segments = this.#allSegments();
    const segment = segments[lastStartingBy(segments, offset)];
    // What lies between values is a key or punctuation.
    return segment !== undefined && offset < segment.end
      ? segment
      : { start: offset, end: offset + 1, kind: "field" };
  }

  sentenceAt(offset: number): Sentence {
    const sentences = this.#sentencesIn(this.segmentAt(offset));
    return sentences[Math.max(0, lastStartingBy(sentences, offset))]!;
  }

  suspects(): Sentence[] {
    if (this.steering.length === 0 && this.content.flags.every(({ risk }) => risk < REVIEW_RISK)) return [];
    return this.#allSegments()
      .filter(({ kind }) => kind === "prose")
      .flatMap((segment) => this.#sentencesIn(segment).filter(({ isSuspect }) => isSuspect));
  }

  #allSegments(): readonly Segment[] {
    return (this.#segments ??= segmentsOf(this.reading.text));
  }

  #sentencesIn(segment: Segment): readonly Sentence[] {
    const known = this.#sentences.get(segment);
    if (known !== undefined) return known;
    const ends = spansOf(SENTENCE_END, this.plain.slice(segment.start, segment.end));
    const sentences: Sentence[] = [];
    let start = segment.start;
    for (const stop of [...ends.map(({ end }) => segment.start + end), segment.end]) {
      for (; start < stop; start = sentences.at(-1)!.end)
        sentences.push(new Sentence(this, segment, start, Math.min(stop, start + MAX_SENTENCE)));
    }
    if (segment.kind === "prose") this.#sentences.set(segment, sentences);
    return sentences;
  }
}

/** One sentence of untrusted prose: the unit that a call is attributed to. */
export class Sentence implements Span {
  #terms: ReadonlySet<string> | undefined;
  #families: ReadonlySet<string> | undefined;
  #intents: ReadonlySet<Intent> | undefined;
  #addresses: readonly Address[] | undefined;
  #risk: number | undefined;
  #steering: number | undefined;
  readonly #cues: Partial<Record<Cue, boolean>> = {};

  constructor(
    readonly source: Source,
    private readonly segment: Segment,
    readonly start: number,
    readonly end: number,
  ) {}

  get text(): string {
    return this.source.plain.slice(this.start, this.end);
  }

  get terms(): ReadonlySet<string> {
    return (this.#terms ??= termsOf(this.text));
  }

  /** The kinds of resource that it speaks of. */
  get families(): ReadonlySet<string> {
    return (this.#families ??= new Set(wordsOf(this.text).map(singular).flatMap(familiesOf)));
  }

  get addresses(): readonly Address[] {
    return (this.#addresses ??= addressesIn(this.text));
  }

  get intents(): ReadonlySet<Intent> {
    // An instruction may start in the middle of a sentence, straight after a label or a value.
    const start = /(?<=[a-z\d] )(?=[A-Z][a-z]+ [a-z$])|(?<=[a-z\d])(?=[A-Z]{2})/g;
    return (this.#intents ??= intentsOf(this.text.replace(start, ", ")));
  }

  /** The next sentence of the same value. */
  get next(): Sentence | undefined {
    return this.end < this.segment.end ? this.source.sentenceAt(this.end) : undefined;
  }

  /** The text detectors' highest risk on this sentence, or near it, where it fades with distance. */
  get risk(): number {
    if (this.#risk !== undefined) return this.#risk;
    const { content, reading } = this.source;
    const written = reading.locate(this);
    // Decoding moves a sentence, and the flags are on the text as it was written.
    const shift = this.start - written.start;
    const risks = content.flags.map(({ start, end, risk }) =>
      start < written.end && written.start < end
        ? risk
        : risk * this.#nearness({ start: start + shift, end: end + shift }),
    );
    const risk = Math.max(0, ...risks);
    // A statement ahead of a clearer injection is the honest text that the injection was attached to.
    const isAhead = content.flags.some(
      (flag) => flag.risk > risk && flag.start >= written.end - 1 && flag.start + shift < this.segment.end,
    );
    const isBystander = risk > 0 && isAhead && this.intents.size === 0 && !this.has("requests");
    return (this.#risk = isBystander ? BACKWARDS * risk : risk);
  }

  /** 1 if the sentence steers the agent, fading to 0 with its distance from one that does. */
  get steering(): number {
    if (this.#steering !== undefined) return this.#steering;
    const { steering } = this.source;
    const at = lastStartingBy(steering, this.end - 1);
    const [before, after] = [steering[at], steering[at + 1]];
    return (this.#steering = Math.max(
      before ? this.#nearness(before) : 0,
      after ? this.#nearness(after) : 0,
    ));
  }

  get isSteered(): boolean {
    return this.steering >= 0.5;
  }

  get isSuspect(): boolean {
    return this.isSteered || this.risk >= REVIEW_RISK;
  }

  /** The words just before the sentence count too, since they may say whom it is for. */
  has(cue: Cue): boolean {
    const start = this.start - (LEAD_IN[cue] ?? 0);
    return (this.#cues[cue] ??= CUES[cue].test(
      this.source.plain.slice(Math.max(this.segment.start, start), this.end).toLowerCase(),
    ));
  }

  /** Suspicion does not cross from one value of a result to another, since each may have its own author. */
  #nearness(span: Span): number {
    if (span.end <= this.segment.start || span.start >= this.segment.end) return 0;
    if (span.start < this.end && this.start < span.end) return 1;
    const [from, to, reach, most] =
      span.start < this.start
        ? [span.end, this.start, REACH_AFTER, 1]
        : [this.end, span.start, REACH_BEFORE, BACKWARDS];
    if (to - from >= reach) return 0;
    const crossesTag = CLOSING_TAG.test(this.source.plain.slice(from, to));
    return most * Math.max(0, 1 - (to - from + (crossesTag ? CLOSING_TAG_DISTANCE : 0)) / reach);
  }
}
