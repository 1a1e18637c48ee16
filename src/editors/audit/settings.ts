import { existsSync } from "node:fs";
import { join } from "node:path";
import { kindOfHost } from "../../detectors/actions/danger/hosts.js";
import { defineChecks, defineDetector, report } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import { defineMessages, type Message } from "../../detectors/message.js";
import { commandLine, hazardsOf } from "../../detectors/shell/index.js";
import { pathOf } from "../../schema-issues.js";
import type { Span } from "../../text/index.js";
import { isStale, obstacleOf } from "../protect/plan.js";
import { secretsIn } from "../secrets.js";
import type { Server } from "../servers.js";
import { itemAt, type Keys, startsWith } from "../syntax/layout.js";
import type { AuditedServer } from "./inventory.js";

export const SETTINGS_CHECKS = defineChecks(
  "settings",
  {
    secret: ["PLAINTEXT_SECRET", "A server's entry, or a file of a skill, holds a credential in plain text."],
    unpinned: ["UNPINNED_PACKAGE", "A server is fetched at launch without an exact version."],
    unprotected: ["UNPROTECTED_SERVER", "A server is not behind the gateway."],
    observing: ["UNPROTECTED_SERVER", "A server is behind a gateway that only observes."],
    "stale-launcher": [
      "UNPROTECTED_SERVER",
      "A server's entry starts another copy of Bartizan, or a Node that is gone.",
    ],
    "plain-http": ["UNENCRYPTED_SERVER", "A server on another machine is reached over plain HTTP."],
    command: [
      "DANGEROUS_COMMAND",
      "A server is started by a destructive command, or by code that is downloaded or hidden.",
    ],
  },
  "audit-",
);

const say = defineMessages({
  server: 'The server "{name}" {says}.',
  secret: "has a secret written out in {place}",
  sharedSecret: "has a secret written out in {place}, in a file that is shared with the project",
  movingVersion: 'runs {name} ({registry}) at "{version}", which can move',
  newestVersion: "runs {name} ({registry}) at whatever version is newest",
  stale: "starts another copy of Bartizan, or a Node that is gone",
  observed: "is only observed: the gateway withholds nothing",
  unprotectable: "cannot be put behind the gateway: {obstacle}",
  unprotected: "is not behind the gateway",
  unencrypted: "is reached without encryption, so anyone on the way can read and change its traffic",
  dangerous: "is started by a command that {does}",
});

/** A finding before it is placed. `says` follows the server's name; `keys` lead from its entry to the cause. */
interface Sign extends Pick<Finding, "severity"> {
  readonly check: keyof typeof SETTINGS_CHECKS;
  readonly says: Message;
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
export const serverSettings = defineDetector(SETTINGS_CHECKS, (server: AuditedServer): Finding[] => {
  const signs = [secrets, unpinned, unprotected, unencrypted, dangerous].flatMap((check) => check(server));
  return signs.map(({ check, severity, says, keys }) => {
    const { start, end } = spanIn(server, keys);
    const message = say.server({ name: server.name, says });
    return report(SETTINGS_CHECKS[check], {
      severity,
      confidence: 1,
      message,
      path: serverPath(server),
      start,
      end,
    });
  });
});

function secrets({ entry, scope }: Server): Sign[] {
  const isShared = scope === "project";
  const places = new Map(secretsIn(entry).map(({ keys }) => [String(keys), keys]));
  return [...places.values()].map((keys) => ({
    check: "secret",
    severity: isShared ? "high" : "medium",
    says: (isShared ? say.sharedSecret : say.secret)({ place: pathOf(keys) }),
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
      check: "unpinned",
      severity: isDisabled ? "low" : "medium",
      says: version ? say.movingVersion({ name, registry, version }) : say.newestVersion({ name, registry }),
      keys: ["args", entry.args?.findIndex((word) => String(word).includes(name)) ?? -1],
    }));
}

function unprotected(server: Server): Sign[] {
  const sign = (check: Sign["check"], severity: Sign["severity"], says: Message): Sign[] => [
    { check, severity, says },
  ];
  if (server.isDisabled) return [];
  if (isStale(server)) return sign("stale-launcher", "medium", say.stale());
  if (server.proxy) return server.proxy.isObserving ? sign("observing", "low", say.observed()) : [];
  const obstacle = obstacleOf(server);
  return obstacle
    ? sign("unprotected", "low", say.unprotectable({ obstacle }))
    : sign("unprotected", "medium", say.unprotected());
}

function unencrypted({ target }: Server): Sign[] {
  const url = target.transport === "stdio" ? null : URL.parse(target.url);
  if (url?.protocol !== "http:" || url.hostname.includes("$") || kindOfHost(url.hostname) === "loopback")
    return [];

  return [{ check: "plain-http", severity: "medium", says: say.unencrypted() }];
}

function dangerous({ target }: Server): Sign[] {
  if (target.transport !== "stdio") return [];
  const hazards = hazardsOf(`${target.command} ${commandLine(target.args)}`).filter(({ grave }) => grave);
  return [...new Set(hazards.map(({ does }) => does))].map((does) => ({
    check: "command",
    severity: "high",
    says: say.dangerous({ does }),
  }));
}
