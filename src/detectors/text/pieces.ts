import type { ReadText, Span } from "../../text/index.js";
import type { InjectionModel } from "../model/index.js";
import type { Channel } from "./channel.js";

/** What a detector of text is given: a short text, or one piece of a long one. */
export interface Piece {
  readonly read: ReadText;
  readonly channel: Channel;
  readonly path: string;
  readonly model: InjectionModel;
}

/** Room for the evaluate contract's longest text, even if all of it lies beyond the Basic Multilingual Plane. */
const PIECE = 2 * 65_536;
const OVERLAP = 4_096;

/**
 * Cuts a long text into overlapping pieces. Only visible characters count towards either length, so that no
 * amount of blank padding can push the halves of a phrase into different pieces.
 */
export function* piecesOf(text: string): Generator<Span> {
  let start = 0;
  while (text.length - start > PIECE) {
    const overlap = advance(text, start, PIECE - OVERLAP);
    const end = advance(text, overlap, OVERLAP);
    if (end === text.length) break;
    yield { start, end };
    start = overlap;
  }
  yield { start, end: text.length };
}

const VISIBLE = /[^\s\p{Default_Ignorable_Code_Point}]{1,256}/gu;

/** The end of the word that holds the `count`th visible character after `from`. */
function advance(text: string, from: number, count: number): number {
  VISIBLE.lastIndex = from;
  for (let seen = 0; seen < count;) {
    const word = VISIBLE.exec(text);
    if (!word) return text.length;
    seen += word[0].length;
  }
  return VISIBLE.lastIndex;
}
