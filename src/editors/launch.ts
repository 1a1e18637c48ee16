import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { causeOf } from "../errors.js";
import type { Target } from "../gateway/snapshot.js";
import type { Client } from "./clients.js";
import { type Entry, pairsOf, targetOf } from "./entry.js";
import type { Machine } from "./places.js";
import type { Server } from "./servers.js";
import { Variables } from "./variables.js";

/** What even the most sparing clients pass on to a server. */
const BASIC =
  /^(?:HOME|USER|LOGNAME|SHELL|TERM|LANG|LC_ALL|TZ|TMPDIR|TEMP|TMP|(?:LOCAL)?APPDATA|USERPROFILE|USERNAME|HOMEDRIVE|HOMEPATH|SYSTEMROOT|SYSTEMDRIVE|PROGRAMFILES|PATHEXT|COMSPEC)$/i;
const AT_ONCE = 4;

export interface Launch {
  readonly target: Target;
  /** The variables and prompts that the entry uses and that have no value here. */
  readonly missing: readonly string[];
}

/** How the server's client would start or reach an entry, if `path` were its PATH. */
export function launchOf(entry: Entry, { client, project }: Server, path: string, here: Machine): Launch {
  const machine = { ...here, project: project ?? here.project };
  const variables = new Variables(client, machine);
  const expanded = (values: Entry["env"]): Record<string, string> =>
    Object.fromEntries(pairsOf(values).map(([name, value]) => [name, variables.expand(value)]));
  const inProject = (folder: string): string => resolve(machine.project, variables.expand(folder));
  const written = targetOf(entry, client);
  let target: Target;
  if (written.transport === "stdio") {
    const passed = (entry.env_vars ?? []).filter((name) => typeof name === "string");
    target = {
      command: variables.expand(written.command),
      args: written.args.map((word) => variables.expand(word)),
      env: {
        ...inherited(client, machine),
        PATH: path,
        ...Object.fromEntries(passed.map((name) => [name, variables.read(name)])),
        ...(entry.envFile !== undefined && variablesIn(inProject(entry.envFile))),
        ...expanded(entry.env),
      },
      cwd: inProject(entry.cwd ?? "."),
      stderr: "ignore",
    };
  } else {
    const headers = expanded({ ...entry.headers, ...entry.http_headers });
    for (const [header, name] of pairsOf(entry.env_http_headers)) headers[header] = variables.read(name);
    const { bearer_token_env_var: bearer } = entry;
    if (bearer) headers.Authorization = `Bearer ${variables.read(bearer)}`;
    const lowered = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
    target = { url: variables.expand(written.url), headers: Object.fromEntries(lowered) };
  }
  return { target, missing: [...variables.missing] };
}

function inherited({ passesEnvironment }: Client, { env }: Machine): Machine["env"] {
  const isPassed = (name: string): boolean =>
    passesEnvironment ? !/^(?:BARTIZAN_|PATH$)/i.test(name) : BASIC.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => isPassed(name)));
}

function variablesIn(path: string): Machine["env"] {
  try {
    return parseEnv(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new Error(`its envFile ${path} cannot be read: ${causeOf(error)}`, { cause: error });
  }
}

/** Servers are slow to start, and many at once would starve each other past their time limit. */
export async function fewAtOnce<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (const [index, item] of queue) results[index] = await work(item);
    }),
  );
  return results;
}

/** The proxy's advice for a refused credential is about its own flags, so callers give theirs. */
export function isRefusal(cause: string): boolean {
  return /\bHTTP 40[13]\b/.test(cause);
}
