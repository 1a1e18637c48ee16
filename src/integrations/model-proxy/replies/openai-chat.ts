import {
  type Fields,
  fieldsOf,
  listOf,
  stringOf,
  textOf,
} from "../../../guard/conversation/formats/fields.js";
import { chatCall } from "../../../guard/conversation/formats/openai-chat.js";
import type { Checks } from "../checks.js";
import { isRecord } from "../../../json.js";
import {
  type Outbox,
  type ReplyFilter,
  setText,
  type StreamEvent,
  StreamedText,
  textFields,
} from "./events.js";

/** What a stream has brought of one choice. */
interface Choice {
  readonly checks: Checks;
  readonly text: StreamedText;
  /** Its parts of the chunks that are kept back. */
  readonly parts: { readonly event: StreamEvent; readonly part: Fields }[];
}

export class ChatFilter implements ReplyFilter {
  readonly #choices = new Map<unknown, Choice>();
  /** Chunks from the first call on. Calls may be interleaved, so none is whole before the stream is. */
  #kept: StreamEvent[] = [];
  #keepsText = false;
  #isDone = false;

  constructor(
    private readonly newChecks: () => Checks,
    private readonly outbox: Outbox,
  ) {}

  async whole(body: Fields): Promise<boolean> {
    let isChanged = false;
    for (const choice of listOf(body.choices).filter(({ message }) => isRecord(message))) {
      const message = fieldsOf(choice.message);
      const checks = this.newChecks();
      for (const field of textFields(message, "content", choice))
        if (setText(field, checks.redact(stringOf(field.holder[field.key])))) isChanged = true;
      const text = textOf(message.content, "");
      const { passed, notices } = await judged(checks, text, callsIn(message));
      if (notices === "") continue;
      putCalls(message, passed);
      append(message, text === "" ? notices : `\n\n${notices}`);
      if (passed.length === 0) stop(choice);
      isChanged = true;
    }
    return isChanged;
  }

  async event(event: StreamEvent): Promise<void> {
    if (this.#isDone) return;
    if (event.source.data?.startsWith("[DONE]")) await this.end();
    const parts = listOf(event.data.choices);
    // Some servers repeat the whole message in a chunk, and clients then take that.
    if (parts.some(({ message }) => isRecord(message)) && (await this.whole(event.data)))
      event.isChanged = true;
    const deltas = parts.map(({ delta }) => fieldsOf(delta));
    const hasCalls = deltas.some((delta) => callsIn(delta).length > 0);
    const hasText = deltas.some((delta) => textFields(delta, "content").length > 0);
    const mayOvertake = hasText && !this.#keepsText && !parts.some((part) => part.finish_reason);
    const isKept = hasCalls || (this.#kept.length > 0 && !mayOvertake);
    this.#keepsText ||= isKept && hasText;

    for (const part of parts) {
      const choice = this.#choiceAt(part.index ?? 0);
      for (const field of textFields(fieldsOf(part.delta), "content", part)) choice.text.push(event, field);
      if (part.finish_reason) choice.text.end();
      if (isKept) choice.parts.push({ event, part });
    }
    if (isKept) this.#kept.push(event);
    else this.outbox.push(event);
  }

  async end(): Promise<void> {
    if (this.#isDone) return;
    this.#isDone = true;
    for (const choice of this.#choices.values()) await settle(choice);
    for (const event of this.#kept) this.outbox.push(event);
    this.#kept = [];
  }

  #choiceAt(index: unknown): Choice {
    if (!this.#choices.has(index)) {
      const checks = this.newChecks();
      this.#choices.set(index, { checks, text: new StreamedText(checks.redactor()), parts: [] });
    }
    return this.#choices.get(index)!;
  }
}

/** Judges a choice's calls. If any is held, or clients could differ on what they are, those that pass go out whole. */
async function settle({ checks, text, parts }: Choice): Promise<void> {
  text.end();
  const carriers = parts.filter(({ part }) => callsIn(fieldsOf(part.delta)).length > 0);
  const { calls, isRegular } = assembled(carriers.flatMap(({ part }) => callsIn(fieldsOf(part.delta))));
  const { passed, notices } = await judged(checks, text.text, calls);
  if (notices === "" && isRegular) return;

  for (const [at, { event, part }] of carriers.entries()) {
    const delta = fieldsOf(part.delta);
    putCalls(delta, at > 0 ? [] : passed.map((call, index) => (call.isOlder ? call : { ...call, index })));
    if (at === 0 && notices !== "") append(delta, text.text === "" ? notices : `\n\n${notices}`);
    event.isChanged = true;
    const isEmpty = Object.values(delta).every((value) => !value) && !part.finish_reason && !event.data.usage;
    if (isEmpty && listOf(event.data.choices).length === 1) event.replacement = [];
  }
  for (const { event, part } of passed.length === 0 ? parts : []) if (stop(part)) event.isChanged = true;
}

async function judged(
  checks: Checks,
  text: string,
  calls: readonly Fields[],
): Promise<{ passed: Fields[]; notices: string }> {
  await checks.add({ kind: "model", text });
  const passed: Fields[] = [];
  const notices: string[] = [];
  for (const call of calls) {
    const notice = await checks.add(chatCall(call));
    if (notice === undefined) passed.push(call);
    else notices.push(notice);
  }
  await checks.end();
  return { passed, notices: notices.join("\n\n") };
}

/** Whole calls from their pieces. They are regular if each has its own index, and is named once. */
function assembled(pieces: readonly Fields[]): { calls: Fields[]; isRegular: boolean } {
  const calls: Fields[] = [];
  const byIndex = new Map<unknown, Fields>();
  let isRegular = true;
  for (const { function: called, custom, ...rest } of pieces) {
    const index = rest.isOlder ? "older" : rest.index;
    let call = byIndex.get(index);
    const isAnother = Boolean(rest.id && call?.id && rest.id !== call.id);
    if (isAnother || !(rest.isOlder === true || Number.isInteger(index))) isRegular = false;
    if (!call || isAnother) {
      calls.push((call = {}));
      byIndex.set(index, call);
    }
    Object.assign(
      call,
      Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null && value !== "")),
    );
    for (const [kind, key, piece] of [
      ["function", "arguments", called],
      ["custom", "input", custom],
    ] as const) {
      if (!isRecord(piece)) continue;
      const before = fieldsOf(call[kind]);
      const [name, more, given] = [stringOf(before.name), stringOf(piece.name), piece[key] ?? ""];
      if ((name !== "" && more !== "") || typeof given !== "string") isRegular = false;
      const text = stringOf(before[key]) + (typeof given === "string" ? given : JSON.stringify(given));
      call[kind] = { ...before, ...piece, name: name === more ? name : name + more, [key]: text };
    }
  }
  return { calls, isRegular };
}

/** The calls of a message or a delta. The single `function_call` of older clients is marked. */
function callsIn({ tool_calls: calls, function_call: older }: Fields): Fields[] {
  return [...listOf(calls), ...(isRecord(older) ? [{ function: older, isOlder: true }] : [])];
}

function putCalls(message: Fields, calls: readonly Fields[]): void {
  const newer = calls.filter(({ isOlder }) => !isOlder);
  message.tool_calls = newer.length > 0 ? newer : undefined;
  message.function_call = calls.find(({ isOlder }) => isOlder)?.function;
}

function append(message: Fields, text: string): void {
  const { content } = message;
  message.content = Array.isArray(content)
    ? [...listOf(content), { type: "text", text }]
    : stringOf(content) + text;
}

/** A choice that has lost all of its calls must not say that it stopped for them. */
function stop(choice: Fields): boolean {
  const isForCalls = choice.finish_reason === "tool_calls" || choice.finish_reason === "function_call";
  if (isForCalls) choice.finish_reason = "stop";
  return isForCalls;
}
