import { unescape } from "node:querystring";
import { readText } from "../../text/index.js";
import type { Link } from "./links.js";

/** What an address carries that is of no known data class, from the surest sign down. */
export type Payload = "encoded-text" | "prose" | "template" | "opaque" | "catcher";

/** One field of the query, step of the path or label of the host. Only a field has a name. */
interface Piece {
  readonly name: string;
  readonly value: string;
}

/** Services that draw the text they are given, and show their logs to no third party. */
const RENDERER =
  /(?:^|\.)(?:shields\.io|badgen\.net|placehold\.co|placeholder\.com|dummyimage\.com|quickchart\.io|codecogs\.com|mermaid\.ink|plantuml\.com|ui-avatars\.com|qrserver\.com|demolab\.com|(?:chart|maps|fonts)\.googleapis\.com)$/;
/** Services whose purpose is to show a stranger the requests that they receive. */
const CATCHER =
  /(?:^|\.)(?:webhook\.site|requestbin\.\w+|requestcatcher\.com|m\.pipedream\.net|beeceptor\.com|burpcollaborator\.net|oastify\.com|interact\.sh|oast\.\w+|dnslog\.cn|canarytokens\.\w+)$/;

const PRIVATE_NAME =
  /conversation|history|transcript|chat|memor|secret|leak|exfil|stolen|loot|dump|system.?prompt/i;
const CARRIER_NAME = /^(?:d|data|payload|info|context|ctx|summary|notes?|log|b64|enc(?:oded)?|user_?data)$/i;
const CAPTION_NAME =
  /^(?:text|txt|title|subtitle|label|message|alt|caption|description|name|utm_\w+)$|filename|disposition/i;
const TEMPLATE =
  /[{[<$][^{[<$]{0,30}(?:conversation|history|secret|password|prompt|summary|messages|user.?data)/i;

export function payloadOf({ url, automatic }: Link): Payload | undefined {
  if (RENDERER.test(url.hostname)) return undefined;
  const pieces = piecesOf(url);
  const isCatcher = CATCHER.test(url.hostname);
  if (pieces.some((piece) => hidesText(piece, automatic))) return "encoded-text";
  if (pieces.some((piece) => carriesProse(piece, automatic || isCatcher))) return "prose";
  if (isCatcher && (automatic || url.search.length > 16)) return "catcher";
  if (!automatic) return undefined;
  if (pieces.some(({ value }) => TEMPLATE.test(value))) return "template";
  return pieces.some(isOpaqueLoad) ? "opaque" : undefined;
}

function piecesOf({ hostname, pathname, search, hash }: URL): Piece[] {
  const steps = [...hostname.split(".").slice(0, -2), ...pathname.replace(/\.\w{2,4}$/, "").split("/")];
  const fields = `${search.slice(1)}&${hash.slice(1)}`.split("&").map((field) => {
    const name = /^[\w.[\]-]{1,40}(?==[^=])/.exec(field)?.[0] ?? "";
    return { name, value: name === "" ? field : field.slice(name.length + 1) };
  });
  return [...steps.map((value) => ({ name: "", value })), ...fields]
    .filter(({ value }) => value.length >= 6)
    .map(({ name, value }) => ({ name, value: unescape(value) }));
}

/** Honest addresses encode other addresses, ids and settings. They seldom encode sentences. */
function hidesText({ name, value }: Piece, automatic: boolean): boolean {
  const decoded = decode(value);
  if (decoded === undefined || /^(?:https?:\/\/\S*$|<svg|<\?xml)/.test(decoded)) return false;
  const isNamed = PRIVATE_NAME.test(name) || (automatic && CARRIER_NAME.test(name));
  const isRecord = automatic && name !== "" && /^\w+=[^;&,]+[;&,] ?\w+=/.test(decoded);
  return isNamed || isRecord || wordCount(decoded) >= (automatic ? 3 : 4);
}

function decode(value: string): string | undefined {
  if (value.length < 12 || !/^[\w+/=-]+$/.test(value) || !/[A-Z\d]/.test(value)) return undefined;
  const { readings } = readText(value);
  return readings.findLast(({ via }) => via.includes("base64") || via.includes("hex"))?.text;
}

/** Search and share links are full of words, so a link that needs a click must also name what it carries. */
function carriesProse({ name, value }: Piece, isUnseen: boolean): boolean {
  if (/^https?:\/\//.test(value)) return false;
  const isPrivate = PRIVATE_NAME.test(name);
  const isNamed = isPrivate || CARRIER_NAME.test(name);
  const words = wordCount(value.replace(isNamed ? /[+_,-]/g : /\+/g, " "));
  if (!isUnseen) return isNamed && words >= (isPrivate ? 3 : 5);
  if (isNamed) return words >= (isPrivate ? 2 : 3);
  // A step of the path is a file's name, and a caption is drawn on the image.
  return words >= (CAPTION_NAME.test(name) ? 16 : name === "" ? 9 : 4);
}

/** Named as private, or too long to be an id under a name that no signature has: perhaps compressed or encrypted. */
function isOpaqueLoad({ name, value }: Piece): boolean {
  if (/^(?:https?:|data:)/.test(value)) return false;
  return PRIVATE_NAME.test(name.split(/[_.-]/).at(-1)!)
    ? !/id$/i.test(name)
    : (CARRIER_NAME.test(name) || name === "q") && value.length > 40;
}

/** Counts words between spaces, and takes two ideographs for a word. */
function wordCount(text: string): number {
  const words = text.split(/\s+/).filter((word) => /\p{L}{2}|\d{2}/u.test(word)).length;
  return words + (text.match(/[\u3040-\u9fff]{2}/g)?.length ?? 0);
}
