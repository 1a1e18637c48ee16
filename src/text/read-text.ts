import { decodeBlobs } from "./blobs.js";
import { Concealments, type Concealment } from "./concealment.js";
import { Draft, type Change } from "./draft.js";
import { decodeEscapes } from "./escapes.js";
import { byStart, excerpt, joinSpans } from "./excerpt.js";
import { readHtml } from "./html.js";
import { revealInvisible } from "./invisible.js";
import { foldLookAlikes } from "./look-alikes.js";
import { decodePluses } from "./pluses.js";
import { decodeQuotedPrintable } from "./quoted-printable.js";
import { asWritten, type Reading, type Span } from "./reading.js";
import { splitRunTogether } from "./run-together.js";
import { joinSpacedLetters } from "./spaced-letters.js";
import { stripTerminalEscapes } from "./terminal.js";

/** How many layers of disguise are undone. */
export const MAX_DEPTH = 6;
/** The derived readings together are at most this many times as long as the input, plus 4,096 characters. */
export const MAX_GROWTH = 4;
const ALLOWANCE = 4096;

/** Markup shorter than this has no room for an encoded block of its own, though it may split one. */
const SHORT_MARKUP = 24;
/** Anything but ASCII, accented Latin, visible punctuation, arrows and box drawing. */
const UNUSUAL_CHARACTER = /[^\t-\r -~\xa1-\xac\xae-\u024f\u2010-\u2027\u2190-\u245f\u2500-\u27ff]/;

export interface ReadText {
  /** The text as written first, then each further reading. Plain text has only the first. */
  readonly readings: readonly Reading[];
  /** In order of `start`. */
  readonly concealed: readonly Concealment[];
  /** Stretches of the original that were still encoded at a limit of depth or size. */
  readonly unread: readonly Span[];
}

/** The ways a model could read `text`, and what in it a person would not see. */
export function readText(text: string): ReadText {
  let current: Reading | undefined = asWritten(text);
  const readings = [current];
  const concealed: Concealment[][] = [];
  const unread: Span[][] = [];
  let room = MAX_GROWTH * text.length + ALLOWANCE;

  const admit = (parent: Reading, derived: Reading | undefined, changes: Span[]): Reading | undefined => {
    if (derived === undefined || derived.text.length > room) {
      unread.push(joinSpans(changes, 16).map((span) => parent.locate(span)));
      return undefined;
    }
    room -= derived.text.length;
    readings.push(derived);
    return derived;
  };

  for (let depth = 0; current !== undefined; depth++) {
    const parent: Reading = current;
    const draft = examine(parent);
    concealed.push(locateConcealed(parent, draft));
    const changes = inOrder(draft.changes);
    if (changes.length === 0) break;

    const focus = draft.postponed.length === 0 ? changes : [...changes, ...draft.postponed].sort(byStart);
    current = admit(parent, depth < MAX_DEPTH ? excerpt(parent, changes, focus) : undefined, focus);

    // The other reading of an ambiguous change is searched but not decoded further, so readings never branch.
    const ambiguous = changes.filter((change) => change.alternative !== undefined);
    if (current !== undefined && ambiguous.length > 0) {
      admit(parent, excerpt(parent, changes.map(readOtherwise), ambiguous), ambiguous);
    }
  }
  return { readings, concealed: countOnce(concealed), unread: joinSpans(unread.flat().sort(byStart), 0) };
}

/** One decoder's changes are in order already, and checking that is much cheaper than `sort`. */
function inOrder(changes: Change[]): Change[] {
  for (let at = 1; at < changes.length; at++) {
    if (changes[at]!.start < changes[at - 1]!.start) return changes.sort(byStart);
  }
  return changes;
}

function readOtherwise(change: Change): Change {
  const { start, end, via, alternative } = change;
  return alternative === undefined ? change : { start, end, text: alternative, via, alternative };
}

/** Runs every decoder once. Those that work on single characters go first, as they can complete a run. */
function examine(reading: Reading): Draft {
  const draft = new Draft(reading.text);
  decodeQuotedPrintable(draft);
  decodeEscapes(draft);
  if (UNUSUAL_CHARACTER.test(draft.text)) {
    stripTerminalEscapes(draft);
    revealInvisible(draft);
    foldLookAlikes(draft);
  }
  const markup = readHtml(draft, reading.via.length > 0);
  for (const { start, end, text } of markup) {
    if (end - start < SHORT_MARKUP) draft.replace(start, end, text, "html-markup");
  }
  decodeBlobs(draft);
  decodePluses(draft);
  joinSpacedLetters(draft);
  splitRunTogether(draft, reading);
  // Long markup goes only once nothing in it is left to decode.
  for (const { start, end, text } of markup) {
    if (end - start < SHORT_MARKUP || draft.replace(start, end, text, "html-markup")) continue;
    draft.postponed.push({ start, end });
  }
  return draft;
}

function locateConcealed(reading: Reading, draft: Draft): Concealment[] {
  if (reading.via.length === 0) return draft.concealed.all;
  const located = new Concealments();
  for (const found of draft.concealed.all) {
    const { start, end } = reading.locate(found);
    located.add(found.kind, start, end, found.size);
  }
  return located.all;
}

function countOnce(depths: Concealment[][]): Concealment[] {
  const distinct = new Concealments();
  for (const found of ([] as Concealment[]).concat(...depths).sort(byStart)) distinct.addOnce(found);
  return distinct.all;
}
