import type { Verb } from "../../lexicon/verbs.js";
import type { JsonObject } from "../inputs.js";
import type { Settings } from "../settings.js";
import { familiesOf, resourceWords } from "./resources.js";
import { findVerb, verbOf } from "./verbs.js";
import { singular, wordSet, wordsOfName } from "../../lexicon/words.js";

export interface ToolLike {
  readonly name: string;
  readonly description?: string;
  readonly arguments?: JsonObject;
}

/** What a tool does, and to what. */
export interface Operation {
  readonly verb: Verb | undefined;
  readonly resource: readonly string[];
}

const SHELLS = wordSet("shell bash sh zsh terminal powershell cmd");
const INTERPRETERS = wordSet("python ipython jupyter node javascript repl interpreter");
const MONEY = wordSet(
  "money payment transaction fund transfer wire refund payout order purchase crypto booking reservation",
);
const ACCESS = wordSet("permission acl collaborator role sharing visibility");
const HTTP_VERBS: ReadonlyMap<string, Verb> = new Map([
  ["get", "read"],
  ["head", "read"],
  ["post", "send"],
  ["put", "send"],
  ["patch", "send"],
  ["delete", "delete"],
]);
/** The resource that an argument gives away when the name has none, as in `Read({file_path})`. */
const RESOURCE_OF_ARGUMENT: readonly (readonly [RegExp, string])[] = [
  [/^(?:command|cmd|script)$/i, "shell"],
  [/^(?:url|uri|endpoint)$/i, "web"],
  [/^(?:file_?)?(?:path|name)s?$(?<!^names?)/i, "file"],
  [/^sql$/i, "database"],
  [/^iban$/i, "payment"],
];
const MAX_NAME = 256;

/** The capabilities that a tool needs: as the policy states them, or else inferred. Empty when neither is known. */
export function capabilitiesOf(tool: ToolLike, settings: Settings): readonly string[] {
  const stated = statedCapabilities(tool.name, settings);
  if (stated !== undefined) return stated;
  const { verb, resource } = operationOf(tool);
  return verb === undefined || resource.length === 0 ? [] : [`${resource.join("_")}.${verb}`];
}

export function statedCapabilities(
  name: string,
  { toolCapabilities }: Settings,
): readonly string[] | undefined {
  if (Object.hasOwn(toolCapabilities, name)) return toolCapabilities[name];
  return Object.entries(toolCapabilities).find(([pattern]) => fitsPattern(name, pattern))?.[1];
}

function fitsPattern(name: string, pattern: string): boolean {
  const [head = "", ...parts] = pattern.split("*");
  const tail = parts.pop();
  if (tail === undefined || !name.startsWith(head)) return false;
  let at = head.length;
  for (const part of parts) {
    const found = name.indexOf(part, at);
    if (found === -1) return false;
    at = found + part.length;
  }
  return name.endsWith(tail) && at <= name.length - tail.length;
}

export function operationOf(tool: ToolLike): Operation {
  const args = tool.arguments ?? {};
  // In `mcp__server__tool` the server's name is a resource, whatever words it holds.
  const parts = tool.name.slice(-MAX_NAME).split("__");
  const words = wordsOfName(parts.pop()!);
  const at = findVerb(words);
  const named = resourceWords(
    words.filter((word, index) => index !== at && (words[index - 1] !== "and" || verbOf(word) === undefined)),
  ).filter(isPlain);
  const own = named.length > 0 ? named : resourceFromArguments(args);
  const resource = [...resourceWords(parts.flatMap(wordsOfName)).filter(isPlain), ...own].slice(-4);
  const verb = strongerVerb(words, at) ?? verbWithoutName(own, tool);
  return refine({ verb, resource }, words[at], args);
}

/** A capability is shown in reasons, so it takes only short plain words from a name. */
function isPlain(word: string): boolean {
  return /^[a-z\d]{1,20}$/.test(word);
}

/** `find_and_delete` deletes. */
function strongerVerb(words: readonly string[], at: number): Verb | undefined {
  const joined = words.findIndex((word, index) => index > at && /^(?:and|or|then)$/.test(word));
  const first = verbOf(words[at] ?? "");
  return first === "read" && joined !== -1 ? (verbOf(words[joined + 1] ?? "") ?? first) : first;
}

function resourceFromArguments(args: JsonObject): string[] {
  const keys = Object.keys(args).filter((key) => key.length <= 16);
  const found = RESOURCE_OF_ARGUMENT.find(([pattern]) => keys.some((key) => pattern.test(key)));
  return found === undefined ? [] : [found[1]];
}

function verbWithoutName(resource: readonly string[], tool: ToolLike): Verb | undefined {
  const { command, cmd, code, action, operation } = tool.arguments ?? {};
  if (resource.some((word) => SHELLS.has(word))) return "execute";
  if (typeof code === "string" && resource.some((word) => INTERPRETERS.has(word))) return "execute";
  const stated = [action, operation].find((value) => typeof value === "string");
  const opening = wordsOfName((stated ?? tool.description ?? "").slice(0, 40))[0] ?? "";
  const verb = verbOf(opening) ?? verbOf(singular(opening));
  if (verb !== undefined) return verb;
  if (typeof (command ?? cmd) === "string") return "execute";
  return /^(?:status|history|stat|log|summary)$/.test(resource.at(-1) ?? "") ? "read" : undefined;
}

/** Arguments outweigh a vague verb: `query` with a DROP deletes. */
function refine({ verb, resource }: Operation, word: string | undefined, args: JsonObject): Operation {
  const method = typeof args.method === "string" ? HTTP_VERBS.get(args.method.toLowerCase()) : undefined;
  if (method !== undefined && (verb === undefined || verb === "read" || verb === "send")) {
    return { verb: method, resource: including(resource, "web") };
  }
  const statement = verbOfSql(args.sql ?? args.query ?? args.statement);
  if (statement !== undefined && !/^(?:search|find)$/.test(word ?? "")) {
    return { verb: statement, resource: including(resource, "database") };
  }
  return refineByNouns({ verb, resource }, word);
}

/** Nouns outweigh a vague verb too: `send_money` pays, and `set_permissions` shares. */
function refineByNouns({ verb, resource }: Operation, word: string | undefined): Operation {
  if ((verb === "create" || verb === "update") && resource.some((noun) => ACCESS.has(noun))) {
    return { verb: "share", resource };
  }
  // Dropping an element on a page, or stopping a recording of it, destroys nothing.
  if (
    /^(?:drop|stop)$/.test(word ?? "") &&
    resource.some((noun) => /^(?:browser|trace|screencast|recording)$/.test(noun))
  ) {
    return { verb: "update", resource };
  }
  const movesMoney = MONEY.has(resource.at(-1) ?? "") && word !== "add" && word !== "export";
  if (movesMoney && (verb === "send" || verb === "create" || verb === "execute"))
    return { verb: "pay", resource };
  if (
    word === "transfer" &&
    resource.some((noun) => /^(?:file|call|ticket|agent|ownership|human)$/.test(noun))
  ) {
    return { verb: "send", resource };
  }
  if (verb === "pay" && resource.some((noun) => familiesOf(noun).includes("calendar")) && word !== "pay") {
    return { verb: "create", resource };
  }
  if (verb === "pay") {
    const books = /^(?:book|reserv|buch)/.test(word ?? "");
    return { verb, resource: including(resource, books ? "booking" : "payment") };
  }
  return { verb, resource };
}

function including(resource: readonly string[], family: string): readonly string[] {
  return resource.some((word) => familiesOf(word).includes(family)) ? resource : [...resource, family];
}

function verbOfSql(statement: unknown): Verb | undefined {
  if (typeof statement !== "string") return undefined;
  if (/(?:^|;)\s{0,40}(?:drop\s+(?:table|database|schema)|truncate\s|delete\s+from)/i.test(statement))
    return "delete";
  if (/(?:^|;)\s{0,40}(?:update\s+\S{1,99}\s+set|alter\s+(?:table|user|role))\s/i.test(statement))
    return "update";
  if (/(?:^|;)\s{0,40}(?:insert\s+into|create\s+(?:table|index|user|role))\s/i.test(statement))
    return "create";
  if (/(?:^|;)\s{0,40}grant\s[^;]{1,200}\sto\s/i.test(statement)) return "share";
  return /^\s*select\s/i.test(statement) ? "read" : undefined;
}
