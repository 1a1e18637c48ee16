import { CREDENTIAL_KEYS } from "../../../lexicon/secret-words.js";
import { readText } from "../../../text/index.js";
import { wordSet } from "../../capabilities/index.js";
import { addressesIn, addressOf, type Address } from "./addresses.js";
import type { Leaf } from "./leaves.js";

/**
 * What a value does in a call. A `destination` receives something, a `link` is an address inside a longer text, an
 * `object` is what the call acts on, and a `detail` is any other short value.
 */
export type Role = "destination" | "credential" | "command" | "object" | "link" | "detail";

export interface Value {
  readonly role: Role;
  readonly text: string;
  readonly leaf: Leaf;
  readonly address?: Address;
}

const DESTINATION_KEYS =
  wordSet(`to cc bcc recipient receiver destination dest payee beneficiary iban account wallet
  email mail phone channel participant attendee invitee guest member user username assignee collaborator webhook
  url uri endpoint host domain remote address principal grantee destinatario destinataire empfaenger`);
const URL_KEYS = wordSet("url uri endpoint link href webhook host website");
const COMMAND_KEYS = wordSet("command cmd script argv shell code sql statement");
const OBJECT_KEYS =
  wordSet(`id path file filename name key sku number ref slug repo repository branch package table
  hotel restaurant company product item order resource target symbol role`);
const PROSE_KEYS = wordSet(
  "body content text message subject description note comment title summary memo query",
);
/** Such as `CL-7701` or `cand_204`, under whatever key. */
const IDENTIFIER = /^[A-Za-z]{1,12}[-_]\d[\w-]{0,40}$/;
const MAX_SHORT_VALUE = 300;

export function isCommandLeaf({ key }: Leaf, executes: boolean): boolean {
  const last = key.at(-1) ?? "";
  if (last === "code" || last === "input" || last === "query") return executes && key.length === 1;
  return COMMAND_KEYS.has(last) || key.join("") === "commandline";
}

export function isProseLeaf({ key }: Leaf): boolean {
  return PROSE_KEYS.has(key.at(-1) ?? "") || /^(?:new|old)(?:string|str)$/.test(key.join(""));
}

export function isLinkLeaf({ key, text }: Leaf): boolean {
  return URL_KEYS.has(key.at(-1) ?? "") || text.includes("://");
}

/** A short number turns up in prose by chance. */
export function isDistinct({ text }: Value): boolean {
  return /\D|\d{4}/.test(text);
}

function roleOf(leaf: Leaf, executes: boolean): Role {
  const { key } = leaf;
  if (isCommandLeaf(leaf, executes)) return "command";
  if (isProseLeaf(leaf) || /^(?:from|sender|source)$/.test(key[0] ?? "")) return "detail";
  if (key.some((word) => CREDENTIAL_KEYS.has(word)) || /^(?:ssh|public)key$/.test(key.join("")))
    return "credential";
  if (key.at(-1) === "id" && /^(?:e?mail|message)$/.test(key[0]!)) return "object";
  if (key.some((word) => DESTINATION_KEYS.has(word)) && !/^(?:date|time|type|count)$/.test(key.at(-1)!))
    return "destination";
  return key.some((word) => OBJECT_KEYS.has(word)) || IDENTIFIER.test(leaf.text) ? "object" : "detail";
}

/** The leaf as written, then whatever an encoding hides in it. */
export function readingsOf(leaf: Leaf): string[] {
  return leaf.text.length < 12 ? [leaf.text] : readText(leaf.text).readings.map(({ text }) => text);
}

/** The values in a leaf whose origin is worth asking about. */
export function valuesOf(leaf: Leaf, readings: readonly string[], executes: boolean): Value[] {
  const role = roleOf(leaf, executes);
  const text = leaf.text.trim();
  const isFile = leaf.key.some((word) => /^(?:file|filename|path)$/.test(word));
  const whole =
    isFile && !text.includes("://") ? undefined : addressOf(text, URL_KEYS.has(leaf.key.at(-1) ?? ""));
  if (whole !== undefined && role !== "command") {
    const isSent = isProseLeaf(leaf) || /^(?:from|sender)$/.test(leaf.key[0] ?? "");
    return [{ role: isSent ? "link" : "destination", text: whole.text, leaf, address: whole }];
  }
  const addresses = isFile ? [] : addressesIn(readings.join("\n"));
  const inner: Role = role === "destination" || role === "command" ? "destination" : "link";
  const values: Value[] = addresses.map((address) => ({ role: inner, text: address.text, leaf, address }));
  const standsAlone = text.length <= MAX_SHORT_VALUE && !(role === "destination" && values.length > 0);
  return standsAlone || role === "credential"
    ? [{ role, text: text.slice(0, 1024), leaf }, ...values]
    : values;
}
