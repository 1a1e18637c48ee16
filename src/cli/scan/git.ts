import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import which from "which";

export interface IgnoreFile {
  readonly folder: string;
  readonly patterns: Ignore;
}

/** As in Git, the deepest file with something to say decides. */
export function isIgnored(path: string, isFolder: boolean, ignores: readonly IgnoreFile[]): boolean {
  for (const { folder, patterns } of ignores.toReversed()) {
    const { ignored, unignored } = patterns.test(
      relative(folder, path).split(sep).join("/") + (isFolder ? "/" : ""),
    );
    if (ignored || unignored) return ignored;
  }
  return false;
}

export function ignoreFileIn(folder: string): IgnoreFile[] {
  const file = join(folder, ".gitignore");
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
  const patterns = ignore({ ignoreCase: false, allowRelativePaths: true });
  return [{ folder, patterns: patterns.add(new TextDecoder().decode(readFileSync(file))) }];
}

/** Those between a folder and its repository's root. Naming an ignored folder is asking to scan it. */
export function ignoreFilesAbove(folder: string): IgnoreFile[] {
  const root = repositoryOf(folder) ?? folder;
  const parents: string[] = [];
  for (let at = folder; at !== root; at = dirname(at)) parents.unshift(dirname(at));
  const ignores = parents.flatMap(ignoreFileIn);
  return isIgnored(folder, true, ignores) ? [] : ignores;
}

/** The root of the working tree that an absolute path lies in. */
export function repositoryOf(path: string): string | undefined {
  if (existsSync(join(path, ".git"))) return path;
  return dirname(path) === path ? undefined : repositoryOf(dirname(path));
}

/** A file that was added with `git add --force`, or before its pattern, is part of the project all the same. */
export class TrackedFiles {
  readonly #byRoot = new Map<string, ReadonlySet<string>>();

  /** Whether Git tracks this file, or any in this folder. @throws if Git cannot say. */
  has(path: string): boolean {
    const root = repositoryOf(dirname(resolve(path)));
    if (root === undefined) return false;
    const tracked = this.#byRoot.get(root) ?? trackedIn(root);
    this.#byRoot.set(root, tracked);
    return tracked.has(relative(root, path).split(sep).join("/"));
  }
}

function trackedIn(root: string): Set<string> {
  const paths = new Set<string>();
  const data = join(root, ".git");
  if (statSync(data).isDirectory() && !existsSync(join(data, "index"))) return paths;
  let listing: string;
  try {
    // The repository may be a stranger's, so it chooses neither the program nor a command for Git to run.
    const git = which.sync("git", { all: true }).find((found) => dirname(resolve(found)) !== process.cwd());
    const args = ["-C", root, "-c", "core.fsmonitor=", "ls-files", "-z"];
    listing = execFileSync(git ?? "", args, { encoding: "utf8", maxBuffer: 2 ** 29, stdio: "pipe" });
  } catch (error) {
    throw new Error(
      "in .gitignore, and `git ls-files` failed to say if it is tracked; --no-ignore scans it",
      { cause: error },
    );
  }
  for (let path of listing.split("\0"))
    for (; path !== "" && !paths.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf("/"))))
      paths.add(path);
  return paths;
}
