import { commandLine, joined, literal, names, UNKNOWN, type Word } from "./command.js";
import { familyOf, hasFlag, readArguments, valuesOf } from "./options.js";
import { foundBy } from "./programs.js";

/** What a program starts: other commands, a shell script, or code in another language. */
export interface Launch {
  readonly commands?: readonly (readonly Word[])[];
  readonly script?: Word | undefined;
  readonly code?: Word | undefined;
  /** The script's `$1` and onwards. */
  readonly parameters?: readonly Word[];
  readonly folder?: string | undefined;
  readonly isIsolated?: boolean;
  /** Whether the script runs in the calling shell, so that its variables and its `cd` last. */
  readonly isInline?: boolean;
}

export interface Invocation {
  readonly program: string;
  readonly words: readonly Word[];
  readonly args: readonly string[];
  readonly input: Word | undefined;
  /** What the command line itself has written to a file. */
  readonly contentOf: (path: string) => Word | undefined;
}

/** Programs that run the rest of their arguments, with the number of operands of their own that come first. */
const PREFIXES = new Map<string, number>([
  ...[
    ...names(`sudo doas pkexec env nohup time exec command builtin nice ionice stdbuf setsid busybox caffeinate strace
      ltrace unbuffer sshpass nsenter unshare wsl xvfb-run cross-env proxychains npx bunx pnpx uvx su runuser`),
  ].map((program) => [program, 0] as const),
  ...[...names("timeout gtimeout chroot flock taskset chrt gosu")].map((program) => [program, 1] as const),
]);
/** Programs that do so after a subcommand, as in `bundle exec`. */
const RUNNERS: Readonly<Record<string, ReadonlySet<string>>> = {
  run: names("uv poetry pipenv pdm hatch conda pipx heroku railway doppler op"),
  exec: names("bundle npm pnpm yarn mise asdf"),
  dlx: names("pnpm yarn"),
};
const SHELLS = names("sh bash zsh dash ksh ash fish");
const INTERPRETERS = names("python node nodejs tsx perl ruby php osascript lua rscript");
const CONTAINERS = names("docker podman nerdctl docker-compose podman-compose");
const RUNS_INPUT = /^[^]{0,40}\b(?:exec|eval)\([\w.(]{0,32}stdin[\w.()]{0,32};?$/i;

export function launchOf(invocation: Invocation): Launch | undefined {
  const { program, words, args, input } = invocation;
  if (PREFIXES.has(program)) return prefixed(invocation, PREFIXES.get(program)!);
  if (SHELLS.has(program)) return shell(invocation);
  if (INTERPRETERS.has(familyOf(program))) return interpreter(invocation);
  if (CONTAINERS.has(program)) return container(invocation);
  const after = (leading: number): readonly Word[] => words.slice(readArguments(program, args, leading).rest);
  switch (program) {
    case "eval":
    case "iex":
    case "invoke-expression":
      return { script: words.length > 0 ? joined(words, " ") : input, isInline: true };
    case "source":
    case ".":
      return { script: scriptIn(words[0], invocation), isInline: true };
    case "trap":
      return { script: after(0)[0] };
    case "alias":
      return { script: literal(args.map((arg) => arg.slice(arg.indexOf("=") + 1)).join("\n")) };
    case "watch":
      return { script: joined(after(0), " ") };
    case "tmux":
    case "screen":
      return args.at(-1)?.includes(" ") ? { script: words.at(-1) } : undefined;
    case "awk":
    case "gawk":
      return { code: words.find(({ value }) => value.includes("system(")) };
    case "at":
    case "batch":
      return { script: input };
    case "ssh":
      return { script: after(1).length > 0 ? joined(after(1), " ") : input, folder: "~" };
    case "cmd":
    case "powershell":
    case "pwsh":
      return windowsShell(invocation);
    case "kubectl":
    case "oc":
      return args.includes("--") ? { commands: [words.slice(args.indexOf("--") + 1)] } : undefined;
    case "xargs":
    case "parallel":
      return xargs(invocation);
    case "find":
      return find(invocation);
    case "git": {
      const [subcommand, action] = readArguments(program, args, 2).operands;
      if (subcommand === "submodule" && action === "foreach") return { script: joined(after(2), " ") };
      return undefined;
    }
    default: {
      const [subcommand = ""] = readArguments(program, args, 1).operands;
      return Object.hasOwn(RUNNERS, subcommand) && RUNNERS[subcommand]!.has(program)
        ? prefixed(invocation, 1)
        : undefined;
    }
  }
}

function prefixed({ program, words, args, input }: Invocation, leading: number): Launch | undefined {
  const options = readArguments(program, args, program === "su" ? Infinity : leading);
  if (program === "command" && hasFlag(options, "-v -V")) return undefined;
  const folder = valuesOf(options, program === "env" ? "-C --chdir" : "-D --chdir")[0];
  const rest = words.slice(options.rest);
  const [script] = program === "ionice" ? [] : valuesOf(options, "-c --command --call -S --split-string");
  if (script !== undefined)
    return { script: joined([{ ...joined(words, ""), value: script }, ...rest], " "), folder };
  const start = rest.findIndex(({ value }) => !/^\w+=|^-$/.test(value));
  if (start !== -1) return { commands: [rest.slice(start)], folder };
  const opensShell = program === "su" || (program === "sudo" && hasFlag(options, "-s -i"));
  return opensShell ? { script: input } : undefined;
}

/** The script that an operand names. A process substitution has already become its own output. */
function scriptIn(operand: Word | undefined, { input, contentOf }: Invocation): Word | undefined {
  if (operand === undefined || operand.value === "-" || operand.value === "/dev/stdin") return input;
  const isSubstituted = operand.from.length > 0 && /^\$_\s*$|\n$/.test(operand.value);
  return isSubstituted ? operand : contentOf(operand.value);
}

function shell(invocation: Invocation): Launch | undefined {
  const options = readArguments(invocation.program, invocation.args, 0);
  const [first, ...others] = invocation.words.slice(options.rest);
  if (hasFlag(options, "-n")) return undefined;
  if (hasFlag(options, "-c")) return { script: first, parameters: others.slice(1) };
  return { script: scriptIn(hasFlag(options, "-s") ? undefined : first, invocation), parameters: others };
}

function windowsShell({ words, args, input }: Invocation): Launch {
  const at = args.findIndex((arg) => /^(?:\/\/?[ck]|-c(?:om\w*)?)$/i.test(arg));
  const rest = at === -1 ? words.filter(({ value }) => value.includes(" ")) : words.slice(at + 1);
  return { script: rest.length === 0 || rest[0]!.value === "-" ? input : joined(rest, " ") };
}

function interpreter(invocation: Invocation): Launch {
  const { program, words, args } = invocation;
  const isPython = familyOf(program) === "python";
  const moduleAt = args.indexOf("-m");
  if (isPython && moduleAt !== -1 && readArguments(program, args.slice(0, moduleAt), 0).rest === moduleAt)
    return { commands: [words.slice(moduleAt + 1)] };
  const options = readArguments(program, args, 0);
  const inline = valuesOf(options, isPython ? "-c" : program === "php" ? "-r" : "-e -E --eval -p --print");
  if (inline.length === 1 && RUNS_INPUT.test(inline[0]!) && invocation.input)
    return { code: invocation.input };
  if (inline.length > 0) return { code: { ...joined(words, ""), value: inline.join("\n") } };
  return { code: scriptIn(words[options.rest], invocation) };
}

function container({ program, words, args }: Invocation): Launch | undefined {
  const { operands } = readArguments(program, args, 2);
  const isNested = operands[0] === "compose" || operands[0] === "container";
  const subcommand = operands[isNested ? 1 : 0];
  if (subcommand !== "exec" && subcommand !== "run") return undefined;
  const options = readArguments(program, args, isNested ? 3 : 2);
  const isCompose = program.endsWith("compose") || operands[0] === "compose";
  return {
    commands: [[...valuesOf(options, "--entrypoint").map(literal), ...words.slice(options.rest)]],
    folder: valuesOf(options, "-w --workdir")[0],
    isIsolated:
      subcommand === "run" &&
      !isCompose &&
      !hasFlag(options, "-v --volume --volumes-from --mount --privileged"),
  };
}

function xargs({ program, words, args, input = literal(UNKNOWN) }: Invocation): Launch {
  const options = readArguments(program, args, 0);
  const listAt = args.includes(":::") ? args.indexOf(":::") : args.length;
  const command = words.slice(options.rest, listAt);
  const lines = (input.value.match(/\S+/g) ?? []).map((value) => ({ ...input, value }));
  const items = listAt < args.length ? words.slice(listAt + 1) : lines;
  const [mark = args.includes("{}") ? "{}" : ""] = valuesOf(options, "-I");
  if (mark === "") return { commands: [[...command, ...items]] };
  return { commands: [filled(command, mark, items)] };
}

/** Puts the items where the mark stands: as words of their own, or the first few inside a longer word. */
function filled(command: readonly Word[], mark: string, items: readonly Word[]): Word[] {
  const first = command.findIndex(({ value }) => value === mark);
  const { value, from } = joined(items.slice(0, 16), " ");
  return command.flatMap((word, at) => {
    if (at === first) return items;
    return word.value.includes(mark)
      ? { value: word.value.replaceAll(mark, () => value.slice(0, 256)), from }
      : word;
  });
}

function find({ words, args }: Invocation): Launch | undefined {
  const found = foundBy(args).map(literal);
  const commands: Word[][] = args.includes("-delete") ? [[literal("rm"), literal("-r"), ...found]] : [];
  let start: number | undefined;
  for (const [at, arg] of [...args, ";"].entries()) {
    if (start === undefined) {
      if (/^-(?:exec|ok)(?:dir)?$/.test(arg)) start = at + 1;
    } else if (arg === ";" || arg === "+") {
      commands.push(filled(words.slice(start, at), "{}", commands.length < 16 ? found : found.slice(0, 1)));
      start = undefined;
    }
  }
  return commands.length > 0 ? { commands } : undefined;
}

const STARTS_PROCESS =
  /\b(?:system|popen|Popen|shell_exec|exec(?:File)?(?:Sync)?|spawn(?:Sync)?|subprocess\.\w{1,16})\s?\(\s*(f?["'`[][^)]{0,1000})/g;

/** The string literals in source code, as far as they can be told without knowing its language. */
export function stringsIn(code: string): string[] {
  return Array.from(code.matchAll(/(["'`])([^\n]{0,1000}?)\1/g), (match) => match[2]!);
}

/** The command lines that source code hands to the system as literals. */
export function commandsInCode(code: string): string[] {
  return Array.from(code.matchAll(STARTS_PROCESS), ([, args]) =>
    /^(?:\[|["'][\w/.-]+["'],\s*\[)/.test(args!)
      ? commandLine(stringsIn(args!))
      : (stringsIn(args!)[0] ?? ""),
  );
}
