import { accessSync, constants, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import spawn from "cross-spawn";
import writeFileAtomic from "write-file-atomic";
import { type ConfigFile, ConfigProblem, readConfig } from "../../editors/config-file.js";
import { claudeSettings } from "../../editors/places.js";
import { Records } from "../../editors/protect/records.js";
import { findProgram, terminalPath } from "../../editors/search-path.js";
import { jsonc } from "../../editors/syntax/jsonc.js";
import { valueAt } from "../../editors/syntax/layout.js";
import { Reader } from "../../guard/reader.js";
import { HOOK_EVENTS } from "../../integrations/claude-code/events.js";
import type { HookOptions } from "../../integrations/claude-code/options.js";
import { SESSIONS_FOLDER } from "../../integrations/claude-code/session-files.js";
import {
  eventsFor,
  hookEntry,
  type Hooks,
  ownEntries,
  TOLERANT_RELEASE,
  withHooks,
} from "../../integrations/claude-code/settings.js";
import { dataFolder } from "../../store/folder.js";
import { isConfirmed, printProblems } from "../editors/edits.js";
import { shortPath, thisMachine } from "../editors/person.js";
import { Exit } from "../exit.js";
import { coreOf } from "../options.js";
import { paint, print, printable, printWarning } from "../terminal.js";

const SCOPES = ["user", "local", "project"] as const;

export interface InstallOptions extends HookOptions {
  readonly scope?: (typeof SCOPES)[number];
  readonly yes?: boolean;
  readonly dryRun?: boolean;
}

export async function install(options: InstallOptions): Promise<number> {
  // A policy or a rule that cannot be used would stop every step of the agent.
  const core = await coreOf(options);
  new Reader(core, core.policies.chosen);
  const path = claudeSettings(thisMachine())[options.scope ?? "user"];
  const events = eventsFor(claudeVersion());
  if (events.length < HOOK_EVENTS.length) {
    printWarning(
      `found no Claude Code ${TOLERANT_RELEASE} or newer on the PATH, so the commands that skills run are not hooked; once it is there, install again`,
    );
  }
  const outcome = await edit(path, { entry: hookEntry(options, dataFolder()), events }, options);
  if (outcome === "same") print(printable(`The hooks are already in ${shortPath(path)}.`));
  if (outcome === "written")
    print(paint("bold", "Installed the hooks. Restart Claude Code, and see them with /hooks."));
  return outcome === "failed" ? Exit.error : Exit.clean;
}

function claudeVersion(): string | undefined {
  const claude = findProgram("claude", terminalPath(thisMachine()));
  return claude && spawn.sync(claude, ["--version"], { encoding: "utf8", timeout: 10_000 }).stdout;
}

export async function uninstall(options: InstallOptions): Promise<number> {
  const settings = claudeSettings(thisMachine());
  const outcomes: Outcome[] = [];
  for (const path of new Set((options.scope ? [options.scope] : SCOPES).map((scope) => settings[scope])))
    outcomes.push(await edit(path, undefined, options));
  if (outcomes.every((outcome) => outcome === "same")) print("Found none of Bartizan's hooks.");
  if (outcomes.includes("failed")) return Exit.error;
  if (outcomes.includes("written")) {
    if (!options.scope) rmSync(join(dataFolder(), SESSIONS_FOLDER), { recursive: true, force: true });
    print(paint("bold", "Removed the hooks. Restart Claude Code."));
  }
  return Exit.clean;
}

type Outcome = "same" | "shown" | "written" | "failed";

async function edit(path: string, hooks: Hooks | undefined, options: InstallOptions): Promise<Outcome> {
  try {
    const file = readConfig(path);
    if (hooks && valueAt(file?.layout.value, ["disableAllHooks"]) === true)
      printWarning(`${shortPath(path)} sets disableAllHooks, so no hook will run`);
    const text = edited(path, file, hooks);
    if (text === (file?.text ?? text) && (file || !hooks)) return "same";
    show(path, file?.layout.value, jsonc.parse(text).value);
    if (options.dryRun) return "shown";
    if (!(await isConfirmed(`Change ${shortPath(path)}?`, { yes: options.yes }))) return "failed";
    write(path, hooks);
    return "written";
  } catch (error) {
    printProblems([ConfigProblem.from(path, error)]);
    return "failed";
  }
}

function edited(path: string, file: ConfigFile | undefined, hooks: Hooks | undefined): string {
  const isEmpty = !file || /^\s*(?:\{\s*\})?\s*$/.test(file.text);
  if (!isEmpty) return withHooks(file, hooks);
  if (!hooks) return file?.text ?? "";
  // There is no layout to follow.
  const text = withHooks({ path, mark: "", text: "{}", syntax: jsonc }, hooks);
  return `${JSON.stringify(JSON.parse(text), null, 2)}\n`;
}

/** The file is read again, because Claude Code may have saved it while the person was being asked. */
function write(path: string, hooks: Hooks | undefined): void {
  const file = readConfig(path);
  const text = edited(path, file, hooks);
  // Renaming a new file into place would get round a file that was made read-only.
  if (file) accessSync(path, constants.W_OK);
  const backup = file && new Records(process.env).backUp(path, file.mark + file.text);
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, (file?.mark ?? "") + text);
  print(printable(`Wrote ${shortPath(path)}.${backup ? ` Backup: ${shortPath(backup)}` : ""}`));
}

function show(path: string, before: unknown, after: unknown): void {
  print(paint("bold", printable(shortPath(path))));
  for (const [sign, settings] of [
    ["-", before],
    ["+", after],
  ] as const) {
    const events = new Map<string, string[]>();
    for (const event of HOOK_EVENTS) {
      for (const { entry } of ownEntries(settings, event))
        events.set(jsonc.value(entry), [...(events.get(jsonc.value(entry)) ?? []), event]);
    }
    for (const [entry, names] of events) {
      for (const line of [`  ${sign} hooks.{${names.join(", ")}}:`, `  ${sign}   ${entry}`])
        print(paint(sign === "-" ? "red" : "green", printable(line)));
    }
  }
  print("");
}
