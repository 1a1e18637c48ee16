import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { normalize } from "../../detectors/shell/paths.js";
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

/** Like Node's `resolve`, whose time grows with the square of a long climb. */
export function absolutePath(folder: string, path: string): string {
  return resolve(folder, path.length > MAX_PATH ? shortened(path) : path);
}

function shortened(path: string): string {
  // No folder lies so deep that more steps up than these could matter.
  return normalize(path.replaceAll("\\", "/")).replace(/^(?:\.\.\/){256,}/, "../".repeat(256));
}

/** As it is written, and with its links followed. */
function spellingsOf(path: string): string[] {
  return [...new Set([path, withoutLinks(path)].map(comparable))];
}

/** Follows the links in as much of the path as exists. It goes down from the root, as a long path's end seldom does. */
function withoutLinks(path: string): string {
  const { root } = parse(path);
  const parts = path.slice(root.length).split(/[/\\]/);
  let known = 0;
  while (known < parts.length && existsSync(join(root, ...parts.slice(0, known + 1)))) known++;
  try {
    return join(realpathSync.native(join(root, ...parts.slice(0, known))), parts.slice(known).join("/"));
  } catch {
    return path;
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
  const agree = (count: number): boolean =>
    parts.slice(0, Math.min(count, ownParts.length)).every((part, at) => matches(part, ownParts[at]!));
  // `**` stands for any folders, as in what `find` lists.
  const anyAt = parts.indexOf("**");
  if (anyAt === -1 || anyAt >= ownParts.length)
    return (fromAbove || parts.length >= ownParts.length) && agree(parts.length);
  return (
    fromAbove && agree(anyAt) && (anyAt === parts.length - 1 || matches(parts.at(-1)!, ownParts.at(-1)!))
  );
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
