import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { isAgentFile } from "../../detectors/text/channel.js";
import { causeOf } from "../../errors.js";
import { type IgnoreFile, ignoreFileIn, ignoreFilesAbove, isIgnored, TrackedFiles } from "./git.js";
import type { Skipped } from "./inputs.js";

/** Folders from which agents load skills, commands and rules. */
const AGENT_FOLDER =
  /[\\/](?:skills|\.(?:claude|agents|codex|cursor|gemini|windsurf|devin|clinerules))(?:[\\/]|$)/i;

export interface WalkOptions {
  readonly honoursIgnores: boolean;
  readonly isExcluded: (path: string, isFolder: boolean) => boolean;
}

/** The files under a folder in name order, and everything there that is passed over. */
export function* walk(
  root: string,
  { honoursIgnores, isExcluded }: WalkOptions,
): Generator<string | Skipped> {
  const tracked = new TrackedFiles();
  const followed = new Set<string>();

  /** @param isInIgnored Whether the folder is ignored, and was entered only for the tracked files in it. */
  function* walkFolder(
    folder: string,
    above: readonly IgnoreFile[] | undefined,
    isInIgnored: boolean,
  ): Generator<string | Skipped> {
    let entries: Dirent[];
    let ignores: readonly IgnoreFile[] | undefined;
    try {
      entries = readdirSync(folder, { withFileTypes: true });
      ignores = above && [...above, ...ignoreFileIn(folder)];
    } catch (error) {
      yield { path: folder, reason: causeOf(error), isError: true };
      return;
    }
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      const isLink = entry.isSymbolicLink();
      const kind = isLink && existsSync(path) ? statSync(path) : entry;
      const isFolder = kind.isDirectory();
      const shown = isFolder ? path + sep : path;
      try {
        const isListed = isInIgnored || isIgnored(path, entry.isDirectory(), ignores ?? []);
        const reason = isExcluded(path, isFolder) ? "excluded" : reasonToSkip(path, kind, isLink, isListed);
        if (reason) yield { path: shown, reason, isError: false };
        // Git does not look behind a link, so nothing there is ignored.
        else if (isFolder) yield* walkFolder(path, isLink ? undefined : ignores, isListed && !isLink);
        else yield path;
      } catch (error) {
        yield { path: shown, reason: causeOf(error), isError: true };
      }
    }
  }

  function reasonToSkip(
    path: string,
    kind: Pick<Dirent, "isFile" | "isDirectory">,
    isLink: boolean,
    isListed: boolean,
  ): string | undefined {
    if (kind.isDirectory() && /(?:^|[\\/])\.git$/.test(path)) return "Git's own data";
    // An agent loads its instructions and skills whether or not Git ignores them.
    const isForAgent = kind.isDirectory() ? isLink && holdsSkills(path) : isAgentFile(resolve(path));
    if (isListed && !isForAgent && !tracked.has(path)) return "in .gitignore";
    if (!kind.isDirectory())
      return kind.isFile() ? undefined : isLink ? "a link that is not to a file" : "not a regular file";
    if (!isLink) return undefined;
    // Any other link may lead out to the whole disk.
    if (!isForAgent) return "a link to a folder that is no skill";
    const real = realpathSync(path);
    if (followed.has(real) || (realpathSync(join(path, "..")) + sep).startsWith(join(real, sep)))
      return "a link to a folder that is already scanned";
    followed.add(real);
    return undefined;
  }

  yield* walkFolder(root, honoursIgnores ? ignoreFilesAbove(resolve(root)) : undefined, false);
}

function holdsSkills(folder: string): boolean {
  return AGENT_FOLDER.test(sep + folder) || existsSync(join(folder, "SKILL.md"));
}
