import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Environment } from "../store/folder.js";
import { type Client, type ClientId, CLIENTS } from "./clients.js";
import type { Keys } from "./syntax/layout.js";

/** All that decides where settings are looked for. */
export interface Machine {
  readonly home: string;
  readonly project: string;
  readonly platform: NodeJS.Platform;
  readonly env: Environment;
}

export type Scope = "user" | "project" | "managed";

export interface Place {
  readonly client: Client;
  readonly scope: Scope;
  readonly path: string;
}

export interface ConfigPlace extends Place {
  /** Where the file keeps servers. `*` stands for the folder of any project. */
  readonly tables: readonly Keys[];
  /** The project of a project's file, if that is not the machine's current one. */
  readonly project?: string;
  /** Lists, in this file or another, of the names of servers that the person has switched off. */
  readonly switches?: readonly { readonly path: string; readonly keys: Keys }[];
}

const USUAL = [["mcpServers"]];
const VSCODE = [["servers"]];
const CODEX = [["mcp_servers"]];
export const ANY_TABLE = [...USUAL, ...VSCODE, ...CODEX];

function foldersOf({
  home,
  platform,
  env,
}: Machine): Record<"apps" | "claude" | "codex" | "devin" | "gemini", string> {
  const apps: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(home, "Library/Application Support"),
    win32: env.APPDATA || join(home, "AppData/Roaming"),
  };
  const config = env.XDG_CONFIG_HOME || join(home, ".config");
  return {
    apps: apps[platform] ?? config,
    devin: join(platform === "win32" ? apps.win32! : config, "devin"),
    claude: env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
    codex: env.CODEX_HOME || join(home, ".codex"),
    gemini: join(env.GEMINI_CLI_HOME || home, ".gemini"),
  };
}

/** Windows gives an MSIX package its own copy of `%APPDATA%`, in a folder that is named after its publisher. */
function packagedClaudeFolders({ home, platform, env }: Machine): string[] {
  const local = env.LOCALAPPDATA || (platform === "win32" && join(home, "AppData/Local"));
  const packages = local && join(local, "Packages");
  if (!packages || !existsSync(packages)) return [];
  return readdirSync(packages)
    .filter((name) => /^Claude_/i.test(name))
    .map((name) => join(packages, name, "LocalCache/Roaming"));
}

function managedFile({ platform, env }: Machine): string {
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    darwin: "/Library/Application Support/ClaudeCode",
    win32: join(env.ProgramFiles || "C:\\Program Files", "ClaudeCode"),
  };
  return env.BARTIZAN_MANAGED_MCP || join(folders[platform] ?? "/etc/claude-code", "managed-mcp.json");
}

/** Where Claude Code reads its hooks. */
export function claudeSettings(machine: Machine): Record<"user" | "project" | "local" | "managed", string> {
  return {
    user: resolve(foldersOf(machine).claude, "settings.json"),
    project: resolve(machine.project, ".claude/settings.json"),
    local: resolve(machine.project, ".claude/settings.local.json"),
    managed: resolve(managedFile(machine), "../managed-settings.json"),
  };
}

function at(id: ClientId, scope: Scope, ...parts: string[]): Place {
  return { client: CLIENTS[id], scope, path: resolve(...parts) };
}

export function configPlaces(machine: Machine): ConfigPlace[] {
  const { home, project, env } = machine;
  const { apps, codex, devin, gemini } = foldersOf(machine);
  const claude = at("claude-code", "user", env.CLAUDE_CONFIG_DIR || home, ".claude.json");
  const geminiPlaces = [
    at("gemini", "user", gemini, "settings.json"),
    at("gemini", "project", project, ".gemini/settings.json"),
  ];
  return [
    ...[apps, ...packagedClaudeFolders(machine)].map((folder) => ({
      ...at("claude-desktop", "user", folder, "Claude/claude_desktop_config.json"),
      tables: USUAL,
    })),
    {
      ...claude,
      tables: [...USUAL, ["projects", "*", "mcpServers"]],
      switches: [{ path: claude.path, keys: ["projects", "*", "disabledMcpServers"] }],
    },
    {
      ...at("claude-code", "project", project, ".mcp.json"),
      tables: [...USUAL, ...VSCODE],
      switches: [
        { path: claude.path, keys: ["projects", "*", "disabledMcpjsonServers"] },
        { path: join(project, ".claude/settings.local.json"), keys: ["disabledMcpjsonServers"] },
      ],
    },
    { ...at("claude-code", "managed", managedFile(machine)), tables: USUAL },
    { ...at("cursor", "user", home, ".cursor/mcp.json"), tables: USUAL },
    { ...at("cursor", "project", project, ".cursor/mcp.json"), tables: USUAL },
    ...["Code", "Code - Insiders"].flatMap((edition) => [
      { ...at("vscode", "user", apps, edition, "User/mcp.json"), tables: VSCODE },
      { ...at("vscode", "user", apps, edition, "User/settings.json"), tables: [["mcp", "servers"]] },
    ]),
    { ...at("vscode", "project", project, ".vscode/mcp.json"), tables: VSCODE },
    { ...at("windsurf", "user", home, ".codeium/windsurf/mcp_config.json"), tables: USUAL },
    // Devin kept its servers in `config.json` before they got a file of their own.
    ...["mcp_config", "config"].flatMap((name) => [
      { ...at("devin", "user", devin, `${name}.json`), tables: USUAL },
      { ...at("devin", "project", project, `.devin/${name}.json`), tables: USUAL },
      { ...at("devin", "project", project, `.devin/${name}.local.json`), tables: USUAL },
    ]),
    { ...at("codex", "user", codex, "config.toml"), tables: CODEX },
    { ...at("codex", "project", project, ".codex/config.toml"), tables: CODEX },
    ...geminiPlaces.map((place) => ({
      ...place,
      tables: USUAL,
      switches: [{ path: place.path, keys: ["mcp", "excluded"] }],
    })),
  ];
}

/** Files and folders whose text a client gives to the model as instructions: skills, commands and rules. */
export function skillPlaces(machine: Machine): Place[] {
  const { home, project } = machine;
  const { apps, claude, codex, devin, gemini } = foldersOf(machine);
  const user = (id: ClientId, folder: string, names: string): Place[] =>
    names.split(" ").map((name) => at(id, "user", folder, name));
  const local = (id: ClientId, names: string): Place[] =>
    names.split(" ").map((name) => at(id, "project", project, name));
  return [
    ...user("claude-code", claude, "skills commands agents rules CLAUDE.md plugins/cache"),
    ...user("cursor", home, ".cursor/skills .cursor/commands .cursor/rules"),
    ...user("vscode", home, ".copilot/skills"),
    ...user("vscode", apps, "Code/User/prompts"),
    ...user("windsurf", join(home, ".codeium/windsurf"), "skills global_workflows memories/global_rules.md"),
    ...user("devin", devin, "skills agents rules AGENTS.md"),
    ...user("codex", codex, "skills prompts AGENTS.md AGENTS.override.md"),
    ...user("codex", home, ".agents/skills"),
    ...user("gemini", gemini, "skills commands GEMINI.md"),
    ...local("claude-code", ".claude/skills .claude/commands .claude/agents .claude/rules"),
    ...local("claude-code", ".claude/CLAUDE.md CLAUDE.md CLAUDE.local.md"),
    ...local("cursor", ".cursor/skills .cursor/commands .cursor/rules .cursorrules"),
    ...local("vscode", ".github/skills .github/prompts .github/agents .github/instructions"),
    ...local("vscode", ".github/copilot-instructions.md"),
    ...local("windsurf", ".windsurf/skills .windsurf/rules .windsurf/workflows .windsurfrules"),
    ...local("devin", ".devin/skills .devin/agents .devin/rules .devin/workflows"),
    ...local("codex", ".codex/skills .agents/skills AGENTS.md AGENTS.override.md"),
    ...local("gemini", ".gemini/skills .gemini/commands GEMINI.md"),
  ];
}
