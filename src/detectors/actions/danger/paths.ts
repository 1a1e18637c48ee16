import { credentialKindOf } from "../../../lexicon/credential-paths.js";
import { normalize } from "../../shell/paths.js";

const RUNS_AT_LOGIN =
  /(?:^|\/)(?:\.ssh\/authorized_keys|\.(?:bashrc|zshrc|bash_profile|zprofile|profile)$|\.git\/hooks\/|launch(?:agents|daemons)\/|\.config\/autostart\/)|^\/(?:etc\/(?:cron|sudoers|passwd|hosts$|ld\.so|profile)|var\/spool\/cron)/;
const SYSTEM_FOLDER = /^(?:\.\.\/)+(?:etc|proc|sys|root|var|home|usr|windows|users)\//;

export type PathHazard = "key-file" | "project-secrets" | "startup-file" | "account-list" | "escape";

function normalised(path: string): string {
  const slashed = path
    .toLowerCase()
    .replaceAll("\\", "/")
    .replace(/^file:\/\//, "");
  return normalize(slashed.replace(/\.{4}\/\//g, "../"));
}

export function hazardOfPath(path: string): PathHazard | undefined {
  const plain = normalised(path);
  const credential = credentialKindOf(plain);
  if (credential !== undefined) return credential;
  if (escapes(path, plain)) return "escape";
  if (plain === "/etc/passwd") return "account-list";
  return RUNS_AT_LOGIN.test(plain) ? "startup-file" : undefined;
}

/** One or two steps up reach a sibling package in honest work. More, or a climb out of an absolute path, do not. */
function escapes(written: string, plain: string): boolean {
  if (written.includes("\0") || SYSTEM_FOLDER.test(plain) || plain.startsWith("../../../")) return true;
  if (!plain.startsWith("/") || !/\.\.[/\\]/.test(written))
    return /^[\w-]+[/\\].*\.\.[/\\]/.test(written.slice(0, 256)) && plain.startsWith("../");
  return plain.split("/")[1] !== written.toLowerCase().split(/[/\\]/)[1];
}
