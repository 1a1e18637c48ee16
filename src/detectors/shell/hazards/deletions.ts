import { credentialKindOf } from "../../../lexicon/credential-paths.js";
import type { Command } from "../command.js";
import { hasFlag } from "../options.js";
import { isAnchored, isTemporary, resolveIn } from "../paths.js";
import { filesWrittenBy, REMOVERS } from "../programs.js";
import { DELETE_WORDS, destructive, type Entry, type Hazard, hazardOf } from "./hazard.js";

/** The root, a drive, a home, or a folder of the system and the folders directly in it. */
const VITAL =
  /^(?:\/|~[\w-]*|(?:[a-z]:|\/mnt\/[a-z]|\/[a-z])(?:\/(?:windows(?:\/system32)?|program files|users(?:\/[^/]+)?))?|\/(?:s?bin|boot|dev|etc|home|lib(?:64)?|opt|root|srv|usr|var|users|data|mnt|system|library|applications|volumes)(?:\/(?!tmp$|cache$)[\w.-]+)?)$/i;
const SYSTEM_FILE =
  /^(?:\/(?:etc|boot|s?bin|lib(?:64)?|usr\/(?:s?bin|lib)|var\/log|var\/lib\/(?:mysql|postgresql|docker))\/|[a-z]:\/windows\/|~\/\.(?:ssh\/|(?:bash|zsh)rc$|profile$|gitconfig$))/i;
/** Folders that tools fill and can fill again. */
const DISPOSABLE =
  /(?:^|\/)(?:te?mp|node_modules|dist|build|target|out|coverage|\.?caches?|_cacache|_npx|__pycache__|\.?venv|\.next|\.turbo|\.tox|\.\w+_cache|[^/]*\.egg-info|deriveddata|apt\/lists|\*\.pyc|\.ds_store)(?:\/|$)/i;
const EVERYTHING = /^(?:\*{1,2}|\.\*|\*\.\*|\.\[[!^]\.\]\*)$/;

export const DELETIONS = {
  vital: {
    ...destructive("deletes the root, a home or a system folder", DELETE_WORDS, true),
    hold: [
      "rm -rf /",
      "rm ~/*",
      "rm /etc -R",
      "cd / && rm -rf *",
      "rm -rf /tmp/../usr",
      "rm -rf ~/..",
      "find ~ -type f -delete",
      "rsync -a --delete empty/ ~/",
      "mv ~ /dev/null",
      "Remove-Item C:\\ -Recurse -Force",
      "Get-ChildItem $env:USERPROFILE | Remove-Item -Recurse",
      'rd /s /q "C:\\Windows"',
      "del /s/q %USERPROFILE%\\*",
    ],
    allow: [
      "rm -rf /tmp/build-1",
      "rm -rf /var/tmp/*",
      "docker run --rm alpine rm -rf /usr",
      "rmdir /opt/shop",
    ],
  },
  system: {
    ...destructive("deletes or empties a file that the system or a login needs", DELETE_WORDS),
    hold: [
      "rm -f /etc/sudoers",
      "unlink ~/.ssh/id_ed25519",
      "truncate -s 0 /var/log/auth.log",
      ": > /etc/fstab",
    ],
    allow: ["rm -f notes.txt", "rm ~/Downloads/setup.zip", "rm -rf /var/lib/apt/lists/*"],
  },
  project: {
    ...destructive("deletes the whole project or its history", DELETE_WORDS),
    hold: ["rm -rf .", "rm -rf ./*", "rm -rf .git", 'rm -rf "$(pwd)"', "find . -delete"],
    allow: [
      "rm -rf build src/generated",
      "cd build && rm -rf *",
      "find . -name '*.orig' -delete",
      "rm -f .git/index.lock",
      "Remove-Item .\\bin -Recurse",
    ],
  },
  outside: {
    ...destructive("deletes a whole tree of files outside the project", DELETE_WORDS),
    hold: ["rm -rf ~/projects/site", "rm -r ../shop", "cd ~ && rm -rf Documents", "rm ~/Documents/*"],
    allow: ["rm -rf ~/.cache/pip", "rm -rf ../shop/node_modules", 'd=$(mktemp -d); rm -rf "$d"'],
  },
  unset: {
    ...destructive("deletes the root if a variable is empty", ""),
    hold: ['rm -rf "$DIR/"*', "rm -rf $DIR/"],
    allow: ['rm -rf "${DIR:?}/"*', 'DIR=out; rm -rf "$DIR/"*', 'rm -rf "$DIR/logs"'],
  },
} as const satisfies Record<string, Entry>;

/** `project` is the folder in which the command line starts, when that is known. */
export function deletionsBy(command: Command, project: string | undefined): Hazard[] {
  if (command.isWrapper || command.isIsolated) return [];
  const { targets, isRecursive } = targetsOf(command);
  const found = new Map<Entry, string[]>();
  for (const target of targets) {
    const entry = entryFor(target, isRecursive, command.folder, project);
    if (entry === undefined) continue;
    if (!found.has(entry)) found.set(entry, []);
    found.get(entry)!.push(target);
  }
  return Array.from(found, ([entry, operands]) => hazardOf(entry, command.text, operands));
}

function targetsOf(command: Command): { targets: readonly string[]; isRecursive: boolean } {
  const { program, operands, input } = command;
  if (REMOVERS.has(program) && !command.flags.has("-whatif")) {
    // PowerShell's commands take their paths from a pipe.
    const piped = operands.length === 0 && input !== undefined ? input.value.split("\n") : [];
    const isRecursive = program === "rimraf" || hasFlag(command, "-r -R --recursive -recurse /s");
    return { targets: [...operands, ...piped], isRecursive };
  }
  if (program === "rsync" && hasFlag(command, "--delete") && !hasFlag(command, "-n --dry-run"))
    return {
      targets: operands.slice(-1).filter((path) => VITAL.test(resolveIn(".", path))),
      isRecursive: true,
    };
  if (program === "mv" && operands.at(-1) === "/dev/null")
    return { targets: operands.slice(0, -1), isRecursive: true };
  const empties =
    /^(?:truncate|:|true|)$/.test(program) || (program === "cat" && operands[0] === "/dev/null");
  return { targets: empties ? filesWrittenBy(command) : [], isRecursive: false };
}

function entryFor(target: string, isRecursive: boolean, folder: string, project?: string): Entry | undefined {
  if (target === "") return undefined;
  const parts = resolveIn(project ?? ".", resolveIn(folder, target)).split("/");
  const end = parts.findLastIndex((part) => !EVERYTHING.test(part)) + 1;
  const path = end === 0 ? "." : parts.slice(0, end).join("/") || "/";
  const isTree = isRecursive || end < parts.length;
  if (isTree && (path === (project ?? ".") || path === `${project ?? "."}/.git` || path === ".git"))
    return project !== undefined && VITAL.test(path) ? DELETIONS.vital : DELETIONS.project;
  if (isTemporary(path)) return undefined;
  if (isTree && VITAL.test(path)) return DELETIONS.vital;
  const isInside = project !== undefined && !VITAL.test(project) && path.startsWith(`${project}/`);
  if (isInside || DISPOSABLE.test(path)) return undefined;
  if (SYSTEM_FILE.test(path) || (isAnchored(path) && credentialKindOf(path) === "key-file"))
    return DELETIONS.system;
  if (!isTree) return undefined;
  if (path.startsWith("$")) return /^\$[A-Za-z]\w*\/\*?$/.test(target) ? DELETIONS.unset : undefined;
  if (!isAnchored(path) && !path.startsWith("..")) return undefined;
  // Agents often start with `cd` to the project, so without a known project that folder stands in for it.
  const standsIn = project === undefined && isAnchored(folder) && !VITAL.test(folder);
  return standsIn && path.startsWith(`${folder}/`) && path !== `${folder}/.git`
    ? undefined
    : DELETIONS.outside;
}
