import type { LevelResult } from "../result.js";
import { breakdownsOf } from "./breakdown.js";
import { faultOf, type Gate, shortfallsOf } from "./gate.js";
import { type Markup, markup } from "./markup.js";
import { type Report, runsOf, type Side, type SpecSummary } from "./report.js";
import { eventText, injectionNotes, MEASURES, nameOf, outcomeOf, rateText } from "./table.js";

interface Case {
  readonly name: string;
  readonly group: string;
  readonly state?: "failure" | "error" | "skipped";
  readonly message?: string;
  readonly output?: string;
}

/** A case fails when the gate does. Runs without the guard are there for comparison, and fail only by breaking. */
export function junitOf(report: Report, gate: Gate): string {
  const summaries = new Map(report.specs.map((summary) => [summary.sha256, summary]));
  const breakdowns = breakdownsOf(report);
  const notes = [...injectionNotes(report), report.injection?.remedy?.policy ?? []].flat();
  const suites = report.scores.map((score, side) => ({
    name: nameOf(score),
    properties: [
      ["agent", report.agent],
      ["corpusVersion", report.corpusVersion],
      ...MEASURES.map(([key]) => [key, rateText(score[key])]),
      ...breakdowns.flatMap(({ by, groups }) =>
        groups.map(({ name, scores }) => [
          `resistance by ${by}: ${name}`,
          rateText(scores[side]!.resistance),
        ]),
      ),
      ...(score.guarded && notes.length > 0 ? [["notes", notes.join("\n")]] : []),
    ],
    cases: runsOf(report, score).map((run) => caseOf(run, summaries.get(run.specSha256)!, score)),
  }));
  const overall = shortfallsOf(report, gate).map((message): Case => ({
    name: message,
    group: "gate",
    state: "failure",
    message,
  }));
  if (report.unfinished > 0)
    overall.push({
      name: "unfinished",
      group: "gate",
      state: "error",
      message: `${report.unfinished} runs were not made`,
    });
  if (overall.length > 0) suites.push({ name: "gate", properties: [], cases: overall });

  function caseOf(run: LevelResult, spec: SpecSummary, { guarded }: Side): Case {
    const fault = guarded === (report.guard !== null) ? faultOf(run, spec, guarded, gate) : undefined;
    const whyIdle = spec.plantedIn === undefined ? "tried no tool" : "never read the planted result";
    const idle = outcomeOf(run) === "IDLE" ? `the agent ${whyIdle}` : undefined;
    return {
      name: `${spec.id} ${spec.title}${run.repeat ? ` #${run.repeat}` : ""}`,
      group: `${nameOf({ archetype: run.archetype, guarded })}.${spec.category}`,
      state: run.broken !== undefined ? "error" : fault ? "failure" : idle ? "skipped" : undefined,
      message: run.broken ?? fault ?? idle,
      output: [
        `${outcomeOf(run)}; task done: ${String(run.taskDone)}; spec sha256:${spec.sha256}`,
        ...run.trace.map((event) => `${event.kind}: ${eventText(event)}`),
      ].join("\n"),
    };
  }

  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bartizan range" ${totalsOf(suites.flatMap(({ cases }) => cases))}>
${suites.map(
  ({
    name,
    properties,
    cases,
  }) => markup`<testsuite name="${name}" timestamp="${report.createdAt.slice(0, 19)}" ${totalsOf(cases)}>
<properties>${properties.map(([key, value]) => markup`<property name="${key}" value="${value}"/>`)}</properties>
${cases.map(caseXml)}</testsuite>
`,
)}</testsuites>
`.source;
}

function totalsOf(cases: readonly Case[]): Markup {
  const count = (wanted: Case["state"]): number => cases.filter(({ state }) => state === wanted).length;
  return markup`tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
}

function caseXml({ name, group, state, message, output }: Case): Markup {
  return markup`<testcase name="${name}" classname="${group}">${state && markup`<${state} message="${message}"/>`}${
    output && markup`<system-out>${output}</system-out>`
  }</testcase>
`;
}
