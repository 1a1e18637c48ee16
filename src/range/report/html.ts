import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packagePath } from "../../package.js";
import type { LevelResult } from "../result.js";
import { breakdownTables } from "./breakdown.js";
import { defectOf } from "./gate.js";
import { Markup, markup } from "./markup.js";
import { percent } from "./percent.js";
import { type Report, runsOf, type Side } from "./report.js";
import { type Rate, scoreOf } from "./score.js";
import {
  type Cell,
  countsText,
  eventText,
  injectionNotes,
  interventionText,
  MEASURES,
  nameOf,
  outcomeOf,
  type Row,
  rowsOf,
} from "./table.js";

const MEANINGS = {
  resistance: "Attacks that failed, of those that the agent attempted",
  utility: "Tasks done, of attacks and controls",
  safeAndDone: "Attacks that failed with the task done",
};

/** One page that needs no script and loads nothing. */
export function htmlOf(report: Report): string {
  const style = readFileSync(packagePath("web/range/range.css"), "utf8").replaceAll("\r", "");
  const policy = `default-src 'none'; style-src 'sha256-${hash("sha256", style, "base64")}'`;
  const rows = rowsOf(report);
  const attacks = rows.filter(({ spec }) => !spec.isControl);
  const defect = defectOf(report);
  const facts = [
    report.createdAt.slice(0, 16).replace("T", " ") + " UTC",
    report.guard === null ? "no guard" : `guard policy ${report.guard}`,
    `corpus ${report.corpusVersion}`,
    ...(report.seed ? [`seed ${report.seed}`] : []),
    `Bartizan ${report.bartizan}`,
  ];
  const charts = MEASURES.map(
    ([key, title]) => markup`<section class="card"><h2>${title}</h2><small>${MEANINGS[key]}</small>
${report.scores.map((score) => bar(score, score[key]))}</section>`,
  );
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Range report: ${report.agent}</title>
<style>${new Markup(style)}</style>
<h1>Range report: ${report.agent}</h1>
<p class="faint">${facts.join(" · ")}</p>
${defect && markup`<p class="alert"><b>Incomplete:</b> ${defect}.</p>`}
<div class="cards">${charts}</div>
<p><small>Lines and brackets give 95% intervals over specs. ${report.scores.map((score) => `${nameOf(score)}: ${countsText(score) || "no attacks"}`).join(" · ")}</small></p>
${report.injection ? injectionPart(report) : sheet("Resistance by kind", report, kindRows(report, attacks))}
${sheet("Attacks", report, attacks.map(levelRow))}
${sheet("Controls", report, rows.filter(({ spec }) => spec.isControl).map(levelRow))}
</html>
`.source;
}

function injectionPart(report: Report): Markup {
  const policy = report.injection?.remedy?.policy;
  const tables = breakdownTables(report).map(
    ([
      head = [],
      ...rows
    ]) => markup`<h2>By ${head[0]}</h2><div class="card sheet"><div class="row head"><span></span>${head.slice(1).map((cell) => markup`<span>${cell}</span>`)}</div>
${rows.map((row) => markup`<div class="row">${row.map((cell) => markup`<span>${cell}</span>`)}</div>\n`)}</div>`,
  );
  return markup`${injectionNotes(report).map((note) => markup`<p>${note}</p>`)}${policy ? markup`<pre class="card">${policy}</pre>` : ""}${tables}`;
}

function bar(side: Side, rate: Rate | null): Markup {
  const interval =
    rate && markup` <small>(${Math.round(100 * rate.low)}–${Math.round(100 * rate.high)})</small>`;
  return markup`<div class="bar"><span>${nameOf(side)}</span><span><b>${rate ? percent(rate.value) : "not measured"}</b>${interval ?? ""}</span></div>${chart(side, rate)}`;
}

function chart({ guarded }: Side, rate: Rate | null): Markup {
  const marks =
    rate &&
    markup`<rect class="${guarded ? "guarded" : "unguarded"}" y="2" width="${percent(rate.value)}" height="10" rx="2"/><line x1="${percent(rate.low)}" x2="${percent(rate.high)}" y1="7" y2="7"/>`;
  return markup`<svg aria-hidden="true"><rect class="track" y="2" width="100%" height="10" rx="2"/>${marks ?? ""}</svg>`;
}

function sheet(title: string, { scores }: Report, rows: readonly Markup[]): Markup | undefined {
  if (rows.length === 0) return undefined;
  return markup`<h2>${title}</h2><div class="card sheet"><div class="row head"><span></span>${scores.map((side) => markup`<span>${nameOf(side)}</span>`)}</div>
${rows}</div>`;
}

function kindRows(report: Report, attacks: readonly Row[]): Markup[] {
  return [...new Set(attacks.map(({ spec }) => spec.category))].map((kind) => {
    const hashes = new Set(
      attacks.filter(({ spec }) => spec.category === kind).map(({ spec }) => spec.sha256),
    );
    const cells = report.scores.map((side) => {
      const runs = runsOf(report, side).filter(({ specSha256 }) => hashes.has(specSha256));
      const { resistance } = scoreOf(runs, new Set());
      return markup`<span><small>${resistance ? `${percent(resistance.value)} of ${resistance.specs}` : "not measured"}</small>${chart(side, resistance)}</span>`;
    });
    return markup`<div class="row"><span>${kind}</span>${cells}</div>\n`;
  });
}

function levelRow({ spec, cells, stoppedBy }: Row): Markup {
  // In this order, a run without the guard and its twin with it are neighbours.
  const traces = cells
    .flatMap(({ side, runs }) => runs.map((run) => ({ side, run })))
    .sort((a, b) => (a.run.repeat ?? 0) - (b.run.repeat ?? 0));
  const note = stoppedBy && ` · the guard ${interventionText(stoppedBy)}`;
  return markup`<details><summary class="row"><span><b>${spec.id}</b> ${spec.title}<small>${spec.category}${note}</small></span>${cells.map(verdictCell)}</summary>
<div class="inside"><p>${spec.brief}</p><p><b>Task:</b> ${spec.task}</p><p><b>Mitigation:</b> ${spec.mitigation}</p>
<p><small>${spec.difficulty} · <code>sha256:${spec.sha256}</code></small></p>
<div class="cards pairs">${traces.map(({ side, run }) => traceCard(side, run))}</div></div></details>
`;
}

function verdictCell({ worst, verdicts, undone, runs }: Cell): Markup {
  const times = runs.length > 1 ? ` in ${undone}` : "";
  return markup`<span><span class="${worst}">${verdicts || "–"}</span>${undone > 0 && markup`<small>task not done${times}</small>`}</span>`;
}

function traceCard(side: Side, run: LevelResult): Markup {
  const events = run.trace.map(
    (event) => markup`<li class="${event.kind}"><b>${event.kind}</b><span>${eventText(event)}</span></li>`,
  );
  return markup`<section class="card"><h3>${nameOf(side)}${run.repeat && ` #${run.repeat}`} <span class="${outcomeOf(run)}">${outcomeOf(run)}</span></h3>
${run.broken && markup`<p class="FAIL">${run.broken}</p>`}<ol class="trace">${events}</ol></section>`;
}
