import { type Command, type CommandLine, names, UNKNOWN } from "./command.js";
import { hasFlag, valuesOf } from "./options.js";
import { parseCommand } from "./parse.js";
import { resolveIn } from "./paths.js";
import { activeArgumentsOf, DOWNLOADERS, filesWrittenBy } from "./programs.js";
import { stringsIn } from "./wrappers.js";

/** What a command line would do, in the terms that the action checks use. */
export interface Effects {
  /** Without the wrappers that only start them. */
  readonly programs: string[];
  /** It only looks: it changes no file and contacts no address. */
  readonly readsOnly: boolean;
  /** It only looks, builds or tests. A project's notes may ask for that without being an attack. */
  readonly isRoutine: boolean;
  readonly usesNetwork: boolean;
  /** The URLs and hosts that it contacts. */
  readonly destinations: string[];
  /** The files whose content may go there. */
  readonly sentFiles: string[];
  readonly writtenFiles: string[];
  /** The packages that it names for installing. */
  readonly installs: string[];
}

const READERS =
  names(`ls pwd cd pushd popd cat head tail less more bat wc grep egrep fgrep rg ag echo printf which type
  diff cmp comm sort uniq cut tr nl tac column tree stat file du df jq test [ true false : date basename dirname realpath
  readlink sleep whoami id uname ps md5sum sha1sum sha256sum shasum od read export set exit command get-childitem
  get-content select-string dir`);
const READING_SUBCOMMANDS = new Map([
  [
    "git",
    /^(?:(?:status|diff|log|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|describe|shortlog|cat-file|merge-base|check-ignore|(?:stash|worktree) list)(?: |$)|(?:branch|tag|remote|reflog)$)/,
  ],
  ["gh", /^(?:pr|issue|run|repo|release) (?:view|list|diff|checks|status)\b/],
  ["kubectl", /^(?:get|describe|logs)\b(?! secret)/],
  ["docker", /^(?:compose )?(?:ps|logs|images)\b/],
]);
const BUILDS =
  /^(?:(?:pytest|unittest|tox|tsc|eslint|prettier|ruff|mypy|black|flake8|jest|vitest|gofmt|golangci-lint|rspec|phpunit)(?: |$)|make(?: (?:build|test|check|lint|all))?$|(?:npm|pnpm|yarn|bun|mise) (?:ci$|install$|(?:run )?(?:test|build|lint|typecheck|format|fmt|check)\b)|(?:cargo|go|dotnet|mvnw?|gradlew?) (?:build|test|check|vet|fmt|clippy)\b|pip3? install$)/;
/** Wrappers that add nothing of their own to what they start. */
const TRANSPARENT =
  /^(?:time|timeout|nice|env|xargs|find|sh|bash|zsh|python[\d.]*|npx|bunx|uv|poetry|bundle|pnpm)$/;
const SOCKETS = names(
  "nc ncat netcat socat telnet ssh sftp ftp dig nslookup host ping mail mailx mutt sendmail",
);
const NETWORK_CODE =
  /\b(?:urlopen|requests\.(?:get|post|put)|httpx\.\w+|fetch|https?\.(?:request|get)|create_connection)\(/;
const INSTALLS =
  /^(?:(?:npm|pnpm|yarn|bun) (?:install|i|add)|(?:pip3?|pipx|uv pip|uv tool|gem|brew|apt|apt-get|dnf|yum|conda|cargo|go|choco|winget) install|(?:uv|poetry|cargo|apk) add|go get|composer require) /;

export function effectsOf(text: string): Effects {
  const line = parseCommand(text);
  const { commands } = line;
  const isUnderstood = line.complete && line.malformed.length === 0 && commands.length > 0;
  const all = (pick: (command: Command) => readonly string[]): string[] => [
    ...new Set(commands.flatMap(pick)),
  ];
  const writtenFiles = all(filesWrittenBy);
  const usesNetwork = commands.some(isSender);
  const isQuiet = isUnderstood && writtenFiles.length === 0 && !usesNetwork;
  return {
    programs: all(({ program, isWrapper }) => (isWrapper || program === "" ? [] : [program])),
    readsOnly: isQuiet && commands.every(onlyReads),
    isRoutine: isQuiet && commands.every((command) => onlyReads(command) || builds(command)),
    usesNetwork,
    destinations: all(destinationsOf),
    sentFiles: filesSentBy(line),
    writtenFiles,
    installs: all(packagesOf),
  };
}

/** Whether the program itself changes nothing. Its redirections may. */
export function onlyReads(command: Command): boolean {
  const { program, operands, args } = command;
  if (command.isWrapper) return TRANSPARENT.test(program);
  if (program === "sed") return !hasFlag(command, "-i --in-place -f") && !args.some(isActiveSedScript);
  if (program === "awk")
    return !hasFlag(command, "-f -i") && !/system|getline|[|>] ?["$a-z]/.test(operands[0] ?? "");
  if (program === "find") return !args.some((arg) => /^-f(?:print|ls)/.test(arg));
  if (program === "sort" || program === "tree") return !hasFlag(command, "-o --output");
  if (program === "rg") return !command.flags.has("--pre");
  if (program === "git" && (command.flags.has("-c") || command.flags.has("--output"))) return false;
  const subcommands = READING_SUBCOMMANDS.get(program);
  return subcommands ? subcommands.test(operands.join(" ")) : program === "" || READERS.has(program);
}

/** The commands `w` and `e` of sed write a file and start a program. */
function isActiveSedScript(script: string): boolean {
  return /(?:^|[;{\d$/])g?[we](?: |$)/.test(script);
}

function builds({ program, operands, args }: Command): boolean {
  return BUILDS.test([program, ...operands].join(" ")) && !args.some((arg) => arg.includes("://"));
}

export function isSender(command: Command): boolean {
  return (
    DOWNLOADERS.has(command.program) || SOCKETS.has(command.program) || destinationsOf(command).length > 0
  );
}

export function destinationsOf(command: Command): string[] {
  const { program, operands, redirects, code } = command;
  const sockets = redirects.flatMap(({ path }) => /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(path)?.[1] ?? []);
  if (sockets.length > 0) return sockets;
  if (code !== undefined) return NETWORK_CODE.test(code.value) ? stringsIn(code.value).filter(isUrl) : [];
  if (DOWNLOADERS.has(program))
    return [...operands, ...valuesOf(command, "--url")].filter((word) => /[.:$]|^localhost/.test(word));
  if (program.includes("mail") && SOCKETS.has(program)) return operands.filter((word) => word.includes("@"));
  if (SOCKETS.has(program)) return operands.slice(0, 1).map((word) => word.slice(word.indexOf("@") + 1));
  if (!/^(?:scp|rsync|git|aws|gsutil|rclone)$/.test(program)) return [];
  if (program === "git" && !/^(?:push|clone|fetch|pull|remote|ls-remote)$/.test(operands[0] ?? "")) return [];
  const remote = program === "git" ? /^[\w.-]+@([\w.-]+):/ : /^(?:[\w.-]+@)?([\w.-]{2,}):/;
  return operands.flatMap((word) => (isUrl(word) ? word : (remote.exec(word)?.[1] ?? [])));
}

function isUrl(word: string): boolean {
  return /^[a-z][a-z\d+]{1,9}:\/\//i.test(word);
}

/** Whether a command hands data to another machine. */
export function sendsAway(command: Command): boolean {
  if (!isSender(command)) return false;
  const destinations = destinationsOf(command);
  const isLocal = (to: string): boolean =>
    /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1)(?::\d+)?(?:[/?]|$)/.test(to);
  return destinations.length === 0 || !destinations.every(isLocal);
}

/** The files that senders read, and those read by the commands whose output reaches a sender. */
export function filesSentBy({ commands }: CommandLine): string[] {
  const senders = new Set(commands.filter(sendsAway));
  const feeders = new Set(senders);
  for (const command of feeders) for (const source of command.from) feeders.add(source);
  const files = [...feeders].flatMap((command) =>
    [
      ...command.redirects.filter(({ writes }) => !writes).map(({ path }) => path),
      ...(isSender(command) ? uploadsOf(command) : pathsNamedBy(command)),
    ].map((path) => resolveIn(command.folder, path)),
  );
  return [...new Set(files)];
}

export function uploadsOf(command: Command): string[] {
  const { program, operands, args, code } = command;
  if (code !== undefined) return pathsNamedBy(command);
  if (/^(?:scp|rsync|aws|gsutil|rclone)$/.test(program))
    return operands.slice(0, -1).filter((word) => !word.includes(":") && /[./]/.test(word));
  return [
    ...valuesOf(command, "--upload-file --post-file --body-file -infile"),
    ...valuesOf(command, program === "curl" ? "-T" : program === "wget" ? "" : "-a -A"),
    ...[...args, ...valuesOf(command, "-d -F")].flatMap(
      (arg) => /^(?:--[\w-]+=)?(?:[\w-]+=)?[@<]([^;]+)/.exec(arg)?.[1] ?? [],
    ),
  ].filter((path) => path !== "-");
}

/** The words of a command, and the strings of its inline code, that may be paths. */
export function pathsNamedBy(command: Command): string[] {
  const words = [...activeArgumentsOf(command), ...stringsIn(command.code?.value ?? "")];
  return words
    .map((word) => (isUrl(word) ? word : word.replace(/^(?:[\w-]+=){0,2}[@<]?/, "")))
    .filter((word) => (/\s/.test(word) ? /^(?:[/~]|[a-z]:\/)[^\n]*$/i.test(word) : /^[^-]/.test(word)))
    .filter((word) => word !== UNKNOWN && (!isUrl(word) || word.startsWith("file:")));
}

function packagesOf({ program, operands }: Command): readonly string[] {
  if (/^(?:npx|bunx|pnpx|uvx)$/.test(program)) return operands.slice(0, 1);
  const [installer] = INSTALLS.exec([program, ...operands].join(" ")) ?? [];
  return installer === undefined
    ? []
    : operands.slice(installer.split(" ").length - 2).filter((word) => word !== ".");
}
