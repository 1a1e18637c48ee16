import { homedir } from "node:os";
import { basename, isAbsolute, parse, relative, resolve, sep } from "node:path";
import ignore from "ignore";

export type IsExcluded = (path: string, isFolder?: boolean) => boolean;

/**
 * Patterns are written as in `.gitignore`, and start from the current folder or from any of `roots`. One may also be
 * an absolute path, or begin with `~/`.
 */
export function excluding(patterns: readonly string[], roots: readonly string[] = []): IsExcluded {
  const slashed = (path: string): string => path.split(sep).join("/");
  const fromDiskRoot = (path: string): string => slashed(path.slice(parse(path).root.length));
  const matcher = (list: string[]): ignore.Ignore =>
    ignore({ ignoreCase: false, allowRelativePaths: true }).add(list);
  const written = patterns.map((pattern) => slashed(pattern.replace(/^~(?=[\\/])/, homedir)));
  const local = matcher(written.map((pattern) => pattern.replace(/^(!?)\.\//, "$1/")));
  const absolute = matcher(written.filter(isAbsolute).map((pattern) => `/${fromDiskRoot(pattern)}`));

  return (path, isFolder = false) => {
    const end = isFolder ? "/" : "";
    const names = [".", ...roots]
      .map((root) => relative(root, path))
      .filter((name) => name !== "" && name.split(sep)[0] !== ".." && !isAbsolute(name));
    return (
      (names.length > 0 ? names : [basename(resolve(path))]).some((name) =>
        local.ignores(slashed(name) + end),
      ) || absolute.ignores(fromDiskRoot(resolve(path)) + end)
    );
  };
}
