import type * as Bash from "unbash";
import { joined, literal, UNKNOWN, type Word } from "./command.js";

/** What expanding a word needs from the shell around it. */
export interface Shell {
  variable(name: string): Word | undefined;
  /** Reads the commands inside a node, and gives what they would print. */
  substitute(node: Bash.SyntaxNode): Word;
  /** Counts text that was produced, and throws when there is too much. */
  charge(size: number): void;
}

/** Marks where an unquoted expansion splits into words. No argument can hold it. */
const BREAK = "\0";
const MAX_ALTERNATIVES = 256;

/** The words that one written word becomes, after braces, variables and splitting. Wildcards stay. */
export function expandWord(word: Bash.Word, shell: Shell): Word[] {
  const { parts } = word;
  if (parts === undefined) return [literal(word.value)];
  let alternatives: Word[][] = [[]];
  for (const part of parts) {
    const piece = expandPart(part, shell);
    const choices = part.type === "BraceExpansion" ? choicesOf(piece.value) : [];
    if (choices.length > 1 && choices.length * alternatives.length <= MAX_ALTERNATIVES) {
      alternatives = alternatives.flatMap((start) => choices.map((value) => [...start, { ...piece, value }]));
    } else {
      const splits = /^(?:Simple|Parameter|Command)Expansion$/.test(part.type);
      const value = splits ? piece.value.replace(/\s+/g, BREAK) : piece.value;
      for (const start of alternatives) start.push({ ...piece, value });
    }
    shell.charge(alternatives.length * (piece.value.length + 1));
  }
  const isQuoted = parts.some(({ type }) => type.endsWith("Quoted"));
  return alternatives.flatMap((pieces) => {
    const { value, from } = joined(pieces, "");
    return value.split(BREAK).flatMap((field) => (field === "" && !isQuoted ? [] : { value: field, from }));
  });
}

/** A word where the shell does not split it: in an assignment or a here-document. */
export function expandText(parts: readonly Bash.WordPart[] | undefined, plain: string, shell: Shell): Word {
  if (parts === undefined) return literal(plain);
  return joined(
    parts.map((part) => expandPart(part, shell)),
    "",
  );
}

/** The elements of an array, or a function's arguments, which stay apart even inside quotes. */
export function listOf(words: readonly Word[]): Word {
  return joined(words, BREAK);
}

function choicesOf(braces: string): string[] {
  return braces.slice(1, -1).replace(/[{}]/g, "").split(",");
}

function expandPart(part: Bash.WordPart, shell: Shell): Word {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
    case "Glob":
      return literal(part.value);
    case "DoubleQuoted":
    case "LocaleString":
      return expandText(part.parts, "", shell);
    case "BraceExpansion": {
      if (part.parts === undefined) return literal(part.text);
      const inner = expandText(part.parts, "", shell);
      return { ...inner, value: `{${inner.value}}` };
    }
    case "SimpleExpansion":
      return shell.variable(part.text.slice(1)) ?? literal(part.text);
    case "ParameterExpansion":
      return expandParameter(part, shell);
    case "CommandExpansion": {
      const output = shell.substitute(part);
      return { ...output, value: output.value.trimEnd() };
    }
    case "ProcessSubstitution":
      return shell.substitute(part);
    case "ExtendedGlob":
      return { ...shell.substitute(part), value: "*" };
    case "ArithmeticExpansion":
      return { ...shell.substitute(part), value: "0" };
  }
}

function expandParameter(part: Bash.ParameterExpansionPart, shell: Shell): Word {
  const { parameter, operation, prefix, index } = part;
  const known = shell.variable(parameter);
  if (index !== undefined) shell.substitute(index);
  if (prefix === undefined && operation === undefined) return known ?? literal(`$${parameter}`);
  if (prefix === undefined && operation?.type === "Default") {
    const operand = expandText(operation.operand.parts, operation.operand.value, shell);
    if (operation.operator.endsWith("+")) return operand;
    return known ?? (operation.operator.endsWith("?") ? literal(UNKNOWN) : operand);
  }
  if (operation !== undefined) shell.substitute(operation);
  // Trimming a final slash leaves the same path.
  if (known !== undefined && operation?.type === "Remove" && operation.operand.value === "/") return known;
  return { value: UNKNOWN, from: known?.from ?? [] };
}
