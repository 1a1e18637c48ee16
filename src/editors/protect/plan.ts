import { existsSync } from "node:fs";
import { type Entry, signInOf, without } from "../entry.js";
import { isRecord } from "../../json.js";
import type { Machine } from "../places.js";
import { LAUNCHER, proxyCallOf } from "../proxy-call.js";
import type { Server } from "../servers.js";
import { isSame, valueAt } from "../syntax/layout.js";
import type { Records } from "./records.js";
import { withPolicy, wrapped } from "./wrap.js";

/** A new entry for one server. */
export interface Change {
  readonly server: Server;
  readonly entry: Entry;
  /** What to remember so that it can be undone. Absent when the change is the undoing. */
  readonly record?: { readonly name: string; readonly before: Entry };
}

export interface Plan {
  readonly changes: Change[];
  readonly already: Server[];
  readonly leftAlone: { readonly server: Server; readonly reason: string }[];
}

const MAX_NAME = 40;

/** Why the gateway cannot go in front of a server, as far as its entry shows. */
export function obstacleOf({ scope, target, entry, project, isDisabled }: Server): string | undefined {
  if (isDisabled) return project && !existsSync(project) ? "its project is gone" : "it is switched off";
  if (scope === "managed") return "an administrator manages its file";
  if (target.transport === "stdio") return undefined;
  if (target.transport === "sse") return "it uses the old SSE transport; give its Streamable HTTP address";
  if (target.transport === "unknown") return "its transport is neither stdio nor Streamable HTTP";
  return signInOf(entry);
}

/** Whether a protected entry names another copy of Bartizan, or a Node that is gone. */
export function isStale({ proxy, entry: { command = "" } }: Server): boolean {
  if (proxy?.cli === undefined) return false;
  return proxy.cli !== LAUNCHER.cli || (/[\\/]/.test(command) && !existsSync(command));
}

/** @param policy An id or an absolute path for every proxy. Without it, each keeps the policy that it has. */
export function planProtection(
  servers: readonly Server[],
  records: Records,
  machine: Machine,
  policy?: string,
): Plan {
  const plan: Plan = { changes: [], already: [], leftAlone: [] };
  const taken = new Set([...records.names, ...servers.flatMap(({ proxy }) => proxy?.name ?? [])]);

  for (const server of servers) {
    const { proxy } = server;
    const reason = proxy && server.scope !== "managed" ? undefined : obstacleOf(server);
    const needsPolicy = policy !== undefined && policy !== proxy?.policy;
    if (proxy && !isStale(server) && !needsPolicy) plan.already.push(server);
    else if (reason) plan.leftAlone.push({ server, reason });
    else {
      const name = proxy?.name ?? records.ofServer(server)?.name ?? freeName(server, taken);
      taken.add(name);
      const entry = proxy ? refreshed(server) : wrapped(server, name, machine);
      plan.changes.push({
        server,
        entry: needsPolicy ? withPolicy(entry, policy) : entry,
        record: { name, before: proxy ? restored(server, records) : server.entry },
      });
    }
  }
  return plan;
}

function refreshed(server: Server): Entry {
  const { entry } = server;
  return isStale(server)
    ? { ...entry, command: LAUNCHER.node, args: entry.args!.with(0, LAUNCHER.cli) }
    : entry;
}

/**
 * Pins are kept by name, and each entry gets its own. Under one name, two clients at different versions of a
 * server would each look like the other's rug pull.
 */
function freeName(server: Server, taken: ReadonlySet<string>): string {
  const base =
    server.name
      .replace(/[^\w-]+/g, "-")
      .slice(0, MAX_NAME)
      .replace(/^[-_]+|-$/g, "") || "server";
  for (let attempt = 0; ; attempt++) {
    const name = [base, `${base}-${server.client.id}`][attempt] ?? `${base}-${server.client.id}-${attempt}`;
    if (!taken.has(name)) return name;
  }
}

export function planRestoration(servers: readonly Server[], records: Records): Change[] {
  return servers
    .filter(({ proxy, scope }) => proxy && scope !== "managed")
    .map((server) => ({ server, entry: restored(server, records) }));
}

/** The entry from before `protect`, with whatever the person has changed in it since. */
function restored(server: Server, records: Records): Entry {
  const record = records.ofServer(server)?.edit;
  const untouched = record && proxyCallOf(record.after, server.client)?.direct;
  return record && untouched ? (merged(record.before, untouched, server.direct) as Entry) : server.direct;
}

function merged(original: unknown, untouched: unknown, current: unknown): unknown {
  if (isSame(untouched, current)) return original;
  if (!isRecord(current) || !isRecord(untouched)) return current;
  const keys = new Set([...Object.keys(isRecord(original) ? original : {}), ...Object.keys(current)]);
  const members = [...keys].map((key): [string, unknown] => {
    const [first, second, third] = [original, untouched, current].map((value) => valueAt(value, [key]));
    return [key, merged(first, second, third)];
  });
  return without(Object.fromEntries(members), []);
}
