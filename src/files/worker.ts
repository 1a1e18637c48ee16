// The thread that `isolated.ts` starts. The build makes it `dist/document-worker.js`.
// PDF.js uses built-ins of Node 24, some as soon as it loads.
import "core-js-bundle/minified.js";
import { parentPort } from "node:worker_threads";
import { causeOf } from "../errors.js";
import type { Extracted } from "./contents.js";
import { extractPdf } from "./pdf.js";

export interface Task {
  readonly format: "pdf" | "doc";
  readonly bytes: Uint8Array;
}

// A failure is answered with its reason.
parentPort!.on("message", ({ format, bytes }: Task) => {
  void (format === "pdf" ? extractPdf(bytes) : extractDoc(bytes)).catch(causeOf).then((reply) => {
    parentPort!.postMessage(reply);
  });
});

/** Word 97 to 2003. Old Excel, PowerPoint and Outlook files, and encrypted office files, begin with the same bytes. */
async function extractDoc(bytes: Uint8Array): Promise<Extracted> {
  const { default: WordExtractor } = await import("word-extractor");
  const document = await new WordExtractor().extract(Buffer.from(bytes)).catch((error: unknown) => {
    throw new Error("an office file that is encrypted, damaged, or of an old format other than Word's", {
      cause: error,
    });
  });
  const texts = Object.entries({
    body: document.getBody(),
    "headers and footers": document.getHeaders(),
    notes: document.getFootnotes() + document.getEndnotes(),
    comments: document.getAnnotations(),
    "text boxes": document.getTextboxes(),
  }).map(([name, text]) => ({ name, text: text.trim() }));
  return { texts, gaps: [], files: [] };
}
