// Which of the paths and addresses in a command line it really uses.
import { type Command, names } from "./command.js";
import { filesSentBy, isSender, pathsNamedBy, uploadsOf } from "./effects.js";
import { valuesOf } from "./options.js";
import { parseCommand } from "./parse.js";
import { resolveIn } from "./paths.js";
import { activeArgumentsOf, filesWrittenBy, REMOVERS } from "./programs.js";

export interface FileUse {
  /** From the folder in which the command line starts. */
  readonly path: string;
  readonly isWritten: boolean;
  /** Whether its content may go to another machine. */
  readonly isSent: boolean;
}

/** Programs that use or arrange a file and do not show it. */
const HANDLERS = names(
  "ssh-add ssh-keygen chmod chown ls stat test [ touch mkdir source . git cd pushd find wc du",
);
/** Options whose file a program uses for itself, or leaves out. */
const OWN_USE = "--env-file --exclude --exclude-dir --kubeconfig --key --cert --cacert --netrc-file --ignore";

/** The files whose content a command line would show, copy, send or change. */
export function filesUsedBy(text: string): FileUse[] {
  const line = parseCommand(text);
  const resolved = (pick: (command: Command) => readonly string[]): Set<string> =>
    new Set(
      line.commands.flatMap((command) =>
        pick(command).map((path) => resolveIn(command.folder, path.replace(/^file:\/\//, ""))),
      ),
    );
  const written = resolved((command) => (copiesTemplate(command) ? [] : filesWrittenBy(command)));
  const sent = new Set(filesSentBy(line));
  return Array.from(new Set([...resolved(filesReadBy), ...written, ...sent]), (path) => ({
    path,
    isWritten: written.has(path),
    isSent: sent.has(path),
  }));
}

function copiesTemplate({ program, operands }: Command): boolean {
  return program === "cp" && /example|sample|template/.test(operands[0] ?? "");
}

function filesReadBy(command: Command): string[] {
  const { program, redirects, isWrapper } = command;
  const inputs = redirects.filter(({ writes }) => !writes).map(({ path }) => path);
  if (isWrapper || HANDLERS.has(program) || REMOVERS.has(program) || copiesTemplate(command)) return inputs;
  const ownUse = new Set(valuesOf(command, /^(?:ssh|scp|sftp)$/.test(program) ? "-i -F" : OWN_USE));
  const named = pathsNamedBy(command).filter((path) => !ownUse.has(path));
  // A mount or a remote path has two parts.
  return [
    ...inputs,
    ...(isSender(command) ? uploadsOf(command) : []),
    ...named.flatMap((path) => path.split(/:(?=[/~])/, 2)),
  ];
}

let last: { readonly text: string; readonly active: string } | undefined;

/** Whether a value stands only in text that the command line prints, saves, searches for or records as a message. */
export function isOnlyQuoted(value: string, text: string): boolean {
  const { commands, malformed, complete } = parseCommand(text);
  if (!complete || malformed.length > 0 || !text.includes(value)) return false;
  if (last?.text !== text) {
    const words = commands.flatMap((command) => [
      command.name,
      ...activeArgumentsOf(command),
      ...(command.name === "" ? [] : command.assignments),
      ...command.redirects.map(({ path }) => path),
      command.code?.value ?? "",
      isSender(command) ? command.pipeline.slice(0, 2000) + (command.input?.value ?? "") : "",
    ]);
    last = { text, active: words.join("\n") };
  }
  // An exported variable may be the address that a later program contacts.
  return !last.active.includes(value.split("/", 1)[0]!) && !/\bexport\b/.test(text);
}
