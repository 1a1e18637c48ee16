import type { ModelMessage, ToolResultPart } from "ai";
import type { JsonObject } from "../../detectors/inputs.js";
import { readMessage } from "../../files/index.js";

/** What Bartizan uses of the options that a tool is run with. Their own type differs between the SDK's versions. */
export interface Execution {
  readonly toolCallId: string;
  readonly messages: ModelMessage[];
  readonly abortSignal?: AbortSignal;
}

/** What a model reads, and why any file in it could not be read. */
export interface Content {
  readonly content: string;
  readonly unread?: readonly string[];
}

/** The fields that hold text or a file, over the parts of both versions. */
interface Part {
  readonly type: string;
  readonly text?: string;
  readonly data?: unknown;
  readonly url?: string;
  readonly mediaType?: string;
  readonly filename?: string;
}

const DATA_URL = /^data:([^,]*?)(;base64)?,/i;

/** A value as a provider would write it for the model. */
export function textOf(value: unknown): string {
  if (value instanceof Error) return value.message;
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

export async function contentOfOutput(output: ToolResultPart["output"]): Promise<Content> {
  if (output.type === "execution-denied") return { content: output.reason ?? "" };
  return output.type === "content" ? contentOfParts(output.value) : { content: textOf(output.value) };
}

/** Pictures, and files that only the provider fetches, are left out. */
export async function contentOfParts(parts: readonly Part[]): Promise<Content> {
  const blocks = parts.flatMap((part) => (part.text === undefined ? blockOfFile(part) : { text: part.text }));
  const { texts, unread } = await readMessage(blocks);
  return { content: texts.join("\n"), unread };
}

function blockOfFile({ type, data, url, mediaType, filename }: Part): object[] {
  // Version 7 tags a file's data with its form.
  const tagged = typeof data === "object" && data !== null && "type" in data ? (data as Part) : undefined;
  if (tagged?.text !== undefined) return [{ text: tagged.text }];
  const given = tagged ? (tagged.data ?? tagged.url) : (data ?? url);
  const file = (base64: string, label = mediaType): object[] => [
    {
      type: type.startsWith("image") ? "image" : "file",
      data: base64,
      mediaType: label ?? "application/octet-stream",
      filename,
    },
  ];
  if (given instanceof Uint8Array || given instanceof ArrayBuffer)
    return file(Buffer.from(new Uint8Array(given)).toString("base64"));
  const text = given instanceof URL ? given.href : typeof given === "string" ? given : "";
  const [head, label, isBase64] = DATA_URL.exec(text) ?? [];
  if (head === undefined) return text === "" || URL.canParse(text) ? [] : file(text);
  return isBase64 ? file(text.slice(head.length), label || mediaType) : [{ text: text.slice(head.length) }];
}

/** A schema may turn the model's JSON into other values, such as a `BigInt` or a `Set`, and need not be an object's. */
export function argumentsOf(input: unknown): JsonObject {
  const plain: unknown = JSON.parse(
    JSON.stringify(input ?? {}, (_, value: unknown) => {
      if (typeof value === "bigint") return value.toString();
      return value instanceof Set || value instanceof Map ? [...value] : value;
    }),
  );
  const isObject = typeof plain === "object" && !Array.isArray(plain);
  return (isObject ? plain : { input: plain }) as JsonObject;
}
