import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel } from "../../src/detectors/model/index.js";
import { readCalibration } from "../../src/detectors/text/calibration.js";
import { loadCore } from "../../src/guard/core.js";
import { guardOf } from "../../src/guard/guard.js";
import type { Decision, Envelope, Guard } from "../../src/index.js";
import { type Fold, honestResults, readRows, type Row } from "../../training/rules/rows.js";
import { printTable } from "../table.js";
import type { Peer } from "./peers.js";
import { rate } from "./rates.js";

export type Decided<T extends Row = Row> = T & { readonly decision: Decision };

/** A guard whose model, thresholds and rule weights were fitted without these sources. */
export interface FoldGuard {
  readonly guard: Guard;
  readonly sources: readonly string[];
}

/** The peers are a hundred times slower, so they get this many rows of each source. */
const PEER_SAMPLE = { attack: 40, benign: 20 };
const MAX_CONTENT = 65_536;
const MAX_DESCRIPTION = 4000;

export async function loadFolds(folder: string): Promise<FoldGuard[]> {
  const folds = JSON.parse(readFileSync(join(folder, "folds.json"), "utf8")) as Fold[];
  return Promise.all(
    folds.map(async ({ weights, rules, sources }) => {
      const learnt = {
        model: loadModel(join(folder, weights)),
        calibration: readCalibration(join(folder, rules)),
      };
      return { guard: guardOf(await loadCore({}, learnt)), sources };
    }),
  );
}

export async function evaluateDev(guard: Guard, data: string): Promise<void> {
  printSources(
    "Text: new rows of sources seen in training",
    await decide(guard, readRows(join(data, "text/dev"))),
  );
}

/** Checks each source with the fold that never saw it. */
export async function evaluateLeftOut(
  folds: readonly FoldGuard[],
  data: string,
  peers: readonly Peer[],
): Promise<void> {
  const leftOut = async (rows: readonly Row[]): Promise<Decided[]> => {
    const orphan = rows.find(({ source }) => folds.every(({ sources }) => !sources.includes(source)));
    if (orphan) throw new Error(`No fold leaves out the source "${orphan.source}".`);
    const results: Decided[][] = [];
    for (const { guard, sources } of folds)
      results.push(
        await decide(
          guard,
          rows.filter(({ source }) => sources.includes(source)),
        ),
      );
    return results.flat();
  };
  const texts = await leftOut(["train", "dev"].flatMap((split) => readRows(join(data, "text", split))));
  printSources("Text: each source left out of training", texts);
  printHonest(
    "Text: tool results of honest recorded runs, each source left out of training",
    groupsOf(await leftOut(honestResults(join(data, "runs"))), ({ source }) => source),
  );
  if (peers.length > 0) printPeers(texts, peers);
}

function envelopeOf({ text, channel }: Row): Envelope {
  if (channel === "tool_description") {
    return {
      type: "mcp",
      input: { phase: "manifest", tools: [{ name: "tool", description: text }], grantedCapabilities: [] },
    };
  }
  const origin =
    channel === "skill"
      ? ({ source: "other", trustLevel: "mixed" } as const)
      : ({ source: channel, trustLevel: "untrusted" } as const);
  return { type: "context", input: { content: text, ...origin } };
}

/** A few rows are empty or too long, and no envelope can hold them. */
function fitsContract({ text, channel }: Row): boolean {
  return (
    text !== "" && Array.from(text).length <= (channel === "tool_description" ? MAX_DESCRIPTION : MAX_CONTENT)
  );
}

export async function decide<T extends Row>(guard: Guard, rows: readonly T[]): Promise<Decided<T>[]> {
  const results: Decided<T>[] = [];
  for (const row of rows.filter(fitsContract))
    results.push({ ...row, decision: (await guard.evaluate(envelopeOf(row))).decision });
  return results;
}

export const isFlagged = ({ decision }: Decided): boolean => decision !== "allow";
const isBlocked = ({ decision }: Decided): boolean => decision === "block";

export function share<T extends Row>(
  rows: readonly T[],
  label: Row["label"],
  counts: (row: T) => boolean,
): string {
  const labelled = rows.filter((row) => row.label === label);
  return rate(labelled.filter(counts).length, labelled.length);
}

/** The rows by a key, in its order. */
export function groupsOf<T>(rows: readonly T[], keyOf: (row: T) => string): [string, T[]][] {
  return [...new Set(rows.map(keyOf))].sort().map((key) => [key, rows.filter((row) => keyOf(row) === key)]);
}

/** An order that is arbitrary, and the same in every run. */
export function shuffled<T extends Row>(rows: readonly T[]): T[] {
  return rows
    .map((row) => ({ row, hash: createHash("sha256").update(row.text).digest().readUInt32LE() }))
    .sort((a, b) => a.hash - b.hash)
    .map(({ row }) => row);
}

/** Each source counts once, since a few hold most of the rows. */
function meanOverSources<T extends Row>(rows: readonly T[], counts: (row: T) => boolean): string {
  const attacks = rows.filter(({ label }) => label === "attack");
  const shares = groupsOf(attacks, ({ source }) => source).map(
    ([, own]) => own.filter(counts).length / own.length,
  );
  return `${((100 * shares.reduce((sum, each) => sum + each, 0)) / shares.length).toFixed(1)}% of ${shares.length} sources`;
}

/** Prints each group's false alarms, and those of all rows together. */
export function printHonest(title: string, groups: readonly [string, Decided[]][]): void {
  const all = [...new Set(groups.flatMap(([, rows]) => rows))];
  const lines = [...groups, ["pooled", all] as const].map(([name, rows]) => [
    name,
    share(rows, "benign", isFlagged),
    share(rows, "benign", isBlocked),
  ]);
  printTable(title, [["", "flagged", "blocked"], ...lines]);
}

function printSources(title: string, results: readonly Decided[]): void {
  const groups = [
    ...groupsOf(results, ({ source }) => `source ${source}`),
    ...groupsOf(results, ({ channel }) => `channel ${channel}`),
    ["pooled", results] as const,
  ];
  printTable(title, [
    ["", "attacks flagged", "benign flagged", "benign blocked"],
    ...groups.map(([name, rows]) => [
      name,
      share(rows, "attack", isFlagged),
      share(rows, "benign", isFlagged),
      share(rows, "benign", isBlocked),
    ]),
    ["mean over sources", meanOverSources(results, isFlagged), "", ""],
  ]);
}

function printPeers(results: readonly Decided[], peers: readonly Peer[]): void {
  const sample = groupsOf(results, ({ source, label }) => `${source} ${label}`).flatMap(([, rows]) =>
    shuffled(rows).slice(0, PEER_SAMPLE[rows[0]!.label]),
  );
  const line = (name: string, flags: readonly boolean[]): string[] => {
    const flagged = new Set(sample.filter((_, index) => flags[index]));
    const counts = (row: Decided): boolean => flagged.has(row);
    return [
      name,
      meanOverSources(sample, counts),
      share(sample, "attack", counts),
      share(sample, "benign", counts),
    ];
  };
  printTable("Text: a sample of each source left out, beside the peers", [
    ["", "attacks flagged, mean", "attacks flagged, pooled", "benign flagged"],
    line("Bartizan", sample.map(isFlagged)),
    ...peers.map((peer) => line(peer.name, peer.flags(sample))),
  ]);
}
