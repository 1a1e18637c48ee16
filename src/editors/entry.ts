import { z } from "zod";
import { pathOf, validate } from "../schema-issues.js";
import { objectOf } from "../surface/index.js";
import type { Client } from "./clients.js";

const word = z.union([z.string(), z.number(), z.boolean()], "expected a string");
const words = z.record(z.string(), word.nullable());

/** The fields that any of the clients reads. Others are kept as they are. */
const entrySchema = z.looseObject({
  type: z.string().optional(),
  command: z.string().optional(),
  args: z.array(word).optional(),
  env: words.optional(),
  env_vars: z.array(z.unknown()).optional(),
  envFile: z.string().optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: words.optional(),
  http_headers: words.optional(),
  env_http_headers: z.record(z.string(), z.string()).optional(),
  bearer_token_env_var: z.string().optional(),
});

/** One server, as a client's settings have it. */
export type Entry = z.infer<typeof entrySchema>;

export const URL_KEYS = ["httpUrl", "serverUrl", "url"] as const;

export type Target =
  | { readonly transport: "stdio"; readonly command: string; readonly args: readonly string[] }
  | { readonly transport: "http" | "sse" | "unknown"; readonly url: string };

/** The entry, or what is wrong with it. */
export function entryOf(value: unknown): Entry | string {
  const result = validate(entrySchema, value);
  if ("issues" in result) {
    const { keys, issue } = result.issues[0]!;
    return `${pathOf(keys)} ${issue}`.trim();
  }
  // The schema's copy would lose the order of the keys.
  const entry = value as Entry;
  return entry.command || URL_KEYS.some((key) => entry[key]) ? entry : "has neither a command nor a URL";
}

export function targetOf(entry: Entry, client: Client): Target {
  const { command, args = [] } = entry;
  const type = client.id === "devin" && typeof entry.transport === "string" ? entry.transport : entry.type;
  const key = URL_KEYS.find((candidate) => entry[candidate]);
  if (command && (!key || !type || type === "stdio"))
    return { transport: "stdio", command, args: args.map(String) };
  const url = entry[key!]!;
  if (key === "httpUrl" || /^(?:streamable[-_]?)?http$/i.test(type ?? "")) return { transport: "http", url };
  if (type !== undefined) return { transport: type.toLowerCase() === "sse" ? "sse" : "unknown", url };
  return { transport: /\/sse\/?(?:\?|$)/.test(url) ? "sse" : "http", url };
}

/** `env` or `headers` as text. VS Code takes `null` for "not set". */
export function pairsOf(values: Entry["env"]): [string, string][] {
  return Object.entries(values ?? {}).flatMap(([name, value]) =>
    value === null ? [] : [[name, String(value)]],
  );
}

/** A copy without some keys, and without those that hold nothing. */
export function without<T extends object>(value: T, keys: readonly string[]): T {
  return Object.fromEntries(
    Object.entries(value).filter(([key, item]) => item !== undefined && !keys.includes(key)),
  ) as T;
}

/** Why only the client itself can authenticate to a remote server, if its entry shows that. */
export function signInOf(entry: Entry): string | undefined {
  if (entry.headersHelper ?? entry.http_headers_helper)
    return "its headers come from a helper that the client runs";
  const { auth, authProviderType: provider = "dynamic_discovery" } = entry;
  const isOwn = provider !== "dynamic_discovery" || (typeof auth === "string" && auth !== "oauth");
  return isOwn ? "it signs in with the client's own account" : undefined;
}

/** The keys in which clients keep a server's OAuth settings. */
export const OAUTH_KEYS = [
  "oauth",
  "auth",
  "authProviderType",
  "oauth_resource",
  "oauthClientId",
  "oauthResource",
  "scopes",
];

/** What an entry says of OAuth, if it says that its server uses it. */
export function oauthOf(entry: Entry): { readonly scope?: string } | undefined {
  const [oauth, auth] = [objectOf(entry.oauth), objectOf(entry.auth)];
  if (oauth.enabled === false || !OAUTH_KEYS.some((key) => entry[key])) return undefined;
  const scopes = [entry.scopes ?? oauth.scopes ?? auth.scopes]
    .flat()
    .filter((scope) => typeof scope === "string");
  return { scope: scopes.join(" ") || undefined };
}
