import type { ServerAudit } from "../../editors/audit/index.js";
import { serverPath, spanIn } from "../../editors/audit/settings.js";
import type { SkillFile } from "../../editors/audit/skills.js";
import { textAt } from "../../editors/audit/tools.js";
import { isStale, obstacleOf } from "../../editors/protect/plan.js";
import { maskerOf } from "../../editors/secrets.js";
import type { Server } from "../../editors/servers.js";
import { reported } from "../../guard/response.js";
import { decisionOf, type JudgedFinding, type Verdict } from "../../guard/verdict.js";
import type { Tally } from "../exit.js";
import type { Skipped } from "../scan/inputs.js";
import { findingsToShow, type ReportContext, type Scanned } from "../scan/report.js";
import { sarifReport } from "../scan/sarif-report.js";
import { textReport } from "../scan/text-report.js";
import { counted, paint, print, printable, toJson } from "../terminal.js";
import { labelOf } from "./edits.js";
import { columns, shortPath } from "./person.js";

export interface Audit {
  readonly servers: readonly ServerAudit[];
  readonly skills: readonly (Omit<Scanned, "path"> & { readonly skill: SkillFile })[];
  readonly skipped: readonly Skipped[];
  readonly tally: Tally;
}

export const AUDIT_REPORTS = { text, json, sarif };

type State = "protected" | "observed" | "stale" | "disabled" | "unsupported" | "unprotected";

function stateOf(server: Server): State {
  if (server.isDisabled) return "disabled";
  if (server.proxy) return isStale(server) ? "stale" : server.proxy.isObserving ? "observed" : "protected";
  return obstacleOf(server) ? "unsupported" : "unprotected";
}

/** A server's findings at their places in its file. Those about its tools stand at its name. */
function inFile({ server, verdict }: ServerAudit, findings: readonly JudgedFinding[]): Omit<Scanned, "path"> {
  const name = spanIn(server);
  const placed = findings.map((finding) =>
    finding.path === serverPath(server) ? { ...name, ...finding } : { ...finding, ...name, via: undefined },
  );
  return { text: server.file.text, verdict: { ...verdict, findings: placed } };
}

function maskedFiles(servers: readonly ServerAudit[]): Map<Server["file"], string> {
  const mask = maskerOf(...servers.map(({ server }) => server.entry));
  return new Map(
    [...new Set(servers.map(({ server }) => server.file))].map((file) => [file, mask(file.text)]),
  );
}

async function text({ servers, skills, skipped, tally }: Audit, context: ReportContext): Promise<void> {
  // A server's findings often share a place, and none may hide another.
  const each = textReport({
    ...context,
    isVerbose: true,
    remedies: { CHECK_INCOMPLETE: "Look at its tools in the client." },
  });
  const mask = maskerOf(...servers.map(({ server }) => server.entry));
  const masked = maskedFiles(servers);
  const report = textReport(context);
  for (const audit of servers) {
    const { server, offer, verdict } = audit;
    const path = shortPath(server.path);
    const quoted = new Map<string, JudgedFinding[]>();
    const others: JudgedFinding[] = [];
    for (const finding of findingsToShow(verdict, context)) {
      const isQuoted = finding.path !== serverPath(server) && finding.end !== undefined;
      if (isQuoted) quoted.set(finding.path, [...(quoted.get(finding.path) ?? []), finding]);
      // The table below says it once for all.
      else if (finding.ruleId !== "bartizan/audit-unprotected" || context.isVerbose)
        others.push({ ...finding, reason: mask(finding.reason) });
    }
    await each.add({ ...inFile(audit, others), path, text: masked.get(server.file)! });
    for (const [place, findings] of quoted) {
      const quote = typeof offer === "object" ? mask(textAt(server, offer, place) ?? "") : "";
      await report.add({ path: `${path}, ${place}`, text: quote, verdict: { ...verdict, findings } });
    }
  }
  for (const { skill, ...rest } of skills) await report.add({ path: shortPath(skill.path), ...rest });
  for (const { path, reason, isError } of skipped)
    if (!isError) print(paint("dim", printable(`skipped ${shortPath(path)}: ${reason}`)));

  if (servers.length > 0) printServers(servers);
  const checked = `${counted(servers.length, "server")} and ${counted(skills.length, "skill file")}`;
  const rest = skipped.length > 0 ? `; ${skipped.length} skipped` : "";
  print(paint("bold", `Audited ${checked}: ${String(tally)}${rest}.`));
}

function printServers(servers: readonly ServerAudit[]): void {
  const rows = servers.map(({ server, offer, verdict }) => {
    const state = stateOf(server);
    return [
      labelOf(server),
      server.client.title,
      shortPath(server.path),
      typeof offer === "object" ? String(offer.tools.length) : "not read",
      verdict.decision,
      state === "unsupported" ? `unprotected: ${obstacleOf(server)!}` : state,
    ];
  });
  const [heading, ...lines] = columns([["Server", "Client", "File", "Tools", "Verdict", "Gateway"], ...rows]);
  print([paint("bold", heading!), ...lines, ""].join("\n"));
  const open = servers.filter(({ server }) => stateOf(server) === "unprotected").length;
  if (open > 0)
    print(`\`bartizan protect\` puts the gateway in front of ${counted(open, "unprotected server")}.`);
  const unread = servers.filter(({ server, offer }) => offer === undefined && !server.isDisabled).length;
  if (unread > 0)
    print(`The tools of ${counted(unread, "server")} were not checked; --start runs each to read them.`);
}

function json({ servers, skills, skipped, tally }: Audit, { core }: ReportContext): void {
  const judged = ({ decision, riskScore, findings }: Verdict): object => ({
    decision,
    riskScore,
    findings: findings.map((finding) => ({
      ...reported(finding),
      decision: decisionOf(finding, core.policies.chosen),
    })),
  });
  const result = {
    version: 1,
    servers: servers.map(({ server, offer, verdict }) => ({
      name: server.name,
      client: server.client.id,
      scope: server.scope,
      path: server.path,
      project: server.project,
      transport: server.target.transport,
      state: stateOf(server),
      pinName: server.proxy?.name,
      packages: server.packages,
      tools: typeof offer === "object" ? offer.tools.map(({ name }) => name) : null,
      ...judged(verdict),
    })),
    skills: skills.map(({ skill: { path, client, scope }, verdict }) => ({
      path,
      client: client.id,
      scope,
      ...judged(verdict),
    })),
    skipped,
    summary: { servers: servers.length, skills: skills.length, ...tally.decisions, skipped: skipped.length },
  };
  print(toJson(result, 2));
}

async function sarif({ servers, skills, skipped, tally }: Audit, context: ReportContext): Promise<void> {
  const report = sarifReport(context);
  const located = (path: string): string => (shortPath(path).startsWith("~") ? path : shortPath(path));
  // Fingerprints are made from the text, and must not depend on a secret in it.
  const masked = maskedFiles(servers);
  for (const audit of servers) {
    const { path, file } = audit.server;
    await report.add({
      ...inFile(audit, audit.verdict.findings),
      path: located(path),
      text: masked.get(file)!,
    });
  }
  for (const { skill, ...rest } of skills) await report.add({ path: located(skill.path), ...rest });
  report.finish(tally, skipped);
}
