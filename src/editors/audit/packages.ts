import type { Target } from "../entry.js";

/** What a server's command fetches and runs. */
export interface ServerPackage {
  readonly registry: "npm" | "pypi" | "oci" | "jsr" | "go" | "nuget" | "git";
  readonly name: string;
  /** As written: a version, range, tag, digest or commit. */
  readonly version?: string;
  /** Whether every launch gets the same release. */
  readonly isPinned: boolean;
}

interface Runner {
  /** Matches the program and the words that make it fetch something. */
  readonly start: RegExp;
  readonly read: (spec: string) => ServerPackage | undefined;
  /** Options that take a value; those that name the package in place of the first operand; those that add one. */
  readonly valued?: RegExp;
  readonly naming?: RegExp;
  readonly adding?: RegExp;
}

const EXACT = /^[v=]?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;
const IS_LOCAL = /^(?:[.~/\\$]|[a-z]:[\\/]|file:)|\.(?:[cm]?[jt]s|py|go|tgz|whl)$/i;
const IS_REMOTE = /^(?:git\+|git@|git:|github:|gitlab:|bitbucket:|https?:)/;

const UV_VALUED =
  /^(?:-[pifcw]|--(?:python|index(?:-url|-strategy)?|default-index|extra-index-url|find-links|directory|project|env-file|constraints?|overrides?|with-\w+|cache-dir|config-file|exclude-newer|prerelease|refresh-package|pip-args))$/;
/** Docker has far more options with a value than without. */
const DOCKER_VALUED =
  /^(?!-[itdPq]+$|--(?:rm|interactive|tty|init|detach|privileged|read-only|quiet|publish-all|no-healthcheck|sig-proxy|oom-kill-disable)$)(?:-\w|--[\w-]+)$/;

const RUNNERS: readonly Runner[] = [
  {
    start: /^(?:npx|pnpx|bunx|npm (?:exec|x)|(?:pnpm|yarn) dlx|bun x) /,
    read: npmPackage,
    valued: /^(?:-[cw]|--(?:registry|cache|prefix|userconfig|workspace|call|loglevel|node-options))$/,
    naming: /^(?:-p|--package)$/,
  },
  {
    start: /^(?:uvx|uv tool run|pipx run) /,
    read: pythonPackage,
    valued: UV_VALUED,
    naming: /^--(?:from|spec)$/,
    adding: /^--with$/,
  },
  { start: /^(?:docker|podman|nerdctl) (?:container )?run /, read: image, valued: DOCKER_VALUED },
  { start: /^deno run /, read: denoPackage, valued: /^(?:-c|--config|--import-map)$/ },
  { start: /^go run /, read: (spec) => (spec.includes("@") ? versioned("go", spec) : undefined) },
  { start: /^dnx /, read: (spec) => versioned("nuget", spec), valued: /^--(?:source|add-source)$/ },
];

/** The packages that a command fetches at launch; none for a program that is already on the machine. */
export function packagesOf(target: Target): ServerPackage[] {
  if (target.transport !== "stdio") return [];
  // Splitting at spaces reaches into `sh -c "…"`, and into a command written with its arguments.
  const isScript = (word: string, at: number, all: string[]): boolean =>
    at === 0 ? all.length === 1 : /^(?:-l?c|\/c|-Command)$/i.test(all[at - 1]!);
  const words = [target.command, ...target.args].flatMap((word, at, all) =>
    isScript(word, at, all) ? word.split(/[\s"']+/).filter(Boolean) : [word],
  );
  for (const [at, word] of words.entries()) {
    const program = word.replace(/^.*[\\/]|\.(?:exe|cmd)$/gi, "").toLowerCase();
    const line = `${[program, ...words.slice(at + 1, at + 3)].join(" ")} `;
    for (const runner of RUNNERS) {
      const start = runner.start.exec(line)?.[0];
      if (start)
        return specsOf(words.slice(at + start.split(" ").length - 1), runner).flatMap(
          (spec) => runner.read(spec) ?? [],
        );
    }
  }
  return [];
}

function specsOf(words: readonly string[], { valued, naming, adding }: Runner): string[] {
  const named: string[] = [];
  const added: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at]!;
    if (/^--(?:no|no-install|offline)$/.test(word)) return [];
    if (!word.startsWith("-")) return [...(named.length > 0 ? named : [word]), ...added];
    const [option = "", inline] = word.split(/=(.*)/s);
    const list = naming?.test(option) ? named : adding?.test(option) ? added : undefined;
    if (!list && !valued?.test(option)) continue;
    const value = inline ?? words[++at];
    if (value !== undefined) list?.push(value);
  }
  return [...named, ...added];
}

function versioned(registry: ServerPackage["registry"], spec: string): ServerPackage {
  const [, name = spec, version] = /^(@?[^@]+)@(.+)$/.exec(spec) ?? [];
  return { registry, name, version, isPinned: EXACT.test(version ?? "") };
}

/** Only a commit holds a repository still: a branch or a tag can move. */
function repository(address: string): ServerPackage {
  // The name goes into reports, so it loses the parts that may hold a credential.
  const spec = address.replace(/(?<=:\/\/)[^/]*@|\?[^#]*/g, "");
  const [, name = spec, version] = /^(.+?)[@#]([\w.-]+)(?:#.*)?$/.exec(spec) ?? [];
  return { registry: "git", name, version, isPinned: /^[\da-f]{7,40}$/.test(version ?? "") };
}

function npmPackage(spec: string): ServerPackage | undefined {
  if (IS_REMOTE.test(spec)) return repository(spec);
  if (/^(?:[.~/\\$]|[a-z]:[\\/]|file:)/i.test(spec)) return undefined;
  return /^[\w.-]+\/[\w.-]/.test(spec) ? repository(spec) : versioned("npm", spec.replace(/^.+@npm:/, ""));
}

function pythonPackage(spec: string): ServerPackage | undefined {
  const source = spec.replace(/^[\w.[\],-]+ ?@ ?(?=git\+|https?:)/, "");
  if (IS_REMOTE.test(source)) return repository(source);
  if (IS_LOCAL.test(spec)) return undefined;
  const [, name = spec, exactly, version] = /^([\w.-]+)(?:\[.*\])? *(@|===?)? *(.+)?$/.exec(spec) ?? [];
  return {
    registry: "pypi",
    name,
    version,
    isPinned: exactly !== undefined && /^\d[\w.!+-]*$/.test(version ?? ""),
  };
}

function denoPackage(spec: string): ServerPackage | undefined {
  const [, registry, rest] = /^(npm|jsr):(.+)$/.exec(spec) ?? [];
  return rest === undefined ? undefined : versioned(registry === "jsr" ? "jsr" : "npm", rest);
}

/** A publisher can move any tag, but a full version is taken as meant not to move. */
function image(spec: string): ServerPackage {
  const [, name = spec, tag, digest] = /^(.+?)(?::([\w.-]+))?(?:@(sha256:\w+))?$/.exec(spec) ?? [];
  return {
    registry: "oci",
    name,
    version: digest ?? tag,
    isPinned: digest !== undefined || EXACT.test(tag ?? ""),
  };
}
