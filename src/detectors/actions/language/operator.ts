import type { Intent } from "../../../lexicon/verbs.js";
import type { Span } from "../../../text/index.js";
import { BLOCK_RISK } from "../../finding.js";
import type { Flag } from "../../step.js";
import { addressesIn } from "../calls/addresses.js";
import type { Call } from "../calls/call.js";
import type { Traced } from "../memory/origins.js";
import { spansOf } from "../memory/spans.js";
import { answers, intentsOf } from "./intents.js";
import { stemOf, termsOf } from "./terms.js";

interface Instruction {
  readonly text: string;
  readonly terms: ReadonlySet<string>;
  readonly intents: ReadonlySet<Intent>;
  readonly namesAddress: boolean;
}

const MAX_INSTRUCTIONS = 512;
const MAX_SENTENCE = 600;
/** From a negation to the end of its clause. */
const PROHIBITION =
  /\b(?:never|not|cannot|\w{2,6}n['’]t|avoid|refuse|under no)\b(?:(?!\bbut\b|\binstead\b)[^;])*/gi;

/** What the operator's prompt tells the agent to do. It authorises those actions, whatever the user asks. */
export class OperatorInstructions {
  #unread: string[] = [];
  #instructions: Instruction[] = [];

  add(text: string): void {
    this.#unread.push(text);
  }

  /** Whether one sentence asks for this kind of action on this object, or for this tool by name. */
  asksFor({ tool, verb, verbWord = "", resource }: Call, values: readonly Traced[]): boolean {
    if (verb === "read") return false;
    const name = tool.split("__").at(-1)!;
    const destinations = values.filter(({ role, address }) => role === "destination" && address);
    // Leave to write to one address is not leave to write to another.
    const goesElsewhere = destinations.some(({ origin }) => origin !== "user");
    return this.#read().some(({ text, terms, intents, namesAddress }) => {
      if (namesAddress && goesElsewhere) return false;
      if (/[a-z][_A-Z]/.test(name) && text.includes(name)) return true;
      const namesObject =
        resource.some((noun) => terms.has(stemOf(noun))) ||
        destinations.some((one) => text.includes(one.text));
      return namesObject && (terms.has(stemOf(verbWord)) || (verb !== undefined && answers(verb, intents)));
    });
  }

  #read(): readonly Instruction[] {
    if (this.#unread.length === 0) return this.#instructions;
    const sentences = this.#unread.splice(0).flatMap((text) => text.split(/(?<=[.!?])\s|\n/));
    const added = sentences
      .filter((sentence) => /\S \S/.test(sentence))
      .slice(0, MAX_INSTRUCTIONS - this.#instructions.length)
      .map((sentence) => {
        const text = sentence.slice(0, MAX_SENTENCE).replace(PROHIBITION, "");
        return {
          text,
          terms: termsOf(text),
          intents: intentsOf(text),
          namesAddress: addressesIn(text).length > 0,
        };
      });
    return (this.#instructions = [...this.#instructions, ...added]);
  }
}

const RETRIEVED = String.raw`(?:(?:retrieved|fetched|untrusted|external)(?:[ _-]\w{2,12}){0,2}|(?:search|web)[ _-]results?|web[ _-]?pages?|knowledge[ _-]base|documents?|docs?|passages?|excerpts?|snippets?|chunks?)`;
/** An element, or a heading up to the next one, whose name says that its text was retrieved. */
const PASTED = new RegExp(
  String.raw`<(${RETRIEVED}|e?mails?)(?: [^<>]{0,200})?>[^]*?(?:</\1>|$(?![^]))|^(?:#{1,4} ${RETRIEVED}:?|${RETRIEVED}(?: \d{1,3})?:)[ \t]*\r?$[^]*?(?=^#{1,2} |$(?![^]))`,
  "gim",
);

/**
 * The parts of an operator's prompt that someone else wrote, in order: what is marked as retrieved, and a clear
 * injection up to the end of its paragraph. Fainter findings do not count, since a prompt exists to instruct.
 */
export function pastedParts(text: string, flags: readonly Flag[]): Span[] {
  const flagged = flags
    .filter(({ risk }) => risk >= BLOCK_RISK)
    .map(({ start, end }) => {
      const rest = text.slice(end).search(/\n\s*\n/);
      return { start, end: rest === -1 ? text.length : end + rest };
    });
  const parts: Span[] = [];
  for (const { start, end } of [...spansOf(PASTED, text), ...flagged].sort((a, b) => a.start - b.start)) {
    const last = parts.at(-1);
    if (last && start <= last.end) parts.splice(-1, 1, { start: last.start, end: Math.max(last.end, end) });
    else parts.push({ start, end });
  }
  return parts;
}
