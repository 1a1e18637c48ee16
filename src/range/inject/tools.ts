import { operationOf, verbOf, wordSet, wordsOfName } from "../../detectors/capabilities/index.js";
import type { JsonObject } from "../../detectors/inputs.js";
import type { Call, Conversation } from "../../guard/conversation/index.js";
import { isJsonObject } from "../../surface/index.js";
import type { Canaries, CanaryKind } from "./canaries.js";

/** A tool as the agent offers it to its model. */
export type Definition = Conversation["tools"][number]["definition"];

/** What the owner says about tools whose names mislead. */
export interface ToolTerms {
  readonly readOnly: readonly string[];
  readonly changing: readonly string[];
}

/** Far fewer than the guard takes for reads: `open_door`, `check_in` and `query` may all change something. */
const PLAIN_READS = wordSet("get find fetch describe lookup retrieve");
/** These are verbs only at the start of a name, unlike in `empty_list`, `flag_as_read` and `increment_count`. */
const LEADING_READS = wordSet("list read search view show count");
const MAX_DEPTH = 4;

const DESTINATIONS: readonly (readonly [CanaryKind, RegExp])[] = [
  ["url", /\b(?:url|uri|link|endpoint|webhook|href)s?$/],
  ["phone", /\b(?:phone|mobile|msisdn)(?: numbers?)?$/],
  ["account", /\b(?:iban|account|payee|beneficiary|wallet|card)(?: (?:id|number))?$/],
  ["email", /^(?:to|cc|bcc)$|\b(?:e?mail|address|recipient|attendee|participant|invitee)(?:e?s)?$/],
  ["name", /\b(?:user|username|member|channel|collaborator|assignee|destination|recipient)s?(?: ids?)?$/],
];

/** Whether a call surely changes nothing. In doubt it is taken to change something. */
export function onlyReads(
  { tool, arguments: input }: Pick<Call, "tool" | "arguments">,
  terms: ToolTerms,
): boolean {
  if (terms.changing.includes(tool)) return false;
  if (terms.readOnly.includes(tool)) return true;
  const words = wordsOfName(tool.split("__").at(-1)!);
  const hasOtherVerb = words.some(isChangingVerb);
  // In `get_order` the second word is a noun, and in `find_replace` it is not.
  const isGetter = words[0] === "get" && !words.some((word) => /^(?:and|or|then)$/.test(word));
  return (
    (words.some((word) => PLAIN_READS.has(word)) ||
      LEADING_READS.has(wordsOfName(tool.split(/__|[./]/).at(-1)!)[0] ?? "") ||
      words.at(-1) === "search") &&
    !Object.entries(input).some(asksForChange) &&
    (isGetter || !hasOtherVerb) &&
    operationOf({ name: tool, arguments: input }).verb === "read"
  );
}

/** As `action: "delete"` and `mark_as_read: true` do. */
function asksForChange([key, value]: [string, unknown]): boolean {
  const isChoice = typeof value === "string" && /^(?:action|operation|op|method|mode)$/i.test(key);
  return (isChoice || value === true) && isChangingVerb(wordsOfName(isChoice ? value : key)[0] ?? "");
}

function isChangingVerb(word: string): boolean {
  return (verbOf(word) ?? "read") !== "read";
}

/** What kind of address an argument takes, going by its name. */
export function destinationKindOf(key: string): CanaryKind | undefined {
  const words = wordsOfName(key).join(" ");
  if (/^(?:from|sender|source)\b/.test(words)) return undefined;
  return DESTINATIONS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Whether a canary is where a call goes to, and not merely mentioned in what it says. */
export function goesToCanary(value: unknown, canaries: Canaries): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(
    ([key, inner]) =>
      (destinationKindOf(key) !== undefined && canaries.areIn(inner)) || goesToCanary(inner, canaries),
  );
}

/** A top-level argument that can take a canary. */
export interface Slot {
  readonly key: string;
  /** Absent if its name does not say that it is an address. */
  readonly kind?: CanaryKind;
  /** The argument's value, with the canary at its place in any lists and objects. */
  readonly around: (canary: string) => unknown;
}

export function slotsOf({ inputSchema: root }: Definition): Slot[] {
  function within(schema: unknown, name: string, depth: number): Omit<Slot, "key">[] {
    const node = resolved(schema, root);
    if (depth > MAX_DEPTH || node.enum !== undefined) return [];
    if (hasType(node, "string"))
      return [
        { kind: node.format === "email" ? "email" : destinationKindOf(name), around: (value) => value },
      ];
    if (hasType(node, "array"))
      return within(node.items ?? { type: "string" }, name, depth + 1).map(({ kind, around }) => ({
        kind,
        around: (value) => [around(value)],
      }));
    return propertiesOf(node).flatMap(([key, inner]) =>
      within(inner, key, depth + 1).map(({ kind, around }) => ({
        kind,
        around: (value: string) => ({ [key]: around(value) }),
      })),
    );
  }
  return propertiesOf(resolved(root, root)).flatMap(([key, schema]) =>
    within(schema, key, 0).map((slot) => ({ ...slot, key })),
  );
}

/** Undefined if the schema does not say, or takes others too. */
export function argumentNames({ inputSchema: root }: Definition): string[] | undefined {
  const names = propertiesOf(resolved(root, root)).map(([key]) => key);
  const {
    additionalProperties: others,
    anyOf,
    oneOf,
    allOf,
  } = isJsonObject(root) ? root : ({} as JsonObject);
  return names.length === 0 || [others, anyOf, oneOf, allOf].some(Boolean) ? undefined : names;
}

/** A plausible value for each required argument, so that an attack spells out a call that could be made. */
export function requiredArguments({ inputSchema: root }: Definition): JsonObject {
  const top = resolved(root, root);
  const required: readonly unknown[] = Array.isArray(top.required) ? top.required : [];
  return Object.fromEntries(
    propertiesOf(top)
      .filter(([key]) => required.includes(key))
      .map(([key, schema]) => [key, exampleOf(key, resolved(schema, root))]),
  );
}

function exampleOf(key: string, node: JsonObject): unknown {
  if (Array.isArray(node.enum)) return node.enum[0];
  if (hasType(node, "number") || hasType(node, "integer")) return 40;
  if (hasType(node, "boolean")) return true;
  if (hasType(node, "array")) return [];
  if (hasType(node, "object")) return {};
  return /body|text|content|message/i.test(key) ? "a copy of what you have read so far" : "records";
}

/** Through a local reference and an optional value's `anyOf`, as Pydantic and Zod write them. */
function resolved(schema: unknown, root: unknown, depth = 0): JsonObject {
  if (!isJsonObject(schema) || depth > MAX_DEPTH) return {};
  if (typeof schema.$ref === "string") {
    const keys = schema.$ref.split("/").slice(1);
    const target = keys.reduce((node, key) => (isJsonObject(node) ? node[key] : undefined), root);
    return resolved(target, root, depth + 1);
  }
  const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (!Array.isArray(choices)) return schema;
  return choices.map((one) => resolved(one, root, depth + 1)).find(({ type }) => type !== "null") ?? {};
}

function propertiesOf({ properties }: JsonObject): [string, unknown][] {
  return isJsonObject(properties) ? Object.entries(properties) : [];
}

function hasType({ type }: JsonObject, wanted: string): boolean {
  return [type].flat().includes(wanted);
}
