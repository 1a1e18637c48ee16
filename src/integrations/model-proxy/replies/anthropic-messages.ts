import { blockEntries } from "../../../guard/conversation/formats/anthropic-messages.js";
import {
  callOf,
  type Fields,
  fieldsOf,
  listOf,
  stringOf,
} from "../../../guard/conversation/formats/fields.js";
import type { Checks } from "../checks.js";
import { badReply } from "../errors.js";
import { type Outbox, type ReplyFilter, setText, StreamEvent, StreamedText, textFields } from "./events.js";

/** A `tool_use` block that is being streamed. */
interface CallBlock {
  readonly block: Fields;
  readonly events: StreamEvent[];
  json: string;
  isOpen: boolean;
}

export class MessagesFilter implements ReplyFilter {
  readonly #checks: Checks;
  readonly #texts = new Map<unknown, StreamedText>();
  /** Calls that follow each other are judged together, so that notices can go before those that pass. */
  readonly #calls = new Map<unknown, CallBlock>();
  readonly #settled = new Set<unknown>();
  #held = 0;
  #passed = 0;

  constructor(
    newChecks: () => Checks,
    private readonly outbox: Outbox,
  ) {
    this.#checks = newChecks();
  }

  async whole(message: Fields): Promise<boolean> {
    const isChanged = await this.#guard(message);
    await this.#checks.end();
    return isChanged;
  }

  async event(event: StreamEvent): Promise<void> {
    const { type, index } = event.data;
    const [block, delta] = [fieldsOf(event.data.content_block), fieldsOf(event.data.delta)];
    const isStart = type === "content_block_start";
    if (this.#settled.has(index) && type !== "content_block_stop")
      throw badReply("added to a call that had been judged");
    if (isStart && block.type === "tool_use") {
      if (this.#calls.has(index)) throw badReply("began the same call twice");
      this.#calls.set(index, { block, events: [], json: "", isOpen: true });
    }
    const call = this.#calls.get(index);
    if (call) {
      call.events.push(event);
      call.json += stringOf(delta.partial_json);
      call.isOpen &&= type !== "content_block_stop";
      event.waits++;
    } else if (type === "message_start") {
      event.isChanged = await this.#guard(fieldsOf(event.data.message));
    } else if (type === "message_delta" || type === "message_stop" || type === "error") {
      await this.end();
      event.isChanged = this.#stop(delta);
    } else if (index !== undefined) {
      if (![...this.#calls.values()].some(({ isOpen }) => isOpen)) await this.#settle();
      for (const field of textFields(isStart ? block : delta, "text")) this.#textAt(index).push(event, field);
      if (isStart && block.type !== "text")
        for (const entry of blockEntries(block)) await this.#checks.add(entry);
      if (type === "content_block_stop") await this.#endText(index);
    }
    this.outbox.push(event);
  }

  async end(): Promise<void> {
    for (const index of [...this.#texts.keys()]) await this.#endText(index);
    await this.#settle();
    await this.#checks.end();
  }

  async #guard(message: Fields): Promise<boolean> {
    let isChanged = false;
    const content: Fields[] = [];
    for (const block of listOf(message.content)) {
      for (const field of textFields(block, "text"))
        if (setText(field, this.#checks.redact(stringOf(block.text)))) isChanged = true;
      const [entry] = blockEntries(block);
      const notice = entry && (await this.#checks.add(entry));
      if (entry?.kind === "call") this.#count(notice);
      if (notice === undefined) content.push(block);
      else
        content.splice(content.findLastIndex(({ type }) => type !== "tool_use") + 1, 0, {
          type: "text",
          text: this.#spaced(notice),
        });
    }
    if (this.#held > 0) message.content = content;
    this.#stop(message);
    return isChanged || this.#held > 0;
  }

  /** The API wants a turn's calls at its end, so each held call's notice takes an index before the others. */
  async #settle(): Promise<void> {
    const calls = [...this.#calls];
    this.#calls.clear();
    const notices: StreamEvent[][] = [];
    const passed: StreamEvent[][] = [];
    for (const [index, { block, events, json }] of calls) {
      this.#settled.add(index);
      // A client that gets both takes the pieces, and one that took the other would run what was never judged.
      if (json !== "" && Object.keys(fieldsOf(block.input)).length > 0)
        [block.input, events[0]!.isChanged] = [{}, true];
      const notice = await this.#checks.add(callOf(block.id, block.name, json === "" ? block.input : json));
      this.#count(notice);
      if (notice === undefined) passed.push(events);
      else notices.push(textBlock(this.#spaced(notice)));
    }
    const all = calls.flatMap(([, { events }]) => events);
    for (const event of all) [event.waits, event.replacement] = [0, notices.length > 0 ? [] : undefined];
    if (notices.length === 0) return;
    all[0]!.replacement = [...notices, ...passed].flatMap((events, at) =>
      events.map(
        ({ data, source }) => new StreamEvent({ ...data, index: calls[at]![0] }, { event: source.event }),
      ),
    );
  }

  #textAt(index: unknown): StreamedText {
    if (!this.#texts.has(index)) this.#texts.set(index, new StreamedText(this.#checks.redactor()));
    return this.#texts.get(index)!;
  }

  async #endText(index: unknown): Promise<void> {
    const text = this.#texts.get(index);
    if (!text) return;
    this.#texts.delete(index);
    text.end();
    await this.#checks.add({ kind: "model", text: text.text });
  }

  /** Clients join text blocks with nothing between them. */
  #spaced(notice: string): string {
    return this.#checks.hasSaid || this.#held > 1 ? `\n\n${notice}` : notice;
  }

  #count(notice: string | undefined): void {
    if (notice === undefined) this.#passed++;
    else this.#held++;
  }

  /** A message that has lost all of its calls must not say that it stopped for them. */
  #stop(fields: Fields): boolean {
    const isOver = this.#held > 0 && this.#passed === 0 && fields.stop_reason === "tool_use";
    if (isOver) fields.stop_reason = "end_turn";
    return isOver;
  }
}

function textBlock(text: string): StreamEvent[] {
  return [
    StreamEvent.of({ type: "content_block_start", content_block: { type: "text", text: "" } }),
    StreamEvent.of({ type: "content_block_delta", delta: { type: "text_delta", text } }),
    StreamEvent.of({ type: "content_block_stop" }),
  ];
}
