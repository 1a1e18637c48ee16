import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { parseArgs } from "node:util";
import { packagePath } from "../package.js";
import type { Client } from "./clients.js";
import { type Entry, without } from "./entry.js";
import { referenceTo } from "./variables.js";

/** This installation's command, as an editor must start it. */
export const LAUNCHER = { node: process.execPath, cli: packagePath("dist/cli.cjs") };

/** Starts the name of each variable through which `protect` hands a header to the proxy. */
export const HEADER_VARIABLE = "BARTIZAN_HEADER_";

const OPTIONS = {
  name: { type: "string" },
  mode: { type: "string" },
  policy: { type: "string" },
  url: { type: "string" },
  header: { type: "string", multiple: true },
  "header-env": { type: "string", multiple: true },
  "bearer-env": { type: "string" },
} as const;

/** An entry that starts `bartizan proxy`, whether `protect` or a person wrote it. */
export interface ProxyCall {
  readonly name: string;
  readonly isObserving: boolean;
  readonly policy?: string;
  /** The script that the entry runs, unless it starts `bartizan` by name. */
  readonly cli?: string;
  /** The entry as it would be without the proxy. */
  readonly direct: Entry;
}

export function proxyCallOf(entry: Entry, client: Client): ProxyCall | undefined {
  const words = [entry.command ?? "", ...(entry.args ?? [])].map(String);
  const at = words.indexOf("proxy");
  if (at < 1) return undefined;
  const starter = words[at - 1]!;
  // Only these exact forms count: any command could carry the proxy's words among its arguments.
  const isByName =
    /^(?:npx (?:-y |--yes )?bartizan(?:@[\w.-]+)?|bartizan(?:\.cmd)?)$/.test(words.slice(0, at).join(" ")) ||
    (at === 1 && isAbsolute(starter) && existsSync(starter) && realpathSync(starter) === LAUNCHER.cli);
  const isScript =
    at === 2 &&
    (words[0] === LAUNCHER.node || /(?:^|[\\/])node(?:js|\.exe)?$/.test(words[0]!)) &&
    /[\\/]dist[\\/]cli\.cjs$/.test(starter) &&
    (starter === LAUNCHER.cli || /bartizan/i.test(starter) || entry.env?.BARTIZAN_DATA_DIR !== undefined);
  if (!isByName && !isScript) return undefined;

  const end = words.includes("--", at) ? words.indexOf("--", at) : words.length;
  const flags = parseArgs({ args: words.slice(at + 1, end), options: OPTIONS, strict: false }).values;
  const { name, mode, policy, url } = flags;
  const env = without(entry.env ?? {}, ["BARTIZAN_DATA_DIR"]);
  const rest: Entry = { ...without(entry, ["command", "args"]), env };
  const command = words[end + 1];
  let direct: Entry;
  if (command) direct = { ...rest, command, args: entry.args!.slice(end + 1) };
  else if (typeof url === "string") direct = remoteEntry(rest, url, flags, client);
  else return undefined;
  return {
    name: String(name),
    isObserving: mode === "observe",
    policy: typeof policy === "string" ? policy : undefined,
    cli: isScript ? starter : undefined,
    direct: without(
      direct,
      Object.keys(direct).filter((key) => isEmpty(direct[key])),
    ),
  };
}

function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}

function remoteEntry(rest: Entry, url: string, flags: Record<string, unknown>, client: Client): Entry {
  const pairs = (flag: string, separator: RegExp): [string, string][] =>
    ((flags[flag] ?? []) as unknown[]).map((pair) => {
      const [name = "", value = ""] = String(pair).split(separator);
      return [name, value];
    });
  const headers = new Map(pairs("header", /:\s*(.*)/s));
  const fromEnvironment = new Map<string, string>();
  const valueOf = (variable: string): string | undefined =>
    rest.env?.[variable]?.toString() ?? referenceTo(variable, client);
  for (const [header, variable] of pairs("header-env", /=(.*)/s)) {
    const value = valueOf(variable);
    if (value === undefined) fromEnvironment.set(header, variable);
    else headers.set(header, value);
  }
  let bearer = typeof flags["bearer-env"] === "string" ? flags["bearer-env"] : undefined;
  const token = bearer && valueOf(bearer);
  if (token !== undefined) {
    headers.set("Authorization", `Bearer ${token}`);
    bearer = undefined;
  }
  const needsType = rest.type !== undefined || client.id === "claude-code" || client.id === "vscode";
  return {
    ...without(rest, ["env", "env_vars"]),
    type: needsType ? "http" : undefined,
    [client.urlKey]: url,
    [client.headersKey]: Object.fromEntries(headers),
    env_http_headers: Object.fromEntries(fromEnvironment),
    bearer_token_env_var: bearer,
  };
}
