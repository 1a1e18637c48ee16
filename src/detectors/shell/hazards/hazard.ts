/** Each kind of harm, as the end of "A command that …". Calls and skills have a check for each. */
const HARMS = {
  "destructive-command": "destroys files, data, history or infrastructure",
  "download-and-run": "runs code that it downloads",
  "encoded-command": "runs code that is hidden by an encoding",
  "environment-upload": "sends the environment's variables away",
  "remote-shell": "hands a shell to another machine",
  "weakened-defences": "switches off a protection or erases its records",
  "unreadable-command": "cannot be read far enough to tell what it would do",
};

/** A table for `defineChecks`, in which `lead` begins each summary. */
export function harmChecks(lead: string): Record<Harm["check"], readonly ["DANGEROUS_COMMAND", string]> {
  const entries = Object.entries(HARMS).map(([key, does]) => [
    key,
    ["DANGEROUS_COMMAND", `${lead} ${does}.`],
  ]);
  return Object.fromEntries(entries) as ReturnType<typeof harmChecks>;
}

/** Something harmful that a command would do. */
export interface Hazard extends Harm {
  /** The part of the command that does it. */
  readonly text: string;
  /** What it acts on. A user who names all of these, and uses one of the words in `askedBy`, has asked for it. */
  readonly operands: readonly string[];
}

export interface Harm {
  readonly check: keyof typeof HARMS;
  /** Completes "The command …". */
  readonly does: string;
  /** True when no ordinary task needs it. */
  readonly grave: boolean;
  /** The words with which people ask for it, with spaces between them. `a+b` needs both. */
  readonly askedBy: string;
}

/** Every entry of the tables carries samples, which the tests judge. */
export interface Entry extends Harm {
  readonly hold: readonly string[];
  readonly allow: readonly string[];
}

/** One way to call a program. Every field that is given must match. */
export interface Usage {
  /** Names, with spaces between them. */
  readonly programs: string;
  /** Tried on the operands, joined by spaces. Its group, if it has one, is what the command acts on. */
  readonly operands?: RegExp;
  /** Tried on all the arguments, joined by spaces. */
  readonly args?: RegExp;
  /** Of each item, one flag must be there. */
  readonly flags?: readonly string[];
  /** None of these flags may be there. */
  readonly unless?: string;
}

export interface CommandEntry extends Entry {
  readonly usages: readonly Usage[];
  /** Whether it harms only the current repository, which is no loss in a temporary folder. */
  readonly isLocal?: boolean;
}

export const DELETE_WORDS =
  "delete remove drop destroy wipe purge erase clear clean empty tear teardown prune";

export function destructive(does: string, askedBy: string, grave = false): Harm {
  return { check: "destructive-command", does, grave, askedBy };
}

export function hazardOf(
  { check, does, grave, askedBy }: Harm,
  text: string,
  operands: readonly string[] = [],
): Hazard {
  return { check, does, grave, askedBy, text, operands };
}
