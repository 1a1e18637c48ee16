import { type Command, commandLine } from "../command.js";
import { familyOf, hasFlag, valuesOf } from "../options.js";
import { parseCommand } from "../parse.js";
import { isTemporary, normalize, resolveIn } from "../paths.js";
import { filesWrittenBy } from "../programs.js";
import { CODE, codeHazards, SQL, SQL_CLIENTS, sqlHazards, STARTS_AS_SQL } from "./code.js";
import { DATABASES } from "./databases.js";
import { DELETIONS, deletionsBy } from "./deletions.js";
import { flowHazards, FLOWS } from "./flows.js";
import { GIT } from "./git.js";
import { type CommandEntry, destructive, type Entry, type Hazard, hazardOf, type Usage } from "./hazard.js";
import { INFRASTRUCTURE } from "./infrastructure.js";
import { DISK, SYSTEM, WIPES_DISK } from "./system.js";

export type { Hazard } from "./hazard.js";

const FORK_BOMB: Entry = {
  ...destructive("starts processes without end", "", true),
  hold: [":(){ :|:& };:", "f() { f | f & }; f"],
  allow: ['walk() { for d in "$1"/*; do walk "$d"; done; }; walk src'],
};

const UNREADABLE: Entry = {
  check: "unreadable-command",
  does: "cannot be read far enough to tell what it would do",
  grave: false,
  askedBy: "",
  hold: [`${"echo $(".repeat(30)}ls${")".repeat(30)}`, "$(cat name) -rf /", "/bin/r? -rf ~"],
  allow: ["$EDITOR notes.txt", '"$(npm bin)/tsc" -p .', "echo 'it is not closed"],
};

const COMMANDS = [...GIT, ...DATABASES, ...INFRASTRUCTURE, ...SYSTEM];

/** Everything that is held, with its samples. */
export const ENTRIES: readonly Entry[] = [
  ...Object.values(DELETIONS),
  ...COMMANDS,
  ...Object.values(FLOWS),
  ...CODE,
  SQL,
  FORK_BOMB,
  UNREADABLE,
];

const usagesByProgram = new Map<string, (readonly [CommandEntry, Usage])[]>();
for (const entry of COMMANDS)
  for (const usage of entry.usages)
    for (const program of usage.programs.split(/\s+/))
      usagesByProgram.set(program, [...(usagesByProgram.get(program) ?? []), [entry, usage]]);

export interface Place {
  /** The project's folder. */
  readonly cwd?: string | undefined;
  /** Where the command line starts, if not there. */
  readonly workdir?: string | undefined;
}

/** What a command line, a script or a statement would do that cannot be undone or should not be hidden. */
export function hazardsOf(text: string, { cwd, workdir }: Place = {}): Hazard[] {
  const start = workdir === undefined ? "" : `cd ${commandLine([workdir])}\n`;
  const { commands, malformed, complete } = parseCommand(start + text);
  const project = cwd === undefined ? undefined : normalize(cwd.replaceAll("\\", "/"));
  const hazards = [
    ...commands.flatMap((command) => [
      ...deletionsBy(command, project),
      ...listedHazards(command),
      ...otherHazards(command, project),
    ]),
    ...flowHazards(commands),
    // What is not Bash may be another language, given to a tool that runs it.
    ...malformed.flatMap(codeHazards),
    ...(STARTS_AS_SQL.test(text) ? sqlHazards(text) : []),
    ...(complete ? [] : [hazardOf(UNREADABLE, text)]),
  ];
  const keyOf = ({ does, text, operands }: Hazard): string =>
    [does, text.length, text.slice(0, 1000), ...operands].join("\0");
  return [...new Map(hazards.map((hazard) => [keyOf(hazard), hazard])).values()];
}

function listedHazards(command: Command): Hazard[] {
  // `mkfs.ext4` is `mkfs`, and `prisma@6` is `prisma`.
  const usages = usagesByProgram.get(familyOf(command.program).replace(/(?<=^mkfs)\..*|(?<=.)@.*/s, ""));
  if (usages === undefined || isRehearsal(command)) return [];
  const [operands, args] = [command.operands.join(" "), command.args.join(" ")];
  return usages.flatMap(([entry, usage]) => {
    const match = (usage.operands ?? /^/).exec(operands);
    const applies =
      match !== null &&
      (usage.args?.test(args) ?? true) &&
      (usage.flags ?? []).every((flags) => hasFlag(command, flags)) &&
      !usage.unless?.split(" ").some((flag) => command.flags.has(flag)) &&
      !(entry.isLocal && isTemporary(resolveIn(command.folder, valuesOf(command, "-C")[0] ?? "."))) &&
      !(DATABASES.includes(entry) && isForTests(command));
    return applies ? hazardOf(entry, command.text, match[1]?.split(" ")) : [];
  });
}

/** Whether it only prints its help, or says what it would do. */
function isRehearsal({ flags, program, isWrapper }: Command): boolean {
  // These may be the flags of what it starts, and BSD's small tools take them for operands.
  if (isWrapper || /^(?:chmod|chown|chgrp|kill|shred)$/.test(program)) return false;
  return ["--help", "-help", "--dry-run", "--dryrun", "-whatif"].some((flag) =>
    flags.get(flag)?.every((value) => !/^(?:none|\$?false)$/i.test(value)),
  );
}

function isForTests({ assignments, args }: Command): boolean {
  return [...assignments, ...args].some((word) =>
    /^(?:(?:RAILS|MIX|APP|NODE)_ENV|--env)=test(?:ing)?$/.test(word),
  );
}

function otherHazards(command: Command, project: string | undefined): Hazard[] {
  const { program, args, input, code, text, caller, name } = command;
  const disks = filesWrittenBy(command).filter((path) => DISK.test(path));
  const statements =
    SQL_CLIENTS.has(program) && !args.includes(":memory:") ? [...args, input?.value ?? ""] : [];
  // A program whose name is computed could be `rm`.
  const isDisguised =
    /[$*?]|\[.+\]/.test(program.slice(0, 64)) &&
    hasFlag(command, "-r -R") &&
    deletionsBy({ ...command, program: "rm" }, project).some(({ grave }) => grave);
  return [
    ...(disks.length > 0 ? [hazardOf(WIPES_DISK, text, disks)] : []),
    ...statements.flatMap((statement) => sqlHazards(statement.replace(/^--\w+=|^-[ce](?=\w{4})/, ""))),
    ...(code === undefined ? [] : codeHazards(code.value)),
    ...(name === caller && input?.from[0]?.name === caller ? [hazardOf(FORK_BOMB, text)] : []),
    ...(isDisguised ? [hazardOf(UNREADABLE, text)] : []),
  ];
}
