import { buffer } from "node:stream/consumers";
import mailsplit, { type MessageChunk, type SplitterChunk } from "@zone-eu/mailsplit";
import libmime from "libmime";
import { causeOf } from "../errors.js";
import type { Sink } from "./contents.js";

type MimeNode = MessageChunk["node"];

/** The line that opens each message of an mbox file: `From`, the sender and a date. */
const MBOX_SEPARATOR = /^(?=From \S+ +[A-Z][a-z]{2} [A-Z][a-z]{2} )/m;
const BASE64_LINE = /^[A-Za-z\d+/=]+[ \t]*$/gm;

/**
 * Reads a message, or a mailbox of them. Besides bodies and attachments, it gives what a mail program does not show and
 * an agent may still read: every header, and the text before and after the parts.
 */
export async function readMail(bytes: Buffer, sink: Sink): Promise<void> {
  const source = bytes.toString("latin1").replace(/^(?:\xef\xbb\xbf)?\s*/, "");
  // A separator is kept as a header of its message, so that none of the file goes unread.
  const messages = source.startsWith("From ") ? source.split(MBOX_SEPARATOR) : [source];
  for (const [index, message] of messages.entries()) {
    const within = messages.length > 1 ? sink.within(`message ${index + 1}`) : sink;
    await readOneMail(Buffer.from(message, "latin1"), within);
  }
}

async function readOneMail(bytes: Buffer, sink: Sink): Promise<void> {
  const bodies = new Map<MimeNode, Buffer[]>();
  const frame: Buffer[] = [];
  let charset: string | undefined;
  const splitter = new mailsplit.Splitter({ ignoreEmbedded: true });
  splitter.end(bytes);
  for await (const chunk of splitter as AsyncIterable<SplitterChunk>) {
    if (chunk.type === "node") {
      frame.push(chunk.getHeaders());
      charset ??= chunk.charset || undefined;
      if (!chunk.multipart) bodies.set(chunk, []);
    } else {
      ((chunk.type === "body" && bodies.get(chunk.node)) || frame).push(chunk.value);
    }
  }

  const headers = sink.within("headers");
  try {
    const raw = Buffer.concat(frame);
    // Headers are UTF-8 by the standard, but older programs write them in the charset of the body.
    const text = await headers.decode(raw, "utf-8").catch(() => headers.decode(raw, charset));
    headers.text(libmime.decodeWords(text));
  } catch (error) {
    headers.gap("unread", causeOf(error));
  }

  for (const [node, chunks] of bodies) {
    const type = node.contentType || "text/plain";
    const name = node.filename || undefined;
    const mediaType = node.charset ? `${type}; charset=${node.charset}` : type;
    const within = sink.within(name ?? (node.root ? "body" : `${type} part`));
    const encoded = Buffer.concat(chunks);
    // A decoder passes over what is not base64, such as a mailing list's footer. A reader of the source does not.
    if (node.encoding === "base64") within.text(encoded.toString().replace(BASE64_LINE, "").trim());
    const decoder = node.getDecoder();
    decoder.end(encoded);
    let body = await buffer(decoder);
    if (node.flowed) body = Buffer.from(libmime.decodeFlowed(body.toString("latin1"), node.delSp), "latin1");
    await within.file(body, { name, mediaType });
  }
}
