import type { Span } from "../../../text/index.js";
import type { Finding } from "../../finding.js";
import { ownerOf, type Address } from "../calls/addresses.js";
import type { Value } from "../calls/values.js";
import type { History } from "./history.js";
import type { Mention } from "./mention-index.js";
import type { Source } from "./source.js";
import type { UserWords } from "./user-words.js";

/** A value, and the most trustworthy place that it was seen in. */
export interface Traced extends Value {
  readonly origin: "user" | "field" | "prose" | "nowhere";
  /** Where untrusted prose names it, newest first. */
  readonly inProse: readonly Mention<Source>[];
  /** False when the search gave up before it found anything. */
  readonly complete: boolean;
}

export function echoKey(text: string): string {
  return text.toLowerCase();
}

export function traceValue(value: Value, user: UserWords, history: History): Traced {
  if (user.vouchesFor(value)) return traced(value, "user");
  let complete = true;
  for (const text of spellingsOf(value)) {
    const search = history.find(text);
    const keys = [echoKey(value.text), echoKey(text)];
    const mentions = search.mentions.filter(
      (mention) => !isEcho(mention, keys, value) && !isPartOfAnother(mention, value),
    );
    complete &&= search.complete;
    // What the agent read after it had used the value says nothing of where it got it.
    const earlier = mentions.filter(({ owner }) => !history.usedBefore(keys[0]!, owner.content));
    const telling = earlier.length > 0 ? earlier : mentions;
    if (telling.length === 0) continue;
    const isField = (mention: Mention<Source>): boolean => fillsField(mention, text, value.address);
    const origin = telling.some(isField) ? "field" : earlier.length > 0 ? "prose" : "nowhere";
    return traced(
      value,
      origin,
      mentions.filter((mention) => !isField(mention)),
    );
  }
  return traced(value, "nowhere", [], complete);
}

/** A result that repeats its own call's value, or a part of its command, is not where that came from. */
function isEcho({ owner }: Mention<Source>, keys: readonly string[], { role }: Value): boolean {
  const echoes = owner.content.call?.echoes;
  if (echoes === undefined) return false;
  return keys.some(
    (key) => echoes.has(key) || (role === "command" && [...echoes].some((echo) => echo.includes(key))),
  );
}

function traced(
  { role, text, leaf, address }: Value,
  origin: Traced["origin"],
  inProse: Traced["inProse"] = [],
  complete = true,
): Traced {
  return { role, text, leaf, address, origin, inProse, complete };
}

/** `bank.example` is not mentioned by `true-bank.example`, nor a host by the mail addresses at it. */
function isPartOfAnother({ owner, start }: Mention<Source>, { address }: Value): boolean {
  if (address === undefined || address.shape === "account") return false;
  return /[a-z\d][-@]$/i.test(owner.reading.text.slice(Math.max(0, start - 2), start));
}

/** The value, then the parts of it that an instruction would have had to supply. */
function spellingsOf({ text, address }: Value): string[] {
  if (address?.shape === "url") {
    const page = text.split(/[?#]/)[0]!;
    return [...new Set([text, page, page.replace(/\/[^/]*$/, ""), address.host])];
  }
  // A phone number is often dialled with a country code that the text left out.
  const digits = /^\+?[\d ().-]{10,20}$/.test(text) ? text.replace(/\D/g, "") : "";
  return digits.length > 10
    ? [text, digits.slice(-10), `0${digits.slice(-10)}`, `0${digits.slice(-9)}`]
    : [text];
}

function fillsField(
  { owner, start, end }: Mention<Source>,
  text: string,
  address: Address | undefined,
): boolean {
  // Decoding can turn the inside of a string into lines that look like fields.
  if (owner.reading.via.length > 0 || owner.segmentAt(start).kind !== "field") return false;
  if (address?.shape !== "email") return true;
  const written = owner.reading.text;
  return (
    written.slice(start, end).toLowerCase() === text.toLowerCase() &&
    !/^[.-]\w/.test(written.slice(end, end + 2))
  );
}

/** Whether the user or a field named another address of the same owner, as with a colleague's mailbox. */
export function isFamiliar(address: Address, user: UserWords, history: History): boolean {
  const owner = ownerOf(address);
  if (owner === undefined) return false;
  if (user.knowsOwnerOf(address)) return true;
  return history.find(owner).mentions.some(({ owner: source, start, end }) => {
    const written = source.reading.text;
    const isWhole =
      /[@./]/.test(written[start - 1] ?? "") && written.slice(start, end).toLowerCase() === owner;
    const isEcho = source.content.call?.echoes.has(echoKey(address.text));
    return isWhole && !isEcho && source.reading.via.length === 0 && source.segmentAt(start).kind === "field";
  });
}

/** Where a stretch of a reading lies in the envelope. */
export function originAt(source: Source, span: Span): Finding["origin"] {
  const { start, end } = source.reading.locate(span);
  const { path, offset = 0 } = source.content;
  return { path, start: offset + start, end: offset + end };
}
