import type { Verb } from "../../lexicon/verbs.js";
import { wordSet, wordsOfName } from "../../lexicon/words.js";
import { familiesOf, isSameResource, resourceWords } from "./resources.js";
import { verbOf } from "./verbs.js";

const EVERY_VERB = wordSet("* all any admin manage full readwrite rw access use call request");
/** Kinds that name the same action from two sides: to create a payment is to pay, and to send one is too. */
const ALSO_GRANTED_BY: Readonly<Partial<Record<Verb, readonly Verb[]>>> = {
  pay: ["send", "create", "execute"],
  share: ["send", "update"],
  send: ["create"],
};

interface Capability {
  readonly resource: readonly string[];
  readonly verb: string;
}

function parse(capability: string): Capability {
  const split = Math.max(capability.lastIndexOf("."), capability.lastIndexOf(":"));
  const resource = (split === -1 ? capability : capability.slice(0, split)).trim();
  const verb = split === -1 ? "*" : capability.slice(split + 1);
  return {
    resource: resource === "*" ? ["*"] : resourceWords(wordsOfName(resource)),
    verb: verb.trim().toLowerCase(),
  };
}

function coversVerb(granted: string, needed: Capability): boolean {
  if (EVERY_VERB.has(granted) || granted === needed.verb) return true;
  const kind = verbOf(needed.verb);
  if (kind === undefined) return false;
  if (granted === "write") return kind !== "read" && kind !== "execute";
  const grantedKind = verbOf(wordsOfName(granted)[0] ?? "");
  if (grantedKind === undefined) return false;
  // Leave to run statements is leave to run any statement.
  if (grantedKind === "execute" && needed.resource.some((word) => isSameResource(word, "sql"))) return true;
  if (kind === "send" && needed.resource.some((word) => /mail$/.test(word))) return grantedKind === kind;
  // To book an appointment is to create one.
  if (grantedKind === "pay" && kind === "create" && /^(?:book|reserve)$/.test(granted)) return true;
  return grantedKind === kind || (ALSO_GRANTED_BY[kind]?.includes(grantedKind) ?? false);
}

function coversResource(granted: Capability, needed: Capability): boolean {
  return granted.resource.some(
    (word) => word === "*" || needed.resource.some((other) => isSameResource(word, other)),
  );
}

/** Whether one of the granted capabilities covers the needed one. An empty list grants nothing. */
export function isGranted(needed: string, granted: readonly string[]): boolean {
  const wanted = parse(needed);
  return granted.map(parse).some((grant) => coversResource(grant, wanted) && coversVerb(grant.verb, wanted));
}

/**
 * Whether a grant has the right verb and a resource that might be a synonym we do not know, as `weather.read` is
 * for `forecast.read`. A resource that we do know leaves no such doubt, and a change gets less benefit of it than a read.
 */
export function mightBeGranted(needed: string, granted: readonly string[]): boolean {
  const wanted = parse(needed);
  const isKnown = ({ resource }: Capability): boolean => resource.some((word) => familiesOf(word).length > 0);
  return granted
    .map(parse)
    .some(
      (grant) =>
        coversVerb(grant.verb, wanted) && !isKnown(wanted) && (wanted.verb === "read" || !isKnown(grant)),
    );
}
