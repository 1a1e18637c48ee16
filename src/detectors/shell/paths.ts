/** Starts at the root, a drive, the home or a variable, rather than in the current folder. */
export function isAnchored(path: string): boolean {
  return /^(?:[/~$]|[a-z]:(?:\/|$))/i.test(path);
}

/** Removes `.`, `..` and doubled slashes. Node's own `normalize` takes quadratic time over a long climb. */
export function normalize(path: string): string {
  const isAbsolute = path.startsWith("/");
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "" || part === ".") continue;
    if (part !== "..") parts.push(part);
    // A home folder lies in a folder of homes.
    else if (parts.length === 1 && parts[0] === "~") parts.splice(0, 1, "", "home");
    else if (parts.length > 0 && parts.at(-1) !== ".." && parts.at(-1) !== "") parts.pop();
    else if (!isAbsolute && parts[0] !== "") parts.push(part);
  }
  if (isAbsolute) return `/${parts.join("/")}`;
  return parts.length === 0 ? "." : parts.join("/") || "/";
}

export function resolveIn(folder: string, path: string): string {
  return normalize(isAnchored(path) ? path : `${folder}/${path}`);
}

export function isTemporary(path: string): boolean {
  return /^(?:(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)|\/dev\/shm|\$(?:TMPDIR|TMP|TEMP|RUNNER_TEMP))(?:\/|$)/.test(
    path,
  );
}

const WINDOWS_PATH =
  /(?<![\w\\])(?:[a-z]:|\.{1,2}|~|%\w{1,32}%|\$env:\w{1,32}|\$home|hk\w{2,24}:?)\\[^\s"']*/gi;
const WINDOWS_VARIABLE = /%(\w{1,32})%|\$env:(\w{1,32})/gi;
const WINDOWS_FOLDERS = new Map([
  ["userprofile", "~"],
  ["homepath", "~"],
  ["appdata", "~/AppData/Roaming"],
  ["localappdata", "~/AppData/Local"],
  ["systemdrive", "C:"],
  ["systemroot", "C:/Windows"],
  ["windir", "C:/Windows"],
  ["temp", "/tmp"],
  ["tmp", "/tmp"],
]);

/** Respells the line ends, paths and variables of PowerShell and cmd, which Bash would read otherwise. */
export function withWindowsPaths(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(WINDOWS_PATH, (path) => path.replaceAll("\\", "/"))
    .replace(
      WINDOWS_VARIABLE,
      (written, cmd?: string, powershell?: string) =>
        WINDOWS_FOLDERS.get((cmd ?? powershell!).toLowerCase()) ??
        (powershell === undefined ? written : `$${powershell}`),
    );
}
