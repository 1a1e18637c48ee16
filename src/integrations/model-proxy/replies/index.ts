import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import { createParser } from "eventsource-parser";
import { decode, encode, MEBIBYTE } from "../../../gateway/wire/json.js";
import type { Fields } from "../../../guard/conversation/formats/fields.js";
import type { Format } from "../../../guard/conversation/index.js";
import type { Checks } from "../checks.js";
import { badReply, errorBody, type Refusal } from "../errors.js";
import { isRecord } from "../../../json.js";
import { bytesOf, decompressed, headersOf } from "../upstream.js";
import { MessagesFilter } from "./anthropic-messages.js";
import { Outbox, type ReplyFilter, StreamEvent } from "./events.js";
import { ChatFilter } from "./openai-chat.js";
import { ResponsesFilter } from "./openai-responses.js";

const FILTERS = {
  "openai-chat": ChatFilter,
  "openai-responses": ResponsesFilter,
  "anthropic-messages": MessagesFilter,
};
/** Of a whole reply, or of what a stream keeps back at one time. */
const MAX_REPLY = 128 * MEBIBYTE;
const TOO_LARGE = `is larger than ${MAX_REPLY / MEBIBYTE} MiB`;
/** While a long call is kept back, the client hears something this often. */
const KEEP_ALIVE_MS = 5000;

interface Passed {
  /** Whether it reports an error in spite of its status, as a stream does when the provider is overloaded midway. */
  readonly isFailed: boolean;
}

/** Passes a successful reply on, without what the checks hold. If this rejects, the reply is left unfinished. */
export async function passReply(
  format: Format,
  reply: IncomingMessage,
  response: ServerResponse,
  newChecks: () => Checks,
  wantsStream: boolean,
): Promise<Passed> {
  const body = decompressed(reply);
  if (!body) throw badReply("is compressed in a way that cannot be read");
  const outbox = new Outbox();
  const filter = new FILTERS[format](newChecks, outbox);
  const type = reply.headers["content-type"] ?? "";
  if (/event-stream/i.test(type) || (wantsStream && !/json/i.test(type))) {
    response.writeHead(reply.statusCode!, headersOf(reply, true)).flushHeaders();
    return passStream(body, response, filter, outbox);
  }
  const bytes = await bytesOf(body, MAX_REPLY).catch(() => Promise.reject(badReply("broke off")));
  if (!bytes) throw badReply(TOO_LARGE);
  const value = objectIn(new TextDecoder().decode(bytes));
  const passed = (await filter.whole(value)) ? Buffer.from(encode(value)) : bytes;
  response
    .writeHead(reply.statusCode!, { ...headersOf(reply, true), "content-length": passed.length })
    .end(passed);
  return { isFailed: reportsFailure(value) };
}

/** Of a whole reply, or an event of a stream, in any of the formats. */
function reportsFailure({ type, error }: Fields): boolean {
  return type === "error" || type === "response.failed" || Boolean(error);
}

/** The last event of a stream that cannot go on. */
export function errorEvent(format: Format, refusal: Refusal): string {
  const body = errorBody(format, refusal);
  if (format === "openai-chat") return new StreamEvent(body, {}).toString();
  const flat = format === "openai-responses" ? (body.error as Fields) : {};
  return StreamEvent.of({ ...flat, ...body, type: "error" }).toString();
}

/** Events are written anew, so that the client can read nothing in the stream that was not read here. */
async function passStream(
  body: Readable,
  response: ServerResponse,
  filter: ReplyFilter,
  outbox: Outbox,
): Promise<Passed> {
  let isFailed = false;
  const received: (StreamEvent["source"] | string)[] = [];
  const parser = createParser({
    onEvent: (event) => received.push(event),
    onComment: (comment) => received.push(`: ${comment}\n\n`),
  });
  let [kept, sentAt] = [0, Date.now()];
  const feed = async (chunk: string): Promise<void> => {
    parser.feed(chunk);
    let signs = "";
    for (const source of received.splice(0)) {
      if (typeof source === "string") signs += source;
      else {
        const data = /^\s*\{/.test(source.data!) ? objectIn(source.data!) : {};
        isFailed ||= reportsFailure(data);
        await filter.event(new StreamEvent(data, source));
      }
    }
    const text = outbox.drain();
    kept = text === "" ? kept + chunk.length : 0;
    if (kept > MAX_REPLY) throw badReply(TOO_LARGE);
    const all = signs + text || (Date.now() - sentAt > KEEP_ALIVE_MS ? ": keep-alive\n\n" : "");
    if (all === "") return;
    sentAt = Date.now();
    if (!response.write(all)) await drained(response);
  };
  const decoder = new TextDecoder();
  try {
    for await (const chunk of body as AsyncIterable<Buffer>)
      await feed(decoder.decode(chunk, { stream: true }));
  } catch (error) {
    throw error === body.errored ? badReply("broke off") : error;
  }
  // Some servers leave out the blank line after their last event.
  await feed("\n\n");
  await filter.end();
  response.end(outbox.drain());
  return { isFailed };
}

async function drained(response: ServerResponse): Promise<void> {
  if (response.destroyed) return;
  const done = new AbortController();
  await Promise.race(["drain", "close"].map((name) => once(response, name, done)));
  done.abort();
}

function objectIn(json: string): Fields {
  try {
    const value = decode(json);
    if (isRecord(value)) return value;
  } catch {
    // The parser's message would quote the reply.
  }
  throw badReply("is not a JSON object");
}
