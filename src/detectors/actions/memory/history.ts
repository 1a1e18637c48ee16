import { readText, rewrite, type Reading, type Span } from "../../../text/index.js";
import { termsOf } from "../language/terms.js";
import { MentionIndex, type Search } from "./mention-index.js";
import { Source, type Content, type Place, type Sentence } from "./source.js";
import { spansOf } from "./spans.js";

/** Characters of untrusted text, decoded readings included, that one run remembers. */
export const MAX_REMEMBERED = 8_000_000;
/** The newest suspect sentences are kept at hand. Older ones are still found through their values and words. */
const MAX_SUSPECTS = 48;
const MAX_MENTIONS = 12;
const MAX_USED = 65_536;
const ACCOUNTS = /\b(?:[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3}|0x[\da-fA-F]{40})/g;
const MAILBOXES = /(?<![\w.+-])[\w.+-]{1,64}(?=@[a-z\d-]{1,63}\.[a-z])/gi;
/** Mailboxes that are named for a job, and not for a person. */
const ROLES =
  termsOf(`support help contact info sales billing invoice order admin office team hello service news noreply
  reply mail notification alert account security form booking reservation`);
const MAX_CORRESPONDENTS = 8192;
const SPELLED_OUT =
  / ?[[({](at|dot)[\])}] ?| (at|dot) (?=[\w-]{1,40}(?: dot |\.[a-z]))| (dot) (?=[a-z]{2,7}\b)/gi;

/** `ana [at] example [dot] com`, as a model would put it together. */
function joinSpelledAddresses(reading: Reading): Reading[] {
  if (!/[ [({](?:dot[ \])}]|at[\])}])/i.test(reading.text)) return [];
  const edits = Array.from(reading.text.matchAll(SPELLED_OUT), ({ index, 0: written }) => ({
    start: index,
    end: index + written.length,
    text: /at/i.test(written) ? "@" : ".",
  }));
  return edits.length === 0 ? [] : [rewrite(reading, edits, ["spaced-letters"])];
}

/** The untrusted text that the agent has read, and the tools and values that it has used. */
export class History {
  readonly #index = new MentionIndex<Source>();
  readonly #suspectIndex = new MentionIndex<Sentence>();
  /** The turn of the first call that used each tool or value. */
  readonly #firstUses = new Map<string, number>();
  #suspects: Sentence[] = [];
  #hasSuspects = false;
  #turn = 0;
  #unindexed: Source[] = [];
  #unread: Source[] = [];
  #unsearched: Source[] = [];
  #listsAnAccount = false;
  readonly #correspondents = new Set<string>();
  #untaken: Sentence[] = [];
  #size = 0;
  #latest: Place | undefined;
  #forgotten: Place | undefined;

  /** The last untrusted event, if there was one. */
  get latest(): Place | undefined {
    return this.#latest;
  }

  /** The first event that there was no room for. */
  get forgotten(): Place | undefined {
    return this.#forgotten;
  }

  /** How many calls the agent has made. */
  get turn(): number {
    return this.#turn;
  }

  /** `uses` are the call's tool and values. */
  addCall(uses: Iterable<string>): void {
    for (const key of uses)
      if (this.#firstUses.size < MAX_USED && !this.#firstUses.has(key)) this.#firstUses.set(key, this.#turn);
    this.#turn++;
  }

  /** Whether the agent had used a tool or a value before it read a text, which then cannot be where it got it. */
  usedBefore(key: string, { turn, call }: Content): boolean {
    return (
      (this.#firstUses.get(key) ?? Infinity) < turn || call?.tool === key || call?.echoes.has(key) === true
    );
  }

  add(text: string, about: Omit<Content, "turn">): void {
    const content = { ...about, turn: this.#turn };
    this.#latest = content;
    const readings = this.#size + text.length > MAX_REMEMBERED ? [] : readText(text).readings;
    if (readings.length === 0) this.#forgotten ??= content;
    for (const reading of [...readings, ...readings.slice(0, 1).flatMap(joinSpelledAddresses)]) {
      const source = new Source(content, reading);
      // Even an empty text takes room.
      this.#size += reading.text.length + 64;
      this.#unindexed.push(source);
      this.#unread.push(source);
      this.#unsearched.push(source);
    }
  }

  /** Files the texts that were added. The next search does so by itself. */
  index(): void {
    for (const source of this.#unindexed.splice(0)) this.#index.add(source, source.reading.text);
  }

  /** A flood of harmless mentions can fill a search, so a full one also looks among the suspect sentences. */
  find(value: string): Search<Source> {
    this.index();
    const search = this.#index.find(value);
    if (search.complete) return search;
    this.#readSuspects();
    const suspect = this.#suspectIndex.find(value).mentions.map(({ owner, start, end }) => ({
      owner: owner.source,
      start: owner.start + start,
      end: owner.start + end,
    }));
    return { mentions: [...search.mentions, ...suspect], complete: false };
  }

  /** Whether a structured field has given some bank account or wallet. */
  listsAnAccount(): boolean {
    this.#searchFields();
    return this.#listsAnAccount;
  }

  /** The stems of the people's names in the mail addresses that structured fields have given. */
  correspondents(): ReadonlySet<string> {
    this.#searchFields();
    return this.#correspondents;
  }

  /** The newest sentences of prose that hold a word, and the newest suspect ones. */
  sentencesWith(word: string, onlySuspects: boolean): Set<Sentence> {
    if (!onlySuspects) this.index();
    this.#readSuspects();
    const sentences = new Set<Sentence>();
    // `issue_settlement` is asked for with "settle".
    for (const form of new Set([word, `${word}s`, word.replace(/(?<=.{5})(?:ment|ion)$/, "")])) {
      for (const { owner } of this.#suspectIndex.find(form, MAX_MENTIONS).mentions) sentences.add(owner);
      if (onlySuspects) continue;
      for (const { owner, start } of this.#index.find(form, MAX_MENTIONS).mentions)
        if (owner.segmentAt(start).kind === "prose") sentences.add(owner.sentenceAt(start));
    }
    return sentences;
  }

  get hasSuspects(): boolean {
    this.#readSuspects();
    return this.#hasSuspects;
  }

  /** The newest suspect sentences that ask for something, newest first. */
  instructions(): readonly Sentence[] {
    this.#readSuspects();
    return this.#suspects;
  }

  /** The suspect sentences that no earlier call of this has given, oldest first. */
  takeNewSuspects(): Sentence[] {
    this.#readSuspects();
    return this.#untaken.splice(0);
  }

  #searchFields(): void {
    for (const source of this.#unsearched.splice(0)) {
      const { text, via } = source.reading;
      if (via.length > 0) continue;
      const inFields = (pattern: RegExp): Span[] =>
        spansOf(pattern, text).filter(({ start }) => source.segmentAt(start).kind === "field");
      this.#listsAnAccount ||= inFields(ACCOUNTS).length > 0;
      for (const { start, end } of text.includes("@") ? inFields(MAILBOXES) : [])
        for (const name of termsOf(text.slice(start, end)))
          if (!ROLES.has(name) && this.#correspondents.size < MAX_CORRESPONDENTS)
            this.#correspondents.add(name);
    }
  }

  /** Each text is read once, by the first call that needs to know. */
  #readSuspects(): void {
    const found = this.#unread.splice(0).flatMap((source) => source.suspects());
    if (found.length === 0) return;
    this.#hasSuspects = true;
    for (const sentence of found) {
      this.#suspectIndex.add(sentence, sentence.text);
      this.#untaken.push(sentence);
    }
    const asking = found.filter(({ intents }) => intents.size > 0);
    this.#suspects = [...asking.reverse(), ...this.#suspects].slice(0, MAX_SUSPECTS);
  }
}
