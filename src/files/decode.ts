import { isAscii, isUtf8 } from "node:buffer";

/** An XML declaration or an HTML `<meta>` tag. HTML looks for one in the first 1,024 bytes. */
const DECLARATION = /^\s*<(?:\?xml[^>]*\sencoding|(?:[^]*?<)??meta\s[^>]*?charset)\s*=\s*["']?([\w:.-]+)/i;

export class DecodingError extends Error {}

/**
 * Decodes by the byte order mark, or else as `encoding`, a label of the WHATWG Encoding Standard.
 * @throws {DecodingError} on an unknown label, and on bytes that are wrong in that encoding.
 */
export async function decodeText(bytes: Uint8Array, encoding = "utf-8"): Promise<string> {
  // The library takes longer to load than a short text takes to scan.
  if (encoding === "utf-8" && isUtf8(bytes)) return new TextDecoder().decode(bytes);
  return (await decoderFor(bytes, encoding))(bytes, false);
}

/** As `decodeText`, for input that is answered as it arrives. */
export async function* decodeStream(
  chunks: AsyncIterable<Uint8Array>,
  encoding = "utf-8",
): AsyncGenerator<string> {
  let decode: Decode | undefined;
  let head: Uint8Array = new Uint8Array();
  for await (const chunk of chunks) {
    if (decode) yield decode(chunk, true);
    // A byte order mark has up to three bytes.
    else if ((head = Buffer.concat([head, chunk])).length >= 3)
      yield (decode = await decoderFor(head, encoding))(head, true);
  }
  yield decode ? decode(new Uint8Array(), false) : await decodeText(head, encoding);
}

/** The standard name of an encoding. @throws {DecodingError} if there is none for this label. */
export async function encodingNamed(label: string): Promise<string> {
  const name = (await import("@exodus/bytes/encoding.js")).normalizeEncoding(label);
  if (name === null || name === "replacement")
    throw new DecodingError(`unknown encoding${/^[\w.:-]{1,20}$/.test(label) ? ` "${label}"` : ""}`);
  return name;
}

/** The encoding that a page or an XML file declares for itself. */
export function declaredEncoding(bytes: Buffer): string | undefined {
  const label = DECLARATION.exec(bytes.toString("latin1", 0, 1024))?.[1]?.toLowerCase();
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  return label?.startsWith("utf-16") || isAscii(bytes) ? undefined : label;
}

type Decode = (bytes: Uint8Array, isMoreToCome: boolean) => string;

async function decoderFor(head: Uint8Array, label: string): Promise<Decode> {
  const { getBOMEncoding, TextDecoder } = await import("@exodus/bytes/encoding.js");
  const encoding = getBOMEncoding(head) ?? (await encodingNamed(label));
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes, stream) => {
    try {
      return decoder.decode(bytes, { stream });
    } catch {
      throw new DecodingError(`not valid ${encoding.toUpperCase()}`);
    }
  };
}
