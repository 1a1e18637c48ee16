import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { claudeSettings, configPlaces, type Machine } from "../../editors/places.js";
import { packagePath } from "../../package.js";
import { dataFolder } from "../../store/folder.js";

/** A file or folder on which Bartizan's protection rests. */
interface OwnFile {
  readonly path: string;
  /** As a question to the person names it. */
  readonly what: string;
  /** Whether reading it is a harm too. */
  readonly isPrivate?: boolean;
  /** Asked only of a file that a call touches. */
  readonly applies?: () => boolean;
}

/** `removes` takes along whatever lies under the path. */
export type Access = "reads" | "writes" | "removes";

const HOOK_SETTINGS = "Claude Code's settings, which can switch Bartizan's hooks off";
/** Any project's: the agent can start a session in another. */
const ANY_SETTINGS = /(?:^|\/)\.claude\/settings(?:\.local)?\.json$/;
const MAX_PATH = 4096;

/** Tells whether a path leads to Bartizan's data, program or policy, or to a setting that puts it in the agent's way. */
export class OwnFiles {
  readonly #files: OwnFile[];

  /** `given` are the policy and rule files that the hook runs with. */
  constructor(
    readonly machine: Machine,
    given: readonly string[],
  ) {
    const root = resolve(packagePath(""));
    // Whoever works on Bartizan itself edits its sources, which do not run.
    const program = isWithin(comparable(machine.project), comparable(root)) ? join(root, "dist") : root;
    this.#files = [
      { path: dataFolder(machine.env), what: "Bartizan's data folder", isPrivate: true },
      { path: program, what: "Bartizan's program" },
      ...given.map((path) => ({ path: resolve(path), what: "Bartizan's policy or rules" })),
      ...Object.values(claudeSettings(machine)).map((path) => ({ path, what: HOOK_SETTINGS })),
      ...configPlaces(machine).map(({ path }) => ({
        path,
        what: "a file that puts MCP servers behind Bartizan",
        applies: () => holdsProxy(path),
      })),
    ].flatMap((file) => spellingsOf(file.path).map((path) => ({ ...file, path })));
  }

  get hasProxies(): boolean {
    return this.#files.some(({ applies }) => applies?.() === true);
  }

  /** What the access would touch, if it is anything of Bartizan's. The path is absolute, and may hold wildcards. */
  touchedBy(path: string, access: Access): string | undefined {
    if (path.length > MAX_PATH) return undefined;
    const spellings = spellingsOf(path);
    if (access !== "reads" && spellings.some((spelling) => ANY_SETTINGS.test(spelling))) return HOOK_SETTINGS;
    return this.#files.find(
      (file) =>
        (access !== "reads" || file.isPrivate) &&
        spellings.some((spelling) =>
          reaches(spelling, file.path, access === "removes" && existsSync(file.path)),
        ) &&
        file.applies?.() !== false,
    )?.what;
  }
}

/** As it is written, and with its links followed. */
function spellingsOf(path: string): string[] {
  return [...new Set([path, withoutLinks(path)].map(comparable))];
}

function withoutLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(withoutLinks(dirname(path)), basename(path));
  }
}

function comparable(path: string): string {
  const slashed = path.replaceAll("\\", "/");
  return process.platform === "linux" ? slashed : slashed.toLowerCase();
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

function reaches(pattern: string, own: string, fromAbove: boolean): boolean {
  const [parts, ownParts] = [pattern.replace(/\/$/, "").split("/"), own.split("/")];
  if (parts.length < ownParts.length && !fromAbove) return false;
  return parts.slice(0, ownParts.length).every((part, at) => matches(part, ownParts[at]!));
}

/** Only what stands before the first wildcard and after the last is compared, so it errs towards a match. */
function matches(pattern: string, name: string): boolean {
  const fixed = pattern.split(/[*?[\]{}]/);
  if (fixed.length === 1) return pattern === name;
  const isHidden = name.startsWith(".") && pattern.startsWith("*");
  return !isHidden && name.startsWith(fixed[0]!) && name.endsWith(fixed.at(-1)!);
}

function holdsProxy(path: string): boolean {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile === true && /["']proxy["'],\s*["']--name/.test(readFileSync(path, "utf8"));
}
