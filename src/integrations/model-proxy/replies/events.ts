import type { Redactor } from "../../../detectors/output/stream.js";
import { encode } from "../../../gateway/wire/json.js";
import { type Fields, listOf } from "../../../guard/conversation/formats/fields.js";

/** Guards one reply in one API's format, which comes either whole or as events. */
export interface ReplyFilter {
  /** Changes the body where it must, and says whether it did. */
  whole(body: Fields): Promise<boolean>;
  /** Puts the event in the outbox, now or later, or leaves it out. */
  event(event: StreamEvent): Promise<void>;
  /** The stream has ended: whatever waits is settled. */
  end(): Promise<void>;
}

/** A server-sent event. It goes out as it came unless it is changed. */
export class StreamEvent {
  /** For how many reasons it cannot be sent yet. */
  waits = 0;
  isChanged = false;
  /** What is sent in its place. */
  replacement: readonly StreamEvent[] | undefined;

  constructor(
    /** Empty if the data is not a JSON object. */
    readonly data: Fields,
    readonly source: { readonly event?: string; readonly id?: string; readonly data?: string },
  ) {}

  /** One of the proxy's own, named for its type. */
  static of(data: Fields & { type: string }): StreamEvent {
    return new StreamEvent(data, { event: data.type });
  }

  toString(): string {
    const { event, id, data } = this.source;
    const text = this.isChanged || data === undefined ? encode(this.data) : data.replaceAll("\n", "\ndata: ");
    return `${event === undefined ? "" : `event: ${event}\n`}${id === undefined ? "" : `id: ${id}\n`}data: ${text}\n\n`;
  }
}

/** Events in the order in which the agent gets them. One that waits holds up those behind it. */
export class Outbox {
  readonly #events: StreamEvent[] = [];
  /** The next `sequence_number`, once events have been added or left out. */
  #sequence: number | undefined;

  push(event: StreamEvent): void {
    this.#events.push(event);
  }

  /** Takes out all that can be sent. */
  drain(): string {
    const waiting = this.#events.findIndex(({ waits }) => waits > 0);
    let text = "";
    for (const given of this.#events.splice(0, waiting === -1 ? Infinity : waiting)) {
      const number = given.data.sequence_number;
      if (given.replacement && typeof number === "number") this.#sequence ??= number;
      for (const event of given.replacement ?? [given]) {
        if (this.#sequence !== undefined && "type" in event.data)
          [event.data.sequence_number, event.isChanged] = [this.#sequence++, true];
        text += event.toString();
      }
    }
    return text;
  }
}

/** A field that holds some of the model's text. */
export interface TextField {
  readonly holder: Fields;
  readonly key: string;
  /** The object whose `logprobs` spell the same text out. */
  readonly scored?: Fields;
}

/** The texts in a field that is a string, or a list of parts. */
export function textFields(holder: Fields, key: string, scored?: Fields): TextField[] {
  if (typeof holder[key] === "string") return holder[key] === "" ? [] : [{ holder, key, scored }];
  return listOf(holder[key]).flatMap((part) => textFields(part, "text", scored ?? part));
}

/** Whether that changes it. */
export function setText({ holder, key, scored }: TextField, text: string): boolean {
  if (holder[key] === text) return false;
  holder[key] = text;
  if (scored?.logprobs) scored.logprobs = Array.isArray(scored.logprobs) ? [] : null;
  return true;
}

/**
 * One text that is spread over events. Each event waits until the redactor is past its piece, so that an honest text
 * keeps the very chunks that it came in.
 */
export class StreamedText {
  original = "";
  /** What the agent gets. */
  text = "";
  readonly #waiting: { readonly event: StreamEvent; readonly field: TextField; readonly end: number }[] = [];
  /** What the redactor has released, and no event carries yet. */
  #released = "";
  #isRedacted = false;

  constructor(private readonly redactor: Redactor) {}

  push(event: StreamEvent, field: TextField): void {
    const piece = field.holder[field.key] as string;
    this.original += piece;
    event.waits++;
    this.#waiting.push({ event, field, end: this.original.length });
    this.#deal(this.redactor.push(piece));
  }

  end(): void {
    this.#deal(this.redactor.end());
  }

  #deal(released: string): void {
    this.text += released;
    this.#released += released;
    const done = this.original.length - this.redactor.held;
    const waiting = this.#waiting.findIndex(({ end }) => end > done);
    for (const { event, field, end } of this.#waiting.splice(0, waiting === -1 ? Infinity : waiting)) {
      const piece = field.holder[field.key] as string;
      this.#isRedacted ||=
        end === this.original.length ? this.#released !== piece : !this.#released.startsWith(piece);
      const text = this.#isRedacted ? this.#released : piece;
      this.#released = this.#released.slice(text.length);
      if (setText(field, text)) event.isChanged = true;
      event.waits--;
    }
  }
}
