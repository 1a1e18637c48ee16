import { BartizanError } from "../../errors.js";
import { definitionOf } from "../../gateway/gate/listing.js";
import { toolDrift } from "../../gateway/pins/drift.js";
import { labelOf } from "../../gateway/pins/pin.js";
import { MAX_NESTING } from "../../guard/plain-json.js";
import {
  type Definition,
  definitionHash,
  type DriftFinding,
  driftRecord,
  evidenceRefOf,
  objectOf,
  type Sides,
  stops,
  structuralChanges,
} from "../../surface/index.js";
import { locateProblems, parseDocument } from "../evaluate/problems.js";
import { Exit, type FailLevel } from "../exit.js";
import { coreOf, type PipelineOptions } from "../options.js";
import { counted, paint, print, printable, toJson } from "../terminal.js";
import { differenceLines } from "./difference.js";
import { invalid, textOf } from "./inputs.js";

export interface DiffOptions extends PipelineOptions {
  readonly serverId: string;
  readonly instructions?: boolean;
  readonly format: string;
  readonly failOn: FailLevel | "change";
}

type Surface = ReadonlyMap<string, Definition>;

export async function diffCommand(oldPath: string, newPath: string, options: DiffOptions): Promise<number> {
  if (oldPath === "-" && newPath === "-") throw invalid("only one of the two can be standard input");
  const [before, after] = [await readSurface(oldPath, options), await readSurface(newPath, options)];
  if (before.size + after.size === 0)
    throw new BartizanError("INVALID_SCHEMA", "neither file has a tool, so nothing was compared");
  const isSame = (tool: Definition): boolean =>
    before.has(tool.name) && definitionHash(before.get(tool.name)!) === definitionHash(tool);
  const unchanged = new Set([...after.values()].filter(isSame).map(({ name }) => name));
  const changed = [...after.values()]
    .filter(({ name }) => !unchanged.has(name))
    .map((current) => ({ approved: before.get(current.name), current }));
  const judged = await toolDrift.run(await coreOf(options), changed, {
    listed: [...unchanged],
    pinned: [...before.keys()],
  });
  const results: (readonly [Sides, DriftFinding[]])[] = [
    ...changed.map((sides, at) => [sides, judged[at]!.findings] as const),
    ...[...before.values()]
      .filter(({ name }) => !after.has(name))
      .map((approved) => [{ approved }, structuralChanges({ approved })] as const),
  ];

  const counts = { change: results.length, review: 0, block: 0, never: 0 };
  for (const [sides, findings] of results) {
    const record = driftRecord(options.serverId, sides, findings);
    if (stops(record)) counts.block++;
    // The proxy would hold every call of a new tool with a finding on it.
    if (stops(record) || (!sides.approved && findings.length > 1)) counts.review++;
    if (options.format === "json") {
      print(toJson({ record, evidenceRef: evidenceRefOf(record) }));
      continue;
    }
    print(
      `${paint(stops(record) ? "red" : "yellow", record.decision)}  ${printable(record.tool_name)}  (${record.severity}, ${record.diff_classification})`,
    );
    for (const line of differenceLines(sides, findings)) print(`  ${line}`);
    print("");
  }
  const forReview = counts.review - counts.block;
  process.stderr.write(
    `${counted(counts.change, "change")}: ${counts.block} denied or quarantined, ${forReview > 0 ? `${forReview} new and held for review, ` : ""}${counts.change - counts.review} monitored; ${unchanged.size} unchanged\n`,
  );
  return counts[options.failOn] > 0 ? Exit.held : Exit.clean;
}

async function readSurface(path: string, options: DiffOptions): Promise<Surface> {
  const fail = (issue: string): BartizanError => new BartizanError("INVALID_SCHEMA", [{ path, issue }]);
  const { tools, instructions, format = 1 } = objectOf(jsonOf(await textOf(path), path));
  if (typeof format === "number" && format > 1) throw fail("was written by a newer version of Bartizan");
  if (!Array.isArray(tools))
    throw fail('expected an object with a list of "tools", as `bartizan tools snapshot` prints');
  const surface = new Map<string, Definition>();
  for (const [at, item] of tools.entries()) {
    const tool = definitionOf("tool", item);
    if (!tool) throw fail(`tools[${at}] has no name, or is nested more than ${MAX_NESTING} levels deep`);
    if (surface.has(tool.name))
      throw fail(`tools[${at}] has the name of an earlier tool, so it is unclear which to compare`);
    surface.set(tool.name, tool);
  }
  const name = labelOf({ kind: "instructions", name: "" });
  if (options.instructions && typeof instructions === "string" && !surface.has(name))
    surface.set(name, { name, description: instructions.toWellFormed() });
  return surface;
}

function jsonOf(text: string, path: string): unknown {
  try {
    return parseDocument({ text, line: 1 });
  } catch (error) {
    if (!(error instanceof BartizanError)) throw error;
    throw new BartizanError(error.code, locateProblems(error, path, { text, line: 1 }));
  }
}
