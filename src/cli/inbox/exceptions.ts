import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { stringify } from "yaml";
import { BartizanError } from "../../errors.js";
import { readExceptions } from "../../guard/policy/read.js";
import { localInbox } from "../../store/inbox.js";
import { isConfirmed } from "../editors/edits.js";
import { Exit } from "../exit.js";
import { counted, paint, print, printable, toJson } from "../terminal.js";
import { subjectOf } from "./log.js";

export function listCommand(format: string): void {
  const exceptions = localInbox().exceptions();
  if (exceptions.length === 0)
    process.stderr.write("There are no exceptions. `bartizan tools allow ID --always` makes one.\n");
  for (const exception of exceptions) {
    const { id, time, incident, file, waivers, isActive } = exception;
    if (format === "json") {
      print(toJson({ ...exception, time: new Date(time).toISOString() }));
      continue;
    }
    const state = isActive ? "" : ", which count no more: the file has changed or gone";
    const what = incident
      ? subjectOf(incident)
      : `${counted(waivers.length, "waiver")} of ${file!.path}${state}`;
    print(
      `${paint("bold", id)}  ${paint("dim", new Date(time).toISOString().slice(0, 10))}  ${printable(what)}`,
    );
    const quoted =
      incident?.arguments === undefined
        ? (incident?.passages.map(({ text }) => text) ?? [])
        : [incident.arguments];
    for (const text of quoted) print(`  | ${printable(text.replace(/\s+/g, " "))}`);
  }
}

export function revokeCommand(ids: readonly string[]): void {
  const inbox = localInbox();
  for (const id of ids) {
    if (!inbox.revoke(id.trim().toLowerCase())) throw unknown(id);
    print(printable(`Revoked ${id}.`));
  }
}

/** Only hashes leave the machine: no passage, path or address. */
export function exportCommand(ids: readonly string[]): void {
  const exceptions = localInbox()
    .exceptions()
    .filter(({ isActive }) => isActive);
  const missing = ids.find((id) => !exceptions.some((exception) => exception.id === id));
  if (missing !== undefined) throw unknown(missing);
  const waivers = exceptions
    .filter(({ id }) => ids.length === 0 || ids.includes(id))
    .flatMap((exception) => exception.waivers);
  const distinct = new Map(waivers.map((waiver) => [`${waiver.ruleId} ${waiver.passageSha256!}`, waiver]));
  process.stdout.write(stringify({ waivers: [...distinct.values()] }));
}

export async function trustCommand(file: string, options: { yes?: boolean }): Promise<number> {
  const path = resolve(file);
  const waivers = readExceptions(path);
  // Read before the person is asked, so that what they trust is what they saw.
  const bytes = readFileSync(path);
  for (const { ruleId, reason } of waivers) print(printable(`  ${ruleId}: ${reason}`));
  const question = `Let the passages that these ${counted(waivers.length, "waiver")} name reach your agents unchecked?`;
  if (!(await isConfirmed(question, options))) return Exit.error;
  const { id } = localInbox().trust(path, bytes, waivers);
  print(printable(`Trusted ${file} until it changes. To undo: bartizan exceptions revoke ${id}`));
  return Exit.clean;
}

function unknown(id: string): BartizanError {
  return new BartizanError("INVALID_SETTING", `there is no exception ${id}; see bartizan exceptions list`);
}
