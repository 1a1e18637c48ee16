import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import yauzl from "yauzl";
import { causeOf } from "../errors.js";
import type { Label, Sink } from "./contents.js";
import { officeText } from "./office.js";

/** Word, Excel and PowerPoint files hold the first, and OpenDocument files the second. */
const OFFICE_MANIFEST = /^(?:\[Content_Types\]\.xml|META-INF\/manifest\.xml)$/i;
const OFFICE_XML = /\.(?:xml|rels|rdf|vml)$/i;
const MAX_ENTRIES = 10_000;

/** Reads every entry of a zip file. An office document is one, with its text in XML entries. */
export async function readZip(bytes: Buffer, sink: Sink): Promise<void> {
  const zip = await yauzl.fromBufferPromise(bytes).catch((error: unknown) => {
    throw new Error("a damaged zip or office file", { cause: error });
  });
  if (zip.entryCount > MAX_ENTRIES) throw new Error(`holds more than ${MAX_ENTRIES} files`);
  const entries: yauzl.Entry[] = [];
  for await (const entry of zip.eachEntry()) if (entry.uncompressedSize > 0) entries.push(entry);
  // The library stops an entry that outgrows its stated size, so a bomb is refused before anything is unpacked.
  sink.reserve(entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0));
  const isOffice = entries.some(({ fileName }) => OFFICE_MANIFEST.test(fileName));

  for (const entry of entries) {
    const { fileName: name } = entry;
    const within = sink.within(name);
    let content: Buffer;
    try {
      if (entry.isEncrypted()) throw new Error("needs a password");
      content = await buffer(await zip.openReadStreamPromise(entry));
      if (isOffice && name === "mimetype") continue;
      if (isOffice && OFFICE_XML.test(name)) {
        within.text(officeText(await within.decode(content, "utf-8")));
        continue;
      }
    } catch (error) {
      within.gap("unread", causeOf(error));
      continue;
    }
    await within.file(content, { name });
  }
}

export async function readGzip(bytes: Buffer, sink: Sink, { name }: Label): Promise<void> {
  const chunks: Buffer[] = [];
  for await (const chunk of createGunzip().end(bytes) as AsyncIterable<Buffer>) {
    sink.reserve(chunk.length);
    chunks.push(chunk);
  }
  await sink.within("unpacked").file(Buffer.concat(chunks), { name: name?.replace(/\.gz$/i, "") ?? "" });
}
