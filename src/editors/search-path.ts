import { closeSync, existsSync, openSync, readSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";
import type { Machine } from "./places.js";

/** The PATH of a program that was started from the desktop, and not from a shell. */
export function barePath({ platform, env }: Machine): string {
  // Windows gives every program the PATH of the user's account.
  return platform === "win32" ? (env.PATH ?? "") : "/usr/bin:/bin:/usr/sbin:/sbin";
}

/** This terminal's PATH, without what `npx` and `npm run` add for the moment. */
export function terminalPath({ env }: Machine): string {
  const passing = [join("node_modules", ".bin"), "node-gyp-bin"];
  const folders = (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !passing.some((name) => folder.endsWith(name)))
    // fnm links Node into a folder that lasts only as long as the shell.
    .map((folder) =>
      folder.includes("fnm_multishells") && existsSync(folder) ? realpathSync(folder) : folder,
    );
  return [...new Set(folders)].join(delimiter);
}

export function findProgram(name: string, path: string): string | undefined {
  return (path ? which.sync(name, { path, nothrow: true }) : null) ?? undefined;
}

/** Whether a program is a script that finds its interpreter, as `npx` finds `node`, on the terminal's PATH alone. */
export function needsTerminalPath(program: string, machine: Machine): boolean {
  const interpreter = /^#! *\/usr\/bin\/env +(?:-S +)?(\S+)/.exec(headOf(program))?.[1];
  if (interpreter === undefined) return false;
  const wanted = findProgram(interpreter, terminalPath(machine));
  return wanted !== undefined && wanted !== findProgram(interpreter, barePath(machine));
}

function headOf(program: string): string {
  const head = Buffer.alloc(128);
  try {
    const file = openSync(program, "r");
    try {
      readSync(file, head);
    } finally {
      closeSync(file);
    }
  } catch {
    // A program that cannot be read is no script, and the launch will tell whether it runs.
  }
  return head.toString();
}
