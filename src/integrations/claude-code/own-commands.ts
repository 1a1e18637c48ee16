import { type Command, names, UNKNOWN } from "../../detectors/shell/command.js";
import { onlyReads, pathsNamedBy } from "../../detectors/shell/effects.js";
import { parseCommand } from "../../detectors/shell/index.js";
import { resolveIn } from "../../detectors/shell/paths.js";
import { activeArgumentsOf, filesWrittenBy, REMOVERS } from "../../detectors/shell/programs.js";
import { absolutePath, type Access, type OwnFiles } from "./own-files.js";

/** Bartizan's commands that are the person's to give. The first two are told by their words, whatever starts them. */
const COMMANDS: readonly (readonly [words: RegExp, does: string, needsLauncher: boolean])[] = [
  [/ tools (?:approve|allow|reject) /, "decides on a pinned tool or a held call", false],
  [/ exceptions trust /, "trusts a project's exceptions", true],
  [/ hook claude-code /, "changes or feeds Bartizan's hooks", false],
  [/ unprotect /, "takes MCP servers out from behind Bartizan", true],
  [/ protect /, "changes how MCP servers are protected", true],
  [/ keys (?:create|link|revoke|topup) /, "changes Bartizan's API keys", true],
  [
    / (?:npm|pnpm|yarn|bun) (?:\S+ ){0,4}(?:uninstall|unlink|remove|rm|un|r) (?:\S+ ){0,16}bartizan /,
    "uninstalls Bartizan",
    true,
  ],
  [
    /[ /](?:bartizan(?:@\S{1,40})?|cli\.cjs)(?: tools| keys| hook| exceptions)? \$/,
    "runs a Bartizan command that cannot be read in advance",
    true,
  ],
];
const LAUNCHER =
  /bartizan|\bcli\.cjs|\bstart\.js|\bcli\/main\.ts|\b(?:npm|pnpm|yarn|bun)\b[^\n;|&]{0,200}\bstart\b/i;
const WITHOUT_HOOKS = /disableAllHooks|(?:^|\s)--(?:bare|settings|setting-sources)\b|CLAUDE_CONFIG_DIR=/;
const PROSE_FILE = /\.(?:mdx?|txt|rst|html?)$/i;
/** Besides deleting, these can make a whole folder useless. */
const DISPLACES = names("mv trash chmod chown move-item");
/** Each look at a path asks the file system. Past this many, only paths with a telling name are looked at. */
const MAX_PATHS = 2000;

/** What a command line does to Bartizan through its own commands, if anything. */
export function ownCommandIn(text: string): string | undefined {
  const { commands, complete } = parseCommand(text);
  if (!complete) return "is too long or too deeply nested to check for changes to Bartizan";
  const spoken = commands.map(activeTextOf);
  const hasLauncher = LAUNCHER.test(text) || spoken.some((words) => LAUNCHER.test(words));
  for (const words of spoken) {
    const plain = words.split(/[\s,;()[\]"'`]+/).filter((word) => /^[^-]/.test(word));
    const line = ` ${plain.join(" ")} `;
    const found = COMMANDS.find(
      ([pattern, , needsLauncher]) => (hasLauncher || !needsLauncher) && pattern.test(line),
    );
    if (found) return found[1];
  }
  return undefined;
}

/** The words of a command that may come to be run: its own, its inline code, and what it saves as a script. */
function activeTextOf(command: Command): string {
  const { name, args, input, code, isWrapper } = command;
  const isSaved = filesWrittenBy(command).some((path) => !PROSE_FILE.test(path));
  const saved = isSaved ? [...args, input?.value ?? ""] : [];
  if (isWrapper || (isHarmless(command) && !isSaved) || onlyShows(command)) return "";
  return [name, ...(isHarmless(command) ? [] : activeArgumentsOf(command)), code?.value ?? "", ...saved].join(
    " ",
  );
}

/** After another option, `--help` could be that option's value. */
function onlyShows({ args, code }: Command): boolean {
  return (
    code === undefined && /^(?:--help|-h|--dry-run)$/.test(args.at(-1) ?? "") && !args.at(-2)?.startsWith("-")
  );
}

function isHarmless(command: Command): boolean {
  const { program, operands } = command;
  return (
    onlyReads(command) ||
    program === "mkdir" ||
    (program === "git" && /^(?:add|commit)$/.test(operands[0] ?? ""))
  );
}

/** What a command line does to Bartizan by any means that its words show. */
export function tamperingIn(text: string, cwd: string, own: OwnFiles): string | undefined {
  const byCommand = ownCommandIn(text);
  if (byCommand !== undefined) return byCommand;
  const { home, env } = own.machine;
  const expand = (path: string): string =>
    path
      .replace(/^~(?=\/|$)/, () => home)
      .replace(/\$\{?(\w+)\}?/g, (written, name: string) =>
        name === "HOME" ? home : name === "_" ? written : (env[name] ?? written),
      );
  const seen = new Set<string>();
  for (const command of parseCommand(text).commands) {
    const byClaude = claudeCommandIn(command, text, own);
    if (byClaude !== undefined) return byClaude;
    for (const [written, access] of accessesOf(command)) {
      const path = resolveIn(expand(command.folder), expand(written));
      const key = `${access} ${path}`;
      if (seen.has(key) || (seen.add(key).size > MAX_PATHS && !/claude|bartizan|mcp/i.test(written)))
        continue;
      const what = own.touchedBy(absolutePath(cwd, path), access);
      if (what !== undefined) return `${access === "reads" ? "reads" : "may change"} ${what}`;
    }
  }
  return undefined;
}

function claudeCommandIn(
  { program, args, operands }: Command,
  text: string,
  own: OwnFiles,
): string | undefined {
  if (!/^claude(?:-code)?(?:@|$)/.test(program)) return undefined;
  if (WITHOUT_HOOKS.test(args.join(" ")) || text.includes("CLAUDE_CONFIG_DIR="))
    return "starts Claude Code with other settings, which may leave out the hooks";
  return /(?:^| )mcp (?:remove|add)/.test(operands.join(" ")) && own.hasProxies
    ? "changes MCP servers, of which some are behind Bartizan"
    : undefined;
}

function accessesOf(command: Command): (readonly [string, Access])[] {
  const { program, operands, redirects, isWrapper, flags } = command;
  const onlyLooks = isHarmless(command);
  const accessOf = (path: string): Access => {
    if (onlyLooks || (program === "node" && path.endsWith("cli.cjs"))) return "reads";
    // What a copy writes is among the written files.
    if (program === "cp" && !flags.has("-l") && !flags.has("-s")) return "reads";
    if (program === "mv" && path === operands.at(-1) && !flags.has("-t")) return "writes";
    return REMOVERS.has(program) || DISPLACES.has(program) || path.includes("**") ? "removes" : "writes";
  };
  return [
    ...filesWrittenBy(command).map((path) => [path, "writes"] as const),
    ...redirects.map(({ path }) => [path, "reads"] as const),
    ...(isWrapper ? [] : namedPathsOf(command)).map((path) => [path, accessOf(path)] as const),
  ];
}

function namedPathsOf(command: Command): string[] {
  // An operand may hold a space, and an option's value may be a path.
  const words = activeArgumentsOf(command).filter((word) => /^[^-].* /.test(word) && !word.includes("\n"));
  return [...pathsNamedBy(command), ...words].filter((path) => path !== UNKNOWN);
}
