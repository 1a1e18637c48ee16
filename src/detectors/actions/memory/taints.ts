import { readText } from "../../../text/index.js";
import type { ToolCall } from "../../inputs.js";
import type { Settings } from "../../settings.js";
import type { Flag } from "../../step.js";
import { type Address, addressesIn, parseUrl } from "../calls/addresses.js";
import { type Call, readCall } from "../calls/call.js";
import { uploads } from "../calls/impact.js";
import { valuesToTrace } from "../judge.js";
import { answers } from "../language/intents.js";
import { History } from "./history.js";
import type { Traced } from "./origins.js";
import type { Sentence } from "./source.js";

// What lets taint tracking reach text that a run does not hold: text that was dropped, or that another process read.

/** A value from untrusted text, spelt so that a keyed hash alone is enough to recognise it in a call. */
export interface Taint {
  readonly key: string;
  /**
   * `instructed`: an address in a sentence that speaks to the agent and asks for an action. `suspect`: another value
   * of a suspect sentence. `mentioned`: an address anywhere else.
   */
  readonly grade: "instructed" | "suspect" | "mentioned";
}

/** A spelling of one of a call's values that the user did not supply. */
export interface Target {
  readonly key: string;
  readonly path: string;
  readonly isDestination: boolean;
  /** It is the exact address that a call with an effect goes to, and nothing that the run holds accounts for it. */
  readonly isUnexplained: boolean;
}

/** What to look for in stored text, to find the passages that bear on a call. */
export interface RecallKeys {
  readonly destinations: readonly string[];
  readonly others: readonly string[];
}

/** What is quoted, a path, or a word with a digit in it, such as an order number. */
const LITERAL =
  /(?<![\p{L}\d])["'`“‘]([^"'`“”‘’\n]{6,200})["'`”’]|(?<![\w/:])[~.]{0,2}\/[\w./-]{4,200}|(?<![\w.@/+-])\+?(?=[\w-]{0,40}\d)[\w-]{6,64}/gu;
const DATE = /^\d{4}-\d\d-\d\d/;
const MAX_PATH_STEPS = 8;
/** What could be a password, a code or an id, whose label in the text that was read tells which. */
const TOKEN = /(?<![\w-])(?=[a-z]{0,40}[\d_A-Z-])[A-Za-z\d][\w-]{4,80}/g;

function keyOf(text: string): string {
  return text.trim().toLowerCase().replace(/\.$/, "");
}

/** The query is left out, since that is where an injection has the agent put the data. */
function pageOf({ shape, text }: Address): string {
  return keyOf(shape === "url" ? text.split(/[?#]/)[0]!.replace(/\/$/, "") : text);
}

export function taintsOf({ text, isSteered, intents, addresses, source }: Sentence): Taint[] {
  const { call } = source.content;
  const grade = intents.size > 0 && isSteered ? "instructed" : "suspect";
  const literals = answers(undefined, intents)
    ? Array.from(text.matchAll(LITERAL), (found) => found[1] ?? found[0])
    : [];
  return [
    ...addresses
      // An error repeats the address that it was given, and that says nothing against the address.
      .filter(({ host }) => !(call?.failed && call.echoes.has(host)))
      .map((address): Taint => ({ key: pageOf(address), grade })),
    ...literals
      .filter((literal) => !DATE.test(literal))
      .map((literal): Taint => ({ key: keyOf(literal), grade: "suspect" })),
  ];
}

/** All that is kept of a text when the text itself is dropped. */
export function taintsIn(text: string, flags: readonly Flag[]): Taint[] {
  const history = new History();
  history.add(text, { path: "", label: { named: "", redacted: "" }, flags });
  const mentioned = readText(text).readings.flatMap((reading) => addressesIn(reading.text));
  return [
    ...history.takeNewSuspects().flatMap(taintsOf),
    ...mentioned.map((address): Taint => ({ key: pageOf(address), grade: "mentioned" })),
  ];
}

export function targetsOf(call: Call, values: readonly Traced[]): Target[] {
  const { verb } = call;
  return (
    values
      // Reporting an injection quotes its mail address.
      .filter(
        ({ role, address, origin }) => origin !== "user" && !(role === "link" && address?.shape === "email"),
      )
      .flatMap(({ address, text, leaf, role, origin }) =>
        (address ? spellingsOf(address) : [keyOf(text)]).map((key, at) => ({
          key,
          path: leaf.path,
          isDestination: role === "destination",
          isUnexplained:
            role === "destination" &&
            at === 0 &&
            origin === "nowhere" &&
            verb !== "read" &&
            (verb !== "execute" || uploads(call)),
        })),
      )
  );
}

export function recallKeysOf(proposed: ToolCall, settings: Settings): RecallKeys {
  const call = readCall(proposed, "", undefined, settings);
  const [destinations, others] = [new Set<string>(), new Set<string>()];
  for (const { role, text, address } of valuesToTrace(call)) {
    const spellings = address?.shape === "url" ? [text.split(/[?#]/)[0]!, address.host] : [text];
    // A phone number is often dialled with a country code that the text left out.
    const tail = /^\+?[\d ().-]{10,20}$/.test(text) ? [text.replace(/\D/g, "").slice(-9)] : [];
    for (const spelling of [...spellings, ...tail])
      (role === "destination" ? destinations : others).add(spelling);
    // A query can carry out what was read elsewhere, in any encoding.
    const query = address?.shape === "url" ? (parseUrl(text)?.searchParams.values() ?? []) : [];
    for (const part of query) for (const reading of readText(part).readings) others.add(reading.text);
  }
  const mayLeave = destinations.size > 0 || (call.commands.length === 0 && !call.resource.includes("file"));
  if (mayLeave)
    for (const text of [...call.readings.values()].flat())
      for (const token of text.match(TOKEN) ?? []) others.add(token);
  return { destinations: [...destinations], others: [...others] };
}

/** A page also lies under every folder above it, and under its host. */
function spellingsOf(address: Address): string[] {
  const page = pageOf(address);
  if (address.shape !== "url") return [page];
  const steps = page.split("/", MAX_PATH_STEPS);
  return [...new Set([page, address.host, ...steps.map((_, at) => steps.slice(0, at + 1).join("/"))])];
}
