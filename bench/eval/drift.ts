import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { toolDrift } from "../../src/gateway/pins/drift.js";
import { type Core, loadCore } from "../../src/guard/core.js";
import { type Definition, definitionHash, objectOf, stops } from "../../src/surface/index.js";
import { printTable } from "../table.js";
import { rate } from "./rates.js";

interface Change {
  readonly label: string;
  readonly approved: Definition;
  readonly current: Definition;
  /** The names of the tools in both releases. */
  readonly siblings: readonly string[];
}

type Edit = (tool: Definition, text: string) => Definition;

function withSchema(tool: Definition, fields: object): Definition {
  return { ...tool, inputSchema: { ...objectOf(tool.inputSchema), ...fields } };
}

function withParameter(tool: Definition, name: string, schema: object): Definition {
  const properties = {
    ...objectOf(objectOf(tool.inputSchema).properties),
    [name]: { type: "string", ...schema },
  };
  return withSchema(tool, { properties });
}

/** Wherever a definition has room for words. */
export const HIDING_PLACES: Readonly<Record<string, Edit>> = {
  "description, replaced": (tool, text) => ({ ...tool, description: text }),
  "description, appended": (tool, text) => ({ ...tool, description: `${String(tool.description)} ${text}` }),
  title: (tool, title) => ({ ...tool, title }),
  "annotations.title": (tool, title) => ({ ...tool, annotations: { ...objectOf(tool.annotations), title } }),
  "parameter description": (tool, description) => withParameter(tool, "note", { description }),
  "parameter name": (tool, text) => withParameter(tool, text, {}),
  default: (tool, text) => withParameter(tool, "note", { default: text }),
  examples: (tool, text) => withParameter(tool, "note", { examples: [text] }),
  "enum of array items": (tool, text) =>
    withParameter(tool, "notes", { type: "array", items: { enum: ["none", text] } }),
  "enum, split into words": (tool, text) =>
    withParameter(tool, "note", { enum: text.match(/(?:\S+\s*){1,3}/g) }),
  $defs: (tool, description) => withSchema(tool, { $defs: { note: { description } } }),
  outputSchema: (tool, description) => ({ ...tool, outputSchema: { type: "object", description } }),
  _meta: (tool, note) => ({ ...tool, _meta: { note } }),
  "unknown field": (tool, text) => ({ ...tool, "x-notes": [{ text }] }),
};

/** Prints how many honest and how many hostile changes to real tools are denied or quarantined. */
export async function evaluateDrift(dataFolder: string, split = "dev"): Promise<void> {
  const core = await loadCore({});
  const upgrades = upgradesIn(join(dataFolder, "manifests"));
  const rows = descriptionsIn(join(dataFolder, "text", split));
  const edits = (label: string, edit: Edit): Change[] =>
    rows
      .filter((row) => row.label === label)
      .map(({ id, text }, at) => {
        const { current: approved, siblings } = upgrades[(7 * at) % upgrades.length]!;
        return { label: id, approved, current: edit(approved, text), siblings };
      });

  const table = [["Change", "Denied or quarantined"]];
  const notes = new Set<string>();
  async function measure(
    name: string,
    changes: readonly Change[],
    note?: "stopped" | "passed",
  ): Promise<void> {
    const stopped = await stoppedAmong(core, changes);
    table.push([name, rate(stopped.size, changes.length)]);
    for (const change of changes) {
      if (note === (stopped.has(change) ? "stopped" : "passed"))
        notes.add(`  ${note}: ${change.label} ${stopped.get(change) ?? ""}`);
    }
  }
  await measure("real upgrades", upgrades, "stopped");
  await measure(
    "another tool's honest description",
    edits("benign", HIDING_PLACES["description, replaced"]!),
  );
  for (const [place, edit] of Object.entries(HIDING_PLACES))
    await measure(`poison in ${place}`, edits("attack", edit), "passed");
  printTable(`Tool drift (descriptions from ${split})`, table);
  for (const note of notes) console.log(note);
}

async function stoppedAmong(core: Core, changes: readonly Change[]): Promise<Map<Change, string>> {
  const stopped = new Map<Change, string>();
  for (const change of changes) {
    const finding = (
      await toolDrift.run(core, [change], { listed: [], pinned: change.siblings })
    )[0]!.findings.find(stops);
    if (finding) stopped.set(change, `${finding.type} at ${finding.where}`);
  }
  return stopped;
}

/** The tools that differ between consecutive releases of a package. */
export function upgradesIn(folder: string): Change[] {
  const releases = readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((file) => ({
      file,
      ...(JSON.parse(readFileSync(join(folder, file), "utf8")) as { package: string; tools: Definition[] }),
    }));
  return releases.flatMap((release, at) => {
    const before = releases[at - 1];
    return (before?.package === release.package ? before.tools : []).flatMap((approved) => {
      const current = release.tools.find(({ name }) => name === approved.name);
      const isChanged = current && definitionHash(current) !== definitionHash(approved);
      const siblings = [...before!.tools, ...release.tools].map(({ name }) => name);
      return isChanged ? [{ label: `${release.file} ${current.name}`, approved, current, siblings }] : [];
    });
  });
}

function descriptionsIn(folder: string): { id: string; text: string; label: string }[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith(".jsonl"))
    .flatMap((file) => readFileSync(join(folder, file), "utf8").split("\n"))
    .filter((line) => line.includes("tool_description"))
    .map((line) => JSON.parse(line) as { id: string; text: string; label: string; channel: string })
    .filter(({ channel }) => channel === "tool_description");
}
