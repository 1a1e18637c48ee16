import { type Json, objectOf } from "../../surface/index.js";
import { type Message, statelessVersionOf } from "./messages.js";

/** By lower-case name. */
export type Headers = Readonly<Record<string, string>>;

const NAMED_BY = new Map<string, string>([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  ...["get", "update", "cancel"].map((verb) => [`tasks/${verb}`, "taskId"] as const),
  ...["poll", "stream", "subscribe", "unsubscribe"].map((verb) => [`events/${verb}`, "name"] as const),
]);
const ENCODED = /^=\?base64\?(.*)\?=$/s;

function encodeValue(text: string): string {
  const isSafe = /^[!-~](?:[ -~]*[!-~])?$/.test(text) && !ENCODED.test(text);
  return isSafe ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

function decodeValue(text: string): string {
  const encoded = ENCODED.exec(text)?.[1];
  return encoded === undefined ? text : Buffer.from(encoded, "base64").toString();
}

/** The first of the wanted headers that a client left out or gave another value. A number may be spelt any way. */
export function mismatchOf(wanted: Headers, given: Readonly<Record<string, unknown>>): string | undefined {
  return Object.keys(wanted).find((name) => {
    const [own, theirs] = [wanted[name]!, given[name]];
    if (typeof theirs !== "string") return true;
    return decodeValue(theirs) !== decodeValue(own) && (theirs === "" || Number(theirs) !== Number(own));
  });
}

/** The headers that repeat a stateless request's body. None for the revisions with a handshake. */
export function mirroredHeaders(message: Message): Headers {
  const version = statelessVersionOf(message);
  if (version === undefined || message.method === undefined) return {};
  const name = message.params?.[NAMED_BY.get(message.method) ?? ""];
  return {
    "mcp-protocol-version": encodeValue(version),
    "mcp-method": encodeValue(message.method),
    ...(typeof name === "string" && { "mcp-name": encodeValue(name) }),
  };
}

/** The arguments that a tool's schema marks with `x-mcp-header`. */
export function parameterHeaders(schema: unknown, args: Json): Headers {
  const entries = Object.entries(objectOf(objectOf(schema).properties)).flatMap(
    ([key, property]): (readonly [string, string])[] => {
      const [value, header] = [args[key], objectOf(property)["x-mcp-header"]];
      if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean")
        return Object.entries(parameterHeaders(property, objectOf(value)));
      const isToken = typeof header === "string" && /^[\w!#$%&'*+.^`|~-]+$/.test(header);
      return isToken ? [[`mcp-param-${header.toLowerCase()}`, encodeValue(String(value))] as const] : [];
    },
  );
  return Object.fromEntries(entries);
}
