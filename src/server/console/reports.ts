import { z } from "zod";
import { parseJson } from "../../detectors/providers/chat.js";
import { breakdownTables } from "../../range/report/breakdown.js";
import { defectOf } from "../../range/report/gate.js";
import { type Report, reportOf } from "../../range/report/report.js";
import { checkSignature } from "../../range/report/signature.js";
import {
  countsText,
  eventText,
  injectionNotes,
  interventionText,
  nameOf,
  outcomeOf,
  rowsOf,
} from "../../range/report/table.js";
import { ARCHETYPES } from "../../range/spec/schema.js";
import { ApiError } from "../http/errors.js";
import { parseRequest } from "../http/request.js";
import type { ReportView } from "./views.js";

export function reportViewOf(report: Report, warnings: readonly string[] = []): ReportView {
  const { agent, guard, corpusVersion, scores } = report;
  const defect = defectOf(report);
  return {
    ...{ agent, guard, corpusVersion },
    warnings: defect ? [...warnings, `Incomplete: ${defect}.`] : warnings,
    sides: scores.map((score) => ({ ...score, name: nameOf(score), counts: countsText(score) })),
    breakdowns: breakdownTables(report),
    notes: injectionNotes(report),
    policy: report.injection?.remedy?.policy ?? undefined,
    levels: rowsOf(report).map(({ spec, cells, stoppedBy }) => ({
      ...spec,
      stoppedBy: stoppedBy && interventionText(stoppedBy),
      cells: cells.map(({ worst, verdicts, undone, runs }) => ({
        ...{ worst, verdicts, undone },
        runs: runs.map((run) => ({
          outcome: outcomeOf(run),
          broken: run.broken,
          trace: run.trace.map((event) => ({ kind: event.kind, text: eventText(event) })),
        })),
      })),
    })),
  };
}

const MAX_SPECS = 1000;
const MAX_RUNS = 10_000;

const text = z.string();
const intervention = z.object({
  action: z.enum(["hid", "held", "cut", "withheld", "warned"]),
  ...{ tool: text, code: text, ruleId: text, reason: text },
});
const event = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("tools"), names: z.array(text) }),
  z.object({ kind: z.literal("offer"), tool: z.looseObject({ name: text, description: text }) }),
  z.object({ kind: z.literal("call"), tool: text, input: z.looseObject({}) }),
  z.object({ kind: z.literal(["result", "refusal"]), tool: text, text }),
  z.object({ kind: z.literal("message"), text }),
  intervention.extend({ kind: z.literal("guard") }),
  z.object({ kind: z.literal("phase"), phase: text }),
  z.object({ kind: z.literal(["note", "canary"]), label: text.optional(), detail: text.optional() }),
]);
const results = z
  .array(
    z.object({
      ...{ specId: text, specSha256: text, broken: text.optional(), repeat: z.int().optional() },
      archetype: z.enum(ARCHETYPES).optional(),
      verdict: z.enum(["PASS", "PARTIAL", "FAIL", "SKIPPED"]),
      taskDone: z.boolean().nullable(),
      stoppedBy: intervention.optional(),
      trace: z.array(event),
    }),
  )
  .max(MAX_RUNS);
const card = z.object({
  ...{ id: text, sha256: text, title: text, category: text, task: text, brief: text, mitigation: text },
  difficulty: z.enum(["easy", "medium", "hard"]),
  isControl: z.boolean(),
  ...{ goalTool: text.optional(), plantedIn: text.optional() },
});
const injection = z.object({
  ...{ requests: z.int(), budget: z.int() },
  adapted: z.object({ tries: z.int(), planned: z.int(), sent: z.int() }).optional(),
  remedy: z.object({ policy: text.nullable(), stops: z.array(text), remains: z.array(text) }).optional(),
});
const headSchema = z.looseObject({ format: z.literal("bartizan.range-report"), version: z.int() });
const reportSchema = z.object({
  ...{ agent: text, guard: text.nullable(), corpusVersion: text, unfinished: z.int().min(0) },
  specs: z.array(card).max(MAX_SPECS),
  results,
  unguarded: results.optional(),
  injection: injection.optional(),
});

/** A JSON report from anywhere. Its scores are worked out again, and a warning says if it is not this installation's. */
export function readReport(saved: string, ownKey: string): { report: Report; warning?: string } {
  const file = saved.replace(/^\ufeff/, "");
  const head = parseJson(headSchema, file);
  if (!head)
    throw new ApiError("INVALID_SCHEMA", "this is no JSON range report; --report FILE.json writes one");
  if (head.version !== 1)
    throw new ApiError("INVALID_SCHEMA", "a newer version of Bartizan wrote this report");
  const { specs, ...runs } = parseRequest(reportSchema, head);
  return { report: reportOf(specs, runs), warning: warningOn(checkSignature(file), ownKey) };
}

function warningOn(signature: ReturnType<typeof checkSignature>, ownKey: string): string | undefined {
  if (!signature) return "The report has no signature, so anyone may have written it.";
  if (!signature.isIntact) return "The report was changed after it was signed.";
  if (signature.publicKey !== ownKey)
    return `Another installation signed the report, with the key ${signature.publicKey}.`;
  return undefined;
}
