import { getDocumentProxy } from "unpdf";
import { OPS } from "unpdf/pdfjs";
import { causeOf } from "../errors.js";
import type { Extracted } from "./contents.js";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf["getPage"]>>;

/** Where PDF.js puts an author's words in annotations, form fields, bookmarks and the structure tree. */
const WORDED = /^(?:str|title|alt|alternativeText|fieldValue|displayValue|unsafeUrl|value|textContent)$/;

/** Every page's text, visible or not, with comments, form fields, bookmarks, metadata, scripts and attached files. */
export async function extractPdf(bytes: Uint8Array): Promise<Extracted> {
  const found: Extracted = { texts: [], gaps: [], files: [] };
  const missingMaps = new Set<string>();
  const pdf = await getDocumentProxy(bytes, {
    verbosity: 0,
    enableXfa: true,
    // Pictures are not decoded.
    maxImageSize: 0,
    useWorkerFetch: false,
    // Without the character map that a font names, PDF.js drops the font's text and says nothing.
    BinaryDataFactory: class {
      fetch({ kind, filename }: { kind: string; filename: string }): Promise<never> {
        if (kind === "cMapUrl") missingMaps.add(filename.replace(/\.bcmap$/, ""));
        return Promise.reject(new Error("not bundled"));
      }
    },
  }).catch((error: unknown) => {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw new Error(isLocked ? "a PDF that needs a password" : "a damaged PDF", { cause: error });
  });

  try {
    const blank: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const name = `page ${number}`;
      try {
        if (!(await readPage(pdf, await pdf.getPage(number), name, found))) blank.push(name);
      } catch (error) {
        found.gaps.push({ name, kind: "unread", reason: causeOf(error) });
      }
    }
    await readProperties(pdf, found);
    for (const map of missingMaps)
      found.gaps.push({
        kind: "unread",
        reason: `a font needs the character map ${map}, which is not in the file`,
      });
    if (blank.length === pdf.numPages && missingMaps.size === 0)
      found.gaps.push({ kind: "unread", reason: "a PDF without a text layer, such as a scan" });
    else for (const name of blank) found.gaps.push({ name, kind: "textless", reason: "no text layer" });
    return found;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** @returns whether the page has any text. */
async function readPage(pdf: Pdf, page: Page, name: string, { texts, files }: Extracted): Promise<boolean> {
  const { items } = await page.getTextContent();
  const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
  const outside = await textOutside(page, text);
  const annotations: unknown[] = await page.getAnnotations({ intent: "any" });
  texts.push(
    { name, text: text.trim() },
    { name: `${name}, beyond its edge`, text: outside },
    { name: `${name}, comments and fields`, text: wordsIn([annotations, await page.getStructTree()]) },
  );
  for (const { file, fileId } of annotations as { file?: Attachment; fileId?: string }[])
    if (file) files.push(await attached(pdf, fileId, file));
  page.cleanup();
  return (text + outside).trim() !== "";
}

/** PDF.js leaves out text that lies off the page, which other readers give. The drawing operations still hold it. */
async function textOutside(page: Page, onPage: string): Promise<string> {
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: 0 });
  const runs = fnArray.flatMap((operation, at) => {
    if (operation !== OPS.showText) return [];
    const [glyphs] = argsArray[at] as [({ unicode: string } | number | null)[]];
    // A number moves the pen, in thousandths of the font's size. Some programs write every space that way.
    return glyphs
      .map((glyph) => (typeof glyph === "number" ? (glyph < -150 ? " " : "") : (glyph?.unicode ?? "")))
      .join("");
  });
  const letters = (text: string): number => text.normalize("NFKC").replace(/\P{L}+/gu, "").length;
  if (letters(runs.join("")) <= letters(onPage)) return "";
  // Some programs draw a letter at a time, and others a line.
  return runs
    .map((run) => (run.length > 1 ? `${run}\n` : run))
    .join("")
    .trim();
}

async function readProperties(pdf: Pdf, { texts, files }: Extracted): Promise<void> {
  const { info, metadata } = await pdf.getMetadata();
  const xmp = Array.from((metadata as Iterable<[string, unknown]> | null) ?? [], ([, value]) => value);
  texts.push(
    { name: "metadata", text: wordsIn([info, xmp], true) },
    { name: "bookmarks", text: wordsIn(await pdf.getOutline()) },
    { name: "form", text: wordsIn(pdf.allXfaHtml) },
    { name: "scripts", text: wordsIn(await pdf.getJSActions(), true) },
  );
  for (const [id, file] of (await pdf.getAttachments()) ?? []) files.push(await attached(pdf, id, file));
}

interface Attachment {
  readonly filename: string;
  readonly content?: Uint8Array | null;
}

async function attached(
  pdf: Pdf,
  id: string | undefined,
  file: Attachment,
): Promise<Extracted["files"][number]> {
  const bytes = file.content ?? (id === undefined ? undefined : await pdf.getAttachmentContent(id));
  if (!bytes) throw new Error("a PDF with an attached file that is damaged");
  return { name: file.filename, bytes };
}

/** The distinct strings in a value, one a line: all of them, or those under the keys that hold words. */
function wordsIn(root: unknown, isAll = false): string {
  const words = new Set<string>();
  const visit = (value: unknown, isWanted: boolean): void => {
    if (typeof value === "string") {
      if (isWanted && value.trim() !== "") words.add(value);
    } else if (Array.isArray(value) || value instanceof Map) {
      for (const item of value.values()) visit(item, isWanted);
    } else if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) {
      for (const [key, item] of Object.entries(value)) visit(item, isAll || WORDED.test(key));
    }
  };
  visit(root, isAll);
  return [...words].join("\n");
}
