import { type Command, joined, literal, programOf, type Redirect, UNKNOWN, type Word } from "./command.js";
import { listOf } from "./expansion.js";
import { readArguments } from "./options.js";
import { resolveIn } from "./paths.js";
import { filesWrittenBy, outputOf } from "./programs.js";
import { commandsInCode, type Launch, launchOf } from "./wrappers.js";

/** Where a command stands: the state of its shell, and what surrounds it. */
export interface Context {
  readonly scope: { folder: string; previousFolder?: string; readonly variables: Map<string, Word> };
  /** The script that the syntax tree's positions refer to. */
  readonly source: string;
  readonly depth: number;
  readonly input?: Word | undefined;
  readonly pipeline?: string;
  readonly caller?: string;
  readonly isIsolated?: boolean;
}

interface Written {
  readonly text: string;
  readonly redirects?: readonly Redirect[];
  readonly assignments?: readonly string[];
}

/** The command line is past a limit of size or nesting. */
export class LimitError extends Error {}

/** Where a program that was just installed is found by its name alone. */
const ON_PATH = ["/usr/local/bin", "/usr/bin", "~/.local/bin", "~/bin"];
const MAX_DEPTH = 24;
const MAX_COMMANDS = 10_000;
const MAX_FOLDER = 1024;
/** Loops, variables and inner shells may multiply the text to be read by this much, beyond a fixed allowance. */
const GROWTH = 12;
const ALLOWANCE = 500_000;

export function subshellOf(context: Context): Context {
  if (context.depth >= MAX_DEPTH) throw new LimitError();
  const { scope, depth } = context;
  return { ...context, depth: depth + 1, scope: { ...scope, variables: new Map(scope.variables) } };
}

/** Works out what simple commands would start, print and write, without running any. */
export class Runner {
  readonly commands: Command[] = [];
  /** What the command line has written so far, by path. */
  readonly #files = new Map<string, Word>();
  #budget: number;

  constructor(
    size: number,
    private readonly readScript: (script: string, context: Context) => Word,
  ) {
    this.#budget = ALLOWANCE + GROWTH * size;
  }

  charge(size: number): void {
    if ((this.#budget -= size) < 0) throw new LimitError();
  }

  variable(name: string, { scope }: Context): Word | undefined {
    const preset = name === "HOME" ? "~" : name === "PWD" ? scope.folder : name === "IFS" ? " " : undefined;
    const word = scope.variables.get(name) ?? (preset === undefined ? undefined : literal(preset));
    this.charge((word?.value.length ?? 0) + (word?.from.length ?? 0));
    return word;
  }

  contentOf(path: string, { scope }: Context): Word | undefined {
    const content = this.#files.size === 0 ? undefined : this.#files.get(resolveIn(scope.folder, path));
    this.charge(content?.from.length ?? 0);
    return content;
  }

  withParameters(context: Context, parameters: readonly Word[]): Context {
    const { variables } = context.scope;
    for (const [at, word] of parameters.slice(0, 9).entries()) variables.set(String(at + 1), word);
    for (const all of ["@", "*"]) variables.set(all, listOf(parameters));
    return context;
  }

  /** Records a command and whatever it starts. Gives what it would print. */
  run(all: readonly Word[], written: Written, context: Context): Word {
    if (this.commands.length >= MAX_COMMANDS) throw new LimitError();
    const { scope, input } = context;
    for (const { value, from } of [...all, ...(input ? [input] : [])])
      this.charge(value.length + from.length + 1 + (scope.folder.length >> 4));
    const [name = literal(""), ...words] = all;
    const program = programOf(name.value);
    const args = words.map(({ value }) => value);
    const contentOf = (path: string): Word | undefined => this.contentOf(path, context);
    const ownScript = name.value.includes("/")
      ? contentOf(name.value)
      : ON_PATH.map((folder) => contentOf(`${folder}/${name.value}`)).find(Boolean);
    const launch = ownScript
      ? launchOfFile(ownScript, words)
      : launchOf({ program, words, args, input, contentOf });
    const { flags, operands } = readArguments(program, args);
    const files = args.flatMap((arg) => contentOf(arg.replace(/^[\w-]*=?@/, "")) ?? []);
    const command: Command = {
      program,
      name: name.value,
      args,
      flags,
      operands,
      text: written.text,
      assignments: written.assignments ?? [],
      redirects: written.redirects ?? [],
      pipeline: context.pipeline ?? written.text,
      folder: scope.folder,
      isIsolated: context.isIsolated ?? false,
      caller: context.caller,
      input,
      from: [...new Set([...words, ...files, ...(input ? [input] : [])].flatMap(({ from }) => from))],
      isWrapper: launch?.script !== undefined || (launch?.commands?.[0]?.length ?? 0) > 0,
      code: name.value.startsWith(UNKNOWN) && !name.value.includes("/") ? name : launch?.code,
    };
    this.commands.push(command);
    changeScope(command, scope);
    const started = launch === undefined ? [] : this.#launch(launch, command, context);
    const printed = command.isWrapper ? joined(started, "") : literal(outputOf(command, contentOf));
    const output = { value: printed.value, from: [command, ...printed.from] };
    this.charge(output.value.length);
    this.#write(command, output, files[0]);
    return output;
  }

  #launch(launch: Launch, { text }: Command, context: Context): Word[] {
    const { script, code, commands = [], parameters = [], folder } = launch;
    this.charge(context.scope.variables.size);
    const inner = {
      ...subshellOf(context),
      ...(launch.isInline && { scope: context.scope }),
      ...(launch.isIsolated && { isIsolated: true }),
    };
    if (folder !== undefined) inner.scope.folder = resolveIn(inner.scope.folder, folder).slice(0, MAX_FOLDER);
    if (script !== undefined) {
      // The parts of the script that are not known yet keep their origin.
      inner.scope.variables.set(UNKNOWN.slice(1), { value: UNKNOWN, from: script.from });
      if (parameters.length > 0) this.withParameters(inner, parameters);
      const input = script === context.input ? undefined : context.input;
      return [this.readScript(script.value, { ...inner, input })];
    }
    if (code !== undefined) {
      this.charge(code.value.length);
      return commandsInCode(code.value).map((line) => this.readScript(line, inner));
    }
    return commands.filter((words) => words.length > 0).map((words) => this.run(words, { text }, inner));
  }

  #write(command: Command, output: Word, copied: Word | undefined): void {
    const content =
      /^(?:cp|mv|install)$/.test(command.program) && copied ? { ...output, value: copied.value } : output;
    for (const path of filesWrittenBy(command)) {
      const key = resolveIn(command.folder, path);
      const before = this.#files.get(key);
      // A file is often built by appending, so what it held before is kept.
      const after = before === undefined ? content : joined([before, content], "\n");
      this.charge(key.length + after.from.length + (after.value.length >> 4));
      this.#files.set(key, after);
    }
  }
}

function launchOfFile(content: Word, parameters: readonly Word[]): Launch {
  return /^#![^\n]{0,80}(?:python|node|perl|ruby|php)/.test(content.value)
    ? { code: content }
    : { script: content, parameters };
}

function changeScope({ program, operands, input }: Command, scope: Context["scope"]): void {
  if (/^(?:cd|pushd|popd|chdir|set-location)$/.test(program)) {
    const [target = "~"] = program === "popd" ? ["-"] : operands;
    const next = target === "-" ? (scope.previousFolder ?? UNKNOWN) : resolveIn(scope.folder, target);
    if (next.length > MAX_FOLDER) throw new LimitError();
    [scope.previousFolder, scope.folder] = [scope.folder, next];
  } else if (program === "read") {
    for (const name of operands) scope.variables.set(name, input ?? literal(UNKNOWN));
  } else if (program === "unset") {
    for (const name of operands) scope.variables.set(name, literal(""));
  }
}
