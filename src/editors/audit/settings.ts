import { existsSync } from "node:fs";
import { join } from "node:path";
import { kindOfHost } from "../../detectors/actions/danger/hosts.js";
import type { Finding } from "../../detectors/finding.js";
import { commandLine, hazardsOf } from "../../detectors/shell/index.js";
import { pathOf } from "../../schema-issues.js";
import type { Span } from "../../text/index.js";
import { isStale, obstacleOf } from "../protect/plan.js";
import { secretsIn } from "../secrets.js";
import type { Server } from "../servers.js";
import { itemAt, type Keys, startsWith } from "../syntax/layout.js";
import type { AuditedServer } from "./inventory.js";

/** A finding before it is placed. `says` follows the server's name; `keys` lead from its entry to the cause. */
interface Sign extends Pick<Finding, "code" | "severity"> {
  readonly slug: string;
  readonly says: string;
  readonly keys?: Keys;
}

/** The `path` of findings about a server, by which a policy can waive them. */
export function serverPath({ name }: Server): string {
  return `servers.${name}`;
}

/** Where a value of the server's entry, or else its name, is written in the file. */
export function spanIn({ file, keys: entryKeys, name }: Server, keys: Keys = []): Span {
  const value = keys.length > 0 ? itemAt(file.layout, [...entryKeys, ...keys]) : undefined;
  if (value) return { start: value.valueStart, end: value.end };
  const item = itemAt(file.layout, entryKeys);
  if (item) return { start: item.start, end: Math.min(item.valueStart, item.start + name.length + 2) };
  // In TOML, an entry is a table or a run of dotted keys.
  const { start, end } = file.layout
    .containersAt(entryKeys)
    .flatMap((container) => [container, ...container.items])
    .find((written) => startsWith(written.keys, entryKeys))!;
  return { start, end };
}

/** What is wrong with how a server is configured. Offsets are into its file. */
export function inspectSettings(server: AuditedServer): Finding[] {
  const signs = [secrets, unpinned, unprotected, unencrypted, dangerous].flatMap((check) => check(server));
  return signs.map(({ code, severity, slug, says, keys }) => {
    const { start, end } = spanIn(server, keys);
    const reason = `The server "${server.name}" ${says}.`;
    return {
      code,
      ruleId: `bartizan/audit-${slug}`,
      severity,
      confidence: 1,
      reason,
      path: serverPath(server),
      start,
      end,
    };
  });
}

function secrets({ entry, scope }: Server): Sign[] {
  const isShared = scope === "project";
  const places = new Map(secretsIn(entry).map(({ keys }) => [String(keys), keys]));
  return [...places.values()].map((keys) => ({
    code: "PLAINTEXT_SECRET",
    slug: "secret",
    severity: isShared ? "high" : "medium",
    says: `has a secret written out in ${pathOf(keys)}${isShared ? ", in a file that is shared with the project" : ""}`,
    keys,
  }));
}

function unpinned({ packages, entry, project, isDisabled }: AuditedServer): Sign[] {
  return packages
    .filter(({ isPinned, registry, name, version }) => {
      // `npx` prefers the project's own copy, which its lock file holds still.
      const isInstalled =
        registry === "npm" && !version && project && existsSync(join(project, "node_modules", name));
      return !isPinned && !isInstalled;
    })
    .map(({ name, version, registry }) => ({
      code: "UNPINNED_PACKAGE",
      slug: "unpinned",
      severity: isDisabled ? "low" : "medium",
      says: `runs ${name} (${registry}) at ${version ? `"${version}", which can move` : "whatever version is newest"}`,
      keys: ["args", entry.args?.findIndex((word) => String(word).includes(name)) ?? -1],
    }));
}

function unprotected(server: Server): Sign[] {
  const sign = (slug: string, severity: Sign["severity"], says: string): Sign[] => [
    { code: "UNPROTECTED_SERVER", slug, severity, says },
  ];
  if (server.isDisabled) return [];
  if (isStale(server))
    return sign("stale-launcher", "medium", "starts another copy of Bartizan, or a Node that is gone");
  if (server.proxy)
    return server.proxy.isObserving
      ? sign("observing", "low", "is only observed: the gateway withholds nothing")
      : [];
  const obstacle = obstacleOf(server);
  return obstacle
    ? sign("unprotected", "low", `cannot be put behind the gateway: ${obstacle}`)
    : sign("unprotected", "medium", "is not behind the gateway");
}

function unencrypted({ target }: Server): Sign[] {
  const url = target.transport === "stdio" ? null : URL.parse(target.url);
  if (url?.protocol !== "http:" || url.hostname.includes("$") || kindOfHost(url.hostname) === "loopback")
    return [];
  const says = "is reached without encryption, so anyone on the way can read and change its traffic";
  return [{ code: "UNENCRYPTED_SERVER", slug: "plain-http", severity: "medium", says }];
}

function dangerous({ target }: Server): Sign[] {
  if (target.transport !== "stdio") return [];
  const hazards = hazardsOf(`${target.command} ${commandLine(target.args)}`).filter(({ grave }) => grave);
  return [...new Set(hazards.map(({ does }) => does))].map((does) => ({
    code: "DANGEROUS_COMMAND",
    slug: "command",
    severity: "high",
    says: `is started by a command that ${does}`,
  }));
}
