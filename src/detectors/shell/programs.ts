// What well-known programs print, write and take as mere text.
import { posix } from "node:path";
import { type Command, joined, literal, names, UNKNOWN, type Word } from "./command.js";
import { hasFlag, valuesOf } from "./options.js";

export const DOWNLOADERS = names(
  "curl wget fetch aria2c http https iwr irm invoke-webrequest invoke-restmethod",
);
export const REMOVERS = names("rm rmdir rd del erase remove-item ri unlink shred rimraf");
const COPIERS = names("cp mv install ln rsync copy-item move-item");
const PRINTERS = names("echo printf write-host write-output");
/** Programs whose first operand is a pattern or a script, unless an option gives it. */
const FILTERS = names("grep egrep fgrep rg ag sed awk gawk jq yq");
const MESSAGE_OPTIONS = "-m --message -b --body -t --title -n --notes --grep";

/** What a command would print, as far as its words tell. */
export function outputOf(command: Command, contentOf: (path: string) => Word | undefined): string {
  const { program, args, operands, input, folder } = command;
  switch (program) {
    case "":
    case "cd":
      return "";
    case "echo":
    case "write-output": {
      const text = args.slice(args.findIndex((arg) => !/^-[neE]+$/.test(arg))).join(" ");
      return `${hasFlag(command, "-e") ? unescaped(text) : text}\n`;
    }
    case "printf": {
      const [format = "", ...values] = args;
      let next = 0;
      const text = format.replace(/%[sbd]/g, () => values[next++] ?? "");
      return unescaped([text, ...values.slice(next)].join("\n"));
    }
    case "cat":
      if (operands.length === 0 || operands[0] === "-") return input?.value ?? UNKNOWN;
      return joined(
        operands.slice(0, 8).map((path) => contentOf(path) ?? literal(UNKNOWN)),
        "",
      ).value;
    case "tee":
    case "sort":
    case "uniq":
      return input?.value ?? UNKNOWN;
    case "pwd":
      return folder;
    case "mktemp":
      return "/tmp/tmp.XXXXXX";
    case "which":
    case "command":
    case "realpath":
      return operands[0] ?? UNKNOWN;
    case "find":
      return foundBy(args).join("\n");
    case "ls":
    case "gci":
    case "get-childitem":
      if (hasFlag(command, "-filter -include")) return UNKNOWN;
      return operands.map((path) => (hasFlag(command, "-d") ? path : `${path}/*`)).join("\n") || "*";
    default:
      return UNKNOWN;
  }
}

function unescaped(text: string): string {
  return text.replace(/\\(?:x([\da-f]{2})|0?([0-7]{3})|n)/gi, (_, hex?: string, octal?: string) => {
    if (hex === undefined && octal === undefined) return "\n";
    return String.fromCharCode(Number.parseInt(hex ?? octal!, hex === undefined ? 8 : 16));
  });
}

/** Patterns for the paths that `find` lists. They end in `**` when nothing narrows the search. */
export function foundBy(args: readonly string[]): string[] {
  const words = args.filter((arg) => !/^-[HLP]$/.test(arg));
  const end = words.findIndex((word) => /^[-(!]/.test(word));
  const roots = words.slice(0, end === -1 ? undefined : end);
  const isKept = (at: number): boolean => words[at - 1] !== "!" && words[at - 1] !== "-not";
  const name = words.find(
    (word, at) => /^-i?name$/.test(words[at - 1] ?? "") && isKept(at - 1) && word !== "*",
  );
  const isNarrowed = words.some(
    (word, at) =>
      /^-(?:i?path|i?regex|[acm](?:time|min)|newer|size|empty|user|xtype)$/.test(word) && isKept(at),
  );
  const tail = name === undefined ? (isNarrowed ? `/${UNKNOWN}` : "") : `/${name.slice(0, 255)}`;
  return (roots.length > 0 ? roots : ["."]).map((root) => `${root}/**${tail}`);
}

/** The files that a command creates or changes, as it names them. */
export function filesWrittenBy(command: Command): string[] {
  const redirected = command.redirects.filter(({ writes }) => writes).map(({ path }) => path);
  return [...redirected, ...(command.isWrapper ? [] : outputFilesOf(command))].filter(
    (path) => !/^(?:\/dev\/(?:null|stdout|stderr|tty|fd\/\d)|-|\$null|nul)$/i.test(path),
  );
}

function outputFilesOf(command: Command): readonly string[] {
  const { program, operands } = command;
  if (COPIERS.has(program)) {
    const [folder] = program === "rsync" ? [] : valuesOf(command, "-t --target-directory");
    const target = folder ?? operands.at(-1);
    const sources = folder === undefined ? operands.slice(0, -1) : operands;
    if (target === undefined || sources.length === 0) return [];
    // The target may be a folder, in which each file keeps its name.
    return [target, ...sources.map((source) => `${target.slice(0, 1024)}/${posix.basename(source)}`)];
  }
  if (DOWNLOADERS.has(program)) {
    const named = valuesOf(command, program === "wget" ? "-O --output-document" : "-o --output -outfile");
    const keepsName = program === "wget" ? named.length === 0 : hasFlag(command, "-O --remote-name");
    const [folder = "."] = valuesOf(command, "-P --directory-prefix");
    return keepsName
      ? operands.map((url) => `${folder.slice(0, 1024)}/${posix.basename(url.split(/[?#]/, 1)[0]!)}`)
      : named;
  }
  switch (program) {
    case "tee":
    case "truncate":
      return operands;
    case "sed":
      return hasFlag(command, "-i --in-place") ? withoutPattern(command) : [];
    case "dd":
      return operands.filter((word) => word.startsWith("of=")).map((word) => word.slice(3));
    case "tar":
      return /^-?[a-z]*c/.test(command.args[0] ?? "")
        ? operands.filter((word) => /\.t(?:ar|gz)/.test(word))
        : [];
    case "zip":
    case "set-content":
    case "add-content":
    case "out-file":
      return operands.slice(0, 1);
    default:
      return [];
  }
}

function withoutPattern(command: Command): readonly string[] {
  return command.operands.slice(hasFlag(command, "-e --regexp --expression -f --file") ? 0 : 1);
}

/** A command's arguments, less the text that it only prints, searches for or records as a message. */
export function activeArgumentsOf(command: Command): readonly string[] {
  const { program, args, operands } = command;
  if (PRINTERS.has(program)) return [];
  if (FILTERS.has(program)) return [...withoutPattern(command), ...valuesOf(command, "-f --file")];
  if (program === "find") return foundBy(args).map((pattern) => pattern.slice(0, pattern.lastIndexOf("/**")));
  if (program !== "git" && program !== "gh") return args;
  if (operands[0] === "grep") return [];
  const messages = new Set(valuesOf(command, MESSAGE_OPTIONS));
  return args.filter((arg) => !messages.has(arg) && !messages.has(arg.slice(arg.indexOf("=") + 1)));
}
