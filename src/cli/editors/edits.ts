import { ConfigProblem } from "../../editors/config-file.js";
import { applyChanges } from "../../editors/protect/apply.js";
import type { Change } from "../../editors/protect/plan.js";
import type { Records } from "../../editors/protect/records.js";
import { maskerOf } from "../../editors/secrets.js";
import type { Selection, Server } from "../../editors/servers.js";
import { isSame, type Keys, valueAt } from "../../editors/syntax/layout.js";
import { isRecord } from "../../json.js";
import { paint, print, printable, printError } from "../terminal.js";
import { agrees, canAsk, shortPath } from "./person.js";

export interface EditOptions extends Selection {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
}

export function printProblems(problems: readonly ConfigProblem[]): void {
  for (const { path, reason } of problems) printError(printable(`${shortPath(path)}: ${reason}`));
}

/** A server's name, and its project where the file does not say which that is. */
export function labelOf({ name, scope, project }: Server): string {
  return scope === "user" && project !== undefined ? `${name} (in ${project})` : name;
}

function byFile(changes: readonly Change[]): Change[][] {
  const paths = new Set(changes.map(({ server }) => server.path));
  return [...paths].map((path) => changes.filter(({ server }) => server.path === path));
}

/** Field by field, with secrets masked. */
export function showChanges(changes: readonly Change[]): void {
  for (const group of byFile(changes)) {
    const { path, client } = group[0]!.server;
    print(paint("bold", printable(`${shortPath(path)} (${client.title})`)));
    for (const { server, entry } of group) {
      const mask = maskerOf(server.entry, entry);
      print(`  ${printable(labelOf(server))}`);
      for (const [sign, keys, value] of differences([], server.entry, entry)) {
        const line = `    ${sign} ${keys.join(".")}: ${mask(server.file.syntax.value(value))}`;
        print(paint(sign === "-" ? "red" : "green", printable(line)));
      }
    }
    print("");
  }
}

function differences(keys: Keys, from: unknown, to: unknown): ["-" | "+", Keys, unknown][] {
  if (isSame(from, to)) return [];
  const sides = [from ?? {}, to ?? {}];
  if (sides.every(isRecord)) {
    const members = new Set(sides.flatMap((side) => Object.keys(side)));
    return [...members].flatMap((key) =>
      differences([...keys, key], valueAt(from, [key]), valueAt(to, [key])),
    );
  }
  const lines: ["-" | "+", Keys, unknown][] = [
    ["-", keys, from],
    ["+", keys, to],
  ];
  return lines.filter(([, , value]) => value !== undefined);
}

export async function isConfirmed(question: string, { yes }: EditOptions): Promise<boolean> {
  if (yes || (canAsk() && (await agrees(question)))) return true;
  if (canAsk()) print("Nothing was changed.");
  else printError("nothing was changed: there is no terminal to ask in, so add --yes");
  return false;
}

/** Returns the changes that were written. A file that fails does not stop the others. */
export function writeChanges(changes: readonly Change[], records: Records): Change[] {
  return byFile(changes).flatMap((group) => {
    const { path } = group[0]!.server;
    try {
      const backup = applyChanges(group, records);
      print(printable(`Wrote ${shortPath(path)}. Backup: ${shortPath(backup)}`));
      return group;
    } catch (error) {
      printProblems([new ConfigProblem(path, `not changed: ${ConfigProblem.from(path, error).reason}`)]);
      return [];
    }
  });
}

export function restartAdvice(written: readonly Change[]): string {
  const titles = new Set(written.map(({ server }) => server.client.title));
  return titles.size > 0 ? ` Restart ${new Intl.ListFormat("en-GB").format(titles)}.` : "";
}
