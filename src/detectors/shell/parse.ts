import { createRequire } from "node:module";
import type * as Bash from "unbash";
import { type CommandLine, joined, literal, type Redirect, UNKNOWN, type Word } from "./command.js";
import { expandText, expandWord, listOf, type Shell } from "./expansion.js";
import { withWindowsPaths } from "./paths.js";
import { type Context, LimitError, Runner, subshellOf } from "./runner.js";

const MAX_LENGTH = 1_000_000;
/** The parser's time grows with the square of their number. */
const MAX_HERE_DOCUMENTS = 1000;
/** It may read the text once for each substitution that is open, up to its own limit of nesting. */
const PARSER_NESTING = 256;
const MAX_REREAD = 25_000_000;
const MAX_CACHED = 8;
const NOTHING = literal("");

let bash: typeof Bash | undefined;
const cache = new Map<string, CommandLine>();

/** Lists the commands that a command line would start. Nothing is run, and no file is read. */
export function parseCommand(text: string): CommandLine {
  let line = cache.get(text);
  if (line === undefined) {
    line = new Walker(text).read();
    // Several checks ask about the same call, one after another.
    if (cache.size >= MAX_CACHED || text.length > MAX_LENGTH / 100) cache.clear();
    cache.set(text, line);
  }
  return line;
}

function isSlowToParse(source: string): boolean {
  const count = (mark: RegExp, limit: number): number => source.split(mark, limit + 1).length - 1;
  return (
    count(/<</, MAX_HERE_DOCUMENTS + 1) > MAX_HERE_DOCUMENTS ||
    count(/[$<>]\(/, PARSER_NESTING) * source.length > MAX_REREAD
  );
}

/** Follows Bash's syntax tree, and hands each simple command to the runner. */
class Walker {
  readonly #runner: Runner;
  readonly #malformed: string[] = [];
  readonly #functions = new Map<string, { readonly body: Bash.SyntaxNode; readonly source: string }>();

  constructor(private readonly text: string) {
    this.#runner = new Runner(text.length, (script, context) => this.#script(script, context));
  }

  read(): CommandLine {
    let complete = this.text.length <= MAX_LENGTH;
    try {
      // The shell that will run it is not known, so a line with Windows paths is read both ways.
      for (const spelling of complete ? new Set([this.text, withWindowsPaths(this.text)]) : [])
        this.#script(spelling, { scope: { folder: ".", variables: new Map() }, source: spelling, depth: 0 });
    } catch (error) {
      // The parser overflows the stack on some deep nesting.
      if (!(error instanceof LimitError || error instanceof RangeError)) throw error;
      complete = false;
    }
    return { commands: this.#runner.commands, malformed: this.#malformed, complete };
  }

  #script(source: string, context: Context): Word {
    this.#runner.charge(source.length);
    if (isSlowToParse(source)) throw new LimitError();
    bash ??= createRequire(import.meta.url)("unbash") as typeof Bash;
    return this.#walk(bash.parse(source), { ...context, source });
  }

  /** Gives what the node would print. */
  #walk(node: Bash.SyntaxNode, context: Context): Word {
    this.#runner.charge(4);
    switch (node.type) {
      case "Script": {
        if (node.errors?.some(({ message }) => message.includes("nesting"))) throw new LimitError();
        const inner = { ...context, source: node.source ?? context.source };
        const output = this.#children(node, inner);
        if (node.errors?.length) this.#readLoosely(inner.source.slice(node.pos, node.end), inner);
        return output;
      }
      case "Command":
        return this.#command(node, context);
      case "Pipeline": {
        const pipeline = context.pipeline ?? context.source.slice(node.pos, node.end);
        let { input } = context;
        for (const stage of node.commands) input = this.#walk(stage, { ...context, pipeline, input });
        return input ?? NOTHING;
      }
      case "Subshell":
        return this.#children(node, this.#subshell(context));
      case "CommandExpansion":
      case "ProcessSubstitution":
      case "ArithmeticCommandExpansion":
        this.#runner.charge(node.end - node.pos);
        if (node.script === undefined) throw new LimitError();
        return this.#children(node, this.#subshell(context));
      case "Redirected": {
        const { redirects, input } = this.#redirections(node.redirects, context);
        const output = this.#walk(node.command, { ...context, input });
        const text = context.source.slice(node.pos, node.end);
        return this.#runner.run([literal("cat")], { text, redirects }, { ...context, input: output });
      }
      case "For":
      case "Select": {
        const items = node.wordlist?.flatMap((word) => expandWord(word, this.#shell(context))) ?? [];
        const outputs = (items.length > 0 ? items : [literal(UNKNOWN)]).map((item) => {
          context.scope.variables.set(node.name.value, item);
          return this.#walk(node.body, context);
        });
        return joined(outputs, "");
      }
      case "Function":
        this.#functions.set(node.name.value, { body: node.body, source: context.source });
        // It may be called in a way that is not followed here.
        this.#walk(node.body, { ...this.#subshell(context), caller: node.name.value });
        return NOTHING;
      default:
        return this.#children(node, context);
    }
  }

  #children(node: Bash.SyntaxNode, context: Context): Word {
    const outputs: Word[] = [];
    bash!.forEachChild(node, (child) => {
      const output = this.#walk(child, context);
      this.#runner.charge(output.from.length);
      if (output.value !== "" || output.from.length > 0) outputs.push(output);
    });
    return joined(outputs, "");
  }

  #subshell(context: Context): Context {
    this.#runner.charge(context.scope.variables.size);
    return subshellOf(context);
  }

  #command(node: Bash.Command, outer: Context): Word {
    const text = outer.source.slice(node.pos, node.end);
    const context = { ...outer, pipeline: outer.pipeline ?? text };
    const shell = this.#shell(context);
    const assignments = node.prefix.flatMap((item) => (item.type === "Assignment" ? [item] : []));
    const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
      word.type === "Word" ? expandWord(word, shell) : this.#assign(word, context),
    );
    // In front of a program, an assignment lasts only for that program.
    const own = words.length > 0 && assignments.length > 0 ? this.#subshell(context) : context;
    const assigned = assignments.map((assignment) => this.#assign(assignment, own).value);
    const { redirects, input } = this.#redirections(node.redirects, context);
    const isRead = words[0]?.value === "read";
    const inner = { ...(isRead ? context : own), input };
    const output = this.#runner.run(words, { text, redirects, assignments: assigned }, inner);

    for (const redirect of node.redirects) {
      // `> >(program)` is a pipe by another spelling.
      if (redirect.type === "Redirect" && redirect.target?.text.startsWith(">("))
        this.#walk(redirect.target, { ...context, input: output });
    }

    const caller = words[0]?.value ?? "";
    const called = this.#functions.get(caller);
    if (called === undefined || caller === context.caller) return output;
    const call = this.#runner.withParameters(this.#subshell(inner), words.slice(1));
    return this.#walk(called.body, { ...call, source: called.source, caller });
  }

  #assign({ name, value, append }: Bash.Assignment, context: Context): Word {
    const shell = this.#shell(context);
    const given =
      value.type === "Word"
        ? expandText(value.parts, value.value, shell)
        : listOf(value.elements.flatMap((element) => expandWord(element, shell)));
    const word = append
      ? joined([shell.variable(name) ?? NOTHING, given], value.type === "Word" ? "" : " ")
      : given;
    context.scope.variables.set(name, word);
    return { ...word, value: `${name}=${word.value}` };
  }

  #redirections(
    nodes: readonly Bash.Redirection[],
    context: Context,
  ): { redirects: Redirect[]; input: Word | undefined } {
    const shell = this.#shell(context);
    const redirects: Redirect[] = [];
    let { input } = context;
    for (const node of nodes) {
      if (node.type === "HereDoc") input = expandText(node.body.parts, node.body.text, shell);
      else if (node.target !== undefined) {
        const target = expandText(node.target.parts, node.target.value, shell);
        if (node.type === "HereString" || node.target.text.startsWith("<(")) input = target;
        else if (!(node.operator.endsWith("&") && /^(?:\d+|-)$/.test(target.value))) {
          redirects.push({ path: target.value, writes: node.operator.includes(">") });
          if (node.operator === "<")
            input = this.#runner.contentOf(target.value, context) ?? literal(UNKNOWN);
        }
      }
    }
    return { redirects, input };
  }

  #shell(context: Context): Shell {
    return {
      variable: (name) => this.#runner.variable(name, context),
      substitute: (node) => this.#walk(node, context),
      charge: (size) => {
        this.#runner.charge(size);
      },
    };
  }

  /** After a syntax error the tree cannot be trusted, so everything between two operators is taken for a command. */
  #readLoosely(source: string, context: Context): void {
    this.#malformed.push(source);
    this.#runner.charge(source.length);
    const pieces = source.replace(/["']|\\\n/g, "").split(/(\|\||[|;&\n`()]|(?<!\S)[{}](?!\S))/);
    let output: Word | undefined;
    for (let at = 0; at < pieces.length; at += 2) {
      const text = pieces[at]!.trim();
      const words = text.replace(/^(?:(?:if|then|else|do|while|!|\w+=\S*)\s+){1,8}/, "").match(/\S+/g);
      if (words === null) continue;
      const input = pieces[at - 1] === "|" ? output : undefined;
      const expanded = words.map((word) => literal(word.replace(/^\$\{?HOME\b\}?/, "~")));
      output = this.#runner.run(expanded, { text }, { ...context, input });
    }
  }
}
