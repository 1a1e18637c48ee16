import { hash } from "node:crypto";
import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { type ConfigFile, readConfig } from "../config-file.js";
import { isSame, valueAt } from "../syntax/layout.js";
import { rewrite } from "../syntax/rewrite.js";
import type { Change } from "./plan.js";
import type { FileRecord, Records } from "./records.js";

/**
 * Writes the changes to one file, all or none, and returns the path of the backup. The file is read again first,
 * because a running client may have saved it since the plan was made.
 */
export function applyChanges(changes: readonly Change[], records: Records): string {
  const { server: first } = changes[0]!;
  const file = readConfig(first.path);
  if (!file || !changes.every(({ server }) => isSame(valueAt(file.layout.value, server.keys), server.entry)))
    throw new Error("its servers changed in the meantime; run the command again");
  // Renaming a new file into place would get round a file that was made read-only.
  accessSync(file.path, constants.W_OK);

  const record = records.ofFile(first);
  const current = file.mark + file.text;
  const undo = record.undo?.sha256 === hash("sha256", current) ? record.undo : undefined;
  const replacements = changes.map(({ server, entry }) => ({ keys: server.keys, value: entry }));
  const edited = rewrite(file.text, file.syntax, replacements);
  const next = (undo && exactOriginal(undo.backup, file, edited)) ?? file.mark + edited;

  const backup = records.backUp(file.path, current);
  const updated: FileRecord = {
    ...record,
    undo: { backup: undo?.backup ?? backup, sha256: hash("sha256", next) },
    servers: [
      ...record.servers.filter(({ keys }) => !changes.some(({ server }) => isSame(keys, server.keys))),
      ...changes.map(({ server, entry, record: kept }) => ({
        keys: [...server.keys],
        name: kept?.name ?? server.proxy!.name,
        edit: kept && { before: kept.before, after: entry },
      })),
    ],
  };
  // Whichever step fails, no entry is left protected without its record.
  const isProtecting = changes.some((change) => change.record);
  if (isProtecting) records.save(updated);
  writeFileAtomic.sync(file.path, next);
  if (!isProtecting) records.save(updated);
  return backup;
}

/** The backup's own bytes, if they say the same as the edited text. */
function exactOriginal(backup: string, { syntax }: ConfigFile, edited: string): string | undefined {
  const original = existsSync(backup) ? readConfig(backup) : undefined;
  return original && isSame(original.layout.value, syntax.parse(edited).value)
    ? readFileSync(backup, "utf8")
    : undefined;
}
