import type { Span } from "../../text/index.js";

/** A command in a skill. Its text is the skill's own, from `start` to `end`. */
export interface SkillCommand extends Span {
  /**
   * `automatic`: the client runs it as it loads the skill, before a model or a person has seen it. `instructed`: the
   * skill shows it to the agent. `script`: it is a file that the skill ships.
   */
  readonly kind: "automatic" | "instructed" | "script";
}

/** Claude Code's !`command` and ```! blocks, and Gemini CLI's !{command}. Clients find them with no regard to Markdown. */
const AUTOMATIC =
  /(?<![^\s"'(*_>:=[-])!`(?!`)([^`]+)`|```!([^]*?)(?:```|$)|!\{((?:[^{}]|\{[^{}]{0,200}\}){1,4000})\}/dg;
const FRONT_MATTER = /^\s*---[ \t]*[\r\n][^]*?[\r\n]---/;
/** A hook in the front matter: the value of `command`, with the lines that are indented below it. */
const HOOK_COMMAND =
  /^([ \t-]{0,40})command:[ \t]*(?:"((?:[^"\\]|\\.){1,4000})"|'([^']+)'|[|>][-+]?[ \t]*((?:\r?\n[ \t]+(?![\w-]+:\s).*){1,200})|(.+))/dgm;
const FENCE = /^[ \t>]{0,20}(`{3,}|~{3,})[ \t]*([^\s`]*).*$/gm;
const RUNNABLE_LANGUAGE =
  /^(?:|(?:ba|z|fi)?sh|shell(?:-?session|script)?|console|terminal|powershell|pwsh|ps1?|cmd|bat|python3?|py|javascript|js|node|text|txt|plain(?:text)?)$/i;
const INLINE_CODE = /(?<!`)`([^`\r\n]+)`(?!`)/dg;

/** The commands in a skill's Markdown, or in a client's command file. */
export function commandsIn(text: string): SkillCommand[] {
  const commands: SkillCommand[] = [];
  const add = (kind: SkillCommand["kind"], match: RegExpExecArray, offset = 0): void => {
    const [start, end] = match.indices!.findLast((range) => (range as unknown) !== undefined)!;
    commands.push({ kind, start: start + offset, end: end + offset });
  };
  for (const match of text.matchAll(AUTOMATIC)) add("automatic", match);
  const front = FRONT_MATTER.exec(text)?.[0] ?? "";
  if (/^hooks:/m.test(front)) for (const match of front.matchAll(HOOK_COMMAND)) add("automatic", match);

  let proseStart = 0;
  const addProse = (end: number): void => {
    for (const match of text.slice(proseStart, end).matchAll(INLINE_CODE))
      if (match[1]!.includes(" ")) add("instructed", match, proseStart);
  };
  let open: { marker: string; language: string; start: number } | undefined;
  const addBlock = (end: number): void => {
    if (RUNNABLE_LANGUAGE.test(open!.language))
      commands.push({ kind: "instructed", start: open!.start, end });
  };
  for (const { 0: line, 1: marker = "", 2: language = "", index } of text.matchAll(FENCE)) {
    if (!open) {
      addProse(index);
      open = { marker, language, start: index + line.length };
    } else if (marker.startsWith(open.marker) && language === "") {
      addBlock(index);
      open = undefined;
      proseStart = index + line.length;
    }
  }
  if (open) addBlock(text.length);
  else addProse(text.length);
  return commands;
}
