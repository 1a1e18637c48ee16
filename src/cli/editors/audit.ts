import { maskSecrets } from "../../detectors/sensitive/index.js";
import { auditServers, auditSkill, groundsOf } from "../../editors/audit/index.js";
import { takeInventory } from "../../editors/audit/inventory.js";
import { type Offer, readOffer } from "../../editors/audit/tools.js";
import { fewAtOnce } from "../../editors/launch.js";
import type { Machine } from "../../editors/places.js";
import { maskerOf } from "../../editors/secrets.js";
import type { Selection, Server } from "../../editors/servers.js";
import { readFile } from "../../files/index.js";
import type { Verdict } from "../../guard/verdict.js";
import { Tally } from "../exit.js";
import { coreOf, type JudgingOptions } from "../options.js";
import { Progress } from "../progress.js";
import { baselineOf, exclusionsOf, type FileOptions, readOptionsOf } from "../scan/file-options.js";
import { digestOf } from "../scan/fingerprints.js";
import { fileTextOf, type Skipped } from "../scan/inputs.js";
import { verdictOf } from "../scan/report.js";
import { printable, printError, printNote } from "../terminal.js";
import { type Audit, AUDIT_REPORTS } from "./audit-reports.js";
import { agrees, canAsk, nothingFound, shortPath, thisMachine } from "./person.js";

export interface AuditOptions extends JudgingOptions, FileOptions, Selection {
  /** Absent unless a flag gave or withheld consent. */
  readonly start?: boolean;
  readonly timeout: number;
  readonly format: keyof typeof AUDIT_REPORTS;
}

export async function auditCommand(options: AuditOptions): Promise<number> {
  const machine = thisMachine();
  const core = await coreOf(options);
  const reading = await readOptionsOf(options);
  const baseline = await baselineOf(options, core);
  const inventory = takeInventory(machine, options, await exclusionsOf(options, [machine.home]));
  const progress = new Progress();
  const offers = await readOffers(await consented(inventory.servers, options), machine, options, progress);
  const servers = (await auditServers(core, inventory.servers, offers)).map((audit) => {
    const mask = maskerOf(audit.server.entry);
    const verdict = baseline?.settleFindings(audit.server.path, audit.verdict, (finding) => {
      const grounds = groundsOf(audit, finding);
      return digestOf(grounds, maskSecrets(mask(grounds)));
    });
    return { ...audit, verdict: verdict ?? audit.verdict };
  });

  const skipped: Skipped[] = [
    ...inventory.problems.map(({ path, reason }) => ({ path, reason, isError: true })),
    ...inventory.passedOver.map((passed) => ({ ...passed, isError: false })),
  ];
  const skills: Audit["skills"][number][] = [];
  for (const [index, skill] of inventory.skills.entries()) {
    const { path } = skill;
    progress.update(`Reading skill file ${index + 1} of ${inventory.skills.length}: ${shortPath(path)}`);
    const file = fileTextOf(await readFile(path, reading), path);
    const { text, sections } = file;
    skipped.push(...file.skipped);
    if (text === "") continue;
    const evaluate = (content: string): Promise<Verdict> => auditSkill(core, skill, content);
    const { findings } = await (baseline?.settleText(path, text, evaluate) ?? evaluate(text));
    const verdict = verdictOf([...findings, ...file.findings], core.policies.chosen);
    skills.push({ skill, verdict, sections, text: verdict.findings.length > 0 ? text : "" });
  }
  progress.clear();

  const tally = new Tally();
  tally.baselined = baseline?.covered ?? 0;
  for (const { verdict } of [...servers, ...skills]) tally.decisions[verdict.decision]++;
  for (const { path, reason } of skipped.filter(({ isError }) => isError)) {
    tally.errors++;
    printError(printable(`${shortPath(path)}: ${reason}`));
  }
  const context = { core, isVerbose: options.verbose ?? false, isSingle: false };
  await AUDIT_REPORTS[options.format]({ servers, skills, skipped, tally }, context);
  if (tally.checked === 0 && tally.errors === 0) printError(nothingFound("MCP server and no skill", options));
  else printNote(baseline?.save());
  return tally.exitCode(options.failOn);
}

/** Starting a server runs whatever its entry says, and a project's file may come from anyone. */
async function consented(servers: readonly Server[], { start }: AuditOptions): Promise<Server[]> {
  const enabled = servers.filter(({ isDisabled }) => !isDisabled);
  if (start !== undefined || !canAsk()) return start ? enabled : [];
  const agreed: Server[] = [];
  for (const server of enabled) {
    const { name, path, target, direct } = server;
    const isLocal = target.transport === "stdio";
    const variables = Object.entries(direct.env ?? {}).map(([key, value]) => `${key}=${String(value)}`);
    const what = isLocal ? [...variables, target.command, ...target.args].join(" ") : target.url;
    process.stderr.write(`${printable(`${name}, in ${shortPath(path)}: ${maskerOf(direct)(what)}`)}\n`);
    if (await agrees(`  ${isLocal ? "Run this" : "Connect"} to read its tools?`)) agreed.push(server);
  }
  return agreed;
}

async function readOffers(
  servers: readonly Server[],
  machine: Machine,
  { timeout }: AuditOptions,
  progress: Progress,
): Promise<Map<Server, Offer>> {
  const offers = await fewAtOnce(servers, (server) => {
    progress.update(`Reading the tools of ${server.name}`);
    return readOffer(server, machine, 1000 * timeout);
  });
  return new Map(servers.map((server, index) => [server, offers[index]!]));
}
