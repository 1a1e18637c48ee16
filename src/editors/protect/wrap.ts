import { dataFolder } from "../../store/folder.js";
import { type Entry, OAUTH_KEYS, pairsOf, URL_KEYS, without } from "../entry.js";
import type { Machine } from "../places.js";
import { HEADER_VARIABLE, LAUNCHER } from "../proxy-call.js";
import { findProgram, needsTerminalPath, terminalPath } from "../search-path.js";
import type { Server } from "../servers.js";
import { Variables } from "../variables.js";

const REMOTE_KEYS = [
  ...URL_KEYS,
  ...OAUTH_KEYS,
  "headers",
  "http_headers",
  "env_http_headers",
  "bearer_token_env_var",
];

/** The entry that starts the same server behind the proxy. */
export function wrapped(server: Server, name: string, machine: Machine): Entry {
  const { entry, target } = server;
  const { args, env, ...rest } =
    target.transport === "stdio" ? local(server, target.command, machine) : remote(entry, target.url);
  return without(
    {
      ...entry,
      type: entry.type && "stdio",
      command: LAUNCHER.node,
      args: [LAUNCHER.cli, "proxy", "--name", name, ...args!],
      // An editor need not share the terminal's variables, and both must find the same pins and approvals.
      env: { ...entry.env, ...env, BARTIZAN_DATA_DIR: dataFolder(machine.env) },
      ...rest,
    },
    server.client.id === "devin" ? [...REMOTE_KEYS, "transport"] : REMOTE_KEYS,
  );
}

/** A protected entry with this policy in place of any other. */
export function withPolicy(entry: Entry, policy: string): Entry {
  const args = entry.args!;
  const start = args.indexOf("proxy") + 1;
  const end = args.includes("--", start) ? args.indexOf("--", start) : args.length;
  const flags = args
    .slice(start, end)
    .filter((word, at, all) => !/^--policy(?:=|$)/.test(String(word)) && all[at - 1] !== "--policy");
  return { ...entry, args: [...args.slice(0, start), ...flags, "--policy", policy, ...args.slice(end)] };
}

export function withTerminalPath(entry: Entry, machine: Machine): Entry {
  return { ...entry, env: { ...entry.env, PATH: terminalPath(machine) } };
}

/** A command with a folder or a variable in it does not depend on the PATH, and stays as it is written. */
function local({ entry, client }: Server, command: string, machine: Machine): Entry {
  const ownPath = entry.env?.PATH?.toString();
  const path = ownPath === undefined ? terminalPath(machine) : new Variables(client, machine).expand(ownPath);
  const program = /[\\/$]/.test(command) ? command : (findProgram(command, path) ?? command);
  const result = { args: ["--", program, ...(entry.args ?? [])] };
  return ownPath === undefined && needsTerminalPath(program, machine)
    ? withTerminalPath(result, machine)
    : result;
}

/** Other users of a machine can read a command line, so every header travels in the environment. */
function remote(entry: Entry, url: string): Entry {
  const args = ["--url", url];
  const env: Record<string, string> = {};
  for (const [header, value] of pairsOf({ ...entry.headers, ...entry.http_headers })) {
    // To the proxy, an empty variable is one that was forgotten.
    if (value.trim() === "") {
      args.push("--header", `${header}:`);
      continue;
    }
    let variable = HEADER_VARIABLE + header.toUpperCase().replace(/\W/g, "_");
    while (variable in env) variable += "_";
    env[variable] = value;
    args.push("--header-env", `${header}=${variable}`);
  }
  const { env_http_headers: named = {}, bearer_token_env_var: bearer } = entry;
  for (const [header, variable] of Object.entries(named)) args.push("--header-env", `${header}=${variable}`);
  if (bearer) args.push("--bearer-env", bearer);
  // Codex passes on only the variables that an entry lists.
  const passed = [...new Set([...Object.values(named), ...(bearer ? [bearer] : [])])];
  return { args, env, ...(passed.length > 0 && { env_vars: passed }) };
}
