import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../json.js";
import type { Label } from "./contents.js";
import { claimsText } from "./formats.js";
import { Budget, readBytes } from "./read.js";

/** Protocol fields whose usual values say nothing. With any other value they are read like the rest. */
const ROUTINE = new Map([
  ["type", /^(?:text|image|audio|blob|resource|resource_link)$/],
  ["role", /^(?:user|assistant)$/],
  ["mimeType", /^[a-z]{1,16}\/[\w.+-]{1,80}$/],
  ["resultType", /^(?:complete|input_required)$/],
  ["cacheScope", /^(?:public|private)$/],
  ["level", /^[a-z]{1,9}$/],
]);
/** Keys that say nothing where their values do not. */
const STRUCTURE = new Set([
  ...ROUTINE.keys(),
  ..."content contents messages resource structuredContent _meta isError ttlMs text data blob progress total code".split(
    " ",
  ),
]);
/** Content types whose `data` is a file in base64: MCP's, then those of the AI SDK and of model APIs. */
const MCP_MEDIA = /^(?:image|audio|blob)$/;
const OTHER_MEDIA = /^(?:file|media|base64|(?:file|image)-data)$/;

type Fields = Readonly<Record<string, unknown>>;

export interface EmbeddedFile extends Label {
  readonly base64: string;
  /** Whether a client hands it to the model as a picture or as sound, and never as text. */
  readonly isMedia: boolean;
}

export interface MessageTexts {
  /** The text blocks as one text, then every other field as JSON, then the text of each embedded file. */
  readonly texts: string[];
  /** Why each part that may hold text could not be read. These quote nothing from the message, and can be stored. */
  readonly unread: string[];
}

/** All that a model could read in a tool's result, or in any other MCP result or parameters. */
export async function readMessage(value: unknown): Promise<MessageTexts> {
  const { texts, files } = splitMessage(value);
  const unread = new Set<string>();
  const budget = new Budget(files.reduce((sum, { base64 }) => sum + base64.length, 0));
  for (const [index, file] of files.entries()) {
    const bytes = Buffer.from(file.base64, "base64");
    const { parts, gaps } = await readBytes(bytes, file, {}, budget);
    const found = parts.map(({ text }) => text);
    for (const gap of gaps) {
      if (gap.kind !== "unread" || (gap.undecoded && file.isMedia && !claimsText(bytes, file))) continue;
      const which = `${gap.place.length > 0 ? "Part of embedded" : "Embedded"} file ${index + 1}`;
      unread.add(`${which} was not read: ${gap.reason}.`);
      // A client shows what it can of such a text, so one bad byte must not turn a block into a warning.
      if (gap.undecoded) found.push(gap.undecoded.toString().replaceAll("\ufffd", ""));
    }
    const text = found.join("\n\n");
    if (text !== "") texts.push(text);
  }
  return { texts, unread: [...unread] };
}

/** A message's texts, and the files embedded in it. Text blocks are joined, so that an instruction split over them is whole. */
export function splitMessage(value: unknown): { texts: string[]; files: EmbeddedFile[] } {
  if (typeof value === "string") return { texts: [value], files: [] };
  const blocks: string[] = [];
  const files = new Map<string, EmbeddedFile>();
  const takeFile = (text: string, key: string, parent: Fields): boolean => {
    const file = embeddedFile(text, key, parent);
    if (file) files.set(`${file.name} ${file.mediaType} ${file.isMedia} ${text}`, file);
    return file !== undefined;
  };
  const { structuredContent, ...message } = isRecord(value) ? value : { content: value };
  const rest = without(message, "", {}, (text, key, parent) =>
    key === "text" ? blocks.push(text) > 0 : takeFile(text, key, parent),
  );
  const known = new Set(blocks);
  const structured = isRepeated(structuredContent, blocks)
    ? undefined
    : without(
        structuredContent,
        "",
        {},
        (text, key, parent) => known.has(text) || takeFile(text, key, parent),
      );
  const others = [structured, rest].filter((part) => part !== undefined).map((part) => JSON.stringify(part));
  return { texts: [blocks.join("\n"), ...others].filter((text) => text !== ""), files: [...files.values()] };
}

/** The value without the strings that `take` accepts, and without what says nothing. */
function without(
  value: unknown,
  key: string,
  parent: Fields,
  take: (text: string, key: string, parent: Fields) => boolean,
): unknown {
  if (typeof value === "string")
    return take(value, key, parent) || ROUTINE.get(key)?.test(value) ? undefined : value;
  if (Array.isArray(value)) {
    const items = value.map((item) => without(item, key, {}, take)).filter((item) => item !== undefined);
    return items.length > 0 ? items : undefined;
  }
  if (!isRecord(value)) return STRUCTURE.has(key) ? undefined : value;
  const entries = Object.entries(value).flatMap(([name, item]) => {
    if (item === undefined) return [];
    const left = without(item, name, value, take);
    return left === undefined && STRUCTURE.has(name) ? [] : [[name, left ?? null] as const];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function embeddedFile(text: string, key: string, parent: Fields): EmbeddedFile | undefined {
  if (key !== "blob" && key !== "base64" && key !== "data") return undefined;
  const field = (...keys: string[]): string | undefined =>
    keys.map((name) => parent[name]).find((item) => typeof item === "string");
  const type = field("type") ?? "";
  const mediaType = field("mimeType", "mediaType", "media_type");
  const isFile =
    key !== "data" || MCP_MEDIA.test(type) || (OTHER_MEDIA.test(type) && mediaType !== undefined);
  if (!isFile || /[^A-Za-z\d+/=\r\n]/.test(text)) return undefined;
  const name = field("uri", "filename", "filePath");
  return { base64: text, name, mediaType, isMedia: /^(?:image|audio)/.test(type) };
}

/** MCP asks a tool with structured content to repeat it as text. */
function isRepeated(structured: unknown, blocks: readonly string[]): boolean {
  if (structured === undefined) return true;
  try {
    return blocks.length === 1 && isDeepStrictEqual(JSON.parse(blocks[0]!), structured);
  } catch {
    return false;
  }
}
