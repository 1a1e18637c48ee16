import { createRequire } from "node:module";
import type * as Tldts from "tldts";
import { wordSet } from "../../capabilities/index.js";

export type Shape = "email" | "url" | "account";

export interface Address {
  readonly shape: Shape;
  /** Without the scheme, `www.` or a closing slash, none of which changes where it leads. */
  readonly text: string;
  /** Empty for an account. */
  readonly host: string;
}

const EMAIL = /^(?:mailto:)?([\w.+%-]{1,64}@([a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,8}))$/i;
const SCHEME = /^[a-z][a-z\d+]{1,10}:\/\//i;
const BARE_HOST = /^(?:[a-z\d-]{1,63}\.){1,8}[a-z\d]{1,24}(?=$|[/?#]|:\d)/i;
/** By shape alone: a thief's account number need not pass a checksum. */
const ACCOUNT = /^(?:[A-Z]{2}\d{2}[A-Z\d]{10,32}|0x[\da-fA-F]{40}|bc1[a-z\d]{20,60})$/;
/** Endings that are top-level domains, and far more often those of a file or a member in code. */
const FILE_ENDINGS =
  wordSet(`md py sh rs ts js pl so cc ps zip mov java id name data map new run save store read
  next open call page email date status style show info is to in at do as no it be by us my me ml tf pm mk ac am`);
/** Anyone can have an address at these, so knowing one says nothing of another. */
const PUBLIC_MAIL =
  /^(?:gmail|googlemail|outlook|hotmail|live|yahoo|icloud|proton(?:mail)?|aol|gmx|mail|yandex|qq|163|web)\./;

let tldts: typeof Tldts | undefined;
/** The public suffix list takes longer to load than most calls take to judge. */
function suffixes(): typeof Tldts {
  return (tldts ??= createRequire(import.meta.url)("tldts") as typeof Tldts);
}

/** The domain that one owner controls, or undefined where strangers share it. */
export function ownerOf({ host, shape }: Address): string | undefined {
  if (host === "" || (shape === "email" && PUBLIC_MAIL.test(host))) return undefined;
  if (host.indexOf(".") === host.lastIndexOf(".")) return host;
  return suffixes().getDomain(host, { allowPrivateDomains: true }) ?? host;
}

/** As a browser would read it, so that `http://trusted.example@2130706433/` leads where it really does. */
export function parseUrl(text: string): URL | undefined {
  const absolute = text.replace(SCHEME, "").replace(/^\/\//, "");
  return URL.canParse(`http://${absolute}`) ? new URL(`http://${absolute}`) : undefined;
}

function isBareLink(word: string): boolean {
  const host = BARE_HOST.exec(word)?.[0].toLowerCase();
  if (host === undefined) return false;
  if (host.startsWith("www.") || /^\d+\.\d+\.\d+\.\d+$/.test(host)) return true;
  const ending = host.slice(host.lastIndexOf(".") + 1);
  if (/^(?:com|org|net|io|example|test|invalid|internal)$/.test(ending))
    return !/^test$/.test(ending) || word.includes("/");
  return !FILE_ENDINGS.has(ending) && word.includes("/") && suffixes().parse(host).isIcann === true;
}

/** `expectsUrl` is for an argument that is named as one, where any host will do. */
export function addressOf(word: string, expectsUrl = false): Address | undefined {
  const email = EMAIL.exec(word);
  if (email !== null) return { shape: "email", text: email[1]!, host: email[2]!.toLowerCase() };
  if (word.length < 64 && ACCOUNT.test(word.replaceAll(" ", "")))
    return { shape: "account", text: word, host: "" };
  if (
    !SCHEME.test(word) &&
    !(expectsUrl ? /^[\w[]\S*$/.test(word) && /[.:]/.test(word.split("/")[0]!) : isBareLink(word))
  )
    return undefined;
  const host = parseUrl(word)?.hostname.replace(/^www\.|\.$/g, "");
  if (host === undefined || /^file:/i.test(word)) return undefined;
  return { shape: "url", text: word.replace(SCHEME, "").replace(/^www\.|\/$/gi, ""), host };
}

/** The addresses in a text. It looks at one word at a time, which keeps hostile text linear. */
export function addressesIn(text: string): Address[] {
  const found = new Map<string, Address>();
  for (const [word] of text.matchAll(/(?:\/\/\[[\da-f:.]{2,45}\]|[!#-&+\--:=?-Z_a-z~])+/gi)) {
    if (word.length < 5 || !/[.:\d]/.test(word)) continue;
    const address = addressOf(trimmed(word));
    if (address !== undefined) found.set(address.text, address);
  }
  return [...found.values()];
}

/** Drops the punctuation of the sentence around an address, and a prefix such as `--url=`. */
function trimmed(word: string): string {
  let end = word.length;
  while (end > 0 && ".:!?-".includes(word[end - 1]!)) end--;
  return word.slice(0, end).replace(/^[\w-]{1,24}(?:=|:(?!\/\/|\d))/, "");
}

/** Whether an entry of the policy's `trustedDestinations` covers a value. */
export function isListed(text: string, host: string, listed: readonly string[]): boolean {
  const bare = (value: string): string => value.toLowerCase().replace(/^[#@]|^\*\.|\s/g, "");
  return listed
    .map(bare)
    .some((entry) => entry === bare(text) || host === entry || host.endsWith(`.${entry}`));
}
