import type { ToolCall } from "../../detectors/inputs.js";
import { readMessage } from "../../files/index.js";
import { isRecord } from "../../json.js";
import type { Reading } from "../session/engine.js";
import type { Result } from "./entry.js";
import { fieldsOf, stringOf } from "./formats/fields.js";

const PICTURE_OR_SOUND = /image|audio|screenshot/;
const DATA_URL = /^data:([^,;]*)[^,]*?(;base64)?,/i;

/** What a model reads in a result's content. Pictures, and files that only the provider fetches, are left out. */
export async function readingOf(content: unknown, { kind, tool }: Result, call?: ToolCall): Promise<Reading> {
  const { texts, unread } = await readMessage(
    Array.isArray(content) ? content.flatMap(blocksOf) : (content ?? ""),
  );
  const input = texts.map((text) => text.toWellFormed());
  const source = kind === "attachment" ? "document" : "tool_result";
  return {
    texts: input.map((text, at) => ({
      text,
      path: at === 0 ? "input.content" : `input.parts[${at}]`,
      source,
      trust: "untrusted",
    })),
    unread,
    input,
    // The engine takes text of this type that no tool gave for a retrieval, which answers no call.
    type: kind === "attachment" ? "mcp" : "context",
    tool: call?.tool ?? tool,
    call,
  };
}

/** A content part of any of the APIs, as blocks that `readMessage` knows. */
function blocksOf(part: unknown): unknown[] {
  if (!isRecord(part)) return [{ text: part }];
  if (typeof part.text === "string") return [{ text: part.text }];
  if (PICTURE_OR_SOUND.test(stringOf(part.type))) return [];
  if (typeof part.stdout === "string") return [{ text: part.stdout }, { text: part.stderr }];
  if (part.type === "file" || part.type === "input_file") {
    const { file_data: data, filename } = fieldsOf(part.file ?? part);
    return typeof data === "string" ? [fileOf(data, filename)] : [];
  }
  if (part.type !== "document" && part.type !== "search_result") return [part];
  const source = fieldsOf(part.source);
  const inner = part.content ?? source.content;
  return [
    ...[part.title, part.context, part.source].flatMap((text) => (typeof text === "string" ? { text } : [])),
    ...(source.type === "text" ? [{ text: source.data }] : source.type === "base64" ? [source] : []),
    ...(inner === undefined ? [] : [inner].flat().flatMap(blocksOf)),
  ];
}

function fileOf(data: string, filename: unknown): object {
  const [head = "", mediaType, isBase64] = DATA_URL.exec(data) ?? [];
  if (head !== "" && !isBase64) return { text: data.slice(head.length) };
  return {
    type: "file",
    data: data.slice(head.length),
    mediaType: mediaType || "application/octet-stream",
    filename,
  };
}
