import { BartizanError } from "../../errors.js";
import type { Incident } from "../../guard/inbox/incident.js";
import { INCIDENT_DAYS, type Inbox, type ListedIncident, whyUnreleasable } from "../../guard/inbox/index.js";
import { localInbox } from "../../store/inbox.js";
import { paint, print, printable, toJson } from "../terminal.js";

export interface LogOptions {
  readonly limit: number;
  readonly format: string;
}

const SAME_FOLDER = "If the proxy or the hook runs with BARTIZAN_DATA_DIR, set the same";
const MAX_PLACE = 100;

export function logCommand(id: string | undefined, { limit, format }: LogOptions): void {
  const inbox = localInbox();
  const incidents = id === undefined ? inbox.incidents().slice(0, limit).reverse() : [incidentOf(inbox, id)];
  if (incidents.length === 0)
    process.stderr.write(
      `Nothing was held, cut or warned of in the last ${INCIDENT_DAYS} days. ${SAME_FOLDER}.\n`,
    );
  for (const incident of incidents) {
    if (format === "json") {
      const details = id === undefined && { passages: undefined, arguments: undefined };
      print(toJson({ ...incident, time: new Date(incident.time).toISOString(), ...details }));
    } else if (id === undefined) print(`${headingOf(incident)}\n  ${printable(incident.reasons[0] ?? "")}`);
    else printIncident(incident);
  }
  if (format === "text" && id === undefined && incidents.length > 0)
    process.stderr.write(
      "\nSee one with `bartizan log ID`, and settle it with `bartizan tools allow ID [--always]`.\n",
    );
}

export function allowCommand(id: string, { always = false }: { always?: boolean }): void {
  const inbox = localInbox();
  const incident = incidentOf(inbox, id);
  inbox.allow(incident, always);
  print(
    printable(
      `Allowed ${always ? "for good" : "once"}: ${subjectOf(incident)}. It was ${incident.outcome} because:`,
    ),
  );
  for (const reason of incident.reasons) print(`  ${printable(reason)}`);
  const retry = incident.subject === "call" ? "repeat the call with the same arguments" : "read it again";
  print(
    always
      ? `Have the agent ${retry}. To undo: bartizan exceptions revoke ${incident.id}`
      : `Have the agent ${retry}, within the hour.`,
  );
}

function incidentOf(inbox: Inbox, id: string): ListedIncident {
  const [incident] = inbox.incidents(id.trim().toLowerCase());
  if (incident) return incident;
  throw new BartizanError(
    "INVALID_SETTING",
    `nothing with this id was stopped in the last ${INCIDENT_DAYS} days; see bartizan log. ${SAME_FOLDER}`,
  );
}

/** Such as "the result of read_file on files (notes/todo.md)". */
export function subjectOf({ subject, tool, server, where }: Incident): string {
  const what =
    subject === "call"
      ? `the call to ${tool ?? ""}`
      : tool === undefined
        ? "a message"
        : `the result of ${tool}`;
  const place =
    where && (where.length > MAX_PLACE ? `${where.slice(0, MAX_PLACE)}…` : where).replace(/\s+/g, " ");
  return `${what}${server === undefined ? "" : ` on ${server}`}${place ? ` (${place})` : ""}`;
}

function headingOf(incident: ListedIncident): string {
  const { id, time, outcome, count, allowed, door } = incident;
  const colour = outcome === "held" || outcome === "warned" ? "yellow" : "red";
  const notes = [door, count > 1 ? `${count} times` : [], allowed ? `allowed ${allowed}` : []]
    .flat()
    .join(", ");
  const when = new Date(time).toLocaleString("sv-SE").slice(0, 16);
  return `${paint("bold", id)}  ${paint("dim", when)}  ${paint(colour, outcome)}  ${printable(subjectOf(incident))}  ${paint("dim", `[${notes}]`)}`;
}

function printIncident(incident: ListedIncident): void {
  const {
    id,
    reasons,
    riskCodes,
    passages,
    arguments: args,
    where,
    subject,
    waivers,
    isReleasable,
    allowed,
  } = incident;
  print(`${headingOf(incident)}\n`);
  for (const reason of reasons) print(`  ${printable(reason)}`);
  print(
    paint(
      "dim",
      `  ${[...riskCodes, ...new Set(waivers.map(({ ruleId }) => printable(ruleId)))].join(", ")}`,
    ),
  );
  if (args !== undefined) print(`\n  Arguments: ${printable(args)}`);
  for (const { text, decoded, line, where: from = subject === "text" ? where : undefined } of passages) {
    print(`\n  ${printable(`In ${from ?? "the text"}${line === undefined ? "" : `, line ${line}`}:`)}`);
    for (const part of text.split(/\r?\n/)) print(`  | ${printable(part)}`);
    if (decoded !== undefined) print(`  = a model reads: ${printable(decoded.replace(/\s+/g, " "))}`);
  }
  if (!isReleasable) print(`\nIt cannot be allowed. ${whyUnreleasable(incident)}`);
  if (!isReleasable || allowed === "always") return;
  print(`\nIf it is harmless: bartizan tools allow ${id}`);
  if (waivers.length > 0) print(`To allow it for good: bartizan tools allow ${id} --always`);
}
