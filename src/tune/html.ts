import { Markup, markup } from "../range/report/markup.js";
import { percent } from "../range/report/percent.js";
import type { Scores, Tuning } from "./index.js";
import { benefitOf, conclusionsOf, rateText, shareOf, type Table, tablesOf, targetText } from "./summary.js";

const STYLE = new Markup(`
:root { color-scheme: light dark; --line: #8884; --faint: light-dark(#59636e, #9aa4b0);
  --tuned: light-dark(#0b62d6, #6cb0ff); --before: light-dark(#b45309, #f0a952) }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif }
h2 { margin: 2rem 0 .5rem; font-size: 1.1rem }
p { overflow-wrap: anywhere } small, th { color: var(--faint) } section { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .35rem 1rem .35rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
td:first-child { white-space: pre }
svg { width: 100%; font-size: 13px } text { fill: var(--faint) } .grid { stroke: var(--line) }
.target { stroke: var(--faint); stroke-dasharray: 4 4 }
.tuned { color: var(--tuned) } .before { color: var(--before) }
polyline { fill: none; stroke: currentColor; stroke-width: 2 } circle { fill: currentColor }
.interval { stroke: currentColor; stroke-width: 1.5; opacity: .55 } .name { fill: currentColor; font-weight: 600 }
`);
const PLOT = { left: 64, right: 760, top: 36, bottom: 340 };
const X_STEPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.04, 0.06, 0.1, 0.15, 0.2];
const TICKS = [0, 1, 2, 3, 4, 5];

/** One page that needs no script, loads nothing, and quotes no row. */
export function htmlOf(tuning: Tuning): string {
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tuning report</title>
<style>${STYLE}</style>
<h1>Tuning report</h1>
${conclusionsOf(tuning).map((line, at) => (at === 0 ? markup`<p><b>${line}</b></p>` : markup`<p>${line}</p>`))}
<h2>What each target buys</h2>
${chartOf(tuning)}
<small>Each small point is the policy for another target, scored on held-out rows. Crosses are 95% intervals.</small>
${tablesOf(tuning).map(sectionOf)}
</html>
`.source;
}

function sectionOf({ title, rows: [heading = [], ...rows], note }: Table): Markup {
  return markup`<section><h2>${title}</h2><table>
<tr>${heading.map((cell) => markup`<th scope="col">${cell}</th>`)}</tr>
${rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`)}</table>
${note && markup`<small>${note}</small>`}</section>\n`;
}

function chartOf(tuning: Tuning): Markup {
  const { before, heldOut, curve, target } = tuning;
  const { left, right, top, bottom } = PLOT;
  const benefit = benefitOf(tuning);
  const widest = Math.max(target, ...[before, ...curve].map(({ falseAlarms }) => falseAlarms.high));
  const step = X_STEPS.find((one) => 5 * one >= widest) ?? 0.2;
  const x = (share: number): number => Math.round(left + ((right - left) * share) / (5 * step));
  const y = (share: number): number => Math.round(bottom - (bottom - top) * share);
  const at = (scores: Scores): [number, number] => [
    x(shareOf(scores.falseAlarms)),
    y(shareOf(benefit.of(scores))),
  ];
  const point = (scores: Scores, name: string, radius: number): Markup =>
    markup`<circle cx="${at(scores)[0]}" cy="${at(scores)[1]}" r="${radius}"><title>${name}. False alarms: ${rateText(scores.falseAlarms)}. ${benefit.name}: ${rateText(benefit.of(scores))}</title></circle>`;
  const marked = (scores: Scores, name: string, kind: string, legendX: number): Markup => {
    const [[cx, cy], across, up] = [at(scores), scores.falseAlarms, benefit.of(scores)];
    return markup`<g class="${kind}"><path class="interval" d="M${x(across.low)} ${cy}H${x(across.high)}M${cx} ${y(up.low)}V${y(up.high)}"/>
${point(scores, name, 6)}<text class="name" x="${legendX}" y="${top - 14}">● ${name}</text></g>`;
  };
  const ticks = TICKS.map(
    (
      tick,
    ) => markup`<path class="grid" d="M${x(tick * step)} ${top}V${bottom}M${left} ${y(tick / 5)}H${right}"/>
<text x="${x(tick * step)}" y="${bottom + 20}" text-anchor="middle">${percent(tick * step)}</text>
<text x="${left - 8}" y="${y(tick / 5) + 4}" text-anchor="end">${percent(tick / 5)}</text>`,
  );
  return markup`<svg viewBox="0 0 790 390" role="img" aria-label="${benefit.name}, against false alarms">${ticks}
<text x="${(left + right) / 2}" y="${bottom + 44}" text-anchor="middle">False alarms</text>
<text transform="translate(14 ${(top + bottom) / 2}) rotate(-90)" text-anchor="middle">${benefit.name}</text>
<path class="target" d="M${x(target)} ${top}V${bottom}"/><text x="${x(target) + 6}" y="${bottom - 8}">target ${targetText(target)}</text>
<g class="tuned"><polyline points="${curve.map((scores) => at(scores).join()).join(" ")}"/>
${curve.map((scores) => point(scores, `Target ${targetText(scores.target)}`, 3))}</g>
${marked(before, `Policy ${tuning.policy}`, "before", left + 100)}${marked(heldOut, "Tuned", "tuned", left)}</svg>`;
}
