import { type Fields, fieldsOf, listOf, stringOf } from "../../../guard/conversation/formats/fields.js";
import {
  isCallItem,
  itemEntries,
  referenceTo,
} from "../../../guard/conversation/formats/openai-responses.js";
import type { Entry, HeldCall } from "../../../guard/conversation/index.js";
import type { Checks } from "../checks.js";
import { isRecord } from "../../../json.js";
import {
  type Outbox,
  type ReplyFilter,
  setText,
  type StreamEvent,
  StreamedText,
  type TextField,
  textFields,
} from "./events.js";
import { noticeEvents, noticeItem } from "./held-items.js";

const ARGUMENTS_EVENT = /^response\.(?:function_call_arguments|custom_tool_call_input)\./;
const LAST_EVENT = /^response\.(?:completed|incomplete|failed|done)$/;

/** A stream repeats each text and call: in pieces, as an item, and in the whole response. All must say the same. */
export class ResponsesFilter implements ReplyFilter {
  readonly #checks: Checks;
  /** By an item's place in the stream. */
  readonly #texts = new Map<unknown, StreamedText>();
  readonly #calls = new Map<unknown, StreamEvent[]>();
  readonly #settled = new Set<unknown>();
  readonly #redacted = new Map<string, string>();
  /** For the entries of each item that has been through the checks, the notice that replaces it, if any. */
  readonly #notices = new Map<string, Fields | undefined>();
  readonly #items = new Map<string, readonly Entry[]>();
  readonly #held: HeldCall[] = [];

  constructor(
    newChecks: () => Checks,
    private readonly outbox: Outbox,
  ) {
    this.#checks = newChecks();
  }

  async whole(response: Fields): Promise<boolean> {
    const isChanged = await this.#guard(response);
    const isComplete = response.status !== "queued" && response.status !== "in_progress";
    const ids = [response.id, fieldsOf(response.conversation).id].map(stringOf).filter(Boolean);
    await this.#checks.end(ids.map((id) => ({ id, isComplete, items: this.#items, held: this.#held })));
    return isChanged;
  }

  async event(event: StreamEvent): Promise<void> {
    const { data } = event;
    const type = stringOf(data.type);
    const item = fieldsOf(data.item);
    const place = data.output_index ?? data.item_id ?? item.id ?? item.call_id;
    const isDone = type === "response.output_item.done";

    if (isRecord(data.response)) {
      if (LAST_EVENT.test(type)) await this.#flush(listOf(data.response.output));
      event.isChanged = await (LAST_EVENT.test(type)
        ? this.whole(data.response)
        : this.#guard(data.response));
    } else if (this.#calls.has(place) || isCallItem(item) || ARGUMENTS_EVENT.test(type)) {
      // More of a call that has been judged would make another of it.
      if (this.#settled.has(place) && !isCallItem(item)) return;
      if (!this.#calls.has(place)) this.#calls.set(place, []);
      this.#calls.get(place)!.push(event);
      event.waits++;
      if (isDone) await this.#settle(place, item);
    } else if (type === "response.output_text.delta") {
      if (!this.#texts.has(place)) this.#texts.set(place, new StreamedText(this.#checks.redactor()));
      for (const field of textFields(data, "delta", data)) this.#texts.get(place)!.push(event, field);
    } else {
      if (type.endsWith(".done")) this.#endText(place);
      const holder =
        type === "response.output_text.done"
          ? data
          : fieldsOf(data.part).type === "output_text"
            ? fieldsOf(data.part)
            : {};
      event.isChanged = this.#redact([...textFields(holder, "text", holder), ...textsOf(item)]);
      if (isDone) await this.#take(item);
    }
    this.outbox.push(event);
  }

  async end(): Promise<void> {
    await this.#flush([]);
    await this.#checks.end();
  }

  async #guard(response: Fields): Promise<boolean> {
    const given = listOf(response.output);
    let isChanged = this.#redact([...given.flatMap(textsOf), ...textFields(response, "output_text")]);
    const output: Fields[] = [];
    for (const item of given) output.push((await this.#take(item)) ?? item);
    if (output.some((item, at) => item !== given[at])) [response.output, isChanged] = [output, true];
    return isChanged;
  }

  /** Gives an item to the checks, once. For a call that is held, gives the message that goes in its place. */
  async #take(item: Fields): Promise<Fields | undefined> {
    // A compaction stands for a history whose results were screened on their way up.
    const entries = item.type === "compaction" || item.role === "user" ? [] : itemEntries(item);
    this.#items.set(referenceTo(item), entries);
    const [entry] = entries;
    const key = JSON.stringify(entry?.kind === "call" ? entry : [item.id, entry]);
    if (!entry || this.#notices.has(key)) return this.#notices.get(key);
    const notice = await this.#checks.add(entry);
    if (notice === undefined || entry.kind !== "call") return void this.#notices.set(key, undefined);
    this.#held.push({ id: entry.id, type: stringOf(item.type), notice });
    const message = noticeItem(
      entry.id,
      this.#checks.hasSaid || this.#held.length > 1 ? `\n\n${notice}` : notice,
    );
    this.#notices.set(key, message);
    return message;
  }

  /** Without the finished item, the call's events are left out. */
  async #settle(place: unknown, item: Fields | undefined): Promise<void> {
    const events = this.#calls.get(place)!;
    this.#calls.delete(place);
    this.#settled.add(place);
    const notice = item && (await this.#take(item));
    const isIntact = item !== undefined && !notice && agreeWith(item, events);
    for (const event of events) [event.waits, event.replacement] = [0, isIntact ? undefined : []];
    if (notice) events[0]!.replacement = noticeEvents(notice, events[0]!.data.output_index);
    if (isIntact || !item || notice) return;
    for (const event of events.filter(({ data }) => isRecord(data.item)))
      [event.data.item, event.isChanged, event.replacement] = [item, true, undefined];
  }

  async #flush(output: readonly Fields[]): Promise<void> {
    for (const place of [...this.#texts.keys()]) this.#endText(place);
    for (const place of [...this.#calls.keys()]) {
      const item = output.find(({ id, call_id: callId }, at) => [at, id, callId].includes(place));
      await this.#settle(place, item && isCallItem(item) ? item : undefined);
    }
  }

  #endText(place: unknown): void {
    const text = this.#texts.get(place);
    if (!text) return;
    this.#texts.delete(place);
    text.end();
    this.#redacted.set(text.original, text.text);
  }

  #redact(fields: readonly TextField[]): boolean {
    const changes = fields.map((field) => {
      const text = stringOf(field.holder[field.key]);
      if (!this.#redacted.has(text)) this.#redacted.set(text, this.#checks.redact(text));
      return setText(field, this.#redacted.get(text)!);
    });
    return changes.includes(true);
  }
}

function textsOf(item: Fields): TextField[] {
  return item.type === "message" && item.role !== "user" ? textFields(item, "content") : [];
}

/** Whether a client that builds the call from its events gets the item that was judged. */
function agreeWith(item: Fields, events: readonly StreamEvent[]): boolean {
  const whole = item.arguments ?? item.input;
  let built = "";
  for (const { data } of events) {
    const shown = isRecord(data.item) ? data.item : data;
    if ((shown.name ?? item.name) !== item.name) return false;
    const stated = stringOf(shown.arguments ?? shown.input);
    if (data.type === "response.output_item.added") built = stated;
    else if (stated !== "" && stated !== whole) return false;
    if (ARGUMENTS_EVENT.test(stringOf(data.type))) built += stringOf(data.delta);
  }
  return built === "" || built === whole;
}
