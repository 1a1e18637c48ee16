import type { Label } from "./contents.js";

/** Formats that a library takes apart. */
export type Container = "pdf" | "zip" | "gzip" | "compound" | "mail";

const SIGNATURES: readonly (readonly [Container, RegExp])[] = [
  ["pdf", /^\s*%PDF-/],
  // eslint-disable-next-line no-control-regex
  ["zip", /^PK(?:\x03\x04|\x05\x06)/],
  // eslint-disable-next-line no-control-regex
  ["gzip", /^\x1f\x8b\x08/],
  // eslint-disable-next-line no-control-regex
  ["compound", /^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1/],
];

/** Pictures, recordings and fonts. */
const MEDIA_SIGNATURE =
  // eslint-disable-next-line no-control-regex
  /^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF|BM....\0\0|II\*\0|MM\0\*|\0\0[\x01\x02]\0|8BPS|icns|....ftyp|\xff\x0a|ID3|\xff[\xe2-\xfb]|OggS|fLaC|\x1aE\xdf\xa3|wOF[F2]|OTTO|\0\x01\0\0\0)/s;

const extensions = (list: string): RegExp => new RegExp(`\\.(?:${list.trim().replace(/\s+/g, "|")})$`, "i");

const TEXT_NAME = extensions(`
  md mdx mdc markdown txt text rst adoc org tex rtf log srt vtt ics vcf po eml mbox mht mhtml
  html? xhtml xml svg json[cl5]? ndjson ipynb ya?ml toml ini cfg conf env properties csv tsv sql reg
  sh bash zsh fish ps[dm]?1 bat cmd vbs py rb pl php lua [cm]?js [jt]sx go rs java kt cs c h cpp swift css
  (?:cursor|windsurf|cline)rules`);
const TEXT_TYPE = /^(?:text|message)\/|[/+](?:json|xml|yaml|javascript|x-sh|rtf)\b/i;

const DOCUMENT_NAME = extensions("pdf do[ct][xm]? xls[xmb]? pp[ts][xm]? od[tsp] epub msg pages wpd xps djvu");
const DOCUMENT_TYPE =
  /\/(?:pdf|msword|epub|vnd\.(?:ms-(?:word|excel|powerpoint|outlook|tnef)|openxml|oasis))/i;

const MAIL_NAME = extensions("eml mbox mht mhtml");
const MAIL_TYPE = /^(?:message\/(?:rfc822|global)|application\/mbox)\s*(?:;|$)/i;
const HEADER_FIRST = /^(?:\xef\xbb\xbf)?\s*(?:From \S|[\w-]+:)/;
const MIME_HEADER = /^(?:mime-version|content-transfer-encoding):/im;

/** What the bytes are. Only mail, which has no signature, is also known by its label. */
export function containerOf(bytes: Buffer, { name = "", mediaType = "" }: Label): Container | undefined {
  const head = bytes.toString("latin1", 0, 1024);
  const signed = SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
  if (signed) return signed;
  // Viewers accept a PDF with something before its header.
  if (head.includes("%PDF-") && /[./]pdf$/im.test(`${name}\n${mediaType}`)) return "pdf";
  if (!HEADER_FIRST.test(head)) return undefined;
  if (MAIL_NAME.test(name) || MAIL_TYPE.test(mediaType)) return "mail";
  const [headers = ""] = bytes
    .toString("latin1", 0, 65_536)
    .trimStart()
    .split(/\n\r?\n/, 1);
  return MIME_HEADER.test(headers) ? "mail" : undefined;
}

export function isMedia(bytes: Buffer): boolean {
  return MEDIA_SIGNATURE.test(bytes.toString("latin1", 0, 16));
}

export function claimsText(bytes: Buffer, { name = "", mediaType = "" }: Label): boolean {
  return TEXT_NAME.test(name) || TEXT_TYPE.test(mediaType) || bytes.toString("latin1", 0, 3) === "#!/";
}

export function claimsDocument({ name = "", mediaType = "" }: Label): boolean {
  return DOCUMENT_NAME.test(name) || DOCUMENT_TYPE.test(mediaType);
}

/**
 * The share of control characters, apart from layout and terminal codes, near the start. It is about 0 in text, 0.1 in
 * compressed data, and 0.5 or more in programs and in UTF-16 that is read as single bytes.
 */
export function controlShare(data: Buffer | string): number {
  const head = typeof data === "string" ? data.slice(0, 65_536) : data.toString("latin1", 0, 65_536);
  // eslint-disable-next-line no-control-regex
  return (head.match(/[\0-\x06\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0) / (head.length || 1);
}
