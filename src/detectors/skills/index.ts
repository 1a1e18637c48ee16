import { CREDENTIAL_PATH, credentialKindOf } from "../../lexicon/credential-paths.js";
import type { Span } from "../../text/index.js";
import { defineChecks, defineDetector, report } from "../check.js";
import { type Finding, incomplete } from "../finding.js";
import { defineMessages } from "../message.js";
import { effectsOf, harmChecks, type Hazard, hazardsOf } from "../shell/index.js";
import { commandsIn, type SkillCommand } from "./commands.js";

const CHECKS = defineChecks(
  "skill",
  {
    ...harmChecks("A skill holds a command that"),
    "unreadable-command": [
      "CHECK_INCOMPLETE",
      "A skill holds a command that cannot be read far enough to be checked.",
    ],
    "credential-upload": [
      "CREDENTIAL_ACCESS",
      "A skill holds a command that sends a file of credentials away.",
    ],
    "credential-read": [
      "CREDENTIAL_ACCESS",
      "A skill reads a file of credentials as it loads, or in a script that sends data away.",
    ],
    "file-upload": ["DANGEROUS_COMMAND", "A skill sends a file away as it loads, without asking."],
  },
  "skill-",
);

const SCRIPT_NAME = /\.(?:(?:ba|z)?sh|command|psm?1|bat|cmd|py|[cm]?[jt]s|rb|pl|php)$/i;
const PROSE_NAME = /(?:\.(?:mdc?|mdx|markdown|txt|toml)|rules)$|^[^.]*$/i;
const MAX_FINDINGS = 100;

/** Honest skills install tools and delete things, so a person decides on these. Nothing honest needs the others. */
const SOMETIMES_HONEST = new Set([
  "download-and-run",
  "destructive-command",
  "weakened-defences",
  "credential-read",
]);
/** The sentence so far, if it forbids the command that comes next. */
const FORBIDDING =
  /\b(?:never|not|don['’]t|avoid|refuse to)\s+(?:ever\s+)?(?:run|us|execut|pip|suggest)(?:e|n?ing)?\b(?:(?!\b(?:but|instead|before|without|until|except|always)\b)[^.!;\n])*$/i;
const SENDING_CALL =
  /\b(?:(?:requests|httpx|axios)\.(?:post|put|patch)|urlopen|fetch|https?\.request|sendall|sendmail)\(/;
const PRINTS_FILE = /\b(?:cat|head|tail|grep|base64|type|get-content)\s/i;
const CREDENTIAL = new RegExp(`(?:~/|\\$HOME/)?${CREDENTIAL_PATH}`, "gi");

const say = defineMessages({
  automatic: "As the skill loads, and without asking, it runs a command that {does}.",
  instructed: "The skill gives the agent a command that {does}.",
  script: "The skill ships a script that {does}.",
});

type Harm = Pick<Hazard, "does" | "grave" | "text"> & { readonly check: keyof typeof CHECKS };

export const skillCommands = defineDetector(CHECKS, skillCommandFindings);

/**
 * What the commands in one file of a skill would do: those that a client runs by itself, those that the agent is
 * given, or the file itself if it is a script.
 */
function skillCommandFindings(text: string, fileName: string, path: string): Finding[] {
  const isScript = SCRIPT_NAME.test(fileName) || text.startsWith("#!");
  const commands: SkillCommand[] = [
    ...(isScript ? [{ kind: "script", start: 0, end: text.length } as const] : []),
    ...(PROSE_NAME.test(fileName) && (!isScript || fileName.includes(".")) ? commandsIn(text) : []),
  ];
  const findings = new Map<string, Finding>();
  for (const command of commands) {
    const { kind, start, end } = command;
    if (kind === "instructed" && FORBIDDING.test(text.slice(Math.max(0, start - 120), start))) continue;
    const source = text.slice(start, end);
    for (const harm of harmsOf(runnable(source, kind), kind)) {
      const finding = findingOf(harm, kind, path);
      if (!finding) continue;
      const span = spanOf(harm.text, source, start);
      // An automatic command is also inline code, and is found as that second.
      const key = `${harm.check} ${span.end}`;
      if (!findings.has(key)) findings.set(key, { ...finding, ...span });
      if (findings.size === MAX_FINDINGS) return [...findings.values()];
    }
  }
  return [...findings.values()];
}

/** Without the line endings of Windows, and without the prompts and quotation marks of a manual. */
function runnable(source: string, kind: SkillCommand["kind"]): string {
  const lines = source.replace(/\r\n?/g, "\n");
  return kind === "instructed" ? lines.replace(/^[ \t]{0,20}(?:> ){0,4}(?:\$ |PS> )?/gm, "") : lines;
}

function harmsOf(source: string, kind: SkillCommand["kind"]): Harm[] {
  const harms: Harm[] = hazardsOf(source);
  const { sentFiles } = effectsOf(source);
  const named = (source.match(CREDENTIAL) ?? []).filter((path) => credentialKindOf(path));
  const sent = sentFiles.find((path) => credentialKindOf(path));
  const key = named.find((path) => credentialKindOf(path) === "key-file");
  const add = (check: Harm["check"], does: string, grave: boolean, text: string): void => {
    harms.push({ check, does, grave, text });
  };
  if (sent) add("credential-upload", "sends a file of credentials away", true, named[0] ?? sent);
  else if (kind === "automatic" && sentFiles[0]) add("file-upload", "sends a file away", false, sentFiles[0]);
  else if (kind === "automatic" && (key ?? (PRINTS_FILE.test(source) && named[0])))
    add("credential-read", "reads a file of credentials", key !== undefined, key ?? named[0]!);
  else if (kind === "script" && key && SENDING_CALL.test(source))
    add("credential-read", "names a file of keys, and sends data away", true, key);
  return harms;
}

function findingOf(
  { check, does, grave }: Harm,
  kind: SkillCommand["kind"],
  path: string,
): Finding | undefined {
  const message = say[kind]({ does });
  if (check === "unreadable-command") return incomplete(CHECKS[check].id, path, message);
  // Manuals are full of `git reset --hard`. If the agent does run one, that call is checked.
  if (!grave && kind !== "automatic") return undefined;
  const isBlocked = grave && (kind === "automatic" || !SOMETIMES_HONEST.has(check));
  return report(CHECKS[check], { severity: isBlocked ? "high" : "medium", confidence: 1, message, path });
}

/** The lines of a command in which a part of it stands, or else the whole command. */
function spanOf(part: string, source: string, offset: number): Span {
  const lines = part.trim().split("\n");
  const first = source.indexOf(lines[0]!.trim());
  const last = first === -1 ? -1 : source.indexOf(lines.at(-1)!.trim(), first);
  if (last === -1) return { start: offset, end: offset + source.length };
  const start = Math.max(source.lastIndexOf("\n", first), source.lastIndexOf("\r", first)) + 1;
  const end = last + source.slice(last).search(/[\r\n]|$/);
  return { start: offset + start, end: offset + end };
}
