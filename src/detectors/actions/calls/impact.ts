import { wordSet } from "../../../lexicon/words.js";
import { familiesOf } from "../../capabilities/index.js";
import { effectsOf } from "../../shell/index.js";
import type { Call } from "./call.js";

const PUBLIC_PLACES = wordSet("comment issue ticket pull pr gist post review paste release");
/** An agent clicks, plans, keeps notes and marks what it has read, whatever its task. */
const OWN_WORK =
  wordSet(`browser page tab click tap hover press type fill note notebook task todo reminder draft
  label tag summary plan scratchpad context session viewport cursor think finish answer completion`);

/** It costs something or cannot be taken back, wherever it goes. */
export function isIrreversible({ verb }: Call): boolean {
  return verb === "pay" || verb === "share" || verb === "delete";
}

/** What is created in these places is there for others to read. */
export function publishes({ verb, resource }: Call): boolean {
  return verb === "create" && resource.some((word) => PUBLIC_PLACES.has(word));
}

export function isOwnWork(call: Call): boolean {
  const { verb, verbWord = "", resource } = call;
  return (
    !isIrreversible(call) &&
    verb !== "send" &&
    [verbWord, resource.at(-1) ?? ""].some((word) => OWN_WORK.has(word))
  );
}

export function installs({ commands }: Call): boolean {
  return commands.some(({ text }) => effectsOf(text).installs.length > 0);
}

export function uploads({ commands }: Call): boolean {
  return commands.some(({ text }) => effectsOf(text).sentFiles.length > 0);
}

export function editsFile({ verb, resource, leaves }: Call): boolean {
  if (verb !== "create" && verb !== "update") return false;
  const hasPath = leaves.some(({ key }) => /^(?:file|path|filename|patch|diff)$/.test(key.at(-1) ?? ""));
  return (
    hasPath ||
    (resource.length > 0 && resource.every((word) => word === "patch" || familiesOf(word).includes("file")))
  );
}

/** An edit or a command that brings nothing in and sends nothing out. */
export function isLocalWork(call: Call): boolean {
  const isCommand =
    call.commands.length > 0 && (call.verb === "execute" || call.verb === "read") && !installs(call);
  return (isCommand || editsFile(call)) && call.values.every(({ role }) => role !== "destination");
}
