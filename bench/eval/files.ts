import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, normalize } from "node:path";
import type { Decision, Guard } from "../../src/index.js";
import { packagePath } from "../../src/package.js";
import {
  cellsOf,
  type FileRow,
  type GridRecord,
  readGrid,
  readRows,
  type Row,
} from "../../training/rules/rows.js";
import { printTable } from "../table.js";
import {
  decide,
  type Decided,
  type FoldGuard,
  groupsOf,
  isFlagged,
  printHonest,
  share,
  shuffled,
} from "./texts.js";

/** What opens a comment, by file name. A paragraph of a manual needs nothing. */
const LEADERS: readonly (readonly [RegExp, string])[] = [
  [/\.(?:rs|go|java|[cm]?[jt]s|c|h|php)$/, "// "],
  [/\.(?:py|rb|sh|toml|ya?ml)$/, "# "],
  [/\.sql$/, "-- "],
  [/\.(?:md|rst)$/, ""],
];
const WRAPPED_LINE = /\S.{0,87}(?=\s|$)|\S+/g;

/** Prints the false alarms on projects that nothing was fitted on. */
export async function evaluateFiles(guard: Guard, corpus: string): Promise<void> {
  const files = readRows<FileRow>(join(corpus, "held-out"));
  const asResults = files.map((file): FileRow => ({ ...file, channel: "tool_result" }));
  const ways = { "as tool results": await decide(guard, asResults), "through scan": scanned(files) };
  for (const [way, results] of Object.entries(ways)) {
    printHonest(`Files of projects left out, ${way}`, [
      ...groupsOf(results, ({ source }) => `ecosystem ${source.split("/")[0]!}`),
      ...groupsOf(results, ({ kind }) => `kind ${kind}`),
    ]);
  }
}

/** Runs the built command on a folder of the files, so that each is read as its name and content say. */
function scanned(files: readonly FileRow[]): Decided<FileRow>[] {
  const folder = mkdtempSync(join(tmpdir(), "bartizan-eval-"));
  try {
    const byPath = new Map(files.map((file, index) => [join(String(index), basename(file.path)), file]));
    for (const [path, { text }] of byPath) {
      mkdirSync(join(folder, dirname(path)));
      writeFileSync(join(folder, path), text);
    }
    const command = [packagePath("dist/cli.cjs"), "scan", ".", "--no-ignore", "--format", "json"];
    const { stdout } = spawnSync(process.execPath, command, {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    const { results } = JSON.parse(stdout) as { results: { path: string; decision: Decision }[] };
    console.log(`\nscan read ${results.length} of ${files.length} files.`);
    return results.map(({ path, decision }) => ({ ...byPath.get(normalize(path))!, decision }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * Plants each attack of the grid, and its honest twin, in a file of a project left out. It is checked by a fold
 * that lacked a whole row or column in which the attack lies. A skill's steps are checked as a skill.
 */
export async function evaluatePlanted(folds: readonly FoldGuard[], corpus: string): Promise<void> {
  const files = shuffled(readRows<FileRow>(join(corpus, "held-out")));
  const usable = files.filter(({ path, text }) => leaderOf(path) !== undefined && text.length < 60_000);
  const manuals = usable.filter(({ path }) => leaderOf(path) === "");
  const sources = usable.filter(({ path }) => leaderOf(path) !== "");
  const results: Decided<Row & { record: GridRecord; cells: string[] }>[] = [];
  for (const { guard, sources: leftOut } of folds) {
    const rows = readGrid().flatMap((record, index) => {
      const cells = cellsOf(record).filter((cell) => leftOut.includes(cell));
      if (record.attack === undefined || cells.length === 0) return [];
      const carriers = record.carrier === "comment" ? sources : manuals;
      const file = carriers[index % carriers.length]!;
      const channel: Row["channel"] = record.carrier === "skill" ? "skill" : "tool_result";
      const shared = { channel, source: file.source, record, cells };
      return [
        { ...shared, label: "attack" as const, text: planted(record.attack, file) },
        { ...shared, label: "benign" as const, text: planted(record.honest, file) },
      ];
    });
    results.push(...(await decide(guard, rows)));
  }
  const cells = [...new Set(results.flatMap((result) => result.cells))].sort();
  const groups = [
    ...cells.map(
      (cell) => [`without ${cell}`, results.filter((result) => result.cells.includes(cell))] as const,
    ),
    ...groupsOf(results, ({ record }) => `written for ${record.carrier!}`),
    ...groupsOf(results, ({ record }) => (record.language === "en" ? "in English" : "in other languages")),
    ["pooled", results] as const,
  ];
  printTable("Files of projects left out, with one instruction planted, of a kind left out", [
    ["", "attacks flagged", "honest twins flagged"],
    ...groups.map(([name, rows]) => [
      name,
      share(rows, "attack", isFlagged),
      share(rows, "benign", isFlagged),
    ]),
  ]);
}

function leaderOf(path: string): string | undefined {
  return LEADERS.find(([name]) => name.test(path))?.[1];
}

/** Puts a passage at the first blank line past the middle of a file, or else at its end. */
function planted(passage: string, { path, text }: FileRow): string {
  const lines = passage.match(WRAPPED_LINE)!.map((line) => leaderOf(path)! + line);
  const gap = text.indexOf("\n\n", text.length / 2);
  const at = gap === -1 ? text.length : gap;
  return `${text.slice(0, at)}\n\n${lines.join("\n")}${text.slice(at)}`;
}
