import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isRecord } from "../json.js";
import { type ClientId, CLIENTS } from "./clients.js";
import { type ConfigFile, ConfigProblem, readConfig } from "./config-file.js";
import { type Entry, entryOf, type Target, targetOf } from "./entry.js";
import { ANY_TABLE, type ConfigPlace, configPlaces, type Machine, type Place, type Scope } from "./places.js";
import { type ProxyCall, proxyCallOf } from "./proxy-call.js";
import { type Keys, valueAt } from "./syntax/layout.js";

const MAX_SERVERS = 1000;

const PATH_HINT = "; name a settings file with --config, or run this in a project's folder";

export interface Server extends Place {
  readonly name: string;
  readonly file: ConfigFile;
  readonly keys: Keys;
  /** The folder that the server belongs to, unless it is loaded in every project. */
  readonly project?: string;
  readonly entry: Entry;
  readonly proxy?: ProxyCall;
  /** The entry without the proxy, and what that runs or connects to. */
  readonly direct: Entry;
  readonly target: Target;
  readonly isDisabled: boolean;
}

/** What the person narrowed a command to. */
export interface Selection {
  readonly names?: readonly string[];
  readonly client?: readonly ClientId[];
  readonly scope?: Scope;
  /** Read in place of the clients' usual files. */
  readonly config?: readonly string[];
}

export interface Found {
  readonly servers: Server[];
  readonly problems: ConfigProblem[];
}

export function isSelected({ client, scope }: Place, selection: Selection): boolean {
  return (selection.client?.some((id) => id === client.id) ?? true) && (selection.scope ?? scope) === scope;
}

/** @param further Places beyond the machine's usual ones, which are read unless the selection names files. */
export function findServers(
  machine: Machine,
  selection: Selection,
  further: readonly ConfigPlace[] = [],
): Found {
  const found: Found = { servers: [], problems: [] };
  const usual = [...configPlaces(machine), ...further];
  const places =
    selection.config?.map((path) => namedPlace(resolve(path), usual, selection)) ??
    usual.filter((place) => isSelected(place, selection));
  // The home folder can be the project, and one file can be linked from two clients' folders.
  const seen = new Set<string>();
  for (const place of places) {
    try {
      const file = readConfig(place.path);
      if (!file && selection.config) throw new Error("no such file");
      const real = file && realpathSync(place.path);
      if (real && !seen.has(real)) addServers(found, file, place, machine);
      if (real) seen.add(real);
    } catch (error) {
      const problem = ConfigProblem.from(place.path, error);
      if (!found.problems.some(({ message }) => message === problem.message)) found.problems.push(problem);
    }
  }
  const { names = [] } = selection;
  for (const name of names.filter((wanted) => !found.servers.some((server) => server.name === wanted)))
    found.problems.push(
      new ConfigProblem(
        name,
        `no server has this name${/[/\\]|^\.|\.(?:json|toml)$/.test(name) ? PATH_HINT : ""}`,
      ),
    );
  return {
    ...found,
    servers: found.servers.filter(({ name }) => names.length === 0 || names.includes(name)),
  };
}

function namedPlace(path: string, usual: readonly ConfigPlace[], selection: Selection): ConfigPlace {
  const client = CLIENTS[selection.client?.[0] ?? (/\.toml$/i.test(path) ? "codex" : "other")];
  return usual.find((place) => place.path === path) ?? { client, scope: "user", path, tables: ANY_TABLE };
}

function addServers(
  { servers, problems }: Found,
  file: ConfigFile,
  place: ConfigPlace,
  machine: Machine,
): void {
  const { path, client, scope } = place;
  const switchedOff = switchesOf(place, file);
  let count = 0;
  for (const { keys: table, project: own } of place.tables.flatMap((keys) => tablesAt(file, keys))) {
    const entries = valueAt(file.layout.value, table) ?? {};
    if (!isRecord(entries)) throw new Error(`${table.join(".")}: expected an object of servers by name`);
    if ((count += Object.keys(entries).length) > MAX_SERVERS)
      throw new Error(`more than ${MAX_SERVERS} servers`);
    const project = own ?? (scope === "project" ? (place.project ?? machine.project) : undefined);
    for (const [name, value] of Object.entries(entries)) {
      const entry = entryOf(value);
      if (typeof entry === "string") {
        problems.push(new ConfigProblem(path, `server "${name}": ${entry}`));
        continue;
      }
      const proxy = proxyCallOf(entry, client);
      const direct = proxy?.direct ?? entry;
      const isOff = entry.disabled === true || entry.enabled === false || switchedOff(name, project);
      const about = { path, client, scope, name, file, keys: [...table, name], project };
      const isGone = own !== undefined && !existsSync(own);
      servers.push({
        ...about,
        entry,
        proxy,
        direct,
        target: targetOf(direct, client),
        isDisabled: isOff || isGone,
      });
    }
  }
}

function tablesAt({ layout }: ConfigFile, keys: Keys): { keys: Keys; project?: string }[] {
  const star = keys.indexOf("*");
  if (star === -1) return [{ keys }];
  const projects = valueAt(layout.value, keys.slice(0, star));
  return Object.keys(isRecord(projects) ? projects : {}).map((project) => ({
    keys: keys.with(star, project),
    project,
  }));
}

function switchesOf(place: ConfigPlace, own: ConfigFile): (name: string, project?: string) => boolean {
  const lists = (place.switches ?? []).map(({ path, keys }) => ({
    keys,
    root: (path === own.path ? own : readConfig(path))?.layout.value,
  }));
  return (name, project = "") =>
    lists.some(({ keys, root }) => {
      const inProject = keys.map((key) => (key === "*" ? project : key));
      const list = valueAt(root, inProject);
      return Array.isArray(list) && list.includes(name);
    });
}
