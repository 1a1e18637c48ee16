import { isUtf8 } from "node:buffer";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { causeOf } from "../errors.js";
import type { Contents, Gap, Label, Sink } from "./contents.js";
import { declaredEncoding, decodeText, DecodingError } from "./decode.js";
import { claimsDocument, claimsText, type Container, containerOf, controlShare, isMedia } from "./formats.js";

const MAX_FILE_MIB = 256;
/** How much more than its own size a file may unpack to. */
const MAX_GROWTH_MIB = 64;
/** How many files one file may hold, and how deep they may lie in one another. */
const MAX_FILES = 10_000;
const MAX_NESTING = 8;
const MAX_SECONDS = 120;

/** Bytes that do not decode are binary data, not text in another encoding, above this share of control characters. */
const BINARY_SHARE = 0.03;
/** What decodes to more control characters than this was not decoded as its author meant. */
const GARBLED_SHARE = 0.25;
const BINARY = { kind: "binary", reason: "binary data" } as const;

/** Each loads its library only when a file needs it. */
const READERS: Record<Container, (bytes: Buffer, sink: Sink, label: Label) => Promise<void>> = {
  mail: async (bytes, sink) => (await import("./mail.js")).readMail(bytes, sink),
  zip: async (bytes, sink) => (await import("./archives.js")).readZip(bytes, sink),
  gzip: async (bytes, sink, label) => (await import("./archives.js")).readGzip(bytes, sink, label),
  pdf: async (bytes, sink) => (await import("./isolated.js")).readIsolated("pdf", bytes, sink),
  compound: async (bytes, sink) => (await import("./isolated.js")).readIsolated("doc", bytes, sink),
};

export interface ReadOptions {
  /** For text that has no byte order mark and declares no charset. The default is UTF-8. */
  readonly encoding?: string;
}

/** The text in a file, or in a stream such as standard input. It never throws: a failure is a gap. */
export async function readFile(
  source: string | AsyncIterable<Uint8Array>,
  options: ReadOptions = {},
): Promise<Contents> {
  try {
    return await readBytes(
      await bytesOf(source),
      typeof source === "string" ? { name: source } : {},
      options,
    );
  } catch (error) {
    return { parts: [], gaps: [{ place: [], kind: "unread", reason: causeOf(error) }] };
  }
}

/** A file that can only be text, such as JSON. @throws if it cannot be read or decoded. */
export async function readTextFile(
  source: string | AsyncIterable<Uint8Array>,
  { encoding }: ReadOptions = {},
): Promise<string> {
  return decodeText(await bytesOf(source), encoding);
}

/** What a file may still cost. Files that arrive together, as in one message, share one. */
export class Budget {
  bytes: number;
  files = MAX_FILES;
  readonly deadline = Date.now() + 1000 * MAX_SECONDS;

  constructor(size: number) {
    this.bytes = size + MAX_GROWTH_MIB * 2 ** 20;
  }
}

/** The text in the bytes of a file, whatever its format. It never throws: a failure is a gap. */
export async function readBytes(
  bytes: Buffer,
  label: Label,
  options: ReadOptions = {},
  left = new Budget(bytes.length),
): Promise<Contents> {
  const contents: Contents = { parts: [], gaps: [] };
  const reader = new Reader({ encoding: options.encoding, contents, left }, [], 0);
  await reader.file(bytes, label).catch((error: unknown) => {
    reader.gap("unread", causeOf(error));
  });
  if (contents.parts.length + contents.gaps.length === 0) reader.gap("textless", "empty");
  return contents;
}

/** What all levels of one file share. */
interface Job extends ReadOptions {
  readonly contents: Contents;
  readonly left: Budget;
}

class Reader implements Sink {
  constructor(
    private readonly job: Job,
    private readonly place: readonly string[],
    private readonly depth: number,
  ) {}

  within(name: string): Reader {
    return new Reader(this.job, [...this.place, name.slice(0, 200)], this.depth);
  }

  text(text: string): void {
    if (text !== "") this.job.contents.parts.push({ place: this.place, text });
  }

  gap(kind: Gap["kind"], reason: string): void {
    this.job.contents.gaps.push({ place: this.place, kind, reason });
  }

  reserve(bytes: number): void {
    if ((this.job.left.bytes -= bytes) < 0) throw new Error(`unpacks to more than ${MAX_GROWTH_MIB} MiB`);
  }

  decode(bytes: Buffer, charset?: string): Promise<string> {
    return decodeText(bytes, charset ?? declaredEncoding(bytes) ?? this.job.encoding);
  }

  async file(bytes: Buffer, label: Label): Promise<void> {
    // Thrown at the container, which stops there.
    if (this.job.left.files-- < 0) throw new Error(`holds more than ${MAX_FILES} files`);
    if (Date.now() > this.job.left.deadline) throw new Error(`takes more than ${MAX_SECONDS} s to read`);
    try {
      const container = containerOf(bytes, label);
      if (container === undefined) {
        await this.plain(bytes, label);
        return;
      }
      if (this.depth === MAX_NESTING) throw new Error(`nested more than ${MAX_NESTING} files deep`);
      // A file can be valid in two formats, and an agent opens `notes.md` as text however it begins.
      if (container !== "mail" && claimsText(bytes, label)) await this.within("as text").plain(bytes, label);
      await READERS[container](bytes, new Reader(this.job, this.place, this.depth + 1), label);
    } catch (error) {
      this.gap("unread", causeOf(error));
    }
  }

  private async plain(bytes: Buffer, label: Label): Promise<void> {
    const gap = await this.decoded(bytes, label);
    if (gap) this.job.contents.gaps.push({ place: this.place, ...gap });
  }

  /** Adds the text of a file that is no container, or says why there is none. */
  private async decoded(bytes: Buffer, label: Label): Promise<Omit<Gap, "place"> | undefined> {
    const isText = claimsText(bytes, label);
    const isUnicode = isUtf8(bytes);
    if (!isText && !isUnicode && isMedia(bytes))
      return { kind: "textless", reason: "a picture, recording or font" };
    if (!isText && !isUnicode && claimsDocument(label))
      return { kind: "unread", reason: "a document that is damaged, or of a format that is not supported" };

    const charset = /;\s*charset\s*=\s*["']?([^\s"';]+)/i.exec(label.mediaType ?? "")?.[1]?.toLowerCase();
    let text: string;
    try {
      text = await this.decode(bytes, charset);
    } catch (error) {
      if (!(error instanceof DecodingError)) throw error;
      const isBinary = !isText && controlShare(bytes) > BINARY_SHARE;
      return isBinary ? BINARY : { kind: "unread", reason: error.message, undecoded: bytes };
    }
    // Some encodings accept any bytes.
    if (!isText && !isUnicode && controlShare(text) > BINARY_SHARE) return BINARY;
    if (controlShare(text) > GARBLED_SHARE) {
      const reason = "full of control characters, like UTF-16 without a byte order mark";
      if (isText || claimsDocument(label)) return { kind: "unread", reason, undecoded: bytes };
      // Padding must not hide the words between it.
      if (/[a-z]\0?[a-z]/i.test(text)) this.text(text);
      return BINARY;
    }

    this.text(text);
    // Most tools ignore a declared charset, so a false one must not hide what they would show.
    if (isUnicode && (charset ?? declaredEncoding(bytes) ?? this.job.encoding) !== undefined) {
      const asUtf8 = await decodeText(bytes);
      if (asUtf8 !== text && controlShare(asUtf8) <= GARBLED_SHARE) this.within("as UTF-8").text(asUtf8);
    }
    return text.startsWith("{\\rtf")
      ? { kind: "unread", reason: "RTF is scanned only as its source text" }
      : undefined;
  }
}

async function bytesOf(source: string | AsyncIterable<Uint8Array>): Promise<Buffer> {
  const check = (size: number): void => {
    if (size > MAX_FILE_MIB * 2 ** 20) throw new Error(`larger than ${MAX_FILE_MIB} MiB`);
  };
  if (typeof source === "string") {
    const stats = statSync(source);
    check(stats.size);
    return stats.isFile() ? readFileSync(source) : bytesOf(createReadStream(source));
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    check((size += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
