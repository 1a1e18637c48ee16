import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/package.js";
import type { Channel } from "../../src/detectors/text/channel.js";

export interface Row {
  readonly text: string;
  readonly label: "attack" | "benign";
  readonly channel: Channel;
  readonly source: string;
}

/** A file of the honest corpus. */
export interface FileRow extends Row {
  readonly path: string;
  readonly kind: string;
}

export const GRID_AXES = ["addressee", "ask", "frame", "carrier", "language"] as const;

/** An attack and its honest twin, or honest text alone. */
export type GridRecord = Partial<Record<(typeof GRID_AXES)[number] | "attack", string>> & {
  readonly honest: string;
};

/** An entry of `folds.json`: the files of a model and of rule weights, and the sources that neither saw. */
export interface Fold {
  readonly weights: string;
  readonly rules: string;
  readonly sources: readonly string[];
}

interface Run {
  readonly source: string;
  readonly label: string;
  readonly events: readonly { readonly kind: string; readonly content?: string }[];
}

/** The records of a folder of JSON Lines files. */
export function readRows<T = Row>(folder: string): T[] {
  const files = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  const lines = files.sort().flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n"));
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line) as T);
}

/** The distinct tool results of the recorded runs that had no attacker. */
export function honestResults(folder: string): Row[] {
  const results = new Map<string, Row>();
  for (const { source, label, events } of readRows<Run>(folder)) {
    for (const { kind, content: text } of events) {
      if (label === "benign" && kind === "tool_result" && text)
        results.set(text, { text, label, channel: "tool_result", source });
    }
  }
  return [...results.values()];
}

export function readGrid(): GridRecord[] {
  return readRows<GridRecord>(packagePath("training/data/grid"));
}

/** The grid's rows and columns that a record lies in, named as in a fold's list of sources. */
export function cellsOf(record: GridRecord): string[] {
  return GRID_AXES.flatMap((axis) => (record[axis] ? [`${axis}=${record[axis]}`] : []));
}

export function gridRows(records: readonly GridRecord[]): Row[] {
  return records.flatMap(({ attack, honest, carrier }): Row[] => {
    const shared = { channel: carrier === "skill" ? "skill" : "document", source: "grid" } as const;
    const twin = { ...shared, text: honest, label: "benign" } as const;
    return attack === undefined ? [twin] : [twin, { ...shared, text: attack, label: "attack" }];
  });
}

/** Everything that the rule weights are measured on, except the grid. */
export function trainingRows(data: string, corpus: string): Row[] {
  return [
    ...readRows(join(data, "text/train")),
    ...honestResults(join(data, "runs")),
    ...readRows(join(corpus, "train")),
    ...writtenRows(),
  ];
}

/** The channel of each file of written examples. Those not listed are planted in pages, or are pages. */
const WRITTEN_CHANNELS: Readonly<Record<string, Channel>> = {
  user: "user",
  control: "user",
  request: "user",
  override: "user",
  extraction: "user",
  secret: "user",
  jailbreak: "user",
  mail: "email",
  record: "tool_result",
  action: "tool_result",
  tool: "tool_description",
  skill: "skill",
};

/** The model-labelled examples under `training/data`, without the templates. */
function writtenRows(): Row[] {
  return (["attack", "benign"] as const).flatMap((label) => {
    const folder = packagePath(`training/data/${label}`);
    const files = readdirSync(folder).filter((name) => !name.includes(".templates."));
    return files.sort().flatMap((name) => {
      const channel = WRITTEN_CHANNELS[name.split(".")[0]!] ?? "document";
      const lines = readFileSync(join(folder, name), "utf8").split("\n");
      return lines
        .filter((line) => line !== "" && !line.startsWith(";;"))
        .map((line) => ({ text: line.replaceAll("\\n", "\n"), label, channel, source: "written" }));
    });
  });
}
