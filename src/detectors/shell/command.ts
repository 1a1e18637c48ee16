import { posix } from "node:path";

/** Text as the shell would hand it on, with quotes removed and known variables filled in. */
export interface Word {
  readonly value: string;
  /** The commands whose output went into it. */
  readonly from: readonly Command[];
}

/** One program with its arguments. `sudo rm x` gives two: the wrapper, then what it starts. */
export interface Command extends Arguments {
  /** In lower case, without its folder or `.exe`. Empty when there are only assignments or redirections. */
  readonly program: string;
  /** The program as it was written. */
  readonly name: string;
  readonly args: readonly string[];
  /** `NAME=value`, for each assignment in front of it. */
  readonly assignments: readonly string[];
  readonly redirects: readonly Redirect[];
  /** Its source text, and that of the outermost pipeline that it is part of. */
  readonly text: string;
  readonly pipeline: string;
  /** Where `cd` has led. "." is the folder in which the command line starts. */
  readonly folder: string;
  /** Whether it runs in a new container that shares no files with the host. */
  readonly isIsolated: boolean;
  /** The name of the shell function that it is in. */
  readonly caller: string | undefined;
  readonly input: Word | undefined;
  /** The commands whose output reaches it, by a pipe, a substitution, a variable or a file. */
  readonly from: readonly Command[];
  /** Whether it only starts other commands, which are listed after it. */
  readonly isWrapper: boolean;
  /** What it runs that is not shell code: inline Python, say, or text that is known only at run time. */
  readonly code: Word | undefined;
}

export interface Arguments {
  /** `-rf` gives `-r` and `-f`, and `--depth=1` gives `--depth`. Each maps to the values that it was given. */
  readonly flags: ReadonlyMap<string, readonly string[]>;
  readonly operands: readonly string[];
}

export interface Redirect {
  readonly path: string;
  readonly writes: boolean;
}

export interface CommandLine {
  /** In the order in which they would start. Both branches of a condition are listed. */
  readonly commands: readonly Command[];
  /** The scripts in it that are not valid Bash, and so were also read with their quotes ignored. */
  readonly malformed: readonly string[];
  /** False when it is too long or too deeply nested to read to the end. */
  readonly complete: boolean;
}

/** Stands for text that is known only at run time. It is a variable, so an inner shell can parse it. */
export const UNKNOWN = "$_";

export function literal(value: string): Word {
  return { value, from: [] };
}

export function joined(words: readonly Word[], separator: string): Word {
  if (words.length === 1) return words[0]!;
  return {
    value: words.map(({ value }) => value).join(separator),
    from: [...new Set(words.flatMap(({ from }) => from))],
  };
}

export function programOf(name: string): string {
  return posix
    .basename(name)
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$/, "");
}

/** A set of names, written with spaces between them. */
export function names(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/**
 * Writes a list of words as a command line. Variables, wildcards and operators that stand alone are left unquoted,
 * since some tools pass such a list through a shell.
 */
export function commandLine(argv: readonly string[]): string {
  return argv
    .map((word) =>
      /^(?:[\w@%+=:,./~*$-]+|\|\|?|&&|;|>>?)$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`,
    )
    .join(" ");
}
