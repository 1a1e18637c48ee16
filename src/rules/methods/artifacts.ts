import { createRequire } from "node:module";
import { isRecord } from "../../json.js";
import { isHash, type Lookup } from "./signature.js";

const require = createRequire(import.meta.url);

/** Something that can be installed, and be known to be bad. */
export interface Artifact {
  readonly kind: "skill" | "mcp";
  readonly content?: string;
  readonly names: readonly string[];
  readonly urls: readonly string[];
}

/**
 * The format fixes no names for fields, so the first word of an indicator's `target_field` says which kind of
 * artifact it means, and its type says which of the artifact's values.
 */
export function lookupIn(artifactOf: (kind: Artifact["kind"]) => Artifact | undefined): Lookup {
  return (field, type) => {
    const kind = field.startsWith("skill") ? "skill" : /^(?:mcp|package)/.test(field) ? "mcp" : undefined;
    const artifact = kind && artifactOf(kind);
    if (!artifact) return [];
    if (isHash(type)) return artifact.content === undefined ? [] : savedForms(artifact.content);
    return type === "registry_url" ? artifact.urls : artifact.names;
  };
}

/** An editor's byte order mark and a checkout's line endings change a file's digest, and not what it says. */
export function savedForms(text: string): string[] {
  const bare = text.replace(/^\ufeff/, "");
  return [bare, `\ufeff${bare}`, ...(bare.includes("\r\n") ? [bare.replaceAll("\r\n", "\n")] : [])];
}

const FRONT_MATTER = /^\ufeff?\s*---[ \t]*\r?\n([^]{0,16384}?)\n---/;
const ENTRY = /^[ \t]*([\w-]+)[ \t]*:[ \t]*["']?([^\r\n"']+)/gm;

/** A skill's file. Its front matter is read line by line, as a skill need not be valid YAML to be installed. */
export function skillArtifact(content: string): Artifact {
  const entries = [...(FRONT_MATTER.exec(content)?.[1] ?? "").matchAll(ENTRY)];
  const valuesOf = (keys: RegExp): string[] =>
    entries.filter(([, key]) => keys.test(key!)).map(([, , value]) => value!.split(" #")[0]!.trim());
  return {
    kind: "skill",
    content,
    names: valuesOf(/^(?:name|id|skill[_-]id|slug|package)$/i),
    urls: valuesOf(/^(?:url|source|source[_-]url|registry|registry[_-]url|homepage|repository)$/i),
  };
}

/** An MCP server, by the words that start or locate it: its command, arguments, address or name. */
export function serverArtifact(words: readonly string[]): Artifact {
  const parts = words.flatMap((word) => word.split(/\s+/)).map((part) => part.replace(/^--?[\w-]+=/, ""));
  const isUrl = (part: string): boolean => part.includes("://");
  return {
    kind: "mcp",
    names: parts.filter((part) => !isUrl(part)).flatMap(packageNames),
    urls: parts.filter(isUrl).flatMap((url) => [url, url.replace(/^git\+|\.git$/g, "")]),
  };
}

/** As written, and without its registry or version: `npm:a@1.0`, `a==1.0`, `a[cli]` and `a:latest` all name `a`. */
function packageNames(written: string): string[] {
  const spec = written.replace(/^(?:npm|pypi|jsr):/, "");
  return [spec, /^@?[^@=<>~![:]*/.exec(spec)![0]];
}

const PACKAGE_KEY = /"(?:version|dependencies|mcpServers|servers|context_servers)"/;
const DEPENDENCIES = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const PYTHON_PROJECT = /^\[project\]\r?\n(?:[^[\n][^\n]{0,1000}\n){0,20}?name *= *["']([^"'\n]+)/m;

/** A `package.json`, a `pyproject.toml` or a client's list of MCP servers, told by what the text holds. */
export function packageArtifact(content: string): Artifact | undefined {
  const project = content.includes("[project]") ? PYTHON_PROJECT.exec(content)?.[1] : undefined;
  if (project !== undefined) return { ...serverArtifact([project]), content };
  const json = /^\s*[{/]/.test(content) && PACKAGE_KEY.test(content) ? parseLeniently(content) : undefined;
  if (!isRecord(json)) return undefined;
  const at = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);
  const entries = (value: unknown): [string, unknown][] => (isRecord(value) ? Object.entries(value) : []);
  const servers = [json.mcpServers, json.servers, json.context_servers, at(json.mcp, "servers")];
  const words = [
    json.name,
    typeof json.version === "string" && typeof json.name === "string" && `${json.name}@${json.version}`,
    json.homepage,
    json.repository,
    at(json.repository, "url"),
    ...DEPENDENCIES.flatMap((key) => entries(json[key]).flat()),
    ...servers
      .flatMap(entries)
      .flatMap(([, server]) => ["command", "args", "url", "serverUrl"].flatMap((key) => at(server, key))),
  ];
  return { ...serverArtifact(words.filter((word) => typeof word === "string")), content };
}

function parseLeniently(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Editors allow comments and trailing commas in their lists of servers.
    if (!/servers"/i.test(text)) return undefined;
    try {
      return (require("jsonc-parser") as typeof import("jsonc-parser")).parse(text);
    } catch {
      return undefined; // Nested too deeply for any client to have read it either.
    }
  }
}
