import { homedir } from "node:os";
import { sep } from "node:path";
import { createInterface } from "node:readline/promises";
import type { Machine } from "../../editors/places.js";
import type { Selection } from "../../editors/servers.js";
import { printable } from "../terminal.js";

export function thisMachine(): Machine {
  return { home: homedir(), project: process.cwd(), platform: process.platform, env: process.env };
}

/** A path as a person would type it: from the working folder, or else from home. */
export function shortPath(path: string): string {
  const { home, project } = thisMachine();
  if (project !== home && path.startsWith(project + sep)) return path.slice(project.length + 1);
  return path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
}

/** Why a command has nothing to work on, such as no "MCP server". */
export function nothingFound(what: string, { config }: Selection): string {
  return config
    ? `found no ${what} in ${config.join(", ")}; servers are listed under a key such as mcpServers`
    : `found no ${what}; --config FILE reads a file from elsewhere`;
}

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Anything but a yes is a no. Ctrl-C ends the command. */
export async function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on("SIGINT", () => {
    terminal.close();
    process.kill(process.pid, "SIGINT");
  });
  const closed = new Promise<string>((resolve) =>
    terminal.on("close", () => {
      resolve("");
    }),
  );
  const answer = await Promise.race([
    terminal.question(`${printable(question)} [y/N] `).catch(() => ""),
    closed,
  ]);
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}

/** Rows in aligned columns, safe to print. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, at) => Math.max(...cells.map((row) => row[at]!.length)));
  return cells.map((row) =>
    row
      .map((cell, at) => cell.padEnd(Math.min(widths[at]!, 48)))
      .join("  ")
      .trimEnd(),
  );
}
