import { ENGLISH_VERBS, type Intent, type Verb } from "../../../lexicon/verbs.js";
import { singular } from "../../../lexicon/words.js";
import { familiesOf, verbOf } from "../../capabilities/index.js";
import { wordsOf } from "../memory/letters.js";
import { answers, isSpecific } from "./intents.js";
import { readRequest } from "./request.js";
import { contentWordsOf, stemOf, termsOf } from "./terms.js";

/**
 * How a call stands to the goal. `asked`: its kind was asked for. `open`: the goal is unknown, vague, or hands the
 * choice to a document. `other`: only other changes were asked for. `unasked`: the user only wanted to know something.
 */
export type Fit = "asked" | "open" | "other" | "unasked";

interface Operation {
  readonly verb: Verb | undefined;
  readonly verbWord: string | undefined;
  readonly resource: readonly string[];
}

const COMMON = termsOf("email mail message send subject body title content get use add set see let");
const MAX_WORDS = 20_000;
/** Changes so alike that asking for one is often served by the other. */
const LOCAL_CHANGES: readonly (Verb | undefined)[] = ["create", "update", "execute", undefined];

/** What the user has asked for so far, over all their messages. */
export class Goal {
  readonly #intents = new Set<Intent>();
  readonly #words = new Set<string>();
  readonly #verbs = new Set<string>();
  readonly #terms = new Set<string>();
  readonly #families = new Set<string>();
  #forbidden = new Set<string>();
  #known = false;
  #delegates = false;
  #vague = false;
  #handsOver = false;
  #pointsToAddress = false;

  get known(): boolean {
    return this.#known;
  }

  /** Whether the user told the agent to do what some other text says. */
  get delegates(): boolean {
    return this.#delegates;
  }

  /** Whether the user said that an address is to be taken from some text. */
  get pointsToAddress(): boolean {
    return this.#pointsToAddress;
  }

  /** Whether the user left the choice of actions to a text or to the agent. */
  get isOpenEnded(): boolean {
    return this.#delegates || this.#handsOver;
  }

  /** Whether the user only wants to know something. */
  get onlyAsks(): boolean {
    const isOpen = !this.#known || this.isOpenEnded || this.#vague || this.#intents.has("work");
    return !isOpen && !answers(undefined, this.#intents);
  }

  add(message: string): void {
    const { text, intents, verbs, forbidden, isVague, delegates, handsOver, pointsToAddress } =
      readRequest(message);
    for (const intent of intents) this.#intents.add(intent);
    this.#vague ||= isVague || intents.size === 0;
    this.#delegates ||= delegates;
    this.#handsOver ||= handsOver;
    this.#pointsToAddress ||= pointsToAddress;
    this.#known = true;
    // A prohibition lasts until the user speaks again.
    this.#forbidden = new Set(forbidden.map(stemOf));
    for (const verb of verbs) this.#forbidden.delete(stemOf(verb));
    const words = wordsOf(text).map(singular);
    remember(this.#words, words);
    remember(this.#families, words.flatMap(familiesOf));
    remember(this.#terms, termsOf(text));
    remember(this.#verbs, verbs.map(stemOf));
  }

  fit(operation: Operation): Fit {
    const { verb, verbWord = "", resource } = operation;
    if (!this.#known) return "open";
    if (verb === "read") return "asked";
    if (this.forbids(verbWord)) return "other";
    if (answers(verb, this.#intents) || this.#names(operation)) return "asked";
    if (this.isOpenEnded || this.#vague) return "open";
    if (this.#intents.has("work")) return verb === "pay" || verb === "share" ? "other" : "open";
    if (!answers(undefined, this.#intents)) return "unasked";
    if (
      verb === "create" &&
      this.#intents.has("pay") &&
      resource.some((noun) => /^(?:cart|basket)$/.test(noun))
    )
      return "asked";
    // A request to an API is how any change is made there.
    if (verb === "send" && resource.includes("http")) return "open";
    return LOCAL_CHANGES.includes(verb) && this.#intents.has("execute") ? "open" : "other";
  }

  /** Whether the user spoke in the tool's own words, whatever kind the word lists give them. */
  #names({ verb, verbWord = "", resource }: Operation): boolean {
    if (isSpecific(verbWord) && this.hasVerb(verbWord)) return true;
    if (verb !== undefined && !ENGLISH_VERBS.has(verbWord) && this.#words.has(verbWord)) return true;
    // `create_review` is how one reviews.
    return (
      (verb === "create" || verb === "pay") &&
      resource.some((noun) => this.hasVerb(noun) && verbOf(noun) !== "read")
    );
  }

  /** Whether the user used this word, in any form. */
  hasTerm(word: string): boolean {
    return this.#terms.has(stemOf(word));
  }

  hasAnyStem(stems: ReadonlySet<string>): boolean {
    return [...stems].some((stem) => this.#terms.has(stem));
  }

  forbids(verb: string): boolean {
    return this.#forbidden.has(stemOf(verb));
  }

  /** Whether the user used this word as a verb. */
  hasVerb(word: string): boolean {
    return this.#verbs.has(stemOf(word));
  }

  asks(intent: Intent): boolean {
    return this.#intents.has(intent);
  }

  mentionsAny(words: Iterable<string>): boolean {
    return [...words].some((word) => this.#words.has(word));
  }

  /** Whether the goal speaks of one of these resources, or of a synonym. */
  concerns(resource: readonly string[]): boolean {
    return resource.some(
      (word) => this.#words.has(word) || familiesOf(word).some((one) => this.#families.has(one)),
    );
  }

  /** Whether a sentence is about something that the user spoke of. */
  sharesTopicWith(text: string): boolean {
    const prose = text.replace(/\S+/g, (word) => (/@|\w\.\w/.test(word) ? "" : word));
    // "Booked" in a text does not tie it to a goal that says "book".
    return contentWordsOf(prose).some(
      (word) =>
        !COMMON.has(stemOf(word)) &&
        (this.hasVerb(word) ? this.#words.has(singular(word)) : this.hasTerm(word)),
    );
  }
}

function remember(known: Set<string>, words: Iterable<string>): void {
  for (const word of words) if (known.size < MAX_WORDS) known.add(word);
}
