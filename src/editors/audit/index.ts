import { basename } from "node:path";
import { report } from "../../detectors/check.js";
import type { Finding } from "../../detectors/finding.js";
import { defineMessages } from "../../detectors/message.js";
import { findSecrets } from "../../detectors/sensitive/index.js";
import { artifactFindings } from "../../detectors/text/signatures.js";
import type { Core } from "../../guard/core.js";
import { judgeText } from "../../guard/scan.js";
import { decide, type Verdict } from "../../guard/verdict.js";
import { serverArtifact } from "../../rules/methods/artifacts.js";
import type { Server } from "../servers.js";
import type { AuditedServer } from "./inventory.js";
import { serverPath, serverSettings, SETTINGS_CHECKS, spanIn } from "./settings.js";
import type { SkillFile } from "./skills.js";
import { inspectOffer, type Offer, shadowedNames, textAt, toolAt } from "./tools.js";

const say = defineMessages({
  secret: "The file holds a secret ({kind}), which a model can be led to repeat.",
});

export interface ServerAudit {
  readonly server: AuditedServer;
  /** Absent if the server was not started. */
  readonly offer?: Offer;
  readonly verdict: Verdict;
}

/** A manual is full of sample passwords and tokens, so in a skill only a credential of a known form counts. */
const KNOWN_BY_LABEL = new Set([
  "password",
  "stated-secret",
  "connection-string",
  "bearer-token",
  "basic-auth",
]);

export async function auditServers(
  core: Core,
  servers: readonly AuditedServer[],
  offers: ReadonlyMap<Server, Offer>,
): Promise<ServerAudit[]> {
  const shadowed = shadowedNames.run(offers);
  const audits: ServerAudit[] = [];
  for (const server of servers) {
    const offer = offers.get(server);
    const findings = [
      ...serverSettings.run(server),
      ...knownBad(core, server),
      ...(offer === undefined ? [] : await inspectOffer(core, server, offer)),
      ...(shadowed.get(server) ?? []),
    ];
    audits.push({ server, offer, verdict: decide(findings, core.policies.chosen, {}) });
  }
  return audits;
}

/** All that a finding about a server rests on. While this stays the same, it is the same finding. */
export function groundsOf({ server, offer }: ServerAudit, { ruleId, path, start, end }: Finding): string {
  const { name, project, scope, target, file } = server;
  const isOfSettings = path === serverPath(server);
  const quoted = isOfSettings
    ? file.text.slice(start ?? 0, end ?? 0)
    : typeof offer === "object" && (textAt(server, offer, path) ?? toolAt(server, offer, path));
  // A tool keeps its findings when others are listed before it.
  const place = path.replace(/\.tools\[\d+\]/, ".tools");
  return JSON.stringify([name, scope === "project" ? "" : project, target, ruleId, place, quoted]);
}

/** What signature rules know of the packages that a server fetches, and of its command or address. */
function knownBad(core: Core, server: AuditedServer): Finding[] {
  const { target, packages } = server;
  const launch = target.transport === "stdio" ? [target.command, ...target.args] : [target.url];
  const artifact = serverArtifact([...launch, ...packages.map(({ name }) => name)]);
  return artifactFindings(core.inspectText.rules, artifact, serverPath(server)).map((finding) => ({
    ...finding,
    ...spanIn(server),
  }));
}

/** Judges a skill's text as `scan` does, and looks for credentials in it. */
export async function auditSkill(core: Core, { path }: SkillFile, text: string): Promise<Verdict> {
  const { findings } = await judgeText(
    core,
    text,
    { source: "other", trustLevel: "mixed" },
    { skillFile: basename(path) },
  );
  const secrets = findSecrets(text)
    .filter(({ kind }) => !KNOWN_BY_LABEL.has(kind))
    .map(({ kind, start, end }): Finding =>
      report(SETTINGS_CHECKS.secret, {
        severity: "medium",
        confidence: 1,
        message: say.secret({ kind }),
        path,
        start,
        end,
      }),
    );
  // The file's path stands in each finding, so that a waiver can name one skill.
  const standing = findings
    .filter(({ waived }) => waived === undefined)
    .map((finding) => ({ ...finding, path }));
  const verdict = decide([...standing, ...secrets], core.policies.chosen, {});
  return {
    ...verdict,
    findings: [...verdict.findings, ...findings.filter(({ waived }) => waived !== undefined)],
  };
}
